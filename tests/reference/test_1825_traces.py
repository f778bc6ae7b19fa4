"""Whole games of 1825 from the 18xx.games engine: state, legal moves and best revenue."""

import gzip
import json

import pytest

import gym18xx
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.engine import moves as m
from gym18xx.envs.engine.position import POOL
from gym18xx.envs.engine.routes import best_revenue
from gym18xx.envs.game import match_of
from gym18xx.envs.titles.t1825.parts import HALF, LEASE_COST, SALE_FEE
from playing import site_state
from shared_files import shared_files

pytestmark = pytest.mark.reference
every_trace = pytest.mark.parametrize("path", shared_files("traces/1825/*.json.gz"))

# The keys that tell the site's options apart, by kind of move.
KEYS = {
    "buy_company": ("company", "min", "max"),
    "sell_company": ("company", "price"),
    "buy_shares": ("corporation", "source", "percent", "president"),
    "sell_shares": ("corporation", "percent"),
    "place_token": ("hex", "city"),
    "buy_train": ("train", "source", "min", "max"),
    "special_buy": ("description", "cost"),
}
LABELS = {"round", "turn", "round_num", "entity", "entity_type", "step"}


def site_options(legal):
    """Flatten a trace's `legal` entry. A kind that we do not know stays in, and fails the test."""
    options = set()
    for kind, offered in legal.items():
        if kind in KEYS:
            options |= {(kind, *map(option.get, KEYS[kind])) for option in offered}
        elif kind == "par":
            options |= {(kind, o["corporation"], price) for o in offered for price in o["prices"]}
        elif kind == "lay_tile":
            options |= {(kind, h, t, r) for h in offered for t in offered[h] for r in offered[h][t]}
        elif kind in ("dividend", "discard_train"):
            options |= {(kind, name) for name in offered}
        elif kind not in LABELS and offered:
            options.add((kind,))
    return options


def our_details(title, move):
    subject, detail, rotation = (f(move._code) for f in (m.subject_of, m.detail_of, m.rotation_of))
    board, companies, trains = title.board, title.company_names, title.train_names
    match move.kind:
        case "buy_company":
            return title.private_names[subject], *move.price_range
        case "sell_company":
            return title.private_names[subject], title.privates[subject].price - SALE_FEE
        case "par":
            return companies[subject], title.market.par_price(detail)
        case "buy_shares":
            percent = title.companies[subject].certificates[0 if rotation == HALF else 1]
            source = "market" if detail == POOL else "ipo"
            return companies[subject], source, percent, rotation == HALF or None
        case "sell_shares":
            return companies[subject], detail
        case "lay_tile":
            return board.hexes[subject].name, board.tiles[detail].name, rotation
        case "place_token":
            hex_ = board.stop_hex[subject]
            return board.hexes[hex_].name, subject - board.first_stop[hex_]
        case "dividend":
            return ("payout" if subject == m.PAY else "withhold",)
        case "discard_train":
            return (trains[subject],)
        case "buy_train":
            return trains[subject], ["depot", "discard", *companies][detail], *move.price_range
        case "special_buy":
            return trains[subject], LEASE_COST
    return ()


def check_trace(trace):
    game = gym18xx.load_record(trace["record"], upto=0)
    title = match_of(game).rules.title
    games = gym18xx.replay(trace["record"])
    for number, step in enumerate(trace["steps"], 1):
        ours = [(move.kind, *our_details(title, move)) for move in game.legal_moves()]
        assert len(set(ours)) == len(ours)
        assert set(ours) == site_options(step["legal"]), f"before action {number}"
        if "best_revenue" in step:
            best = game.best_routes().revenue
            assert best == step["best_revenue"] or not step["best_proven"], f"action {number}"
            assert best >= step["best_revenue"]
        game = next(games)
        assert site_state(game) == step["state"], f"after action {number}"
    assert game.scores() == list(trace["result"].values())
    assert game.end_reason == trace["end_reason"]


@every_trace
def test_trace_matches_at_every_step(path):
    check_trace(json.loads(gzip.decompress(path.read_bytes())))


@every_trace
def test_each_move_but_a_run_below_the_best_maps_to_actions_and_back(path):
    whole = match_of(gym18xx.load_record(json.loads(gzip.decompress(path.read_bytes()))["record"]))
    match = whole.restarted()
    chooser = Chooser(find_encoding("1825"), match)
    for number, move in enumerate(whole.history.to_list()):
        if m.kind_of(move) == m.RUN:
            if m.price_of(move) < best_revenue(match.state, match.state.operator):
                match.apply(move)
                chooser.begin_move()
                continue
            move = m.make(m.RUN, m.BEST)
        for action in chooser.actions_for(move):
            while chooser.options.count == 1:
                chooser.take(chooser.options.items[0])
            assert chooser.allows(action), f"move {number}"
            chooser.take(action)
        while match.history.count == number:
            (forced,) = chooser.options.to_list()
            chooser.take(forced)
        assert match.history.to_list()[number:] == [move]
    assert match.state.snapshot() == whole.state.snapshot()


@pytest.mark.parametrize("path", shared_files("records/18xx-games/real-1825-2p-bank.json"))
def test_the_real_wales_game_replays_to_its_scores(path):
    game = gym18xx.load_record(path)
    assert game.variants == ("wales", "site_rules", "deals")
    assert (sorted(game.scores()), game.end_reason) == ([10_513, 11_604], "bank")
