"""The heuristic's numbers. Its data file says what each one means."""

from typing import Any, Final

from librt.vecs import vec


class Stage:
    """The numbers for the set-up or for one round."""

    def __init__(self, columns: dict[str, list[float]], index: int) -> None:
        self.next_dividend: Final = columns["next_dividend"][index]
        self.own_dividends: Final = columns["own_dividends"][index]
        self.pooled_dividends: Final = columns["pooled_dividends"][index]
        self.link_income: Final = columns["link_income"][index]
        self.dilution: Final = columns["dilution"][index]
        self.flotation: Final = columns["flotation"][index]
        self.connection: Final = columns["connection"][index]
        self.liquidity: Final = columns["liquidity"][index]
        self.month: Final = columns["month"][index]
        self.leader: Final = columns["leader"][index]
        self.margin: Final = columns["margin"][index]
        self.jump: Final = columns["jump"][index]
        self.capitalise: Final = columns["capitalise"][index]


class Weights:
    def __init__(self, data: dict[str, Any]) -> None:
        columns = data["stages"]
        self.stages: Final = [Stage(columns, index) for index in range(len(columns["month"]))]
        self.survival: Final = vec[float](data["survival"])
        self.loose_change: Final[float] = data["loose_change"]
        self.links_per_opening: Final[float] = data["links_per_opening"]
        self.opening: Final[float] = data["opening"]
        self.unfloated_shares: Final[float] = data["unfloated_shares"]
        self.full_purse: Final[float] = data["full_purse"]
        self.denial: Final[float] = data["denial"]
        self.initiative: Final[float] = data["initiative"]
        self.noise: Final[float] = data["noise"]
