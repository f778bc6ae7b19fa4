"""Companies are read first, then the seats that hold them, then the game, and back again."""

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
        game, seats, companies, stakes = observation.index_select(1, self.places).split(
            self.sizes, 1
        )
        seats = seats.unflatten(1, (self.seat_count, -1))
        companies = companies.unflatten(1, (self.company_count, -1))
        stakes = stakes.unflatten(1, (self.seat_count, self.company_count, -1))
        shares, control = (stakes[..., kind].contiguous() for kind in (self.shares, self.control))
        present = seats[..., self.present, None]
        players = present.sum(1, keepdim=True)
        worths = seats[..., self.worth, None]
        scale = players / (worths.sum(1, keepdim=True) + 0.5)

        game = torch.cat([game, seats[:, 0], seats[:, 1:].amax(1)], 1)
        setting = self.setting(self.game_gauges(game))
        facts = [
            companies,
            stakes[:, 0],
            stakes[:, 1:].amax(1),
            (control * seats[..., self.cash, None]).sum(1)[..., None],
            game.index_select(1, self.game_for_company)[:, None].expand(-1, self.company_count, -1),
        ]
        if self.has_cities:
            tokens = observation.index_select(1, self.tokens).unflatten(1, (self.company_count, -1))
            revenues = observation.index_select(1, self.revenues)[:, None]
            facts.append(0.5 * (tokens * revenues).sum(2, keepdim=True))
        firms = self.company_in(self.company_gauges(torch.cat(facts, 2)))
        firms = self.company_on(firms + self.identity + self.setting_for_company(setting)[:, None])

        focus = companies[..., self.focus].transpose(1, 2)
        pooled = torch.cat([shares, control, focus], 1) @ firms
        held, run, focused = pooled.split([self.seat_count, self.seat_count, 2], 1)
        holders = torch.cat([seats, stakes.sum(2), worths * scale - present, held, run], 2)
        holders = torch.relu(self.seat_in(holders)) * present
        rivals = (holders.sum(1) - holders[:, 0]) / (players[:, 0] - 1).clamp(min=1)
        summary = [
            focused.flatten(1),
            firms.mean(1),
            firms.amax(1),
            holders[:, :2].flatten(1),
            rivals,
        ]
        whole = self.trunk.refine(setting + self.trunk.entry(torch.cat(summary, 1)))

        to_firms, to_holders = self.advice(whole)[:, None].chunk(2, 2)
        presidents = control.transpose(1, 2) @ self.president_back(holders)
        firms = firms + self.company_out(self.company_back(firms) + presidents + to_firms)
        logits = [self.game_policy(whole), self.company_policy(firms).flatten(1)]
        if self.surveyor is not None:
            sites, lays = self.surveyor(observation, mask, whole, firms, focus[:, 0])
            logits.insert(1, sites)
            if lays is not None:
                logits[0] = logits[0] + nn.functional.pad(
                    lays, (0, logits[0].shape[1] - lays.shape[1])
                )
        masked = torch.cat(logits, 1).index_select(1, self.order).masked_fill(~mask, MASKED)

        # A seat's prospects are mostly a sum over what it holds, so a trade moves them smoothly.
        of_firms = self.company_value(firms)
        rates = self.game_value(whole)[:, None]
        own = self.seat_value(torch.relu(holders + to_holders))
        assets = shares * of_firms[:, None, :, 0] + control * of_firms[:, None, :, 1]
        assets = assets.sum(2, keepdim=True)
        money = (
            rates[..., :1] * worths
            + rates[..., 1:2] * self.cash_to_worth * seats[..., self.cash, None]
        )
        lead = 0.1 * (assets + own[..., :1]) + (0.8 * worths + 0.2 * money) * scale
        odds = lead * 8 * torch.exp(0.3 * rates[..., 2:]) + 0.3 * own[..., 1:]
        parts = (torch.cat([lead, odds], 2) + MASKED * (1 - present)).softmax(1)
        values = torch.cat([parts[..., :1] * players - present, parts[..., 1:]], 2)
        return Judgement(masked, values, whole)
