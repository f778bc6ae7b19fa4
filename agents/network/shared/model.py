"""Companies are read first, then the seats that hold them, then the game, and back again."""

from gym18xx.agents.network.architecture import (
    Architecture,
    Initial,
    Inputs,
    Judgement,
    pick_logits,
    seat_values,
)
from gym18xx.agents.network.ops import Array, Ops
from gym18xx.agents.network.shared.gauges import company_gauges, game_gauges, gauge_layer
from gym18xx.agents.network.shared.layout import Layout, place_of
from gym18xx.agents.network.shared.site_head import SiteHead
from gym18xx.envs.encoding.base import Encoding

# Flags that mark the company on turn, and the other one in a move. Each title has one of a pair.
FOCUS = (("building", "operating"), ("on auction", "selling a train"))
GAME_FOR_COMPANY = ("cheapest train", "own cash")


def _with_gauges(ops: Ops, name: str, values: Array) -> Array:
    return ops.join([values, 0.5 * ops.linear(name, values).clip(-1, 1)])


class Shared(Architecture):
    kind = "shared"

    def __init__(self, encoding: Encoding, width: int, depth: int) -> None:
        super().__init__(encoding, width, depth)
        layout, small = Layout(encoding), max(width * 3 // 10, 4)
        self.seats, self.companies = len(layout.seat_names), len(layout.company_names)
        self.small = small
        of_game, of_company = self._find_inputs(layout)
        self.initial["identity"] = Initial((self.companies, small), 0.17)
        self.add_linear("setting", of_game, width)
        self.add_linear("setting_for_company", width, small, bias=False)
        self.add_linear("company_in", of_company, small)
        self.add_linear("company_on.1", small, small)
        of_seat = len(layout.seats.names) + len(layout.stakes.names) + 1 + 2 * small
        self.add_linear("seat_in", of_seat, small)
        self.add_trunk(7 * small)
        self.add_linear("advice", width, 2 * small)
        self.add_linear("company_back", small, small, bias=False)
        self.add_linear("president_back", small, small, bias=False)
        self.add_linear("company_out.1", small, small)
        self.add_linear("seat_value", small, 2, gain=0)
        self.add_linear("game_value", width, 3, gain=0)
        self.add_linear("company_value", small, 2, gain=0)
        self.site_head = SiteHead(self, layout, small)
        self._add_heads(layout)

    def _find_inputs(self, layout: Layout) -> tuple[int, int]:
        """Make the tables that sort an observation. Return the inputs of a game and a company."""
        game, seats, companies, stakes = layout.game, layout.seats, layout.companies, layout.stakes
        parts = [columns.row_by_row() for columns in (game, seats, companies, stakes)]
        self.sizes = [len(part) for part in parts]
        self.present, self.cash = seats.names.index("present"), seats.names.index("cash")
        self.worth = seats.names.index("worth" if "worth" in seats.names else "cash")
        self.shares = stakes.names.index("shares")
        self.control = stakes.names.index("president" if "president" in stakes.names else "shares")
        focus = [
            companies.names.index(next(name for name in pair if name in companies.names))
            for pair in FOCUS
        ]
        of_game = game.scaled() + seats.scaled("own ") + seats.scaled("most ")
        lent = [index for index, (name, _) in enumerate(of_game) if name in GAME_FOR_COMPANY]
        of_company = companies.scaled() + stakes.scaled("own ") + stakes.scaled("most ")
        of_company += [("president's cash", seats.scales[self.cash])] + [of_game[i] for i in lent]
        if "cities" in layout.blocks:
            cities = layout.blocks["cities"]
            rows, names = range(len(cities.rows)), layout.company_names
            tokens = [place_of(cities, row, f"token {name}") for name in names for row in rows]
            self.add_tables(tokens=tokens, revenues=cities.places("revenue"))
            of_company.append(("revenue of its cities", 1))
        self.add_tables(
            sorted=[place for part in parts for place in part],
            game_for_company=lent,
            focus=focus,
            columns=[self.present, self.cash, self.worth, self.shares, self.control],
            cash_to_worth=[seats.scales[self.cash] / seats.scales[self.worth]],
        )
        sizes = []
        for name, columns, gauges in (
            ("game_gauges", of_game, game_gauges(of_game)),
            ("company_gauges", of_company, company_gauges(of_company)),
        ):
            weights, offsets = gauge_layer(columns, gauges)
            self.add_tables(**{f"{name}.weight": weights, f"{name}.bias": offsets})
            sizes.append(len(columns) + len(offsets))
        return sizes[0], sizes[1]

    def _add_heads(self, layout: Layout) -> None:
        """Each action is scored by the part that it is about: the game, a company or a site."""
        count, sites, lays = (
            layout.encoding.action_count,
            self.site_head.actions,
            self.site_head.lays,
        )
        about = {
            action: found for action in range(count) if (found := layout.company_action(action))
        }
        verbs = list(dict.fromkeys(verb for _, verb in about.values()))
        # The lays come first, since the site head adds to them.
        plain = lays + sorted(set(range(count)) - {*lays, *sites, *about})
        source = {action: index for index, action in enumerate(plain)}
        for action, (company, verb) in about.items():
            source[action] = len(plain) + company * len(verbs) + verbs.index(verb)
        self.add_tables(order=[source.get(action, 0) for action in range(count)])
        self.add_linear("game_policy", self.width, len(plain))
        self.add_linear("company_policy", self.small, len(verbs))
        self.verbs = len(verbs)

    def judge(self, ops: Ops, inputs: Inputs) -> Judgement:
        count, companies, small = self.seats, self.companies, self.small
        game, seats, firms, stakes = ops.split(
            ops.take(inputs.values, ops["sorted"], 1), self.sizes
        )
        seats = seats.reshape(-1, count, self.sizes[1] // count)
        firms = firms.reshape(-1, companies, self.sizes[2] // companies)
        stakes = stakes.reshape(-1, count, companies, self.sizes[3] // count // companies)
        game = ops.join([game, seats[:, 0], ops.amax(seats[:, 1:], 1)])
        shares, control = stakes[..., self.shares], stakes[..., self.control]
        present, cash, worths = (seats[..., at] for at in (self.present, self.cash, self.worth))
        players = present.sum(1)[:, None]
        per_worth = players / (worths.sum(1)[:, None] + 0.5)
        focus = ops.take(firms, ops["focus"], 2).swapaxes(1, 2)

        setting = ops.linear("setting", _with_gauges(ops, "game_gauges", game))
        lent = ops.take(game, ops["game_for_company"], 1)[:, None] + 0 * firms[..., :1]
        facts = [firms, stakes[:, 0], ops.amax(stakes[:, 1:], 1)]
        facts += [(control * cash[..., None]).sum(1)[..., None], lent]
        firms = self._read_companies(ops, inputs.values, facts, setting)
        held, run, focused = ops.split(
            ops.join([shares, control, focus], 1) @ firms, [count, count, 2], 1
        )
        lead = (worths * per_worth - present)[..., None]
        holders = ops.linear("seat_in", ops.join([seats, stakes.sum(2), lead, held, run]))
        holders = ops.relu(holders) * present[..., None]
        rivals = (holders.sum(1) - holders[:, 0]) / (players - 1).clip(1, None)
        summary = [focused[:, 0], focused[:, 1], firms.mean(1), ops.amax(firms, 1)]
        summary += [holders[:, 0], holders[:, 1], rivals]
        whole = self.refine(ops, setting + ops.linear("trunk.entry", ops.join(summary)))

        to_firms, to_holders = ops.split(ops.linear("advice", whole)[:, None], [small, small])
        presidents = control.swapaxes(1, 2) @ ops.linear("president_back", holders)
        back = ops.relu(ops.linear("company_back", firms) + presidents + to_firms)
        firms = firms + ops.relu(ops.linear("company_out.1", back))
        logits = self._score_actions(ops, inputs, whole, firms, focus[:, 0])

        # A seat's prospects are mostly a sum of what it holds, so a trade moves them smoothly.
        prices = ops.linear("company_value", firms)[:, None]
        for_worth, for_cash, certainty = ops.split(ops.linear("game_value", whole), [1, 1, 1])
        own = ops.linear("seat_value", ops.relu(holders + to_holders))
        assets = (shares * prices[..., 0] + control * prices[..., 1]).sum(2)
        money = for_worth * worths + for_cash * ops["cash_to_worth"] * cash
        # The factors make an untrained network expect the present standings.
        lead = 0.1 * (assets + own[..., 0]) + (0.8 * worths + 0.2 * money) * per_worth
        odds = lead * 8 * ops.exp(0.3 * certainty) + 0.3 * own[..., 1]
        return Judgement(logits, seat_values(ops, lead, odds, present), whole)

    def _read_companies(self, ops: Ops, values: Array, facts: list[Array], setting: Array) -> Array:
        if "tokens" in self.tables:
            cities = len(self.tables["revenues"])
            tokens = ops.take(values, ops["tokens"], 1).reshape(-1, self.companies, cities)
            revenues = ops.take(values, ops["revenues"], 1)[:, None]
            facts = [*facts, 0.5 * (tokens * revenues).sum(2)[..., None]]
        firms = ops.linear("company_in", _with_gauges(ops, "company_gauges", ops.join(facts)))
        firms = firms + ops["identity"] + ops.linear("setting_for_company", setting)[:, None]
        return ops.relu(ops.linear("company_on.1", ops.relu(firms)))

    def _score_actions(
        self, ops: Ops, inputs: Inputs, whole: Array, firms: Array, builder: Array
    ) -> Array:
        plain = ops.linear("game_policy", whole)
        of_firms = ops.linear("company_policy", firms).reshape(-1, self.companies * self.verbs)
        options, scores, lays = self.site_head.judge(ops, inputs, whole, firms, builder)
        heads = [plain, of_firms]
        if lays is not None:
            heads[:1] = plain[:, : lays.shape[1]] + lays, plain[:, lays.shape[1] :]
        return ops.put(pick_logits(ops, heads, inputs), options, scores)
