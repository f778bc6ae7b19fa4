"""What a person is sent depends on no rival's secret, and lets none be worked out."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gym18xx
from gym18xx.agents.service.answers import Answers
from gym18xx.agents.service.workers import answer
from gym18xx.envs.game import match_of

ANSWERS = Answers({"heuristic": "heuristic"})


def ask(answers, path, **body):
    reply = answer(answers, path, json.dumps(body).encode())
    assert reply.status == 200, reply.body
    return json.loads(reply.body)


class Bidders:
    """Bids what a table says for each lot and seat. 0 is no bid."""

    def __init__(self, bids):
        self.bids, self.seeds = bids, []

    def __call__(self, seed):
        self.seeds.append(seed)
        return self

    def choose(self, game):
        lot = game.moves_played // game.players
        bid = self.bids[lot][game.to_act] if lot < len(self.bids) else 0
        return game.legal_moves()[-1].at(bid) if bid else game.legal_moves()[0]

    def answers(self):
        answers = Answers({"bot": "random"})
        answers._makers["bot"] = self
        return answers


def play_auctions(bids, people):
    """Return each reply until the last of these auctions is decided."""
    players, answers = len(bids[0]), Bidders(bids).answers()
    seats = [None if seat in people else "bot" for seat in range(players)]
    record = gym18xx.Game("1835", players, ["westerman"], seed=0).to_record()
    replies, move = [], {}
    while len(record["actions"]) < len(bids) * players:
        replies.append(reply := ask(answers, "/board/turn", record=record, seats=seats, **move))
        record, move = reply["record"], {}
        lot, seat = divmod(len(record["actions"]), players)
        if reply["awaits_person"] and lot < len(bids):
            move = {"choice": 1, "price": bids[lot][seat]} if bids[lot][seat] else {"choice": 0}
    return replies


def played(bids):
    game = gym18xx.Game("1835", len(bids[0]), ["westerman"], seed=0)
    for _ in range(len(bids) * game.players):
        game.play(Bidders(bids).choose(game))
    return game


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_no_reply_depends_on_a_bots_bid_but_for_the_winning_one_and_the_price(data):
    players = data.draw(st.integers(3, 7))
    people = data.draw(st.sets(st.integers(0, players - 1), min_size=1, max_size=2))
    amounts = st.sampled_from([0, 0, 51, 52, 60, 70, 70, 90])
    row = st.lists(amounts, min_size=players, max_size=players).filter(any)
    bids = data.draw(st.lists(row, min_size=2, max_size=2))
    truth = played(bids)
    others, dice = [list(row) for row in bids], random.Random(data.draw(st.integers(0, 999)))
    bots = [seat for seat in range(players) if seat not in people]
    for _ in range(12):  # other bids of the bots, after which all that is public is the same
        trial = [list(row) for row in others]
        row = dice.choice(trial)
        one, other = dice.choice(bots), dice.choice(bots)
        row[one], row[other] = row[other], dice.choice([row[one], 0, 51, 55, 65])
        if all(map(any, trial)) and public(trial) == public(bids):
            others = trial
    replies = play_auctions(bids, people)
    assert replies == play_auctions(others, people)
    assert gym18xx.load_record(replies[-1]["record"]).snapshot() == truth.snapshot()


def public(bids):
    return [(str(game := played(bids[:count])), game.snapshot()) for count in (1, 2)]


def test_bots_bid_unseen_before_the_person_and_their_bids_count():
    *waiting, decided = play_auctions([[94, 91, 85, 120]], {3})
    assert all("price" not in action for reply in waiting for action in reply["record"]["actions"])
    assert [action.get("price") for action in decided["record"]["actions"]] == [94, None, None, 120]
    assert gym18xx.load_record(decided["record"]).snapshot() == played([[94, 0, 0, 120]]).snapshot()


def test_a_saved_game_that_holds_the_bots_bids_is_not_sent_them_back():
    game = gym18xx.Game("1835", 4, ["westerman"])
    for price in (94, 91, 85):
        game.play(game.legal_moves()[-1].at(price))
    table = {"record": game.to_record(), "seats": ["heuristic"] * 3 + [None]}
    assert '"price"' not in json.dumps(ask(ANSWERS, "/board/turn", **table)["record"])


def test_the_seed_of_a_record_does_not_give_the_dice_of_a_bid_unless_only_bots_play():
    def seeds(last_seat):
        bidders, record = Bidders([[60] * 3]), gym18xx.Game("1835", 3, ["westerman"], 1).to_record()
        reply = ask(
            bidders.answers(), "/board/turn", record=record, seats=["bot", "bot", last_seat]
        )
        return bidders.seeds, reply["record"]["actions"][0].get("price")

    assert seeds(None)[0] != seeds(None)[0]
    assert seeds("bot") == seeds("bot")
    assert seeds("bot")[1] == 60


@pytest.mark.parametrize("variant", ["forced_pass", "indianapolis"])
def test_the_seed_of_a_record_does_not_give_the_coming_draws(variant):
    game = gym18xx.Game("1835", 5, [variant], seed=3)
    while match_of(game).state.chance.outcomes <= game.players:
        before = game.to_record()
        moves = game.legal_moves()
        buys = [move for move in moves if move.kind != "pass"]
        move = buys[0] if buys and variant == "forced_pass" else moves[0]
        game.play(move)
    table = {"record": before, "seats": [None] * 5, "choice": moves.index(move)}
    replies = [ask(ANSWERS, "/board/turn", **table) for _ in range(12)]
    assert len({json.dumps(reply["view"]) for reply in replies}) > 1
    for reply in replies:
        assert ask(ANSWERS, "/board/view", record=reply["record"]) == reply["view"]
