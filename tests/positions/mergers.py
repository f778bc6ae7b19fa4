"""Positions of the merger game: four players with £50 each, after three General Dividends.

A company's `shares` are counted, and its own keyword is `links`.
"""

from gym18xx.envs.catalog import find_rules
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.game import game_of
from gym18xx.envs.titles.mergers.components import TITLE
from gym18xx.envs.titles.mergers.railways import Railways
from gym18xx.envs.titles.mergers.state import MergerState
from positions.builder import Builder, Company, D, cash_by_seat
from positions.scenario import Scenario

SECONDARY = ("GWR", "LNWR", "NER", "MR", "GER")

new_game = Builder("mergers").new_game


def turn(
    *companies, cash=None, paid=3, unfloated=SECONDARY, pool=None, developed=(), months=(0, 0, 0, 0)
):
    """Return the start of a turn. D holds one share of each floated company with none stated.

    `pool`, if given, is all that is left of the floated companies.
    """
    rail, stated = Railways(TITLE, 4), {company.name: company for company in companies}
    rail.dividends_paid = paid
    for number, name in enumerate(TITLE.company_names):
        company = stated.get(name, Company(name))
        holders = company.shares or ({} if name in unfloated else {D: 1})
        _add_company(rail, number, holders, company.cash, **company.own)
        if pool is not None and holders:
            rail.pool[number] = pool.get(name, 0)
    for town in developed:
        rail.develop(TITLE.town_names.index(town))
    for seat, amount in enumerate(cash_by_seat(cash, 4, 50)):
        rail.cash[seat], rail.months[seat] = amount, months[seat]
    state = MergerState(rail)
    state.next_turn()
    return Scenario.of(game_of(Match(find_rules("mergers", 4), 0, 20_000, state)))


def _add_company(rail, number, holders, cash, links=()):
    for seat, count in holders.items():
        for _ in range(count):
            rail.sell_share(number, NOBODY, seat, 0)
    for link in links:
        rail.build(number, TITLE.link_names.index(link), 0)
    rail.treasury[number] = cash


def sell_to(game, buyer, price=5):
    """Finish the open auction. With None as the buyer, nobody bids."""
    for _ in game["auction"]["bidders"]:
        game.play(f"bid £{price}" if game.to_act == buyer else "pass")
    return game


def months(game):
    return [player["months"] for player in game["players"]]
