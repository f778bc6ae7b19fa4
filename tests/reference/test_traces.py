"""Whole games from the 18xx.games engine: its state, legal moves and best revenue at each step."""

import gzip
import json

import pytest

import gym18xx
from gym18xx.envs.engine import moves as m
from gym18xx.envs.engine.position import POOL
from gym18xx.envs.engine.steps.exchange import Exchange
from gym18xx.envs.engine.steps.private_lays import PlayersLay
from gym18xx.envs.game import match_of
from playing import site_state
from shared_files import shared_files

pytestmark = pytest.mark.reference
TRACES = [
    case
    for title in ("1830", "1889", "18chesapeake")
    for case in shared_files(f"traces/{title}/*.gz")
]


def read_trace(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def step_of(option):
    return option.get("multiple", 1) if option["max"] > option["min"] else 1


def site_options(legal, by=None):
    """Flatten a trace's `legal` entry into a set."""
    options = {(by, kind) for kind in ("pass", "run_routes", "bankrupt") if legal.get(kind)}
    for kind in ("bid", "buy_company"):
        options |= {
            (by, kind, o["company"], o["min"], o["max"], step_of(o)) for o in legal.get(kind, [])
        }
    for kind in ("dividend", "discard_train"):
        options |= {(by, kind, name) for name in legal.get(kind, [])}
    for o in legal.get("par", []):
        options |= {(by, "par", o["corporation"], price) for price in o["prices"]}
    for o in legal.get("buy_shares", []):
        options.add((by, "buy_shares", o["corporation"], o["source"], o["percent"]))
    for o in legal.get("sell_shares", []):
        options.add((by, "sell_shares", o["corporation"], o["percent"]))
    for hex_, tiles in legal.get("lay_tile", {}).items():
        options |= {(by, "lay_tile", hex_, tile, r) for tile in tiles for r in tiles[tile]}
    for o in legal.get("place_token", []):
        options.add((by, "place_token", o["hex"], o["city"]))
    for o in legal.get("buy_train", []):
        details = (o["train"], o["source"], o["min"], o["max"], o.get("exchange"))
        options.add((by, "buy_train", *details))
    for private, offered in legal.get("powers", {}).items():
        options |= site_options(offered, private)
    return options


def our_option(pos, move):
    title, board, code = pos.title, pos.board, move._code
    kind, subject, detail = m.kind_of(code), m.subject_of(code), m.detail_of(code)
    companies, trains = title.company_names, title.train_names
    details = ()
    if move.kind in ("bid", "buy_company"):
        lowest, highest = move.price_range
        step = move.price_step if highest > lowest else 1
        details = (title.private_names[subject], lowest, highest, step)
    elif move.kind == "par":
        details = (companies[subject], title.market.par_price(detail))
    elif move.kind == "buy_shares":
        details = (companies[subject], "market" if detail == POOL else "ipo", 10)
    elif move.kind == "sell_shares":
        details = (companies[subject], detail)
    elif move.kind == "lay_tile":
        details = (board.hexes[subject].name, board.tiles[detail].name, m.rotation_of(code))
    elif move.kind == "place_token":
        hex_ = board.stop_hex[subject]
        details = (board.hexes[hex_].name, subject - board.first_stop[hex_])
    elif move.kind == "dividend":
        details = ("payout" if subject == m.PAY else "withhold",)
    elif move.kind == "discard_train":
        details = (trains[subject],)
    elif kind == m.BUY_TRAIN:
        source = ["depot", "discard", *companies][detail]
        details = (trains[subject], source, *move.price_range, None)
    elif kind == m.TRADE_IN:
        details = (trains[subject], "depot", *move.price_range, trains[detail])
    # A trace lists a private's second move as that private's own, and not among the `powers`.
    choice = pos.rules.choices[kind]
    is_power = choice.usual_kind != kind and choice is not getattr(pos.step, "lay", None)
    return (title.private_names[choice.private] if is_power else None, move.kind, *details)


def accepted_options(pos, power):
    if isinstance(power, Exchange):
        codes = [m.make(power.kind, power.company, source) for source in (POOL, POOL + 1)]
    else:
        codes = [
            m.make(power.kind, hex_, tile, rotation)
            for hex_ in power.hexes
            for tile in power.tiles
            for rotation in range(6)
        ]
    accepted = [code for code in codes if pos.why_not(code) is None]
    return {our_option(pos, gym18xx.Move(pos.rules, code)) for code in accepted}


def assert_same_moves(game, legal, number):
    pos = match_of(game).state
    theirs = site_options(legal)
    ours = [our_option(pos, move) for move in game.legal_moves()]
    assert len(set(ours)) == len(ours)
    # A player's power is accepted at anyone's decision, and listed at its owner's.
    for power in pos.rules.choices.values():
        if isinstance(power, Exchange | PlayersLay):
            name = pos.title.private_names[power.private]
            listed = {option for option in theirs if option[0] == name}
            assert accepted_options(pos, power) == listed, f"{name} before action {number}"
            if pos.private_owner[power.private] != game.to_act:
                theirs -= listed
    # A bug keeps the site from offering CA between players.
    if legal["entity_type"] == "player":
        ours = [option for option in ours if option[1:3] != ("buy_company", "CA")]
    assert set(ours) == theirs, f"before action {number}"


@pytest.mark.parametrize("path", TRACES)
def test_trace_matches_at_every_step(path):
    trace = read_trace(path)
    game = gym18xx.load_record(trace["record"], upto=0)
    games = gym18xx.replay(trace["record"])
    for number, (step, after) in enumerate(zip(trace["steps"], games, strict=True), 1):
        assert_same_moves(game, step["legal"], number)
        if "best_revenue" in step:
            best = game.best_routes().revenue
            assert best == step["best_revenue"] or not step["best_proven"], f"action {number}"
            assert best >= step["best_revenue"]
        assert site_state(after) == step["state"], f"after action {number}"
        game = after
    assert game.scores() == list(trace["result"].values())
    assert game.end_reason == {"manually_ended": "stopped"}.get(
        trace["end_reason"], trace["end_reason"]
    )
