"""The actions that games with hexes and a stock market share."""

from typing import Any

from gym18xx.envs.engine import moves
from gym18xx.envs.engine.board import CITY
from gym18xx.envs.engine.errors import RecordError, one_of, quote
from gym18xx.envs.engine.market import Market
from gym18xx.envs.engine.moves import at_price, detail_of, make, price_of, rotation_of, subject_of
from gym18xx.envs.engine.position import (
    DEPOT,
    DISCARDS,
    POOL,
    UNSOLD,
    Position,
    company_of_holder,
    train_holder,
)
from gym18xx.envs.engine.rules import Rules
from gym18xx.envs.engine.runs import Claim, Run, best_run, price_claims
from gym18xx.envs.engine.shares import largest_other_holding
from gym18xx.envs.engine.state import NOBODY, Ruleset
from gym18xx.envs.engine.steps.trains import discard_by, discarder
from gym18xx.envs.engine.tables import count_bits
from gym18xx.envs.records.fields import (
    Action,
    as_list,
    as_number,
    as_object,
    as_text,
    entity_name,
    index_of,
    named,
    piece,
    required,
)
from gym18xx.envs.records.ledger import PRESIDENT, Ledger
from gym18xx.envs.records.notation import COMPANY, PLAYER, PRIVATE, Entity, Notation, Reading

DIVIDENDS = ("withhold", "payout")
MOST_STOPS = 100
SOURCES = {POOL: "pool", UNSOLD: "unsold"}


def _mixed_shares(action: Action) -> RecordError:
    return RecordError(
        "'shares' must be different certificates of one company and holder, "
        f"not {quote(action['shares'])}"
    )


def _par_cell(market: Market, index: int) -> str:
    cell = market.par_cells[index]
    return f"{market.price[cell]},{market.row[cell]},{market.column[cell]}"


def as_kind(kind: int, move: int) -> int:
    return make(kind, subject_of(move), detail_of(move), rotation_of(move))


class RailwayNotation(Notation):
    """A title with kinds of its own extends it."""

    def __init__(self, pos: Position) -> None:
        super().__init__(pos)
        self.entity_names = {COMPANY: pos.title.company_names, PRIVATE: pos.title.private_names}
        self.pos = pos
        self.title = pos.title
        self.ledger = Ledger(pos)
        self.hex_names = [hex_.name for hex_ in pos.board.hexes]
        self.tile_names = list(pos.board.tile_named)
        self.readers |= {
            "bankrupt": lambda _: Reading(make(moves.BANKRUPT)),
            "bid": lambda action: self._read_private(action, moves.BID),
            "buy_company": lambda action: self._read_private(action, moves.BUY_PRIVATE),
            "par": self._read_par,
            "buy_shares": self._read_purchase,
            "sell_shares": self._read_sale,
            "lay_tile": self.read_lay,
            "place_token": self.read_token,
            "run_routes": self._read_run,
            "dividend": self._read_dividend,
            "buy_train": self._read_train,
            "discard_train": self._read_discard,
        }
        self.writers |= {
            moves.BID: self._write_private,
            moves.BUY_PRIVATE: self._write_private,
            moves.PAR: self._write_par,
            moves.BUY_SHARE: self.write_purchase,
            moves.SELL_SHARES: self._write_sale,
            moves.LAY_TILE: self.write_lay,
            moves.PLACE_TOKEN: lambda move: self.write_token(subject_of(move)),
            moves.RUN: self._write_run,
            moves.DIVIDEND: lambda move: {"kind": DIVIDENDS[subject_of(move)]},
            moves.BUY_TRAIN: self._write_train,
            moves.TRADE_IN: self._write_train,
            moves.DISCARD: lambda move: {"train": self.train_id(subject_of(move), self._holder())},
        }

    @classmethod
    def fields_of(cls, rules: Ruleset, move: int) -> Action:
        assert isinstance(rules, Rules)
        title, subject, detail = rules.title, subject_of(move), detail_of(move)
        board, companies, trains = title.board, title.company_names, title.train_names
        match moves.kind_of(move):
            case moves.BID | moves.BUY_PRIVATE:
                return {"company": title.private_names[subject]}
            case moves.PAR:
                cell, par = _par_cell(title.market, detail), title.market.par_price(detail)
                return {"corporation": companies[subject], "share_price": cell, "par": par}
            case moves.BUY_SHARE:
                percent, source = title.companies[subject].share_percent, SOURCES[detail]
                return {"corporation": companies[subject], "percent": percent, "source": source}
            case moves.SELL_SHARES:
                return {"corporation": companies[subject], "percent": detail}
            case moves.LAY_TILE:
                hex_, tile = board.hexes[subject].name, board.tiles[detail].name
                return {"hex": hex_, "tile": tile, "rotation": rotation_of(move)}
            case moves.PLACE_TOKEN:
                hex_ = board.hexes[board.stop_hex[subject]].name
                return {"hex": hex_, "stop": board.stop_index[subject]}
            case moves.DIVIDEND:
                return {"kind": DIVIDENDS[subject]}
            case moves.BUY_TRAIN:
                return {"train": trains[subject], "source": ["bank", "pool", *companies][detail]}
            case moves.TRADE_IN:
                return {"train": trains[subject], "source": "bank", "exchange": trains[detail]}
            case moves.DISCARD if detail:
                owner = companies[company_of_holder(detail)]
                return {"train": trains[subject], "corporation": owner}
            case moves.DISCARD:
                return {"train": trains[subject]}
        return {}

    def entity_of(self, move: int) -> Entity:
        """Return who would make this move now."""
        company = self.pos.step.company(self.pos)
        if moves.kind_of(move) == moves.DISCARD and detail_of(move):
            company = discarder(self.pos, move)
        if company == NOBODY or moves.kind_of(move) == moves.SELL_SHARES:
            return Entity(PLAYER, self.pos.to_act)
        return Entity(COMPANY, company)

    # Privates and shares.

    def _read_private(self, action: Action, kind: int) -> Reading:
        private = named(action, "company", self.title.private_names)
        move = at_price(make(kind, private), self.read_price(action))
        return Reading(move, self._write_private(move), self._follow_all_shares)

    def _write_private(self, move: int) -> Action:
        return {"company": self.title.private_names[subject_of(move)], "price": price_of(move)}

    def read_price(self, action: Action) -> int:
        return as_number(required(action, "price"), "'price'", moves.MAX_PRICE)

    def _follow_all_shares(self) -> None:
        for company in range(self.title.company_count):
            self.ledger.follow_shares(company)

    def _par_cells(self) -> list[str]:
        market = self.title.market
        return [_par_cell(market, index) for index in range(len(market.par_cells))]

    def _read_par(self, action: Action) -> Reading:
        company = named(action, "corporation", self.title.company_names)
        move = make(moves.PAR, company, named(action, "share_price", self._par_cells()))
        return Reading(move, self._write_par(move), self._follow_all_shares)

    def _write_par(self, move: int) -> Action:
        return {
            "corporation": self.title.company_names[subject_of(move)],
            "share_price": self._par_cells()[detail_of(move)],
        }

    def read_certificates(self, action: Action) -> tuple[int, list[int]]:
        """Return the company and the certificates."""
        most = max(len(company.certificates) for company in self.title.companies)
        given = as_list(required(action, "shares"), "'shares'", most)
        shares = [piece(share, "share", "_", self.title.company_names) for share in given]
        if len({company for company, _ in shares}) != 1 or len(set(shares)) < len(shares):
            raise _mixed_shares(action)
        for company, number in shares:
            self.ledger.holder_of(company, number)  # which refuses one that does not exist
        return shares[0][0], [number for _, number in shares]

    def read_shares(self, action: Action) -> tuple[int, list[int], int]:
        """Return the company, the certificates and their holder."""
        company, numbers = self.read_certificates(action)
        holders = {self.ledger.holder_of(company, number) for number in numbers}
        if len(holders) > 1:
            raise _mixed_shares(action)
        return company, numbers, holders.pop()

    def read_percent_sold(self, action: Action, company: int, numbers: list[int]) -> int:
        """It may leave out part of a president's certificate."""
        whole, given = self.ledger.percent_of(company, numbers), action.get("percent")
        percent = whole if given is None else as_number(given, "'percent'", 100)
        share, kept = self.title.companies[company].share_percent, whole - percent
        is_part = kept % share == 0 and 0 < kept < self.ledger.percent_of(company, [PRESIDENT])
        if kept and not (PRESIDENT in numbers and is_part):
            raise RecordError(f"'percent' is {percent}, but {quote(action['shares'])} make {whole}")
        return percent

    def write_shares(self, company: int, numbers: list[int], percent: int) -> Action:
        name = self.title.company_names[company]
        return {"shares": [f"{name}_{number}" for number in numbers], "percent": percent}

    def share_reading(self, move: int, numbers: list[int], taker: int) -> Reading:
        company, is_sale = subject_of(move), moves.kind_of(move) == moves.SELL_SHARES
        percent = detail_of(move) if is_sale else self.ledger.percent_of(company, numbers)

        def follow() -> None:
            self.ledger.hand_over(company, numbers, taker)
            self.ledger.follow_shares(company)

        return Reading(move, self.write_shares(company, numbers, percent), follow)

    def purchase_reading(self, move: int, number: int, action: Action) -> Reading:
        return self.share_reading(move, [number], self.pos.to_act)

    def _read_purchase(self, action: Action) -> Reading:
        company, numbers, holder = self.read_shares(action)
        if holder not in (POOL, UNSOLD) or len(numbers) > 1 or numbers == [PRESIDENT]:
            raise RecordError(
                f"{quote(action['shares'])} is not one ordinary share that is unsold or in the pool"
            )
        percent = self.ledger.percent_of(company, numbers)
        if action.get("percent") is not None:
            as_number(action["percent"], "'percent'", percent, percent)
        move = make(moves.BUY_SHARE, company, holder)
        return self.purchase_reading(move, numbers[0], action)

    def write_purchase(self, move: int) -> Action:
        company = subject_of(move)
        numbers = self.ledger.ordinary(company, detail_of(move))[:1]
        return self.write_shares(company, numbers, self.ledger.percent_of(company, numbers))

    def _read_sale(self, action: Action) -> Reading:
        company, numbers, holder = self.read_shares(action)
        shares = quote(action["shares"])
        if holder != self.pos.to_act:
            raise RecordError(f"the player on turn does not hold {shares}")
        percent = self.read_percent_sold(action, company, numbers)
        if PRESIDENT in numbers and self.stays_president(company, percent):
            raise RecordError(f"{shares} has the president's certificate, but nobody takes over")
        return self.share_reading(make(moves.SELL_SHARES, company, percent), numbers, POOL)

    def stays_president(self, company: int, sold: int) -> bool:
        pos, seller = self.pos, self.pos.to_act
        return pos.held(seller, company) - sold >= largest_other_holding(pos, seller, company)

    def _write_sale(self, move: int) -> Action:
        company, percent = subject_of(move), detail_of(move)
        count = percent // self.title.companies[company].share_percent
        numbers = self.ledger.ordinary(company, self.pos.to_act)[:count]
        if len(numbers) < count:
            numbers.append(PRESIDENT)
        return self.write_shares(company, numbers, percent)

    # The map.

    def read_lay(self, action: Action) -> Reading:
        hex_ = named(action, "hex", self.hex_names)
        tile, copy = piece(required(action, "tile"), "tile", "-", self.tile_names)
        rotation = as_number(required(action, "rotation"), "'rotation'", 5)
        self.ledger.check_copy(tile, copy)
        move = make(moves.LAY_TILE, hex_, tile, rotation)
        return Reading(
            move, self._lay(move, copy), lambda: self.ledger.tile_copy.update({hex_: copy})
        )

    def _lay(self, move: int, copy: int) -> Action:
        return {
            "hex": self.hex_names[subject_of(move)],
            "tile": f"{self.tile_names[detail_of(move)]}-{copy}",
            "rotation": rotation_of(move),
        }

    def write_lay(self, move: int) -> Action:
        return self._lay(move, self.ledger.free_copy(detail_of(move)))

    def read_token(self, action: Action) -> Reading:
        stops = [stop for stop in range(len(self.pos.tokens)) if self.pos.stop(stop).kind == CITY]
        stop = stops[named(action, "city", [self.ledger.city_id(stop) for stop in stops])]
        return Reading(make(moves.PLACE_TOKEN, stop), self.write_token(stop))

    def write_token(self, stop: int) -> Action:
        return {
            "city": self.ledger.city_id(stop),
            "slot": count_bits(self.pos.tokens[stop]),
            "tokener": self.title.company_names[self.pos.step.company(self.pos)],
        }

    # Revenue.

    def _read_run(self, action: Action) -> Reading:
        if self.pos.why_not(make(moves.RUN)) is not None:
            return Reading(make(moves.RUN))
        claims: list[Claim] = []
        written: list[Action] = []
        for entry in as_list(required(action, "routes"), "'routes'", MOST_STOPS):
            route = as_object(entry, "a route")
            train, copy = self._train_among(route, "train", self.runners())
            name = f"{self.title.train_names[train]}-{copy}"
            if any(other["train"] == name for other in written):
                raise RecordError(f"train '{name}' has two routes")
            claim = Claim(train, self._connections(route), self._claimed_revenue(route))
            claims.append(claim)
            written.append(self._claim_as_written(name, claim, route))
        revenue = self.price_claims(claims)
        return Reading(at_price(make(moves.RUN, moves.AS_RECORDED), revenue), {"routes": written})

    def runners(self) -> list[str]:
        """Return the ids of the trains that the company on turn can run."""
        return self._owned(self._holder())

    def run_to_write(self) -> Run:
        return best_run(self.pos, self.pos.operator)

    def price_claims(self, claims: list[Claim]) -> int:
        return price_claims(self.pos, self.pos.operator, claims)

    def _connections(self, route: Action) -> list[list[int]]:
        stretches = as_list(required(route, "connections"), "'connections'", MOST_STOPS)
        # A newer record wraps each list in an object, which also names its two stops.
        lists = [required(one, "hexes") if isinstance(one, dict) else one for one in stretches]
        hexes = [as_list(stretch, "a connection", MOST_STOPS) for stretch in lists]
        if not hexes or min(map(len, hexes)) < 2:
            raise RecordError(
                f"'connections' must list hexes from stop to stop, not {quote(hexes)}"
            )
        try:  # most of a late game's names are here, so the search is kept for the odd ones
            return [[self.pos.board.hex_named[name] for name in names] for names in hexes]
        except (KeyError, TypeError):
            return [[index_of(name, "hex", self.hex_names) for name in names] for names in hexes]

    def _claimed_revenue(self, route: Action) -> int | None:
        revenue = route.get("revenue")
        return None if revenue is None else as_number(revenue, "'revenue'", moves.MAX_PRICE)

    def _claim_as_written(self, train: str, claim: Claim, route: Action) -> Action:
        connections = [[self.hex_names[hex_] for hex_ in hexes] for hexes in claim.connections]
        written: Action = {"train": train, "connections": connections}
        if claim.revenue is not None:
            written["revenue"] = claim.revenue
        for key in ("hexes", "nodes"):
            if isinstance(route.get(key), list):
                written[key] = [name for name in route[key] if isinstance(name, str)]
        if isinstance(route.get("revenue_str"), str):
            written["revenue_str"] = route["revenue_str"]
        return written

    def _write_run(self, move: int) -> Action:
        unused = {
            name: [train for train in self.runners() if train.rpartition("-")[0] == name]
            for name in self.title.train_names
        }
        routes: list[dict[str, Any]] = [
            {
                "train": unused[route.train].pop(0),
                "connections": [list(hexes) for hexes in route.connections],
                "revenue": route.revenue,
                "hexes": [hex_ for hex_, _ in route.stops],
                "nodes": [f"{hex_}-{number}" for hex_, number in route.stops],
                "revenue_str": "-".join(hex_ for hex_, _ in route.stops),
            }
            for route in self.run_to_write().routes
        ]
        return {"routes": routes}

    def _read_dividend(self, action: Action) -> Reading:
        kind = named(action, "kind", DIVIDENDS)
        return Reading(make(moves.DIVIDEND, kind), {"kind": DIVIDENDS[kind]})

    # Trains.

    def _holder(self) -> int:
        company = self.pos.step.company(self.pos)
        if company == NOBODY:
            raise RecordError(f"no company is on turn in {self.pos.whereabouts()}")
        return train_holder(company)

    def train_id(self, train: int, holder: int) -> str:
        return f"{self.title.train_names[train]}-{self.ledger.copies_of(train, holder)[0]}"

    def _owned(self, holder: int) -> list[str]:
        return [
            f"{name}-{number}"
            for kind, name in enumerate(self.title.train_names)
            if self.pos.trains(holder, kind)
            for number in self.ledger.copies_of(kind, holder)
        ]

    def _train_among(self, data: Action, key: str, owned: list[str]) -> tuple[int, int]:
        train, copy = piece(required(data, key), "train", "-", self.title.train_names)
        if f"{self.title.train_names[train]}-{copy}" not in owned:
            given = quote(as_text(data[key], key))
            raise RecordError(f"the company has no train {given}; it has: {one_of(owned)}")
        return train, copy

    def _read_train(self, action: Action) -> Reading:
        names, buyer, price = self.title.train_names, self._holder(), self.read_price(action)
        train, copy = piece(required(action, "train"), "train", "-", names)
        seller = self.ledger.train_holder(train, copy)
        move = make(moves.BUY_TRAIN, train, seller)
        arguments = {"train": f"{names[train]}-{copy}", "price": price, "variant": names[train]}
        transfers = [(train, copy, buyer)]
        if action.get("exchange") is not None:
            if seller != DEPOT:
                raise RecordError(f"train '{arguments['train']}' is not the bank's to trade")
            old, old_copy = self._train_among(action, "exchange", self._owned(buyer))
            move = make(moves.TRADE_IN, train, old)
            arguments["exchange"] = f"{names[old]}-{old_copy}"
            transfers.append((old, old_copy, DISCARDS))

        def follow() -> None:
            for transfer in transfers:
                self.ledger.move_train(*transfer)

        return Reading(at_price(move, price), arguments, follow)

    def _write_train(self, move: int) -> Action:
        traded = moves.kind_of(move) == moves.TRADE_IN
        train = self.train_id(subject_of(move), DEPOT if traded else detail_of(move))
        exchange = {"exchange": self.train_id(detail_of(move), self._holder())} if traded else {}
        return {"train": train, "price": price_of(move), **exchange}

    def _read_discard(self, action: Action) -> Reading:
        company = index_of(entity_name(action), "entity", self.title.company_names)
        train, copy = self._train_among(action, "train", self._owned(train_holder(company)))
        return Reading(
            discard_by(self.pos, company, train),
            {"train": f"{self.title.train_names[train]}-{copy}"},
            lambda: self.ledger.move_train(train, copy, DISCARDS),
        )
