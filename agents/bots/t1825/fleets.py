"""Sets of trains, packed three bits to a type, and what they would earn."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.position import Position, train_holder
from gym18xx.envs.engine.routes import return_search, search_for
from gym18xx.envs.titles.t1825.parts import TRAINS
from gym18xx.envs.titles.t1825.routes import RouteSearch1825

TWOS: Final = 7  # the bits of the 2-trains, the only ones that rust


def one(train: i64) -> i64:
    return i64(1) << 3 * train


def fleet_of(pos: Position, company: i64) -> i64:
    fleet: i64 = 0
    for train in range(TRAINS):
        fleet += one(train) * pos.trains(train_holder(company), train)
    return fleet


def revenue_with(pos: Position, company: i64, fleet: i64) -> i64:
    search = search_for(pos)
    assert isinstance(search, RouteSearch1825)
    for train in range(TRAINS):
        search.fleet[train] = fleet >> 3 * train & 7
    revenue = search.solve(pos, company)
    return_search(search)
    return revenue
