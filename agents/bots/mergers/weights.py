"""The heuristic's numbers. Its data file says what each one means."""

from typing import Any, Final

from librt.vecs import vec

# The stages that follow the set-up and the three quiet rounds.
FLOATING: Final = 4  # some company has not floated
CONTEST: Final = 5  # all have floated, and enough are operating for the game to go on
CLOSING: Final = 6  # the next General Dividend ends the game


class Stage:
    """The numbers for one stage of the game."""

    def __init__(self, columns: dict[str, list[float]], index: int) -> None:
        self.next_dividend: Final = columns["next_dividend"][index]
        self.own_dividends: Final = columns["own_dividends"][index]
        self.pooled_dividends: Final = columns["pooled_dividends"][index]
        self.own_specials: Final = columns["own_specials"][index]
        self.pooled_specials: Final = columns["pooled_specials"][index]
        self.any_flotation: Final = columns["any_flotation"][index]
        self.access: Final = columns["access"][index]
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
        self.opening: Final = columns["opening"][index]
        self.denial: Final = columns["denial"][index]
        self.initiative: Final = columns["initiative"][index]


class Weights:
    def __init__(self, data: dict[str, Any]) -> None:
        columns = data["stages"]
        self.stages: Final = [Stage(columns, index) for index in range(len(columns["month"]))]
        self.survival: Final = vec[float](data["survival"])
        self.loose_change: Final[float] = data["loose_change"]
        self.links_per_opening: Final[float] = data["links_per_opening"]
        self.unfloated_shares: Final[float] = data["unfloated_shares"]
        self.full_purse: Final[float] = data["full_purse"]
        self.noise: Final[float] = data["noise"]
