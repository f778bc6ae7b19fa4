"""A private that its player may exchange for a share."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.data.schema import ExchangeData
from gym18xx.envs.engine.moves import BUY_SHARE, MoveList, detail_of, make, subject_of
from gym18xx.envs.engine.position import CLOSED, POOL, UNSOLD, Position, is_player
from gym18xx.envs.engine.rules import Choice
from gym18xx.envs.engine.shares import gain_shares, is_over_holding_limit
from gym18xx.envs.engine.steps.stock import over_holding_limit, source_name
from gym18xx.envs.engine.title import SHARE, Title


class Exchange(Choice):
    """It is accepted at anyone's decision, and listed at its owner's.

    A move has the company, and UNSOLD or POOL.
    """

    def __init__(self, title: Title, kind: i64, private: i64, data: ExchangeData) -> None:
        super().__init__(kind, "buy_shares")
        self.private = private
        self.usual_kind = BUY_SHARE
        self.company: Final[i64] = title.company_names.index(data.company)
        self.takes_pool: Final[bool] = data.pool
        name, where = title.private_names[private], " or in the pool" if data.pool else ""
        self._not_owned: Final = f"only a player who owns {name} can exchange it"
        self._no_share: Final = (
            f"{name} is exchanged for a share of {data.company} that is unsold{where}"
        )
        self._over_limit: Final = over_holding_limit(title)

    def offer(self, pos: Position, out: MoveList) -> None:
        if pos.private_owner[self.private] == pos.to_act:
            self.propose(pos, out, make(self.kind, self.company, UNSOLD))
            self.propose(pos, out, make(self.kind, self.company, POOL))

    def why_not(self, pos: Position, move: i64) -> str | None:
        owner, company, source = pos.private_owner[self.private], self.company, detail_of(move)
        if not is_player(owner):
            return self._not_owned
        spare = pos.held(source, company)
        if source == UNSOLD and not pos.is_started(company):
            spare -= pos.rules.president_percent(pos, company)
        if subject_of(move) != company or spare <= 0 or (source == POOL and not self.takes_pool):
            return self._no_share
        if is_over_holding_limit(pos, company, pos.held(owner, company) + SHARE):
            return self._over_limit
        return None

    def play(self, pos: Position, move: i64) -> None:
        owner = pos.private_owner[self.private]
        pos.private_owner[self.private] = CLOSED
        gain_shares(pos, owner, self.company, detail_of(move), SHARE)

    def describe(self, title: Title, move: i64) -> str:
        private, company = title.private_names[self.private], title.company_names[subject_of(move)]
        return f"exchange {private} for 10% of {company} from {source_name(detail_of(move))}"
