"""1830 as text."""

from collections.abc import Sequence

from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.position import BANK, Position
from gym18xx.envs.render.railway import render_position
from gym18xx.envs.render.tables import table
from gym18xx.envs.titles.t1830.rules import Rules1830


def render(match: Match, names: Sequence[str]) -> str:
    assert isinstance(match.state, Position)
    return render_position(match, names, _auction(match.state, names))


def _auction(pos: Position, names: Sequence[str]) -> str:
    rules, money = pos.rules, pos.title.money
    rows: list[list[object]] = [["Private", "Price", "Revenue", "Bids"]]
    if isinstance(rules, Rules1830):
        for index, private in enumerate(pos.title.privates):
            if pos.private_owner[index] == BANK:
                bids = [(name, rules.bids.bid(pos, index, seat)) for seat, name in enumerate(names)]
                rows.append(
                    [
                        f"{private.name} ({private.full_name})",
                        money(rules.bids.price(pos, index)),
                        money(private.revenue),
                        ", ".join(f"{name} {money(bid)}" for name, bid in bids if bid),
                    ]
                )
    return table(rows)
