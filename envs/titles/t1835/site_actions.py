"""Turns the actions of 18xx.games' 1835 into ours, against the position as it is played.

The site asks at other points than we do, sells several certificates in one action, has its own
numbers for certificates and cities, and forms Prussia by `choose`. Our rules judge the result.
"""

from collections.abc import Callable, Iterator, Sequence

from gym18xx.envs.engine.errors import RecordError, quote
from gym18xx.envs.engine.moves import PASS, kind_of, make
from gym18xx.envs.engine.position import DEPOT, DISCARDS, POOL
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import first_bit
from gym18xx.envs.records.fields import Action, entity_name, index_of, named, piece, required
from gym18xx.envs.records.ledger import PRESIDENT
from gym18xx.envs.records.notation import COMPANY, PLAYER, PRIVATE, Entity, Ours
from gym18xx.envs.records.railway import RailwayNotation
from gym18xx.envs.records.standing import Entry
from gym18xx.envs.titles.t1835.building import lays_left
from gym18xx.envs.titles.t1835.kinds import EXCHANGE, PICK_TRAIN, SWAP
from gym18xx.envs.titles.t1835.ledger import Ledger1835, SiteLedger
from gym18xx.envs.titles.t1835.parts import (
    BY,
    FIRST_MAJOR,
    ITEM_NAMES,
    ITEMS,
    ODD,
    PR,
    PRESIDENCY,
    TEN,
    percent_of,
)
from gym18xx.envs.titles.t1835.prussia import exchanger_of
from gym18xx.envs.titles.t1835.trains import must_buy_train

FREE_SHARES = {"OBB": 1, "NF": 2, "PB": 3}  # the numbers of BY's certificates that come with them
CITIES = {"C11-0-2": "C11-0-1", "C11-0-4": "C11-0-2", "L14-0-3": "L14-0-1"}
PRUSSIA_CHOICES, SWAP_CHOICES = ("decline", "form", "fold_in"), ("keep_one", "swap_for_two")
STEP_ACTIONS = {"track": "lay_tile", "token": "place_token", "train": "buy_train"}
TRADES, PRUSSIAS = ("buy_shares", "sell_shares"), ("choose", "discard_train")
REACH = 30  # the most actions that are looked ahead
A_PASS = make(PASS)
ROUND_IS_OVER = (
    "no shares are traded now; if 18xx.games went on with a stock round here, that is because it "
    "does not count a turn of sales alone as a pass, as our rules do"
)


class SiteActions:
    def __init__(
        self,
        notation: RailwayNotation,
        ledger: Ledger1835,
        entries: Sequence[Entry],
        entity: Callable[[Action], Entity],
    ) -> None:
        self.notation = notation
        self.pos = ledger.own
        self.ours, self.theirs = ledger, SiteLedger(ledger.own)
        self.entries = entries
        self.entity = entity
        self._place = 0
        self._taken: set[int] = set()  # the places of actions that were played early
        self._declined: set[int] = set()  # the items that stay out in this turn of a lap
        self._home: Action | None = None  # BA's home token, until we ask for it
        self._last_company = NOBODY
        # The player who acted last, from a stock round's first trade on. Until then any may be on
        # turn, as the site hands the priority on by other rules.
        self._last_seat = NOBODY

    def __call__(self, place: int) -> Ours:
        self._place, entry = place, self.entries[place]
        if place in self._taken:
            return
        if entry.type == "end_game":
            yield entry.action
            return
        entity = self.entity(entry.action)
        for _ in range(REACH):
            if entry.type == "pass" and self._is_spare(entity):
                return
            implied = list(self._implied(entry, entity))
            if not implied:
                break
            yield from implied
            self.theirs.follow_certificates()
        if self.pos.operator != NOBODY:
            self._last_seat, self._last_company = NOBODY, self.pos.operator
        elif entity.type == PLAYER and (entry.type in TRADES or self._last_seat != NOBODY):
            self._last_seat = entity.number
        yield from self._translated(entry, entity)
        if self._home is not None and self._step == "home token":
            home, self._home = self._home, None
            yield home
        self.theirs.follow_certificates()

    @property
    def _step(self) -> str:
        return self.pos.step.name

    def _is_on_turn(self, entity: Entity) -> bool:
        return entity == self.notation.entity_of(A_PASS)

    def _later(self) -> Iterator[tuple[int, Entry]]:
        for place in range(self._place + 1, min(self._place + REACH, len(self.entries))):
            if place not in self._taken:
                yield place, self.entries[place]

    def _next_but(self, *types: str) -> Entry | None:
        return next((entry for _, entry in self._later() if entry.type not in types), None)

    def _is_by(self, entry: Entry, entity: Entity) -> bool:
        try:
            return self.entity(entry.action) == entity
        except RecordError:  # it is refused when its own time comes
            return False

    # Passes.

    def _is_spare(self, entity: Entity) -> bool:
        """Say whether a pass answers a question that only the site asks."""
        if self._step == "swap":  # which is settled first
            return False
        if self._step == "home token":  # the record stops before the site asks for it
            return self._next_but("pass") is None
        if entity.type == PLAYER:
            return self._is_spare_of_player(entity)
        if not self._is_on_turn(entity):
            return entity.type != PRIVATE and entity.number == self._last_company
        if self._step not in ("token", "train") or (
            self._step == "train" and must_buy_train(self.pos)
        ):
            return self._step in ("run", "dividend", "train")
        # If the company goes on in this step, its pass was for an earlier one.
        later = (entry for _, entry in self._later())
        goes_on = next((e for e in later if e.type != "pass" or not self._is_by(e, entity)), None)
        if goes_on is None or goes_on.type != STEP_ACTIONS[self._step]:
            return False
        name = self.pos.title.company_names[entity.number]
        by_private = goes_on.action.get("entity_type") == PRIVATE
        return (
            goes_on.action.get("tokener", name) == name
            if by_private
            else self._is_by(goes_on, entity)
        )

    def _is_spare_of_player(self, entity: Entity) -> bool:
        pos, then = self.pos, self._next_but("pass")
        if self._step == "exchange":
            return not self._is_on_turn(entity) or (then is not None and then.type == "choose")
        if pos.round is pos.rules.operating:  # we found nothing to ask in the rest of the round
            return self._step != "train" and not pos.lays
        if self._last_seat == NOBODY:
            return not self._is_on_turn(entity)
        went_round = self._last_seat == pos.to_act and not pos.acted
        if self._is_on_turn(entity):
            # The site may wait for the end of the buyer's turn, while we are at their next one.
            trades = then is not None and then.type in TRADES and self._is_by(then, entity)
            return went_round and trades
        skipped = pos.distance(self._last_seat, entity.number) < pos.distance(
            self._last_seat, pos.to_act
        )
        return went_round or skipped

    def _implied(self, entry: Entry, entity: Entity) -> Ours:
        """Yield the answer, if we ask something before this action that the site does not."""
        pos, step = self.pos, self._step
        if pos.finished:
            return
        if step == "swap":
            if entry.type != "swap_certificates" and not _is_swap(entry):
                yield self._swap(True)
        elif step == "discard":
            if entry.type == "choose":  # the site lets Prussia come first
                yield from self._take_early(PRUSSIAS, lambda later: later.type == "discard_train")
        elif step == "home token":
            if entry.type != "place_token":  # the site lets the track step end first
                yield from self._take_early(("pass", "lay_tile", "place_token"), self._is_home)
        elif step == "exchange":
            if entry.type not in ("choose", "exchange") and (entry.type, entity.type) != (
                "pass",
                PLAYER,
            ):
                self._declined.clear()
                yield A_PASS
        elif step == "stock":
            is_free = self._last_seat == NOBODY and (
                entity.type != PLAYER or pos.passes < pos.players - 1
            )
            if (pos.bought or is_free) and not self._is_on_turn(entity):
                yield A_PASS
        elif step in STEP_ACTIONS and not self._belongs(entry, entity):
            site_asks = step == "track" and lays_left(pos) > 0
            if not site_asks and pos.why_not(A_PASS) is None:
                yield A_PASS

    def _belongs(self, entry: Entry, entity: Entity) -> bool:
        """Say whether an action is one of the step that the company on turn is at."""
        if entity.type == PRIVATE:
            return any(choice.name == entry.type for choice in self.pos.step.choices)
        own = ("pass", "choose_train", "bankrupt", STEP_ACTIONS[self._step])
        return self._is_on_turn(entity) and entry.type in own

    def _take_early(
        self, among: tuple[str, ...], wanted: Callable[[Entry], bool]
    ) -> Iterator[Action]:
        """Yield the first such action in the run of those types that comes next."""
        for place, entry in self._later():
            if entry.type not in among:
                return
            if wanted(entry):
                self._taken.add(place)
                yield entry.action
                return

    # The other actions.

    def _translated(self, entry: Entry, entity: Entity) -> Ours:
        action, seat = entry.action, self.pos.to_act
        if entry.type in TRADES and self._step == "track":
            raise RecordError(ROUND_IS_OVER)
        match entry.type:
            case "bid":
                yield action
                number = FREE_SHARES.get(ITEM_NAMES[named(action, "company", ITEM_NAMES)])
                if number is not None:
                    self.theirs.hand_over(BY, [number], seat)
            case "buy_shares":
                yield from self._purchase(action)
            case "sell_shares":
                yield from self._sale(action)
            case "place_token":
                yield from self._token(action, entity)
            case "choose" if _is_swap(entry):
                yield from [self._swap(_keeps_one(entry))] if self._step == "swap" else []
            case "choose":
                yield from self._lap_up_to(action)
                yield from self._prussia(action)
            case _:
                yield action

    def _is_home(self, entry: Entry) -> bool:
        return entry.type == "place_token" and self._is_by(
            entry, Entity(COMPANY, self.pos.homeless)
        )

    def _token(self, action: Action, entity: Entity) -> Ours:
        city = str(action.get("city")).strip().upper()
        action = action | {"city": CITIES[city]} if city in CITIES else action
        is_home = entity.type == COMPANY and self.pos.has_floated(entity.number)
        is_home = is_home and self.pos.tokens_used[entity.number] == 0
        if is_home and self._step != "home token" and self._home is None:
            self._home = action
        else:
            yield action

    # Certificates.

    def _certificates(self, action: Action) -> tuple[int, list[int]]:
        major, numbers = self.notation.read_certificates(action)
        if major < FIRST_MAJOR:
            raise RecordError(
                f"only a major's certificates are traded, not {quote(action['shares'])}"
            )
        return major, numbers

    def _naming(self, action: Action, major: int, holder: int, size: int) -> Action:
        numbers = self.ours.numbers(major, holder, size)[:1]
        return action | self.notation.write_shares(major, numbers, percent_of(major, size))

    def _purchase(self, action: Action) -> Ours:
        major, numbers = self._certificates(action)
        if len(numbers) > 1:
            raise RecordError(f"a turn buys one certificate, not {quote(action['shares'])}")
        buyer, size = self.pos.to_act, self.theirs.size(major, numbers[0])
        source = self.theirs.source_of(major, numbers[0], buyer)
        yield self._naming(action, major, source, size) | {"percent": action.get("percent")}
        self.theirs.hand_over(major, numbers, buyer)

    def _sale(self, action: Action) -> Ours:
        major, numbers = self._certificates(action)
        if self._step == "train" and must_buy_train(self.pos):
            then = self._next_but("sell_shares", "choose")
            if then is not None and then.type == "bankrupt":  # which sells all that it can
                return
            yield from self._pick_train(then)
        seller = self.pos.to_act
        if not all(self.theirs.claim(major, n, seller, self.ours, numbers) for n in numbers):
            raise RecordError(f"the player on turn does not hold {quote(action['shares'])}")
        left = self.notation.read_percent_sold(action, major, numbers)
        ordinary = [number for number in numbers if number != PRESIDENT]
        for number in ordinary:
            size = self.theirs.size(major, number)
            yield self._naming(action, major, seller, size)
            left -= percent_of(major, size)
            if left and self._step == "swap":
                yield self._early_swap(left != percent_of(major, PRESIDENCY) // 2)
        # A president who was overtaken on the way sells what they got for their certificate.
        for size in sorted((PRESIDENCY, ODD, TEN), key=lambda size: -percent_of(major, size)):
            while percent_of(major, size) <= left and self.pos.count(seller, major, size):
                yield self._naming(action, major, seller, size)
                left -= percent_of(major, size)
        if left:
            raise RecordError("certificates are sold whole, and the president keeps theirs")
        self.theirs.hand_over(major, ordinary, POOL)

    def _pick_train(self, purchase: Entry | None) -> Ours:
        """The site sells shares first, and names the train only in the purchase."""
        if purchase is not None and purchase.type == "buy_train":
            names = self.pos.title.train_names
            train, copy = piece(required(purchase.action, "train"), "train", "-", names)
            seller = self.ours.train_holder(train, copy)
            if seller not in (DEPOT, DISCARDS):
                raise RecordError(
                    "a president sells shares only for a train of the bank or the pool"
                )
            yield make(PICK_TRAIN, train, seller)
        else:
            legal = self.pos.legal().to_list()
            yield from [move for move in legal if kind_of(move) == PICK_TRAIN][:1]

    def _swap(self, for_one: bool) -> int:
        major = first_bit(self.pos.swapping)
        return make(SWAP, major, TEN if for_one == (major == PR) else ODD)

    def _early_swap(self, usual: bool) -> int:
        place, entry = next(self._later(), (0, None))
        if entry is None or not _is_swap(entry):
            return self._swap(usual)
        self._taken.add(place)
        return self._swap(_keeps_one(entry))

    # Prussia. The site asks for each minor and private, and we ask each player.

    def _owner(self, action: Action) -> int:
        return exchanger_of(self.pos, index_of(entity_name(action), "entity", ITEM_NAMES))

    def _lap_up_to(self, action: Action) -> Ours:
        """After a forced formation, the site's lap begins with another player than ours."""
        for _ in range(REACH):
            seat = self.pos.to_act
            if self._step != "exchange" or self._owner(action) in (seat, NOBODY):
                return
            theirs = self._take_early(
                PRUSSIAS,
                lambda later: (
                    later.type == "choose"
                    and not _is_swap(later)
                    and self._owner(later.action) == self.pos.to_act
                ),
            )
            early = next(theirs, None)
            if early is None:
                self._declined.clear()
            yield from [A_PASS] if early is None else self._prussia(early)

    def _prussia(self, action: Action) -> Ours:
        pos, seat = self.pos, self.pos.to_act
        item = index_of(entity_name(action), "entity", ITEM_NAMES)
        declines = PRUSSIA_CHOICES[named(action, "choice", PRUSSIA_CHOICES)] == "decline"
        if declines and (self._step != "exchange" or exchanger_of(pos, item) != seat):
            return
        owned = {other for other in range(ITEMS) if exchanger_of(pos, other) == seat}
        is_last = owned - self._declined == {item} or (declines and not pos.has_floated(PR))
        if declines:
            self._declined.add(item)
        else:
            yield make(EXCHANGE, item)
        if is_last and self._declined:
            self._declined.clear()
            yield A_PASS


def _is_swap(entry: Entry) -> bool:
    return entry.type == "choose" and entry.action.get("choice") in SWAP_CHOICES


def _keeps_one(entry: Entry) -> bool:
    return bool(entry.action["choice"] == SWAP_CHOICES[0])
