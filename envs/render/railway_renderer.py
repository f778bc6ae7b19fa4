"""The drawing that games with hexes and a stock market share."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from gym18xx.envs.engine import moves
from gym18xx.envs.engine.board import EDGES, UNLIMITED, Layout
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import (
    NO_MOVE,
    at_price,
    detail_of,
    kind_of,
    price_of,
    subject_of,
    top_price_of,
)
from gym18xx.envs.engine.position import (
    BANK,
    CLOSED,
    DEPOT,
    DISCARDS,
    POOL,
    UNSOLD,
    Position,
    company_of_account,
    company_of_holder,
    is_player,
)
from gym18xx.envs.engine.snapshot import shown_priority, train_names
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.render.colours import Palette, palette_of
from gym18xx.envs.render.geometry import corners
from gym18xx.envs.render.hex_map import centres_of, draw_map, hex_face, stop_centre
from gym18xx.envs.render.market_art import draw_market
from gym18xx.envs.render.payments import Payments
from gym18xx.envs.render.railway_text import certificates_text
from gym18xx.envs.render.renderer import Cell, Connections, Lay, Renderer, Rows, Sheet, Spot, sheet
from gym18xx.envs.render.shapes import Drawing, Shape, to_svg
from gym18xx.envs.render.tile_art import face, ground, tile_drawing
from gym18xx.envs.render.words import (
    STEPS,
    acting_company,
    company_in_words,
    described,
    pass_in_words,
    presidents_help,
    sum_paid,
    tried,
)


class RailwayRenderer(Renderer):
    president = "President"
    payments_class = Payments

    def __init__(self, match: Match, names: Sequence[str]) -> None:
        super().__init__(match, names)
        assert isinstance(match.state, Position)
        self.pos = match.state
        self.title = self.pos.title

    @cached_property
    def now(self) -> dict[str, Any]:
        return self.pos.snapshot()

    # What a title may change.

    def for_sale(self) -> Rows:
        return []

    def reserved(self) -> dict[int, str]:
        """Return the hexes that only one company may build on."""
        return {}

    def power(self, private: int) -> str:
        return ""

    def holding(self, holder: int, company: int) -> Cell:
        percent, presides = self.pos.held(holder, company), self.pos.president[company] == holder
        return Cell(f"{percent}%" if percent else "", "strong" if presides else "")

    def has_shares(self, company: int) -> bool:
        """A private may bring a share of a company that has not been started."""
        is_held = any(self.pos.held(seat, company) for seat in range(self.pos.players))
        return is_held or self.title.company_names[company] in self.now["companies"]

    def owed(self) -> int:
        """Return what the company on turn must pay now, if need be with its president's help."""
        debts = (getattr(choice, "debt", None) for choice in self.pos.step.choices)
        return max((debt.amount(self.pos) for debt in debts if debt is not None), default=0)

    # The board.

    def board(self, routes: Sequence[Connections] = ()) -> Drawing:
        return draw_map(self.pos, routes, self.reserved())

    def market(self) -> Drawing:
        return draw_market(self.pos)

    def colours(self) -> Palette:
        return palette_of(self.title)

    def money(self, amount: int) -> str:
        return self.title.money(amount)

    def facts(self) -> list[str]:
        pos, (round_,) = self.pos, super().facts()
        if pos.operator != NOBODY and not pos.finished:
            round_ += f" of {pos.operating_rounds}"
        bank = self.money(pos.rules.bank_cash(pos)) + (", broken" if pos.bank_broken else "")
        limit = f"Train limit {pos.phase.train_limit}"
        return [round_, f"Phase {pos.phase.name}", limit, f"Bank {bank}"]

    # The sheets.

    def sheets(self) -> list[Sheet]:
        offers = sheet("For sale", self.for_sale())
        shares = sheet("Players and shares", self._shares())
        companies = sheet("Companies", self._companies())
        trains = sheet("Trains", self._trains())
        if self.pos.operator != NOBODY:
            return companies + shares + trains + offers
        opening = self.pos.round is not self.pos.rules.stock
        rest = offers + shares + companies if opening else shares + companies + offers
        return rest + trains

    def references(self) -> list[Sheet]:
        rows: list[list[object]] = [["", "Name", "Owner", "Value", "Revenue", "Power"]]
        for number, private in enumerate(self.title.privates):
            owner = self.pos.private_owner[number]
            if owner not in (BANK, CLOSED):
                companies = self.title.company_names
                name = (
                    self.names[owner] if is_player(owner) else companies[company_of_account(owner)]
                )
                sums = [self.money(private.price), self.money(self.pos.private_revenue(number))]
                power = Cell(self.power(number), "faint")
                rows.append([Cell(private.name, "strong"), private.full_name, name, *sums, power])
        return sheet("Privates", rows)

    def _shares(self) -> Rows:
        pos, seats = self.pos, range(self.pos.players)
        rows: list[list[object]] = [["", *map(self.player, seats), "IPO", "Pool", "Par", "Price"]]
        players = self.now["players"]

        def add(name: str, values: Sequence[object]) -> None:
            if any(values):
                rows.append([Cell(name, "faint"), *values, "", "", "", ""])

        add("Cash", [Cell(self.money(player["cash"]), "strong") for player in players])
        for company, name in enumerate(self.title.company_names):
            if self.has_shares(company):
                held = [self.holding(holder, company) for holder in (*seats, UNSOLD, POOL)]
                prices = [self.money(sum_) if sum_ else "" for sum_ in self._prices(company)]
                rows.append([Cell(name, "company"), *held, *prices])
        add("Minors", [" ".join(player.get("minors", [])) for player in players])
        add("Privates", [" ".join(player["privates"]) for player in players])
        bonds = [player.get("bonds", {}).items() for player in players]
        add("Bonds", [", ".join(f"{name} {''.join(held)}" for name, held in own) for own in bonds])
        add("Certs", [certificates_text(pos, seat) for seat in seats])
        add("Worth", [self.money(pos.score(seat)) for seat in seats])
        add("Priority", ["●" * (seat == shown_priority(pos)) for seat in seats])
        return rows

    def _prices(self, company: int) -> tuple[int, int]:
        return self.pos.par[company] or self.title.companies[company].par, self.pos.price(company)

    def _companies(self) -> Rows:
        pos = self.pos
        heads = [
            "",
            "",
            self.president,
            "Treasury",
            "Trains",
            "Tokens left",
            "Last run",
            "Privates",
        ]
        rows: list[list[object]] = [[*heads, "Bonds", "Debt"]]
        turns = {pos.waiting[pos.waiting_count - n]: n for n in range(1, pos.waiting_count + 1)}
        turns = {} if pos.operator == NOBODY or pos.finished else turns | {pos.operator: 0}
        for name, entry in self.now["companies"].items():
            company = self.title.company_names.index(name)
            president, turn = pos.president[company], turns.get(company)
            tokens = len(self.title.companies[company].token_costs)
            floated = pos.has_floated(company)
            rows.append(
                [
                    Cell(name, "company"),
                    Cell("now", "active") if turn == 0 else Cell(_ordinal(turn), "faint"),
                    Cell("none", "faint") if president == NOBODY else self.names[president],
                    self.money(entry["cash"]) if floated else Cell("not floated", "faint"),
                    Cell(" ".join(entry["trains"]), "strong"),
                    f"{tokens - pos.tokens_used[company]} of {tokens}",
                    self.money(pos.last_revenue[company]) if pos.last_revenue[company] else "",
                    " ".join(entry["privates"]),
                    " ".join(entry.get("bonds", [])),
                    self.money(entry["debt"]) if entry.get("debt") else "",
                ]
            )
        return rows

    def _trains(self) -> Rows:
        pos, names = self.pos, self.title.train_names
        discards = train_names(pos, DISCARDS)
        columns: list[list[object]] = [["Train", "Price", "Left", "Rusts", "In the pool"]]
        columns[0] = [Cell(str(name), "faint") for name in columns[0]]
        for number, train in enumerate(self.title.trains):
            left, rusts = pos.trains(DEPOT, number), self.title.phases[train.phase].rusts
            if left or train.name in discards:
                columns.append(
                    [
                        train.name,
                        self.money(train.price),
                        "any" if train.count == UNLIMITED else left or "",
                        names[rusts] if rusts != NOBODY and train.phase > pos.phase_number else "",
                        discards.count(train.name) or "",
                    ]
                )
        rows = [list(row) for row in zip(*columns, strict=True)]
        return [row for row in rows if any(row[1:])]

    def ledger(self) -> dict[object, str]:
        pos, title, money = self.pos, self.title, self.money
        rusts = pos.phase.rusts
        rusted = "" if rusts == NOBODY else f", and the {title.train_names[rusts]}-trains are gone"
        entries: dict[object, str] = {"phase": f"Phase {pos.phase.name} begins{rusted}."}
        for name, owner in zip(title.private_names, pos.private_owner, strict=True):
            if is_player(owner):
                entries["private", name] = f"{name} goes to {self.names[owner]}."
            elif owner == CLOSED:
                entries["private", name] = f"{name} closes."
        for company, own in enumerate(title.company_names):
            name = company_in_words(own)
            if pos.president[company] != NOBODY:
                president = self.names[pos.president[company]]
                entries["president", name] = f"{president} is {self.president.lower()} of {name}."
            if pos.has_floated(company):
                entries["float", name] = f"{name} floats."
            if pos.is_started(company):
                entries["price", name] = f"{name} stands at {money(pos.price(company))}."
        if pos.bank_broken:
            entries["bank"] = "The bank breaks."
        return entries

    def payments(self, move: int, words: str) -> dict[object, str]:
        return self.payments_class(self.pos, self.names, words).sentences(move)

    # Moves.

    def task(self) -> str:
        pos = self.pos
        if pos.offer != NO_MOVE:
            offer = described(self.match, pos.offer, self.names)
            buyer = acting_company(pos) or self.names[pos.seat]
            return f"{buyer} offers to {offer}."
        if (owed := self.owed()) and owed > pos.treasury(pos.operator):
            return self._emergency(owed)
        if pos.step.name == "track" and moves.PLACE_TOKEN in map(kind_of, pos.legal().to_list()):
            return "Lay or upgrade track, or place a token."
        return STEPS.get(pos.step.name, (super().task(), ""))[0]

    def _emergency(self, owed: int) -> str:
        pos, money = self.pos, self.money
        treasury, cash = pos.treasury(pos.operator), pos.cash[pos.president[pos.operator]]
        what = "The interest is" if pos.step.name == "interest" else "The bank's train costs"
        short = owed - treasury - cash
        return (
            f"{what} {money(owed)} and the treasury has {money(treasury)}, so it takes "
            f"{money(owed - treasury)} of your own cash."
        ) + (f" You must raise {money(short)} more." if short > 0 else "")

    def spot(self, move: int) -> Spot | None:
        board, kind, where = self.pos.board, self.pos.rules.kind_name(move), subject_of(move)
        if kind == "lay_tile":
            centre = centres_of(board)[where]
            return Spot(
                "hex", board.hexes[where].name, [centre, centre + corners(board.is_flat)[0]]
            )
        if kind == "place_token":
            return Spot("stop", board.stop_name(where), [stop_centre(self.pos, where)])
        return None

    def lay(self, move: int) -> Lay | None:
        if self.pos.rules.kind_name(move) != "lay_tile":
            return None
        laid, hex_ = tried(self.pos, move), subject_of(move)
        return self._lay(laid.layout(hex_), hex_face(laid, hex_))

    def tiles(self) -> list[Lay]:
        board = self.pos.board
        layouts = list(board.layouts)[: board.supply_count * EDGES : EDGES]
        layouts = [layout for layout in layouts if board.tiles[layout.tile].count]
        layouts.sort(key=lambda layout: layout.colour)
        return [self._lay(layout, face(board, layout)) for layout in layouts]

    def _lay(self, layout: Layout, top: list[Shape]) -> Lay:
        picture = to_svg(tile_drawing(ground(layout) + top))
        stops = sorted((stop.kind, stop.exits) for stop in layout.stops)
        track = str([*layout.onward, *stops])
        return Lay(self.pos.board.tiles[layout.tile].name, track, picture)

    def supply(self) -> dict[str, int | None]:
        tiles = zip(self.pos.board.tiles, self.pos.supply, strict=False)
        return {t.name: None if t.count == UNLIMITED else left for t, left in tiles if t.count}

    def button(self, move: int) -> tuple[str, str]:
        pos, kind, names = self.pos, kind_of(move), self.title.company_names
        subject, detail, words = subject_of(move), detail_of(move), super().button(move)[1]
        if kind == moves.PASS:
            return "", pass_in_words(pos).capitalize()
        paid, added = sum_paid(pos, move), presidents_help(pos, move)
        if kind == moves.PAR:
            cost = f"\npay {self.money(paid)}" if paid else ""
            return names[subject], f"Par {words.rpartition(' ')[2]}{cost}"
        own_cash = f"\n{self.money(added)} of your own cash" if added else ""
        dearest = at_price(move, max(price_of(move), top_price_of(move)))
        if presidents_help(pos, dearest) > added:
            own_cash = f"\nyour own cash above {self.money(pos.treasury(pos.operator))}"
        if pos.rules.kind_name(move) == "lay_tile":
            private = pos.rules.choices[kind].private
            user = "private" if private == NOBODY else self.title.private_names[private]
            return "" if kind == moves.LAY_TILE else user, self.money(paid) if paid else ""
        if kind == moves.BUY_SHARE:
            source = "pool" if detail == POOL else "IPO"
            return names[subject], f"Buy {self._size(move)}{source} {self.money(paid)}"
        if kind == moves.SELL_SHARES:
            return names[subject], f"Sell {self._size(move) or '10% '}{self.money(paid)}"
        if kind == moves.DIVIDEND and subject == moves.PAY:
            each = self.money(pos.revenue * SHARE // 100)
            return "", f"Pay out {self.money(pos.revenue)} ({each} a share)"
        if kind == moves.DIVIDEND:
            return "", f"Withhold {self.money(pos.revenue)}"
        if kind == moves.BUY_TRAIN and detail > DISCARDS:
            seller, train = names[company_of_holder(detail)], self.title.train_names[subject]
            return seller, f"Buy its {train}-train{self.fixed_price(move)}{own_cash}"
        if pos.rules.kind_name(move) == "buy_company":
            return self.title.private_names[subject], f"Buy{self.fixed_price(move)}"
        return "", words + (f" for {self.money(paid)}" if paid else "") + own_cash

    def fixed_price(self, move: int) -> str:
        return "" if top_price_of(move) > price_of(move) else f" {self.money(price_of(move))}"

    def _size(self, move: int) -> str:
        """Return the percentage that is traded, unless it is an ordinary share."""
        company, seat = subject_of(move), self.pos.to_act
        percent = abs(tried(self.pos, move).held(seat, company) - self.pos.held(seat, company))
        return "" if percent in (0, SHARE) else f"{percent}% "


def _ordinal(turn: int | None) -> str:
    return "" if turn is None else "next" if turn == 1 else f"+{turn}"
