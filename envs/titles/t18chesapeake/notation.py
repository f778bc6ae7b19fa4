"""18Chesapeake's records name the shares that leave a game of two players."""

from gym18xx.envs.engine.errors import RecordError
from gym18xx.envs.engine.moves import subject_of
from gym18xx.envs.engine.position import POOL, UNSOLD
from gym18xx.envs.records.notation import Reading
from gym18xx.envs.records.standard import StandardNotation
from gym18xx.envs.titles.t18chesapeake.rules import removes_a_share


class NotationChesapeake(StandardNotation):
    def player_purchase(self, move: int, number: int) -> Reading:
        reading, company = super().player_purchase(move, number), subject_of(move)
        if not removes_a_share(self.pos, company):
            return reading
        pool, hand_over = self.ledger.certificates[company][POOL], reading.follow
        if number == pool[-1] and len(pool) > 1:
            raise RecordError(
                "it names the pool's last certificate, which leaves the game before the purchase"
            )

        def follow() -> None:
            if pool.pop() != number and hand_over is not None:
                hand_over()

        return Reading(move, reading.arguments, follow)

    def follow(self) -> None:
        """With two players, a company's unsold shares go to the pool when it floats."""
        for company, holders in enumerate(self.ledger.certificates):
            if holders[UNSOLD] and self.pos.held(UNSOLD, company) == 0:
                self.ledger.hand_over(company, list(holders[UNSOLD]), POOL)
        super().follow()


NOTATION = NotationChesapeake
