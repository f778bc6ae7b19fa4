"""Reads the companies, then the seats that hold them, then the game, and hands that back.

It leaves out the map. What the engine has worked out about the companies and the sites on offer
stands in for it, at a small part of the cost.
"""

import numpy as np

from gym18xx.agents.network.architecture import (
    NO_SITE,
    Architecture,
    Initial,
    Inputs,
    Judgement,
    pick_logits,
    seat_values,
)
from gym18xx.agents.network.ops import Array, Ops
from gym18xx.envs.encoding.extension import LEADS, PLACE_SCALE, Extension
from gym18xx.envs.encoding.structure import NO_COMPANY, Structure

# What an untrained network makes of a seat's `LEADS`.
LEAD_WEIGHTS = (0.6, 0.0, 0.0, 0.3)


class Entity(Architecture):
    kind = "entity"
    encoding: Extension

    def __init__(self, encoding: Extension, width: int, depth: int, small: int = 0) -> None:
        super().__init__(encoding, width, depth)
        self.parts = parts = encoding.structure
        self.seats, self.companies = len(parts.seats), len(parts.companies)
        self.small = small = small or max(width // 4, 4)
        groups = [
            [parts.game],
            parts.seats,
            parts.companies,
            parts.shares + parts.control + parts.focus,
        ]
        self.places = np.concatenate([np.ravel(group) for group in groups])
        self.sizes = [np.size(group) for group in groups]
        self.site_of[list(parts.site_actions)] = range(len(parts.site_actions))
        self.fact_places = np.array(parts.sites)
        self.add_tables(lead_weights=LEAD_WEIGHTS, site_of=self.site_of)

        self.initial["identity"] = Initial((self.companies, small), 0.2)
        self.add_linear("setting", len(parts.game) + len(parts.seats[0]), width)
        self.add_linear("setting_for_company", width, small, bias=False)
        self.add_linear("company_in", len(parts.companies[0]), small)
        self.add_linear("company_on", small, small)
        self.add_linear("seat_in", len(parts.seats[0]) + 2 * small, small)
        self.add_trunk(6 * small)
        self.add_linear("advice", width, 3 * small + len(LEADS) + 1)
        self.add_linear("company_back", 2 * small, small, bias=False)
        self.add_linear("seat_value", small, 2, gain=0)
        self._add_heads(parts)

    def _add_heads(self, parts: Structure) -> None:
        """Each action is scored by the part that it is about: the game, a company or a site."""
        small, self.verbs = self.small, max(parts.verb_of) + 1
        is_plain = (np.array(parts.company_of) == NO_COMPANY) & (self.site_of == NO_SITE)
        self.plain_actions = np.flatnonzero(is_plain)
        plain = len(self.plain_actions)
        # After its verbs, a company's head has the worth of a share and of the presidency.
        of_companies = plain + np.multiply(parts.company_of, self.verbs + 2) + parts.verb_of
        order = np.where(is_plain, np.cumsum(is_plain) - 1, of_companies)
        self.add_tables(order=np.where(self.site_of == NO_SITE, order, 0))
        self.add_linear("game_policy", self.width, plain, gain=0.1)
        self.add_linear("company_head", small, self.verbs + 2, gain=0.1)
        self.initial["site"] = Initial((len(parts.sites), small), 0.2)
        self.initial["place"] = Initial((parts.map_size, small), 0.2)
        self.initial["place_for"] = Initial((parts.map_size * self.companies, small), 0)
        self.add_linear("site_in", len(parts.sites[0]) - 1, small, bias=False)
        self.add_linear("site_on", small, small)
        self.add_linear("site_policy", small, 1)

    def judge(self, ops: Ops, inputs: Inputs) -> Judgement:
        count, small = self.seats, self.small
        game, seats, companies, stakes = ops.split(inputs.values, self.sizes)
        seats = seats.reshape(-1, count, self.sizes[1] // count)
        companies = companies.reshape(-1, self.companies, self.sizes[2] // self.companies)
        stakes = stakes.reshape(-1, 2 * count + 2, self.companies)
        shares, control, present = stakes[:, :count], stakes[:, count : 2 * count], seats[..., 0]

        setting = ops.linear("setting", ops.join([game, ops.amax(seats[:, 1:], 1)]))
        firms = ops.linear("company_in", companies) + ops["identity"]
        firms = ops.relu(firms + ops.linear("setting_for_company", setting)[:, None])
        firms = ops.relu(ops.linear("company_on", firms))
        held, run, focused = ops.split(stakes @ firms, [count, count, 2], 1)
        holders = ops.relu(ops.linear("seat_in", ops.join([seats, held, run]))) * present[..., None]
        everyone = holders.sum(1) / present.sum(1)[:, None]
        summary = ops.join([focused, holders[:, :2]], 1).reshape(-1, 4 * small)
        summary = ops.join([summary, firms.mean(1), everyone])
        whole = self.refine(ops, setting + ops.linear("trunk.entry", summary))

        advice = ops.split(ops.linear("advice", whole), [small, small, small, len(LEADS), 1])
        to_firms, to_holders, to_sites, lead_weights, certainty = advice
        presidents = control.swapaxes(1, 2) @ holders
        back = ops.linear("company_back", ops.join([firms, presidents]))
        heads = ops.linear("company_head", ops.relu(back + to_firms[:, None]))
        flat = heads.reshape(-1, self.companies * (self.verbs + 2))
        logits = pick_logits(ops, [ops.linear("game_policy", whole), flat], inputs)
        logits = self._score_sites(ops, inputs, logits, to_sites, stakes[:, 2 * count].argmax(1))

        # A seat's prospects are mostly a sum of what it holds, so a trade moves them smoothly.
        worths = heads[..., self.verbs :].swapaxes(1, 2)
        assets = (shares * worths[:, :1] + control * worths[:, 1:]).sum(2)
        own = ops.linear("seat_value", ops.relu(holders + to_holders[:, None]))
        weights = ops["lead_weights"] + 0.2 * lead_weights
        lead = (seats[..., 1 : 1 + len(LEADS)] * weights[:, None]).sum(2)
        lead = lead + 0.1 * (assets + own[..., 0])
        odds = lead * 8 * ops.exp(0.3 * certainty) + 0.3 * own[..., 1]
        return Judgement(logits, seat_values(ops, lead, odds, present), whole)

    def _score_sites(
        self, ops: Ops, inputs: Inputs, logits: Array, advice: Array, builders: Array
    ) -> Array:
        sites = ops.take(ops["site_of"], inputs.actions)
        [options] = ops.nonzero(sites != NO_SITE)
        rows = ops.take(inputs.rows, options)
        last = self.initial["place"].shape[0] - 1
        places = ops.whole(inputs.facts[:, 0] * PLACE_SCALE).clip(0, last)
        hidden = ops.linear("site_in", inputs.facts[:, 1:]) + ops.take(advice, rows)
        hidden = hidden + ops.take(ops["site"], ops.take(sites, options))
        hidden = hidden + ops.take(ops["place"], places)
        # These rows are seldom trained, so each step must move them further.
        own = ops.take(ops["place_for"], places * self.companies + ops.take(builders, rows))
        hidden = ops.relu(ops.linear("site_on", ops.relu(hidden + 4 * own)))
        return ops.put(logits, options, ops.linear("site_policy", hidden)[:, 0])
