"""Judges a table: what each share will yet pay, and so how far each player is ahead."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.agents.bots.mergers.weights import Stage, Weights
from gym18xx.envs.engine.tables import count_bits
from gym18xx.envs.titles.mergers.components import TITLE
from gym18xx.envs.titles.mergers.railways import Railways


class Appraiser:
    """It serves one decision, so that all options are judged by the numbers of one stage."""

    def __init__(self, weights: Weights, stage: Stage, players: i64) -> None:
        self.weights: Final = weights
        self.stage: Final = stage
        self._worth: Final = vec[float]([0.0] * players)
        self._prospect: Final = vec[float]([0.0] * TITLE.company_count)

    def lead(self, rail: Railways, seat: i64) -> float:
        """Return how far the seat should end ahead of its rivals, the best of them above all."""
        self._appraise(rail)
        best, total = 0.0, 0.0
        for rival in range(rail.players):
            if rival != seat:
                best = max(best, self._worth[rival])
                total += self._worth[rival]
        mean = total / float(rail.players - 1)
        return self._worth[seat] - mean - self.stage.leader * (best - mean)

    def _appraise(self, rail: Railways) -> None:
        weights, stage = self.weights, self.stage
        all_income = 0.0
        all_shares = weights.unfloated_shares * float(rail.unfloated_count())
        for company in range(TITLE.company_count):
            if rail.is_operating(company):
                income = self._future_income(rail, company)
                shares = float(rail.shares_held[company])
                shares += stage.dilution * float(rail.pool[company])
                self._prospect[company] = income / shares
                all_income += income
                all_shares += shares
        flotations = _flotations(rail, rail.built)
        survival = 1.0
        if not rail.is_quiet():
            # A secondary company with track at its home will replace a company, not add one.
            lasting = count_bits(rail.operating) + rail.unfloated_count() - flotations
            spare = max(lasting - TITLE.last_companies, 0)
            survival = weights.survival[min(spare, len(weights.survival) - 1)]
            later_rounds = TITLE.rounds - rail.dividends_paid - 1
            survival *= float(later_rounds) / float(TITLE.rounds - TITLE.quiet_rounds)
        # Mergers swap shares one for one, so in the long run all shares tend to the average.
        pooled_payments = survival * stage.pooled_dividends + stage.pooled_specials
        pooled_payments += stage.any_flotation * float(flotations)
        pooled = pooled_payments * all_income / all_shares

        for seat in range(rail.players):
            cash = float(rail.cash[seat])
            purse = cash * weights.full_purse / (cash + weights.full_purse)
            time = stage.month * float(rail.months_left(seat))
            self._worth[seat] = cash + stage.liquidity * purse + time
        for company in range(TITLE.company_count):
            if rail.is_operating(company):
                payments = survival * stage.own_dividends + stage.own_specials
                payments += stage.flotation * float(_flotations(rail, rail.track[company]))
                if _can_connect(rail, company):
                    payments += stage.connection
                share = stage.next_dividend * float(rail.dividend(company))
                share += payments * self._prospect[company] + pooled
                # Any shareholder may spend the treasury, so the first share brings something more.
                access = stage.access if rail.treasury[company] >= TITLE.link_cost else 0.0
                for seat in range(rail.players):
                    if rail.held(seat, company):
                        self._worth[seat] += share * float(rail.held(seat, company)) + access

    def _future_income(self, rail: Railways, company: i64) -> float:
        """Return the income with the links that the treasury can pay for and find room for."""
        weights = self.weights
        openings = float(count_bits(rail.reach[company] & ~rail.built))
        change = float(rail.treasury[company] % TITLE.link_cost) / float(TITLE.link_cost)
        funds = float(rail.treasury[company] // TITLE.link_cost) + weights.loose_change * change
        links = min(funds, weights.links_per_opening * openings)
        growth = self.stage.link_income * links + self.stage.opening * openings
        return float(rail.income[company]) + growth


def _flotations(rail: Railways, track: i64) -> i64:
    """Count the companies that would acquire some of this track by floating."""
    count: i64 = 0
    for company in range(TITLE.initial_count, TITLE.company_count):
        if track & TITLE.home_links[company] and not rail.has_floated(company):
            count += 1
    return count


def _can_connect(rail: Railways, company: i64) -> bool:
    """Say whether the company can pay for a link into another's home."""
    if rail.treasury[company] < TITLE.link_cost:
        return False
    openings = rail.reach[company] & ~rail.built
    for founder in range(TITLE.company_count):
        is_foreign = rail.has_floated(founder) and rail.heir[founder] != company
        if is_foreign and openings & TITLE.home_links[founder]:
            return True
    return False
