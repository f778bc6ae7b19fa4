"""1835's certificates, which have several sizes and often move with no action to name them."""

from gym18xx.envs.engine.position import POOL, UNSOLD, Position, is_player
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.records.ledger import PRESIDENT, Ledger
from gym18xx.envs.titles.t1835.parts import COMPANIES, FIRST_MAJOR, ODD, PR, PRESIDENCY, TEN
from gym18xx.envs.titles.t1835.position import own
from gym18xx.envs.titles.t1835.stock import MAJORITY

PR_FOR_SALE = 4  # its certificates 1 to 4


class Ledger1835(Ledger):
    def __init__(self, pos: Position) -> None:
        super().__init__(pos)
        self.own = own(pos)
        self._sizes = [
            [PRESIDENCY, *(TEN if percent == SHARE else ODD for percent in percents[1:])]
            for percents in self.percents
        ]

    def size(self, major: int, number: int) -> int:
        return self._sizes[major][number]

    def numbers(self, major: int, holder: int, size: int) -> list[int]:
        return [n for n in self.certificates[major][holder] if self.size(major, n) == size]

    def first_to_leave(self, major: int, holder: int, size: int) -> list[int]:
        numbers = self.numbers(major, holder, size)
        # PR's last certificates are those that it keeps for exchanges.
        return numbers[::-1] if major == PR and holder == UNSOLD else numbers

    def follow_certificates(self) -> None:
        """Follow free shares, swaps, exchanges and bankruptcy."""
        holders = (*range(self.pos.players), POOL, UNSOLD)
        for major in range(FIRST_MAJOR, COMPANIES):
            sizes, lists = self._sizes[major], self.certificates[major]
            held = [(holder, [sizes[number] for number in lists[holder]]) for holder in holders]
            for size in (PRESIDENCY, ODD, TEN):
                loose: list[int] = []
                short: list[int] = []
                for holder, own_sizes in held:
                    surplus = own_sizes.count(size) - self.own.count(holder, major, size)
                    if surplus > 0:
                        loose += self.first_to_leave(major, holder, size)[:surplus]
                    elif surplus < 0:
                        short += [holder] * -surplus
                for number, holder in zip(loose, short, strict=True):
                    self.hand_over(major, [number], holder)


class SiteLedger(Ledger1835):
    """The same certificates, by the numbers that 18xx.games gives them."""

    def __init__(self, pos: Position) -> None:
        super().__init__(pos)
        # The majors that have changed president. The site's versions differ on which of the new
        # president's certificates go to the old one, so we learn that from later actions.
        self._unsure: set[int] = set()

    def first_to_leave(self, major: int, holder: int, size: int) -> list[int]:
        numbers = self.numbers(major, holder, size)
        if major == PR and holder == UNSOLD:
            return sorted(numbers, key=lambda number: number <= PR_FOR_SALE)
        return numbers[::-1] if is_player(holder) else numbers

    def follow_certificates(self) -> None:
        for major in range(FIRST_MAJOR, COMPANIES):
            if self.holder_of(major, PRESIDENT) not in (UNSOLD, self.own.presidency[major]):
                self._unsure.add(major)
        super().follow_certificates()

    def claim(self, major: int, number: int, holder: int, ours: Ledger, named: list[int]) -> bool:
        """Say whether a holder has a certificate, and put it there if only its number was amiss."""
        keeper = self.holder_of(major, number)
        if keeper == holder:
            return True
        alike = [n for n in self.numbers(major, holder, self.size(major, number)) if n not in named]
        may_be_amiss = major in self._unsure and keeper != UNSOLD
        if not alike or not (may_be_amiss or ours.holder_of(major, number) == holder):
            return False
        self.hand_over(major, alike[-1:], keeper)
        self.hand_over(major, [number], holder)
        return True

    def source_of(self, major: int, number: int, buyer: int) -> int:
        """Return where a certificate that is being bought lies."""
        keeper = self.holder_of(major, number)
        may_nationalise = keeper != buyer and self.pos.held(buyer, major) > MAJORITY
        if is_player(keeper) and not may_nationalise and self.claim(major, number, POOL, self, []):
            return POOL
        return keeper
