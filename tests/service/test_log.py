"""The log explains every sum of money, and the board opens what it can of a record."""

import json
import re
from itertools import pairwise

import pytest

import gym18xx
from gym18xx.agents.service.answers import Answers
from gym18xx.agents.service.narrator import Narrator
from gym18xx.agents.service.workers import answer
from gym18xx.envs.records.recorder import Playback
from playing import played, random_moves

SETTINGS = [
    ("1830", ("bonds", "deals"), 1300),
    ("1825", ("wales",), 900),
    ("1835", ("maslen_thomas", "stroup"), 900),
    *(("1835", (opening,), 70) for opening in ("westerman", "maslen_kitty", "daybell")),
    *(("1835", (opening,), 70) for opening in ("indianapolis_secret", "equal_footing")),
    ("1889", (), 400),
    ("18chesapeake", (), 400),
    ("mergers", (), None),
]


class Accountant(Narrator):
    def __init__(self, header, match):
        super().__init__(header, match)
        self.cash = [self._cash()]

    def _cash(self):
        now = self.match.state.snapshot()
        cash = dict(zip(self.header.names, (own["cash"] for own in now["players"]), strict=True))
        return cash | {name: own.get("cash", 0) for name, own in now["companies"].items()}

    def apply(self, move, action):
        super().apply(move, action)
        self.cash.append(self._cash())


def narrated(record):
    playback = Playback(record, Accountant)
    playback.recorder.start_log()
    return playback.run()


def told(line):
    return " ".join([line.text, *line.notes])


@pytest.mark.parametrize(("title", "variants", "moves"), SETTINGS)
def test_each_change_of_cash_follows_from_the_sums_that_its_line_gives(title, variants, moves):
    narrator = narrated(played(title, 4, variants, moves=moves).to_record())
    for line, (old, new) in zip(narrator.log, pairwise(narrator.cash), strict=True):
        sentences = [line.text, *(note for note in line.notes if "stands at" not in note)]
        sums = {0}
        for figure in re.findall(r"[$£¥M](\d[\d,]*\d|\d)", " ".join(sentences)):
            amount = int(figure.replace(",", ""))
            sums |= {own + sign * amount for own in sums for sign in (1, -1)}
        for name, cash in new.items():
            is_new_or_merged = name not in old or "acquired" in told(line)
            change = cash - old.get(name, 0)
            assert change in sums or (is_new_or_merged and name not in narrator.header.names), line
        assert not re.search(r"[A-Z]_\w", told(line))


@pytest.mark.parametrize(
    "pattern",
    [
        r"\w+ goes to player_\d for \$\d+\.",
        r"Private income: player_\d \$\d+",
        r"issues the class A bonds for \$90",
        r"redeems the class A bonds for \$110",
        r"pays \$10 in interest\.",
        r"Interest on bonds: player_\d \$\d+",
        r"pays \$\d+ in interest, with \$\d+ from player_\d",
        r"Dividend: player_\d \$\d+",
        r"floats with \$\d+",
        r"Ranking: \(1\) player_\d \$\d+, \(2\)",
    ],
)
def test_a_sum_has_its_cause(bond_logs, pattern):
    assert re.search(pattern, bond_logs)


@pytest.fixture(scope="module")
def bond_logs():
    games = (played("1830", 4, ["bonds", "deals"], seed, 1300) for seed in range(2))
    return "\n".join(told(line) for game in games for line in narrated(game.to_record()).log)


def test_an_auctions_result_has_the_price_of_the_winning_bid():
    game = gym18xx.Game("1830", 3)
    for words, price in [
        ("bid $45 on CS", 47),
        ("bid $52 on CS", 60),
        ("buy SV", 20),
        ("pass", None),
    ]:
        move = next(move for move in game.legal_moves() if str(move).startswith(words))
        game.play(move if price is None else move.at(price))
    assert narrated(game.to_record()).log[-1].notes == ["CS goes to player_1 for $60."]


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ({"type": "dividend", "entity": 1, "entity_type": "player", "kind": "payout"}, "dividend"),
        ({"entity": 1}, "'type'"),
        ("pass", "an action"),
        ({"type": "undo", "action_id": 999}, "999"),
    ],
)
def test_a_record_opens_up_to_its_first_bad_action(action, cause):
    record = played("1830", moves=12).to_record()
    sound, record["actions"][7] = record["actions"][:7], action
    opened = json.loads(answer(Answers({}), "/board/open", json.dumps(record).encode()).body)
    assert (opened["record"]["actions"], len(opened["log"])) == (sound, 7)
    assert re.match(f"Action 8.*{cause}", opened["fault"])


def test_a_record_with_later_offers_opens_up_to_an_action_with_no_type():
    games = (gym18xx.Game("1830", 4, ["deals"], seed, max_moves=300) for seed in range(60))
    game = next(
        game
        for seed, game in enumerate(games)
        for _ in random_moves(game, seed)
        if "refuse" in [move.kind for move in game.legal_moves()]
    )
    record = game.to_record()
    record["actions"][3] = {"entity": 1}
    opened = json.loads(answer(Answers({}), "/board/open", json.dumps(record).encode()).body)
    assert (opened["actions"], opened["fault"][:9]) == (3, "Action 4:")


def test_a_minors_cash_is_not_netted_with_the_train_that_ends_it():
    lines = [told(line) for line in narrated(played("1835", 4).to_record()).log]
    assert any(re.search(r"buys a 5-train.*Minor \d brings M\d+ to PR", line) for line in lines)
    assert not any(re.search(r"(Minor \d|PR) (pays|gets) M\d+\.", line) for line in lines)


def test_advice_is_the_likeliest_move_and_no_draw():
    name = "trained-v1[temperature=100]"
    record = played("1830", moves=40).to_record()
    for upto in range(0, 40, 8):
        body = json.dumps({"record": record, "upto": upto}).encode()
        advice = json.loads(answer(Answers({"hot": name}), "/board/advice", body).body)
        assert advice["move"] == max(advice["alternatives"], key=lambda own: own["chance"])["move"]
        game = gym18xx.load_record(record, upto)
        best = gym18xx.load_agent(name).alternatives(game, 5)[0][0]
        assert game.legal_moves()[advice["choice"]].kind == best.kind
        assert advice["price"] == best.price
