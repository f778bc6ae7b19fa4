"""The form indianapolis_secret: who gets which place, and that no losing bid is ever shown."""

import json
import pickle
import random

import pytest

import gym18xx
from gym18xx.agents.service.answers import Answers
from gym18xx.agents.service.workers import answer

VARIANTS = ["indianapolis_secret"]


def bid_of(game, amount):
    no_bid, bid = game.legal_moves()
    return bid.at(amount) if amount else no_bid


def played(papers, seed=0, moves=None):
    """Each seat's paper has its bid for each place. 0 is no bid."""
    game = gym18xx.Game("1835", len(papers), VARIANTS, seed)
    for amount in [bid for bids in zip(*papers, strict=True) for bid in bids][:moves]:
        game.play(bid_of(game, amount))
    return game


def sales(game):
    found = game.snapshot().get("sealed_sales", [])
    return {sale["buyer"]: (sale["item"], sale["price"]) for sale in found}


def drawn_papers(dice, players):
    """Ties are common."""
    return [[dice.choice([0, 0, 1, 2, 2, 3, 4]) for _ in range(players)] for _ in range(players)]


def twin_papers(dice, papers, known, seed=0):
    """Change the other seats' bids, as far as the same places sell for the same."""
    others, outcome = (
        [seat for seat in range(len(papers)) if seat not in known],
        sales(played(papers, seed)),
    )
    for _ in range(25):
        trial = [list(paper) for paper in papers]
        trial[dice.choice(others)][dice.randrange(len(papers))] = dice.randrange(5)
        papers = trial if sales(played(trial, seed)) == outcome else papers
    return papers


def test_bids_are_taken_from_the_highest_down_and_only_a_winning_one_is_paid():
    game = played([[9, 15, 0, 0], [0, 20, 0, 0], [8, 0, 3, 0], [0, 0, 0, 0]])
    assert sales(game) == {0: ("place 1", 9), 1: ("place 2", 20), 2: ("place 3", 3)}
    assert [player["cash"] for player in game.snapshot()["players"]] == [466, 455, 472, 475]
    assert (game.snapshot()["order"], game.to_act) == ([0, 1, 2, 3], 0)
    assert "player_1 paid M20 for place 2 at the table." in str(game)


@pytest.mark.parametrize("seed", range(4))
def test_a_tie_goes_to_the_highest_bid_for_any_place_and_then_leftward_from_a_drawn_seat(seed):
    game = played([[5, 12, 0], [5, 11, 0], [0, 20, 0]], seed)
    assert game.snapshot()["order"] == [0, 2, 1]
    drawn = played([[]] * 3, seed).snapshot()["priority"]
    assert sales(played([[0, 7, 0]] * 3, seed)) == {drawn: ("place 2", 7)}


def test_places_with_no_bid_are_dealt_by_the_seed():
    orders = {tuple(played([[0, 0, 0]] * 3, seed).snapshot()["order"]) for seed in range(40)}
    assert len(orders) == 6


def shown_to(game, seat):
    env = gym18xx.env("1835", game.players, VARIANTS, "ansi", version=1)
    env.reset(options={"record": game.to_record()})
    view, seen = game.view(seat), env.observe(f"player_{seat}")["observation"]
    public = (
        str(game),
        game.snapshot(),
        game.to_svg(),
        env.render(),
        env.state().tobytes(),
    )
    return public, seen.tobytes(), view.key(), view.to_record(), pickle.dumps(view)


@pytest.mark.parametrize("players", [3, 5])
def test_games_that_differ_only_in_rivals_losing_or_unopened_bids_look_alike(players):
    dice = random.Random(players)
    papers, seat = drawn_papers(dice, players), dice.randrange(players)
    losing, unopened = twin_papers(dice, papers, {seat}), drawn_papers(dice, players)
    unopened[seat] = papers[seat]
    assert papers != losing
    assert shown_to(played(papers), seat) == shown_to(played(losing), seat)
    for moves in (players + 1, players**2 - 1):
        one, other = (played(bids, moves=moves) for bids in (papers, unopened))
        assert shown_to(one, seat) == shown_to(other, seat)


def test_a_seat_sees_its_own_bids_and_only_its_own_half_made_one():
    env = gym18xx.env("1835", 3, VARIANTS)
    env.reset(options={"record": played([[40, 20, 0], [7, 0, 0], [0, 0, 0]], moves=6).to_record()})
    block = env.observation_blocks["packet"]
    table = env.observe("player_0")["observation"][block.span].reshape(block.shape)
    assert list(table[:3, block.columns.index("winning bid")] * 200) == pytest.approx([40, 20, 0])

    def seen():
        arrays = [env.observe(agent)["observation"] for agent in env.agents] + [env.state()]
        return [array.tobytes() for array in arrays]

    before = seen()
    for name in ("position 3", "spell price", "digit 1"):
        env.step(env.action_names.index(name))
    assert [old == new for old, new in zip(before, seen(), strict=True)] == [0, 1, 1, 1]


@pytest.mark.parametrize("players", [3, 4, 7])
def test_a_view_is_a_real_game_with_the_same_outcome_and_the_seats_own_bids(players):
    dice = random.Random(players)
    for seed in range(300 // players**2):
        papers, seat = drawn_papers(dice, players), dice.randrange(players)
        for moves in (dice.randrange(players**2), None):
            game = played(papers, seed, moves)
            record = game.view(seat).to_record()
            assert gym18xx.load_record(record).snapshot() == game.snapshot()
        assert [action.get("price", 0) for action in record["actions"][seat::players]] == papers[
            seat
        ]
        assert (
            played(twin_papers(dice, papers, {seat}, seed), seed).view(seat).to_record() == record
        )


class Papers:
    def __init__(self, papers):
        self.papers = papers

    def choose(self, game):
        place = game.moves_played // game.players
        is_bidding = place < game.players
        return (
            bid_of(game, self.papers[game.to_act][place]) if is_bidding else game.legal_moves()[0]
        )


def replies_to(papers, people):
    players, answers = len(papers), Answers({"bot": "random"})
    answers._makers["bot"] = lambda seed: Papers(papers)
    table = {"seats": [None if seat in people else "bot" for seat in range(players)]}
    record, replies, move = played(papers, moves=0).to_record(), [], {}
    while len(record["actions"]) < players**2:
        body = json.dumps({"record": record, **table, **move}).encode()
        replies.append(reply := json.loads(answer(answers, "/board/turn", body).body))
        record, move = reply["record"], {}
        place, seat = divmod(len(record["actions"]), players)
        if reply["awaits_person"] and place < players:
            move = (
                {"choice": 1, "price": papers[seat][place]}
                if papers[seat][place]
                else {"choice": 0}
            )
    return replies


@pytest.mark.parametrize(
    ("people", "papers", "others"),
    [
        ({0}, [[5, 0, 1], [5, 12, 0], [0, 20, 0]], [[5, 0, 1], [5, 17, 4], [19, 20, 3]]),
        ({1, 2}, [[9, 4, 0], [9, 0, 3], [0, 12, 0]], [[9, 8, 7], [9, 0, 3], [0, 12, 0]]),
    ],
)
def test_no_reply_of_the_service_depends_on_a_bots_losing_bid(people, papers, others, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 7)
    replies = replies_to(papers, people)
    assert replies == replies_to(others, people)
    assert sales(gym18xx.load_record(replies[-1]["record"], upto=9)) == sales(played(papers))
