"""The powers of the privates CS, DH, MH and BO."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.board import ALL_EDGES
from gym18xx.envs.engine.moves import FIRST_OWN_KIND, MoveList, detail_of, make, subject_of
from gym18xx.envs.engine.position import CLOSED, POOL, UNSOLD, Position, account, is_player
from gym18xx.envs.engine.rules import Choice, Extra, Pass, Rules, Step
from gym18xx.envs.engine.shares import gain_shares, is_over_holding_limit
from gym18xx.envs.engine.steps.stock import OVER_HOLDING_LIMIT, source_name
from gym18xx.envs.engine.steps.tokens import Token, place_token, tokens_left
from gym18xx.envs.engine.steps.track import Lay
from gym18xx.envs.engine.title import SHARE, Title

CS_LAY: Final = FIRST_OWN_KIND  # hex, tile, rotation
DH_LAY: Final = FIRST_OWN_KIND + 1  # hex, tile, rotation
MH_EXCHANGE: Final = FIRST_OWN_KIND + 2  # company, UNSOLD or POOL

UNUSED: Final = 0
TOKEN_PENDING: Final = 1
USED: Final = 2


class PrivateLay(Lay):
    """The first tile on the hex that a private blocks, laid once and with no connection."""

    def __init__(self, rules: Rules, kind: i64, private: str) -> None:
        super().__init__(kind)
        self.private: Final[i64] = rules.title.private_names.index(private)
        self.hex: Final[i64] = rules.title.privates[self.private].blocks[0]
        self._status: Final = rules.reserve(1)

    def status(self, pos: Position) -> i64:
        return pos.notes[self._status]

    def set_status(self, pos: Position, status: i64) -> None:
        pos.notes[self._status] = status

    def is_open(self, pos: Position) -> bool:
        owned = pos.private_owner[self.private] == account(pos.operator)
        return owned and self.status(pos) == UNUSED

    def offer(self, pos: Position, out: MoveList) -> None:
        # While a rival discards trains the lay is accepted, but it is not the rival's to choose.
        on_turn = pos.to_act == pos.president[pos.operator]
        if on_turn and self.is_open(pos) and pos.is_unbuilt(self.hex):
            self.offer_on(pos, out, self.hex, ALL_EDGES)

    def why_not(self, pos: Position, move: i64) -> str | None:
        if not self.is_open(pos):
            return "the power is used once, by the company that owns the private"
        if subject_of(move) != self.hex or not pos.is_unbuilt(self.hex):
            return "the power lays only the first tile on the private's own hex"
        return self.why_not_lay(pos, move, ALL_EDGES)

    def play(self, pos: Position, move: i64) -> None:
        super().play(pos, move)
        self.set_status(pos, USED)

    def describe(self, title: Title, move: i64) -> str:
        return f"use {title.private_names[self.private]} to {super().describe(title, move)}"


class DHLay(PrivateLay):
    """It is the turn's lay, and a free token may follow."""

    def play(self, pos: Position, move: i64) -> None:
        super().play(pos, move)
        if tokens_left(pos, pos.operator):
            self.set_status(pos, TOKEN_PENDING)
        pos.end_step()


class DHToken(Token):
    def __init__(self, lay: DHLay) -> None:
        super().__init__()
        self.lay: Final = lay

    def offer(self, pos: Position, out: MoveList) -> None:
        self.offer_in(pos, out, self.lay.hex)

    def why_not(self, pos: Position, move: i64) -> str | None:
        at_home = pos.board.stop_hex[subject_of(move)] == self.lay.hex
        return None if at_home else "the free token goes on the tile that the private has laid"

    def play(self, pos: Position, move: i64) -> None:
        place_token(pos, pos.operator, subject_of(move))
        pos.tokened = True
        self.lay.set_status(pos, USED)


class DeclineDHToken(Pass):
    def __init__(self, lay: DHLay) -> None:
        super().__init__()
        self.lay: Final = lay

    def play(self, pos: Position, move: i64) -> None:
        self.lay.set_status(pos, USED)


class DHTokenStep(Step):
    def __init__(self, lay: DHLay) -> None:
        super().__init__("free token", [DeclineDHToken(lay), DHToken(lay)])
        self.lay: Final = lay

    def asks(self, pos: Position) -> bool:
        return self.lay.status(pos) == TOKEN_PENDING


class MHExchange(Choice):
    """It is accepted at anyone's decision, and listed at its owner's."""

    def __init__(self, title: Title) -> None:
        super().__init__(MH_EXCHANGE, "buy_shares")
        self.private: Final[i64] = title.private_names.index("MH")
        self.company: Final[i64] = title.company_names.index("NYC")

    def offer(self, pos: Position, out: MoveList) -> None:
        if pos.private_owner[self.private] == pos.to_act:
            self.propose(pos, out, make(MH_EXCHANGE, self.company, UNSOLD))
            self.propose(pos, out, make(MH_EXCHANGE, self.company, POOL))

    def why_not(self, pos: Position, move: i64) -> str | None:
        owner = pos.private_owner[self.private]
        if not is_player(owner):
            return "only a player who owns MH can exchange it"
        if subject_of(move) != self.company or pos.held(detail_of(move), self.company) == 0:
            return "MH is exchanged for an NYC share that is unsold or in the pool"
        if is_over_holding_limit(pos, self.company, pos.held(owner, self.company) + SHARE):
            return OVER_HOLDING_LIMIT
        return None

    def play(self, pos: Position, move: i64) -> None:
        owner = pos.private_owner[self.private]
        pos.private_owner[self.private] = CLOSED
        gain_shares(pos, owner, self.company, detail_of(move), SHARE)

    def describe(self, title: Title, move: i64) -> str:
        company = title.company_names[subject_of(move)]
        return f"exchange MH for 10% of {company} from {source_name(detail_of(move))}"


class BOCloses(Extra):
    def __init__(self, title: Title) -> None:
        self.private: Final[i64] = title.private_names.index("BO")

    def on_train_bought(self, pos: Position) -> None:
        if pos.operator == pos.title.privates[self.private].brings:
            pos.private_owner[self.private] = CLOSED
