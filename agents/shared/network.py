"""Companies are read first, then the seats that hold them, then the game, and back again."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from gym18xx.agents.network import MASKED, Judgement, Network, Trunk
from gym18xx.agents.shared.gauges import Gauges, company_gauges, game_gauges
from gym18xx.agents.shared.layout import Layout, place_of
from gym18xx.agents.shared.sites import sites_of
from gym18xx.agents.shared.surveyor import Surveyor, keep
from gym18xx.envs.encoding.base import Encoding

# Flags that mark the company on turn, and the other one in a move. Each title has one of a pair.
FOCUS = (("building", "operating"), ("on auction", "selling a train"))
GAME_FOR_COMPANY = ("cheapest train", "own cash")


class Tabletop(NamedTuple):
    """A batch of observations, sorted by what they tell of."""

    game: Tensor  # with the observer's row, and the most that any other seat has
    seats: Tensor
    companies: Tensor
    stakes: Tensor  # [games, seats, companies, columns]
    shares: Tensor  # [games, seats, companies], as is control
    control: Tensor
    present: Tensor  # [games, seats, 1], as are cash and worths
    cash: Tensor
    worths: Tensor
    players: Tensor
    per_worth: Tensor  # about 1 over the mean worth


class SharedNetwork(Network):
    kind = "shared"
    places: Tensor
    game_for_company: Tensor
    order: Tensor
    tokens: Tensor
    revenues: Tensor

    def __init__(self, encoding: Encoding, width: int, depth: int) -> None:
        super().__init__(encoding, width, depth)
        layout, small = Layout(encoding), max(width * 3 // 10, 4)
        game, seats, companies, stakes = layout.game, layout.seats, layout.companies, layout.stakes
        self.seat_count, self.company_count = len(layout.seat_names), len(layout.company_names)
        parts = [columns.row_by_row() for columns in (game, seats, companies, stakes)]
        self.sizes = [len(part) for part in parts]
        self.present, self.cash = seats.names.index("present"), seats.names.index("cash")
        self.worth = seats.names.index("worth" if "worth" in seats.names else "cash")
        self.cash_to_worth = seats.scales[self.cash] / seats.scales[self.worth]
        self.shares = stakes.names.index("shares")
        self.control = stakes.names.index("president" if "president" in stakes.names else "shares")
        self.focus = [
            companies.names.index(next(name for name in pair if name in companies.names))
            for pair in FOCUS
        ]
        of_game = game.scaled() + seats.scaled("own ") + seats.scaled("most ")
        lent = [index for index, (name, _) in enumerate(of_game) if name in GAME_FOR_COMPANY]
        of_company = companies.scaled() + stakes.scaled("own ") + stakes.scaled("most ")
        of_company += [("president's cash", seats.scales[self.cash])] + [of_game[i] for i in lent]
        self.has_cities = "cities" in layout.blocks
        if self.has_cities:
            cities = layout.blocks["cities"]
            rows, names = range(len(cities.rows)), layout.company_names
            tokens = [place_of(cities, row, f"token {name}") for name in names for row in rows]
            keep(self, tokens=tokens, revenues=[place_of(cities, row, "revenue") for row in rows])
            of_company.append(("revenue of its cities", 1))
        keep(self, places=[place for part in parts for place in part], game_for_company=lent)
        self.game_gauges = Gauges(of_game, game_gauges(of_game))
        self.company_gauges = Gauges(of_company, company_gauges(of_company))

        self.setting = nn.Linear(self.game_gauges.size, width)
        self.setting_for_company = nn.Linear(width, small, bias=False)
        self.identity = nn.Parameter(0.1 * torch.randn(self.company_count, small))
        self.company_in = nn.Linear(self.company_gauges.size, small)
        self.company_on = nn.Sequential(nn.ReLU(), nn.Linear(small, small), nn.ReLU())
        self.seat_in = nn.Linear(len(seats.names) + len(stakes.names) + 1 + 2 * small, small)
        self.trunk = Trunk(7 * small, width, depth)
        self.advice = nn.Linear(width, 2 * small)
        self.company_back = nn.Linear(small, small, bias=False)
        self.president_back = nn.Linear(small, small, bias=False)
        self.company_out = nn.Sequential(nn.ReLU(), nn.Linear(small, small), nn.ReLU())
        self.seat_value = nn.Linear(small, 2)
        self.game_value = nn.Linear(width, 3)
        self.company_value = nn.Linear(small, 2)
        self.surveyor = Surveyor(layout, width // 2 + 1, width, small) if sites_of(layout) else None
        self._add_heads(layout, small)
        for head in (self.seat_value, self.game_value, self.company_value):
            nn.init.zeros_(head.weight)
            nn.init.zeros_(head.bias)

    def _add_heads(self, layout: Layout, small: int) -> None:
        """Each action is scored by the part that it is about: the game, a company or a site."""
        surveyor, count = self.surveyor, layout.encoding.action_count
        of_sites = surveyor.actions if surveyor else []
        of_lays = surveyor.tiler.actions if surveyor and surveyor.tiler else []
        about = {
            action: found for action in range(count) if (found := layout.company_action(action))
        }
        verbs = list(dict.fromkeys(verb for _, verb in about.values()))
        # The lays come first, since the surveyor adds to them.
        plain = of_lays + sorted(set(range(count)) - {*of_lays, *of_sites, *about})
        source = {action: index for index, action in enumerate(plain + of_sites)}
        for action, (company, verb) in about.items():
            source[action] = len(plain) + len(of_sites) + company * len(verbs) + verbs.index(verb)
        keep(self, order=[source[action] for action in range(count)])
        self.game_policy = nn.Linear(self.width, len(plain))
        self.company_policy = nn.Linear(small, len(verbs))

    def judge(self, observation: Tensor, mask: Tensor) -> Judgement:
        table = self._unpack(observation)
        setting = self.setting(self.game_gauges(table.game))
        firms = self._read_companies(observation, table, setting)
        focus = table.companies[..., self.focus].transpose(1, 2)
        pooled = torch.cat([table.shares, table.control, focus], 1) @ firms
        held, run, focused = pooled.split([self.seat_count, self.seat_count, 2], 1)
        lead = table.worths * table.per_worth - table.present
        holders = torch.cat([table.seats, table.stakes.sum(2), lead, held, run], 2)
        holders = torch.relu(self.seat_in(holders)) * table.present
        rivals = (holders.sum(1) - holders[:, 0]) / (table.players[:, 0] - 1).clamp(min=1)
        summary = [focused.flatten(1), firms.mean(1), firms.amax(1), holders[:, :2].flatten(1)]
        whole = self.trunk.refine(setting + self.trunk.entry(torch.cat([*summary, rivals], 1)))

        to_firms, to_holders = self.advice(whole)[:, None].chunk(2, 2)
        presidents = table.control.transpose(1, 2) @ self.president_back(holders)
        firms = firms + self.company_out(self.company_back(firms) + presidents + to_firms)
        logits = self._score_actions(observation, mask, whole, firms, focus[:, 0])
        values = self._value_seats(table, whole, firms, torch.relu(holders + to_holders))
        return Judgement(logits.masked_fill(~mask, MASKED), values, whole)

    def _unpack(self, observation: Tensor) -> Tabletop:
        parts = observation.index_select(1, self.places).split(self.sizes, 1)
        seats = parts[1].unflatten(1, (self.seat_count, -1))
        stakes = parts[3].unflatten(1, (self.seat_count, self.company_count, -1))
        present, worths = seats[..., self.present, None], seats[..., self.worth, None]
        players = present.sum(1, keepdim=True)
        return Tabletop(
            game=torch.cat([parts[0], seats[:, 0], seats[:, 1:].amax(1)], 1),
            seats=seats,
            companies=parts[2].unflatten(1, (self.company_count, -1)),
            stakes=stakes,
            shares=stakes[..., self.shares].contiguous(),
            control=stakes[..., self.control].contiguous(),
            present=present,
            cash=seats[..., self.cash, None],
            worths=worths,
            players=players,
            per_worth=players / (worths.sum(1, keepdim=True) + 0.5),
        )

    def _read_companies(self, observation: Tensor, table: Tabletop, setting: Tensor) -> Tensor:
        lent = table.game.index_select(1, self.game_for_company)
        facts = [
            table.companies,
            table.stakes[:, 0],
            table.stakes[:, 1:].amax(1),
            (table.control * table.cash).sum(1)[..., None],
            lent[:, None].expand(-1, self.company_count, -1),
        ]
        if self.has_cities:
            tokens = observation.index_select(1, self.tokens).unflatten(1, (self.company_count, -1))
            revenues = observation.index_select(1, self.revenues)[:, None]
            facts.append(0.5 * (tokens * revenues).sum(2, keepdim=True))
        firms = self.company_in(self.company_gauges(torch.cat(facts, 2))) + self.identity
        read: Tensor = self.company_on(firms + self.setting_for_company(setting)[:, None])
        return read

    def _score_actions(
        self, observation: Tensor, mask: Tensor, whole: Tensor, firms: Tensor, builder: Tensor
    ) -> Tensor:
        plain, of_firms = self.game_policy(whole), self.company_policy(firms).flatten(1)
        if self.surveyor is None:
            return torch.cat([plain, of_firms], 1).index_select(1, self.order)
        sites, lays = self.surveyor(observation, mask, whole, firms, builder)
        if lays is not None:
            plain = plain + nn.functional.pad(lays, (0, plain.shape[1] - lays.shape[1]))
        return torch.cat([plain, sites, of_firms], 1).index_select(1, self.order)

    def _value_seats(
        self, table: Tabletop, whole: Tensor, firms: Tensor, holders: Tensor
    ) -> Tensor:
        """A seat's prospects are mostly a sum of what it holds, so a trade moves them smoothly."""
        per_share, per_presidency = self.company_value(firms)[:, None].unbind(3)
        per_worth, per_cash, certainty = self.game_value(whole)[:, None].chunk(3, 2)
        own_lead, own_odds = self.seat_value(holders).chunk(2, 2)
        assets = (table.shares * per_share + table.control * per_presidency).sum(2, keepdim=True)
        money = per_worth * table.worths + per_cash * self.cash_to_worth * table.cash
        # The factors make an untrained network expect the present standings.
        lead = 0.1 * (assets + own_lead) + (0.8 * table.worths + 0.2 * money) * table.per_worth
        odds = lead * 8 * torch.exp(0.3 * certainty) + 0.3 * own_odds
        parts = (torch.cat([lead, odds], 2) + MASKED * (1 - table.present)).softmax(1)
        return torch.cat([parts[..., :1] * table.players - table.present, parts[..., 1:]], 2)
