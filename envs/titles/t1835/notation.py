"""The actions of 1835: the start packet, certificates of several sizes, and Prussia."""

from collections.abc import Callable, Sequence
from functools import partial

from gym18xx.envs.engine import moves
from gym18xx.envs.engine.errors import RecordError, one_of, quote
from gym18xx.envs.engine.moves import at_price, detail_of, kind_of, make, rotation_of, subject_of
from gym18xx.envs.engine.position import POOL, UNSOLD, Position, train_holder
from gym18xx.envs.engine.rules import Rules
from gym18xx.envs.engine.state import NOBODY, Ruleset
from gym18xx.envs.records.fields import Action, as_number, named, required
from gym18xx.envs.records.notation import COMPANY, PRIVATE, Entity, Ours, Reading
from gym18xx.envs.records.railway import SOURCES, RailwayNotation, as_kind
from gym18xx.envs.records.standing import Entry
from gym18xx.envs.titles.t1835 import kinds
from gym18xx.envs.titles.t1835.ledger import Ledger1835
from gym18xx.envs.titles.t1835.parts import COMPANIES, FIRST_MAJOR, ITEM_NAMES, ODD, TEN, percent_of
from gym18xx.envs.titles.t1835.position import own
from gym18xx.envs.titles.t1835.sales import sale_of
from gym18xx.envs.titles.t1835.site_actions import SiteActions
from gym18xx.envs.titles.t1835.stock import nationalisation, victim_of

MINOR = "minor"
SITE_VARIANTS = {"deals", "clemens"}
BANK_SOURCES = ("bank", "pool")  # as DEPOT and DISCARDS
POWERS = {moves.LAY_TILE: kinds.POWER_LAY, moves.PLACE_TOKEN: kinds.POWER_TOKEN}
# The kinds whose actions have just the move's fields, and for a bid its price.
BIDS = (moves.BID, kinds.BUY_ITEM, kinds.SEALED_BID, kinds.BID_FOR_PLACE)
AS_FIELDS = (kinds.TAKE_SHARE, kinds.EXCHANGE, kinds.TAKE_POSITION, kinds.SWAP, kinds.PICK_TRAIN)


class Notation1835(RailwayNotation):
    ledger: Ledger1835

    def __init__(self, pos: Position) -> None:
        super().__init__(pos)
        self.ledger = Ledger1835(pos)
        self.own = own(pos)
        self.entity_names[MINOR] = pos.title.company_names[:FIRST_MAJOR]
        self._followed: list[list[int]] = []
        del self.readers["par"], self.readers["buy_company"]
        self.readers |= {
            "pass": lambda _: Reading(make(self._kind_named("pass", moves.PASS))),
            "bid": self._read_bid,
            "take_share": partial(self._read_item, kinds.TAKE_SHARE),
            "share_kitty": lambda _: Reading(make(kinds.SHARE_KITTY, moves.PAY)),
            "take_position": self._read_position,
            "buy_shares": self._read_certificate_purchase,
            "sell_shares": self._read_certificate_sale,
            "swap_certificates": self._read_swap,
            "exchange": partial(self._read_item, kinds.EXCHANGE),
            "float": lambda _: Reading(make(kinds.FLOAT)),
            "choose_train": self._read_pick,
        }
        known = {choice.name for choice in pos.rules.choices.values()}
        self.readers = {name: reader for name, reader in self.readers.items() if name in known}
        self.writers |= dict.fromkeys(BIDS + AS_FIELDS, self._write_fields)
        self.writers |= {own_kind: self.writers[shared] for shared, own_kind in POWERS.items()}
        self.writers |= {
            moves.BUY_SHARE: lambda move: self._write_certificate(move, detail_of(move)),
            kinds.NATIONALISE: lambda move: self._write_certificate(move, victim_of(move)),
            moves.SELL_SHARES: lambda move: self._write_certificate(move, pos.to_act),
        }

    @classmethod
    def fields_of(cls, rules: Ruleset, move: int) -> Action:
        assert isinstance(rules, Rules)
        title, subject, detail = rules.title, subject_of(move), detail_of(move)
        match kind := kind_of(move):
            case moves.BID | kinds.BUY_ITEM | kinds.SEALED_BID | kinds.TAKE_SHARE | kinds.EXCHANGE:
                return {"company": ITEM_NAMES[subject]}
            case kinds.BID_FOR_PLACE:
                return {"place": subject + 1}
            case kinds.TAKE_POSITION:
                return {"position": subject + 1}
            case moves.BUY_SHARE | moves.SELL_SHARES | kinds.NATIONALISE | kinds.SWAP:
                percent = percent_of(subject, detail if kind == kinds.SWAP else rotation_of(move))
                fields = {"corporation": title.company_names[subject], "percent": percent}
                if kind == kinds.NATIONALISE:
                    return fields | {"source": f"player_{victim_of(move)}"}
                return fields | {"source": SOURCES[detail]} if kind == moves.BUY_SHARE else fields
            case kinds.PICK_TRAIN:
                return {"variant": title.train_names[subject], "source": BANK_SOURCES[detail]}
        usual = {own_kind: shared for shared, own_kind in POWERS.items()}.get(kind, kind)
        return super().fields_of(rules, as_kind(usual, move))

    def _write_fields(self, move: int) -> Action:
        price = {"price": moves.price_of(move)} if kind_of(move) in BIDS else {}
        return self.fields_of(self.pos.rules, move) | price

    def _reading(self, move: int) -> Reading:
        return Reading(move, self._write_fields(move))

    def entity_of(self, move: int) -> Entity:
        if kind_of(move) == kinds.POWER_LAY:
            return Entity(PRIVATE, self.own.parts.tile_power.get(subject_of(move), NOBODY))
        if kind_of(move) == kinds.POWER_TOKEN:
            hex_ = self.pos.board.stop_hex[subject_of(move)]
            return Entity(PRIVATE, self.own.parts.token_power.get(hex_, NOBODY))
        entity = super().entity_of(move)
        is_minor = entity.type == COMPANY and entity.number < FIRST_MAJOR
        return Entity(MINOR, entity.number) if is_minor else entity

    def made_by_private(self, move: int, private: int) -> int:
        if kind_of(move) not in POWERS:
            return move
        power = as_kind(POWERS[kind_of(move)], move)
        if self.entity_of(power).number != private:
            raise RecordError(f"{self.title.private_names[private]} has no such power on that hex")
        return power

    def site_reader(
        self, entries: Sequence[Entry], entity: Callable[[Action], Entity]
    ) -> Callable[[int], Ours] | None:
        if not SITE_VARIANTS.issuperset(self.pos.rules.variants):
            return None
        return SiteActions(self, self.ledger, entries, entity)

    # The start packet and Prussia.

    def _kind_named(self, name: str, otherwise: int) -> int:
        """Several kinds share an action type, and the step tells which is meant."""
        kinds_now = [choice.kind for choice in self.pos.step.choices if choice.name == name]
        return kinds_now[0] if kinds_now else otherwise

    def _read_bid(self, action: Action) -> Reading:
        if not any(choice.name == "bid" for choice in self.pos.step.choices):
            raise RecordError(f"nothing can be bid for in {self.pos.whereabouts()}")
        kind = self._kind_named("bid", moves.BID)
        if kind == kinds.BID_FOR_PLACE:
            lot = as_number(required(action, "place"), "'place'", self.pos.players, 1) - 1
        else:
            lot = named(action, "company", ITEM_NAMES)
        return self._reading(at_price(make(kind, lot), self.read_price(action)))

    def _read_item(self, kind: int, action: Action) -> Reading:
        return self._reading(make(kind, named(action, "company", ITEM_NAMES)))

    def _read_position(self, action: Action) -> Reading:
        number = as_number(required(action, "position"), "'position'", self.pos.players, 1)
        return self._reading(make(kinds.TAKE_POSITION, number - 1))

    # Certificates.

    def _read_certificate(self, action: Action) -> tuple[int, int, int]:
        """Return the major, the certificate's number and its holder."""
        major, numbers, holder = self.read_shares(action)
        if major < FIRST_MAJOR or len(numbers) > 1:
            raise RecordError(
                f"an action trades one certificate of a major, not {quote(action['shares'])}"
            )
        percent = self.title.companies[major].certificates[numbers[0]]
        if action.get("percent") is not None:
            as_number(action["percent"], "'percent'", percent, percent)
        return major, numbers[0], holder

    def _certificate_reading(self, move: int, number: int, taker: int) -> Reading:
        major = subject_of(move)
        arguments = self.write_shares(major, [number], percent_of(major, rotation_of(move)))
        return Reading(move, arguments, lambda: self.ledger.hand_over(major, [number], taker))

    def _read_certificate_purchase(self, action: Action) -> Reading:
        major, number, holder = self._read_certificate(action)
        size = self.ledger.size(major, number)
        if holder not in (POOL, UNSOLD):
            move = nationalisation(self.own, major, holder, size)
        elif holder == UNSOLD and number != self.ledger.numbers(major, UNSOLD, size)[0]:
            raise RecordError(f"{quote(action['shares'])} is not the next unsold certificate")
        else:
            move = make(moves.BUY_SHARE, major, holder, size)
        return self._certificate_reading(move, number, self.pos.to_act)

    def _read_certificate_sale(self, action: Action) -> Reading:
        major, number, holder = self._read_certificate(action)
        if holder != self.pos.to_act:
            raise RecordError(f"the player on turn does not hold {quote(action['shares'])}")
        return self._certificate_reading(
            sale_of(major, self.ledger.size(major, number)), number, POOL
        )

    def _write_certificate(self, move: int, holder: int) -> Action:
        major, size = subject_of(move), rotation_of(move)
        numbers = self.ledger.numbers(major, holder, size)[:1]
        return self.write_shares(major, numbers, percent_of(major, size))

    def _read_swap(self, action: Action) -> Reading:
        major = named(action, "corporation", self.title.company_names[FIRST_MAJOR:]) + FIRST_MAJOR
        sizes = {percent_of(major, size): size for size in (TEN, ODD) if percent_of(major, size)}
        percent = as_number(required(action, "percent"), "'percent'", 100)
        if percent not in sizes:
            raise RecordError(f"'percent' is the size of each certificate, one of {one_of(sizes)}")
        return self._reading(make(kinds.SWAP, major, sizes[percent]))

    # Trains.

    def _read_pick(self, action: Action) -> Reading:
        train = named(action, "variant", self.title.train_names)
        return self._reading(make(kinds.PICK_TRAIN, train, named(action, "source", BANK_SOURCES)))

    # Pieces that move with no action to name them: free shares, swaps, exchanges, bankruptcy.

    def follow(self) -> None:
        tables = [list(self.pos.holdings), list(self.own.presidency), list(self.pos.fleet)]
        if tables != self._followed:
            self._followed = tables
            self.ledger.follow_certificates()
            self.ledger.follow_trains(range(train_holder(COMPANIES)))


NOTATION = Notation1835
