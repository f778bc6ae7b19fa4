"""Version 1 of a railway title: what the engine can tell of earnings, trains and the game's end."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding import railway_sites, stock_outlook
from gym18xx.envs.encoding.base import Draft, Encoding, flags
from gym18xx.envs.encoding.earnings import Earnings, revenue_of, with_a_train
from gym18xx.envs.encoding.extension import LEADS, Extension, clamp, write_leads
from gym18xx.envs.encoding.railway_sites import RailwaySites
from gym18xx.envs.encoding.stock_outlook import StockOutlook, shares_to_float, yield_of
from gym18xx.envs.encoding.structure import Parts, structure_of
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.position import (
    DEPOT,
    POOL,
    SEATS,
    UNSOLD,
    Position,
    is_player,
    train_holder,
)
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.envs.engine.steps.trains import cheapest_price, next_train
from gym18xx.envs.engine.tables import clear, filled
from gym18xx.envs.engine.title import PRESIDENT_PERCENT, SHARE, Title

MOST_ROUNDS: Final[i64] = 12
_LEAST_WORTH: Final[i64] = 300  # is added to each, so that no lead is of next to nothing
LASTING: Final[i64] = 12  # sales of trains, for one that never rusts or is that far from it


class Memory:
    """What one game's observations share, and room for one's sums."""

    def __init__(self, pos: Position, encoding: RailwayOutlook) -> None:
        self.earnings: Final = Earnings(pos)
        self.sites: Final = RailwaySites(pos, encoding.site_block, self.earnings)
        self.stock: Final = StockOutlook(pos, self.earnings)
        self.life: Final = filled(pos.title.train_count)
        # By seat.
        self.worth: Final = filled(SEATS)
        self.income: Final = filled(SEATS)
        self.saleable: Final = filled(SEATS)
        self.owed: Final = filled(SEATS)
        self.owed_soon: Final = filled(SEATS)
        self.inherited: Final = filled(SEATS)
        self.treasuries: Final = filled(SEATS)
        self.presidencies: Final = filled(SEATS)
        self.payout: i64 = 0


def _rounds_left(pos: Position, payout: i64) -> i64:
    """Count the operating rounds after this one, if the bank goes on paying as it does now."""
    in_set = pos.operating_rounds - pos.operating_round if pos.operator != NOBODY else i64(0)
    size = pos.phase.operating_rounds
    if pos.bank_broken:
        return size if pos.operator == NOBODY else in_set
    beyond = max(pos.rules.bank_cash(pos) // max(payout, 1) + 1 - in_set, 0)
    return min(in_set + (beyond + size - 1) // size * size, MOST_ROUNDS)


class RailwayOutlook(Extension):
    """Each writer below follows the order of its block's columns."""

    def __init__(self, base: Encoding, title: Title, site_groups: list[str], parts: Parts) -> None:
        super().__init__(base, ["hex", "token", "tile", "rotation", *site_groups])
        self.company_block: Final = self.add_block(
            "company outlook",
            title.company_names,
            [("best revenue", 300), ("yield", 25), ("reached", 300), ("slots", 3)]
            + [("rise", 15), ("fall", 15), ("debt", 20), ("to float", 4), ("low price", 30)]
            + [("low treasury", 100), ("spare", 300), ("life", 12), ("first to rust", 12)]
            + [("owed", 500), ("owed soon", 500), ("president's spare", 500)]
            + [("own lead", 2), ("rival's shares", 3), ("bank's shares", 2)]
            + flags("no train, at the limit, can buy a train, can after withholding")
            + flags("affordable, can be handed on, own to inherit, one more takes it")
            + stock_outlook.COMPANY_COLUMNS,
        )
        self.seat_block: Final = self.add_block(
            "seat outlook",
            self.block("seats").rows,
            LEADS
            + [("income", 400), ("low cash", 150), ("saleable", 1_000), ("presidencies", 2)]
            + [("treasuries", 1_000), ("owed", 500), ("owed soon", 500), ("owed if handed", 500)]
            + [("short", 300), ("after priority", 4)],
        )
        self.game_block: Final = self.add_block(
            "outlook",
            [""],
            [("payout", 2_000), ("rounds left", 6), ("rounds in the bank", 30)]
            + [("left in the set", 2), ("players", 4), ("trains left", 3), ("following train", 500)]
            + [("more with a train", 100)]
            + flags("stock round, last round, last set")
            + stock_outlook.GAME_COLUMNS
            + [("most revenue on offer", 40), ("most reached on offer", 60)]
            + [("most slots on offer", 1), ("best prospect on offer", 300)]
            + flags("second action, later action"),
        )
        self.site_block: Final = self.add_sites(railway_sites.COLUMNS)
        self.rusted_by: Final = filled(title.train_count, NOBODY)
        for train in range(title.train_count - 1, -1, -1):
            rusts = title.phases[title.trains[train].phase].rusts
            if rusts != NOBODY:
                self.rusted_by[rusts] = train
        self.structure = structure_of(self, parts, self.site_actions, title.board.hex_count)

    def observe(self, state: State, seat: i64, draft: Draft, out: Writer) -> None:
        assert isinstance(state, Position)
        self.base.observe(state, seat, draft, out)
        kept = out.memory
        if isinstance(kept, Memory) and kept.earnings.rules is state.rules:
            memory = kept
        else:
            out.memory = memory = Memory(state, self)
            out.blank(self.site_block.start, self.site_block.end)
        memory.earnings.follow(state)
        memory.stock.survey(state, seat)
        self._begin_sums(state, memory)
        out.seek(self.company_block.start)
        price = cheapest_price(state)
        for company in range(state.title.company_count):
            self._market(state, memory, company, out)
            self._trains_and_holders(state, memory, company, seat, price, out)
            memory.stock.write_company(state, seat, company, out)
        rounds = _rounds_left(state, memory.payout)
        self._seats(state, memory, seat, rounds, out)
        memory.sites.observe(self, state, draft, out)
        self._game(state, memory, rounds, out)
        memory.stock.write_game(state, seat, out)
        for column in range(1, 4):
            out.put(memory.sites.writer.most[column])
        out.put(memory.sites.writer.most[railway_sites.PROSPECT])
        taken = draft.actions.count if seat == state.to_act else i64(0)  # a bid may be sealed
        out.flag(taken == 1)
        out.flag(taken > 1)

    def _begin_sums(self, pos: Position, memory: Memory) -> None:
        title = pos.title
        for table in (memory.income, memory.saleable, memory.owed, memory.owed_soon):
            clear(table)
        for table in (memory.inherited, memory.treasuries, memory.presidencies):
            clear(table)
        memory.payout = 0
        for private in range(title.private_count):
            if is_player(pos.private_owner[private]):
                memory.income[pos.private_owner[private]] += pos.private_revenue(private)
                memory.payout += pos.private_revenue(private)
        for train in range(title.train_count):
            # The trains that the bank must sell before the one that rusts this type.
            killer, life = self.rusted_by[train], i64(0)
            for earlier in range(killer):
                if title.trains[earlier].phase <= title.trains[killer].on_sale_from:
                    life += pos.trains(DEPOT, earlier)
            memory.life[train] = LASTING if killer == NOBODY else min(life, LASTING)

    def _market(self, pos: Position, memory: Memory, company: i64, out: Writer) -> None:
        earnings, market, cell = memory.earnings, pos.title.market, pos.cell[company]
        price, revenue = pos.price(company), earnings.revenue[company]
        out.put(revenue)
        out.put(yield_of(revenue, price))
        out.put(earnings.value[company])
        out.put(earnings.slots[company])
        if cell == NOWHERE:
            for _ in range(5):
                out.put(0)
            return
        out.put(market.price[market.right[cell]] - price)
        out.put(price - market.price[market.down[cell]])
        out.put(price - pos.rules.share_value(pos, company))
        out.put(shares_to_float(pos, company))
        out.put(clamp(100 - price, 0, 60))

    def _trains_and_holders(
        self, pos: Position, memory: Memory, company: i64, observer: i64, price: i64, out: Writer
    ) -> None:
        title, president, treasury = pos.title, pos.president[company], pos.treasury(company)
        life: i64 = 0
        first: i64 = LASTING
        trains: i64 = 0
        for train in range(title.train_count):
            count = pos.trains(train_holder(company), train)
            if count:
                trains += count
                life, first = max(life, memory.life[train]), min(first, memory.life[train])
        runs = pos.has_floated(company)
        revenue = memory.earnings.revenue[company] if trains else i64(0)
        owed = max(price - treasury, 0) if runs and trains == 0 else i64(0)
        soon = max(self._following_price(pos, price) - treasury, 0) if runs and life < 3 else i64(0)
        heir = self._add_holders(pos, memory, company, revenue)
        second = i64(0) if heir == NOBODY else pos.held(heir, company)
        can_pass = second >= PRESIDENT_PERCENT and pos.held(POOL, company) < title.pool_limit
        if president != NOBODY:
            memory.owed[president] += owed
            memory.owed_soon[president] += soon
            memory.treasuries[president] += treasury
            memory.presidencies[president] += 1
            if can_pass:
                memory.inherited[heir] += max(soon, price - treasury if life < LASTING else i64(0))
        out.put(min(treasury, 150))
        out.put(clamp(treasury - price, -450, 450) if runs else i64(0))
        out.put(life)
        out.put(first if trains else i64(0))
        out.put(owed)
        out.put(soon)
        has_owner = runs and president != NOBODY
        out.put(clamp(treasury + pos.cash[president] - price, -750, 750) if has_owner else i64(0))
        own = pos.held(observer, company)
        rival = (
            second if president == observer or president == NOBODY else pos.held(president, company)
        )
        out.put(clamp((own - rival) // SHARE, -2, 2))
        out.put(min(rival // SHARE, 4))
        out.put(min((pos.held(POOL, company) + pos.held(UNSOLD, company)) // SHARE, 2))
        out.flag(runs and trains == 0)
        out.flag(trains >= pos.phase.limits[company])
        out.flag(runs and treasury >= price)
        out.flag(runs and treasury + revenue >= price)
        out.flag(pos.is_started(company) and pos.cash[observer] >= pos.price(company))
        out.flag(can_pass)
        out.flag(can_pass and president != observer and own == second)
        out.flag(president != NOBODY and president != observer and own == rival)

    def _following_price(self, pos: Position, price: i64) -> i64:
        """Return the price of the type of train after the one on sale."""
        for train in pos.title.trains:
            if train.price > price:
                return train.price
        return price

    def _add_holders(self, pos: Position, memory: Memory, company: i64, revenue: i64) -> i64:
        """Add a company's shares to the seats' sums. Return who holds most, after the president."""
        president, price = pos.president[company], pos.price(company)
        room = pos.title.pool_limit - pos.held(POOL, company)
        heir, most = NOBODY, i64(0)
        seat = i64(0) if president == NOBODY else president
        for _ in range(pos.players):
            seat = pos.left_of(seat)
            percent = pos.held(seat, company)
            if percent == 0:
                continue
            memory.income[seat] += revenue * percent // 100
            memory.payout += revenue * percent // 100
            spare = percent - PRESIDENT_PERCENT if seat == president else percent
            memory.saleable[seat] += clamp(spare, 0, room) * price // SHARE
            if seat != president and percent > most:
                heir, most = seat, percent
        return heir

    def _seats(
        self, pos: Position, memory: Memory, observer: i64, rounds: i64, out: Writer
    ) -> None:
        players = pos.players
        worths: i64 = 0
        cash: i64 = 0
        for seat in range(players):
            memory.worth[seat] = pos.score(seat)
            worths += memory.worth[seat]
            cash += pos.cash[seat]
        now = worths + _LEAST_WORTH * players
        later = now + memory.payout * rounds
        out.seek(self.seat_block.start)
        seat, after_priority = observer, pos.distance(pos.priority, observer)
        for offset in range(players):
            ahead = memory.worth[seat] * players - worths
            more = memory.income[seat] * players - memory.payout
            write_leads(out, ahead, pos.cash[seat] * players - cash, more, rounds, now, later)
            out.put(memory.income[seat])
            out.put(min(pos.cash[seat], 300))
            out.put(memory.saleable[seat])
            out.put(memory.presidencies[seat])
            out.put(memory.treasuries[seat])
            out.put(memory.owed[seat])
            out.put(memory.owed_soon[seat])
            out.put(memory.inherited[seat])
            due = max(memory.owed[seat], memory.owed_soon[seat])
            out.put(clamp(due - pos.cash[seat] - memory.saleable[seat], 0, 600))
            out.put((after_priority + offset) % players)
            seat = pos.left_of(seat)

    def _game(self, pos: Position, memory: Memory, rounds: i64, out: Writer) -> None:
        company, train = pos.operator, next_train(pos)
        is_operating = company != NOBODY
        in_set = pos.operating_rounds - pos.operating_round if is_operating else i64(0)
        out.seek(self.game_block.start)
        out.put(memory.payout)
        out.put(rounds)
        out.put(clamp(10 * pos.rules.bank_cash(pos) // max(memory.payout, 1), 0, 60))
        out.put(in_set)
        out.put(pos.players)
        out.put(i64(0) if train == NOBODY else min(pos.trains(DEPOT, train), 4))
        out.put(self._following_price(pos, cheapest_price(pos)))
        more: i64 = 0
        if is_operating and pos.step.name == "train" and pos.train_total(company):
            more = revenue_of(with_a_train(pos, company), company)
            more -= memory.earnings.revenue[company]
        out.put(more)
        out.flag(not is_operating)
        out.flag(is_operating and rounds == 0)
        out.flag(rounds <= (in_set if is_operating else pos.phase.operating_rounds))
