"""Tiles that a private lays, once and with no connection. There is a class for each `use`."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import ALL_EDGES, EDGES, Layout, opposite
from gym18xx.envs.engine.data.schema import LayData
from gym18xx.envs.engine.moves import LAY_TILE, MoveList, subject_of
from gym18xx.envs.engine.position import CLOSED, Position, account, is_player
from gym18xx.envs.engine.rules import Choice, Hooks, Pass, Rules, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.privates import CompanyBuysPrivate
from gym18xx.envs.engine.steps.tokens import Token, place_token, tokens_left, why_not_city
from gym18xx.envs.engine.steps.track import (
    BLOCKED,
    Lay,
    is_blocked,
    lay_cost,
    why_not_build_on,
    why_not_fit,
)
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.engine.title import Title

UNUSED: Final = 0
PENDING: Final = 1  # the next move belongs to it
USED: Final = 2


class PrivateLay(Lay):
    """`extra`: at any decision of the owning company's turn, beside its own lay."""

    def __init__(self, rules: Rules, kind: i64, private: i64, data: LayData) -> None:
        super().__init__(kind)
        board = rules.title.board
        self.private = private
        self.usual_kind = LAY_TILE
        self.hexes: Final = vec[i64]([board.hex_named[name] for name in data.hexes])
        self.tiles: Final = vec[i64]([board.tile_named[name] for name in data.tiles])  # or any
        self.is_free: Final[bool] = data.free
        self.is_extra = True
        self.gives_token: Final[bool] = data.token
        self._status: Final = rules.reserve(1)

    def status(self, pos: Position) -> i64:
        return pos.notes[self._status]

    def set_status(self, pos: Position, status: i64) -> None:
        pos.notes[self._status] = status

    def forget_stale(self, pos: Position, notes: vec[i64]) -> None:
        if pos.private_owner[self.private] == CLOSED and self.status(pos) != PENDING:
            notes[self._status] = USED

    def is_open(self, pos: Position) -> bool:
        owned = pos.private_owner[self.private] == account(pos.operator)
        return owned and self.status(pos) == UNUSED

    def why_not_now(self, pos: Position) -> str | None:
        if self.is_open(pos):
            return None
        return "the power is used once, by the company that owns the private"

    def user(self, pos: Position) -> i64:
        """Return the player at whose decisions it is listed. It is accepted at others' too."""
        return pos.president[pos.operator]

    def keeps_track_open(self, pos: Position) -> bool:
        """Say whether the track step still asks, for its sake, after the company's own lay."""
        return False

    def offer(self, pos: Position, out: MoveList) -> None:
        if self.why_not_now(pos) is None and pos.to_act == self.user(pos):
            for hex_ in self.hexes:
                if pos.is_unbuilt(hex_):
                    self.offer_on(pos, out, hex_, ALL_EDGES)

    def why_not(self, pos: Position, move: i64) -> str | None:
        reason = self.why_not_now(pos)
        if reason is not None:
            return reason
        if not _among(self.hexes, subject_of(move)) or not pos.is_unbuilt(subject_of(move)):
            return "the power lays only the first tile on the private's own hex"
        return self.why_not_lay(pos, move, ALL_EDGES)

    def why_not_on(self, pos: Position, hex_: i64) -> str | None:
        if self.is_free:
            return BLOCKED if is_blocked(pos, hex_) else None
        return why_not_build_on(pos, hex_)

    def why_not_tile(self, pos: Position, hex_: i64, new: Layout) -> str | None:
        if not _among(self.tiles, new.tile) if len(self.tiles) else new.by_private:
            return "the power does not lay that tile"
        return why_not_fit(pos, hex_, new)

    def cost(self, pos: Position, hex_: i64, new: Layout) -> i64:
        return i64(0) if self.is_free else lay_cost(pos, hex_)

    def play(self, pos: Position, move: i64) -> None:
        super().play(pos, move)
        self.set_status(pos, USED)

    def describe(self, title: Title, move: i64) -> str:
        return f"use {title.private_names[self.private]} to {super().describe(title, move)}"


def _among(values: vec[i64], wanted: i64) -> bool:
    for value in values:
        if value == wanted:
            return True
    return False


class LayInstead(PrivateLay):
    """`instead`: it is the turn's lay, and a free token may follow."""

    def __init__(self, rules: Rules, kind: i64, private: i64, data: LayData) -> None:
        super().__init__(rules, kind, private, data)
        self.is_extra = False

    def why_not_now(self, pos: Position) -> str | None:
        return (
            "the power takes the place of the turn's lay" if pos.tiled else super().why_not_now(pos)
        )

    def play(self, pos: Position, move: i64) -> None:
        super().play(pos, move)
        company, city = pos.operator, pos.board.first_stop[subject_of(move)]
        if self.gives_token and tokens_left(pos, company) and not why_not_city(pos, company, city):
            self.set_status(pos, PENDING)
        pos.rules.after_own_lay(pos)


class PairOfLays(PrivateLay):
    """`pair`: in the track step, two tiles that join. The second is the very next move."""

    def __init__(self, rules: Rules, kind: i64, private: i64, data: LayData) -> None:
        super().__init__(rules, kind, private, data)
        board, one, other = rules.title.board, self.hexes[0], self.hexes[1]
        edges = [edge for edge in range(6) if board.beyond[one * EDGES + edge] == other]
        self._edge: Final[i64] = edges[0]
        self._purchase: Final = CompanyBuysPrivate()

    def is_open(self, pos: Position) -> bool:
        is_clear = pos.is_unbuilt(self.hexes[0]) and pos.is_unbuilt(self.hexes[1])
        return is_clear and super().is_open(pos)

    def why_not_now(self, pos: Position) -> str | None:
        return None if self.status(pos) == PENDING else super().why_not_now(pos)

    def keeps_track_open(self, pos: Position) -> bool:
        return self.is_open(pos) or self._purchase.is_within_means(pos, self.private)

    def why_not_tile(self, pos: Position, hex_: i64, new: Layout) -> str | None:
        if not has_bit(new.exits, self._edge if hex_ == self.hexes[0] else opposite(self._edge)):
            return "the power's two tiles must join"
        return super().why_not_tile(pos, hex_, new)

    def play(self, pos: Position, move: i64) -> None:
        is_first = self.status(pos) == UNUSED
        super().play(pos, move)
        if is_first and self._can_follow(pos, self.hexes[0] + self.hexes[1] - subject_of(move)):
            self.set_status(pos, PENDING)

    def _can_follow(self, pos: Position, hex_: i64) -> bool:
        lays = MoveList()
        self.offer_on(pos, lays, hex_, ALL_EDGES)
        return lays.count > 0


class PlayersLay(PrivateLay):
    """`player`: in a stock round, before a company's first move, or in its owner's track step."""

    def is_open(self, pos: Position) -> bool:
        return is_player(pos.private_owner[self.private]) and self.status(pos) == UNUSED

    def user(self, pos: Position) -> i64:
        return pos.private_owner[self.private]

    def keeps_track_open(self, pos: Position) -> bool:
        return self.is_open(pos) and self.user(pos) == pos.president[pos.operator]

    def why_not_now(self, pos: Position) -> str | None:
        if not self.is_open(pos):
            return "the power is used once, by the player who owns the private"
        if pos.operator == NOBODY:
            return None
        if pos.lay_declined:
            return "no private lays a tile in the turn in which one has declined to"
        if pos.has_moved and self.user(pos) != pos.president[pos.operator]:
            return "in another player's company's turn, the power comes before its first move"
        return None


class SellersLay(PrivateLay):
    """`seller`: by the player who sells the private to a company, at once or never."""

    def __init__(self, rules: Rules, kind: i64, private: i64, data: LayData) -> None:
        super().__init__(rules, kind, private, data)
        self._seller: Final = rules.reserve(1)

    def begin(self, pos: Position, seller: i64) -> None:
        pos.notes[self._seller] = seller
        self.set_status(pos, PENDING)

    def forget_stale(self, pos: Position, notes: vec[i64]) -> None:
        super().forget_stale(pos, notes)
        if self.status(pos) != PENDING:
            notes[self._seller] = 0

    def is_open(self, pos: Position) -> bool:
        return self.status(pos) == PENDING

    def user(self, pos: Position) -> i64:
        return pos.notes[self._seller]


class OnSale(Hooks):
    def __init__(self, lay: SellersLay) -> None:
        self.lay: Final = lay

    def on_private_bought(self, pos: Position, private: i64, seller: i64) -> None:
        if private == self.lay.private:
            self.lay.begin(pos, seller)


class Decline(Pass):
    def __init__(self, lay: PrivateLay) -> None:
        super().__init__()
        self.private = lay.private
        self.lay: Final = lay

    def play(self, pos: Position, move: i64) -> None:
        self.lay.set_status(pos, USED)
        # On 18xx.games this pass closes the step that all players' powers use.
        pos.lay_declined = pos.lay_declined or not self.lay.gives_token


class FreeToken(Token):
    def __init__(self, lay: PrivateLay) -> None:
        super().__init__()
        self.private = lay.private
        self.lay: Final = lay

    def offer(self, pos: Position, out: MoveList) -> None:
        self.offer_in(pos, out, self.lay.hexes[0])

    def why_not(self, pos: Position, move: i64) -> str | None:
        if subject_of(move) != pos.board.first_stop[self.lay.hexes[0]]:
            return "the free token goes on the tile that the private has laid"
        return None

    def play(self, pos: Position, move: i64) -> None:
        place_token(pos, pos.operator, subject_of(move))
        pos.tokened = True
        self.lay.set_status(pos, USED)


class PendingStep(Step):
    """What must follow at once: a free token, a pair's second tile, or a seller's tile."""

    def __init__(self, lay: PrivateLay) -> None:
        choices: list[Choice] = [] if isinstance(lay, PairOfLays) else [Decline(lay)]
        choices.append(FreeToken(lay) if lay.gives_token else lay)
        super().__init__("free token" if lay.gives_token else "private's tile", choices)
        self.lay: Final = lay

    def asks(self, pos: Position) -> bool:
        return self.lay.status(pos) == PENDING

    def actor(self, pos: Position) -> i64:
        return self.lay.user(pos)


def new_lay(rules: Rules, kind: i64, private: i64, data: LayData) -> PrivateLay:
    if data.use == "instead":
        return LayInstead(rules, kind, private, data)
    if data.use == "pair":
        return PairOfLays(rules, kind, private, data)
    if data.use == "player":
        return PlayersLay(rules, kind, private, data)
    if data.use == "seller":
        return SellersLay(rules, kind, private, data)
    return PrivateLay(rules, kind, private, data)
