"""The identities of certificates, trains and tiles, which records name and the rules ignore."""

from collections.abc import Container
from itertools import count

from gym18xx.envs.engine.errors import RecordError, one_of
from gym18xx.envs.engine.position import DEPOT, DISCARDS, POOL, UNSOLD, Position, train_holder
from gym18xx.envs.engine.state import NOBODY

PRESIDENT = 0  # the number of a president's certificate


def _percents(pos: Position, company: int) -> list[int]:
    """Where the rules enlarge a president's certificate, there are fewer shares."""
    details, president = pos.title.companies[company], pos.rules.president_percent(pos, company)
    fewer = (president - details.president_percent) // details.share_percent
    return [president, *list(details.certificates)[1 + fewer :]]


class Ledger:
    def __init__(self, pos: Position) -> None:
        self.pos = pos
        self.percents = [_percents(pos, company) for company in range(pos.title.company_count)]
        # By company and holder, in order of arrival.
        self.certificates: list[list[list[int]]] = [
            [[] for _ in range(UNSOLD)] + [list(range(len(percents)))] for percents in self.percents
        ]
        self.train_holders: list[list[int]] = [[] for _ in pos.title.train_names]  # by copy
        self.discarded: list[list[int]] = [[] for _ in pos.title.train_names]  # oldest first
        self.tile_copy: dict[int, int] = {}  # by hex

    # Certificates.

    def holder_of(self, company: int, number: int) -> int:
        for holder, numbers in enumerate(self.certificates[company]):
            if number in numbers:
                return holder
        name, last = self.pos.title.company_names[company], len(self.percents[company]) - 1
        cause = "it has left the game" if number <= last else f"they run from 0 to {last}"
        raise RecordError(f"there is no share '{name}_{number}'; {cause}")

    def percent_of(self, company: int, numbers: list[int]) -> int:
        return sum(self.percents[company][number] for number in numbers)

    def ordinary(self, company: int, holder: int) -> list[int]:
        return [number for number in self.certificates[company][holder] if number != PRESIDENT]

    def hand_over(self, company: int, numbers: list[int], taker: int) -> None:
        for number in numbers:
            self.certificates[company][self.holder_of(company, number)].remove(number)
            self.certificates[company][taker].append(number)

    def follow_shares(self, company: int) -> None:
        """Move the certificates that no action names: swaps, change and free shares."""
        pos, lists = self.pos, self.certificates[company]
        president, keeper = pos.president[company], self.holder_of(company, PRESIDENT)
        if pos.is_started(company) and president not in (keeper, NOBODY):
            if keeper != UNSOLD:
                count = self.percents[company][PRESIDENT] // self.percents[company][-1]
                self.hand_over(company, self.ordinary(company, president)[:count], keeper)
            self.hand_over(company, [PRESIDENT], president)
        for seat in range(pos.players):
            lacking = pos.held(seat, company) - self.percent_of(company, lists[seat])
            for _ in range(0, lacking, self.percents[company][-1]):
                spare = self.percent_of(company, lists[POOL]) > pos.held(POOL, company)
                source = POOL if spare else UNSOLD
                self.hand_over(company, self.ordinary(company, source)[:1], seat)

    # Trains.

    def train_holder(self, train: int, copy: int) -> int:
        holders, name = self.train_holders[train], self.pos.title.train_names[train]
        if copy < len(holders):
            if holders[copy] == NOBODY:
                raise RecordError(f"train '{name}-{copy}' was exported")
            return holders[copy]
        if copy >= self.pos.title.trains[train].count:
            raise RecordError(f"there is no train '{name}-{copy}'")
        if copy > len(holders):
            raise RecordError(f"train '{name}-{copy}' comes after '{name}-{len(holders)}'")
        return DEPOT

    def copies_of(self, train: int, holder: int) -> list[int]:
        holders = self.train_holders[train]
        if holder == DEPOT:
            return [len(holders)]
        if holder == DISCARDS:  # 18xx.games sells only the oldest of a type
            return self.discarded[train]
        return [copy for copy, owner in enumerate(holders) if owner == holder]

    def move_train(self, train: int, copy: int, taker: int) -> None:
        self.train_holders[train][copy : copy + 1] = [taker]
        others = [other for other in self.discarded[train] if other != copy]
        self.discarded[train] = others + [copy] if taker == DISCARDS else others

    def follow_trains(self, givers: Container[int]) -> None:
        """Move the trains that no action names: from one of `givers`, or else from the depot."""
        for train, holders in enumerate(self.train_holders):
            loose: list[int] = []
            short: list[int] = []
            for holder in range(DISCARDS, train_holder(self.pos.title.company_count)):
                surplus = holders.count(holder) - self.pos.trains(holder, train)
                if surplus > 0 and holder in givers:
                    loose += self.copies_of(train, holder)[:surplus]
                short += [holder] * -surplus
            for holder in short:
                self.move_train(train, loose.pop(0) if loose else len(holders), holder)

    # Tiles.

    def _copies_in_use(self, tile: int) -> set[int]:
        return {copy for hex_, copy in self.tile_copy.items() if self.pos.layout(hex_).tile == tile}

    def free_copy(self, tile: int) -> int:
        used = self._copies_in_use(tile)
        return next(copy for copy in count() if copy not in used)

    def check_copy(self, tile: int, copy: int) -> None:
        details = self.pos.board.tiles[tile]
        free = sorted(set(range(details.count)) - self._copies_in_use(tile))
        if copy not in free:
            raise RecordError(
                f"tile '{details.name}-{copy}' is not in the supply; "
                f"the free copies are: {one_of(f'{details.name}-{n}' for n in free[:12])}"
            )

    def city_id(self, stop: int) -> str:
        board = self.pos.board
        hex_ = board.stop_hex[stop]
        tile = board.tiles[self.pos.layout(hex_).tile].name
        copy = f"-{self.tile_copy[hex_]}" if hex_ in self.tile_copy else ""
        return f"{tile}{copy}-{stop - board.first_stop[hex_]}"
