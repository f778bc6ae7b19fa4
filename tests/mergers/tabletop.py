"""Lays out positions of the merger game directly, and plays moves by their words."""

import os

import gym18xx
from gym18xx.envs.catalog import find_rules
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import make
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.game import game_of
from gym18xx.envs.move import Move
from gym18xx.envs.titles.mergers.components import TITLE
from gym18xx.envs.titles.mergers.railways import Railways
from gym18xx.envs.titles.mergers.state import MergerState

ANN, BOB, CAT, DAN = range(4)
SECONDARY = ("GWR", "LNWR", "NER", "MR", "GER")


def games_to_play(sample):
    return int(os.environ.get("GYM18XX_GAMES") or sample)


def position(
    *,
    paid=3,
    shares=None,
    track=None,
    treasury=None,
    unfloated=SECONDARY,
    pool=None,
    developed=(),
    cash=(50, 50, 50, 50),
    months=(0, 0, 0, 0),
):
    """Return a game at the start of a turn. Dan holds each floated company not in `shares`.

    `pool`, if given, is all that is left of the floated companies.
    """
    rail = Railways(TITLE, 4)
    rail.dividends_paid = paid
    for company, name in enumerate(TITLE.company_names):
        holders = (shares or {}).get(name, {} if name in unfloated else {DAN: 1})
        for seat, count in holders.items():
            for _ in range(count):
                rail.sell_share(company, NOBODY, seat, 0)
        for link in (track or {}).get(name, ()):
            rail.build(company, TITLE.link_names.index(link), 0)
        rail.treasury[company] = (treasury or {}).get(name, 0)
        if pool is not None and holders:
            rail.pool[company] = pool.get(name, 0)
    for town in developed:
        rail.develop(TITLE.town_names.index(town))
    for seat in range(4):
        rail.cash[seat], rail.months[seat] = cash[seat], months[seat]
    state = MergerState(rail)
    state.next_turn()
    return game_of(Match(find_rules("mergers", 4), 0, 20_000, state))


def options(game, start=""):
    return {str(move) for move in game.legal_moves() if str(move).startswith(start)}


def play(game, *moves):
    """Play moves given in words. A number is a bid."""
    for wanted in moves:
        if isinstance(wanted, int):
            (bid,) = (move for move in game.legal_moves() if move.kind == "bid")
            game.play(bid.at(wanted))
        else:
            game.play({str(move): move for move in game.legal_moves()}[wanted])
    return game


def sell_to(game, buyer, price=5):
    """Finish the open auction. With None as the buyer, nobody bids."""
    for _ in game.snapshot()["auction"]["bidders"]:
        play(game, price if game.to_act == buyer else "pass")
    return game


def any_move(kind, *names):
    """Return a move whether or not it is legal, from the names of its company, link or town."""
    kinds = (TITLE.company_names, TITLE.link_names, TITLE.town_names)
    numbers = [group.index(name) for name in names for group in kinds if name in group]
    return Move(find_rules("mergers", 4), make(kind, *numbers))


def cash(game):
    return [player["cash"] for player in game.snapshot()["players"]]


def months(game):
    return [player["months"] for player in game.snapshot()["players"]]


def company(game, name):
    return game.snapshot()["companies"][name]


def holders(game, name):
    players = enumerate(game.snapshot()["players"])
    return {seat: player["shares"][name] for seat, player in players if name in player["shares"]}


def play_out(agents, seed):
    """Return a finished game between these agents, which are names or classes."""
    game = gym18xx.Game("mergers", len(agents))
    seeds = range(seed * 5, seed * 5 + len(agents))
    seated = [
        gym18xx.load_agent(agent, own) if isinstance(agent, str) else agent(seed=own)
        for agent, own in zip(agents, seeds, strict=True)
    ]
    while not game.finished:
        game.play(seated[game.to_act].choose(game))
    return game
