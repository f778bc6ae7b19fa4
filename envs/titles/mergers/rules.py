"""The merger game's ruleset: how a game starts, and the names of its moves."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.data.folder import Folder
from gym18xx.envs.engine.moves import BID, END_GAME, PASS, detail_of, kind_of, price_of, subject_of
from gym18xx.envs.engine.state import Ruleset
from gym18xx.envs.titles.mergers.actions import CAPITALISE, DEVELOP, EXPAND, MERGE, OFFER_SHARE
from gym18xx.envs.titles.mergers.components import TITLE
from gym18xx.envs.titles.mergers.railways import Railways
from gym18xx.envs.titles.mergers.state import MergerState

KIND_NAMES: Final[dict[int, str]] = {
    PASS: "pass",
    BID: "bid",
    EXPAND: "expand",
    DEVELOP: "develop",
    CAPITALISE: "capitalise",
    OFFER_SHARE: "offer_share",
    MERGE: "merge",
    END_GAME: "end_game",
}


class MergerRules(Ruleset):
    def __init__(self, folder: Folder, players: i64, variants: tuple[str, ...]) -> None:
        super().__init__(folder.id, players, variants)

    def start(self, seed: int) -> MergerState:
        state = MergerState(Railways(TITLE, self.players))
        state.continue_set_up()
        return state

    def neighbours(self) -> list[tuple[int, int, int]]:
        """A town's sides are its links."""
        pairs: list[tuple[int, int, int]] = []
        for link in range(TITLE.link_count):
            one, other = TITLE.one_end[link], TITLE.other_end[link]
            pairs += [(one, other, link), (other, one, link)]
        return pairs

    def kind_name(self, move: i64) -> str:
        return KIND_NAMES[kind_of(move)]

    def is_priced(self, move: i64) -> bool:
        return kind_of(move) == BID

    def describe(self, move: i64) -> str:
        kind = kind_of(move)
        if kind == PASS or kind == END_GAME:
            return "pass" if kind == PASS else "end the game"
        if kind == DEVELOP:
            return f"develop {TITLE.town_names[subject_of(move)]}"
        company = TITLE.company_names[subject_of(move)]
        if kind == BID:
            return f"bid £{price_of(move)} for {company}"
        if kind == EXPAND:
            return f"expand {company} along {TITLE.link_names[detail_of(move)]}"
        if kind == MERGE:
            return f"have {company} acquire {TITLE.company_names[detail_of(move)]}"
        return f"capitalise {company}" if kind == CAPITALISE else f"offer a share of {company}"


RULES: Final = MergerRules
