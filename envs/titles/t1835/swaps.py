"""The choice of the certificates that are given for a president's certificate."""

from mypy_extensions import i64

from gym18xx.envs.engine.moves import NO_MOVE, MoveList, detail_of, make, subject_of
from gym18xx.envs.engine.position import Position, is_player
from gym18xx.envs.engine.rules import Choice, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import first_bit
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1835.certificates import name_certificate, swap
from gym18xx.envs.titles.t1835.kinds import SWAP
from gym18xx.envs.titles.t1835.parts import ODD, PRESIDENCY, TEN, percent_of
from gym18xx.envs.titles.t1835.position import own
from gym18xx.envs.titles.t1835.trains import SPOILS_THE_PURCHASE, can_finance


class Swap(Choice):
    def __init__(self) -> None:
        super().__init__(SWAP, "swap_certificates")

    def offer(self, pos: Position, out: MoveList) -> None:
        self.propose(pos, out, make(SWAP, first_bit(own(pos).swapping), TEN))
        self.propose(pos, out, make(SWAP, first_bit(own(pos).swapping), ODD))

    def why_not(self, pos: Position, move: i64) -> str | None:
        if subject_of(move) != first_bit(own(pos).swapping):
            return "another major's president's certificate is being swapped"
        if own(pos).wanted != NO_MOVE:
            after = own(pos).copy()
            self.play(after, move)
            if not can_finance(after, subject_of(after.wanted)):
                return SPOILS_THE_PURCHASE
        return None

    def play(self, pos: Position, move: i64) -> None:
        swap(own(pos), subject_of(move), detail_of(move))

    def describe(self, title: Title, move: i64) -> str:
        major = subject_of(move)
        percent = percent_of(major, detail_of(move))
        count = "one" if percent == percent_of(major, PRESIDENCY) else "two"
        return f"swap {name_certificate(title, major, PRESIDENCY)} for {count} {percent}%"


class SwapStep(Step):
    """The old president chooses. For a certificate that a bankrupt left, the new one does."""

    def __init__(self) -> None:
        super().__init__("swap", [Swap()])

    def asks(self, pos: Position) -> bool:
        return own(pos).swapping != 0

    def company(self, pos: Position) -> i64:
        return NOBODY

    def actor(self, pos: Position) -> i64:
        major = first_bit(own(pos).swapping)
        keeper, seller = own(pos).presidency[major], own(pos).chair_seller
        if is_player(keeper):
            return keeper
        return pos.president[major] if seller == NOBODY else seller
