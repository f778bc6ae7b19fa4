"""What the service is asked and what it answers, with the limits on requests."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    ValidationError,
    WithJsonSchema,
)
from pydantic_core import PydanticKnownError

from gym18xx.agents.review.faults import sound_transcript
from gym18xx.agents.service.narrator import Line
from gym18xx.agents.service.view import View
from gym18xx.envs.catalog import LARGEST
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.files import decode_json
from gym18xx.envs.records.fields import Action
from gym18xx.envs.records.opening import transcript_in
from gym18xx.envs.records.transcript.lines import is_transcript
from gym18xx.envs.records.transcript.writing import read_transcript
from gym18xx.envs.render.renderer import Lay

MOST_BYTES = 8_000_000
MOST_DEPTH = 32
MOST_ACTIONS = 20_000
MOST_SEATS = 20

EXAMPLE: dict[str, Any] = {
    "title": "1830",
    "players": [{"id": 1, "name": "Ann"}, {"id": 2, "name": "Bob"}, {"id": 3, "name": "Cy"}],
    "actions": [
        {"id": 1, "type": "bid", "entity": 1, "entity_type": "player", "company": "SV", "price": 20}
    ],
}

Record = Annotated[
    dict[str, Any],
    WithJsonSchema({"type": ["object", "string"]}),
    Field(description="A game as 18xx.games exports it, or its transcript.", examples=[EXAMPLE]),
]


def _not_boolean(value: object) -> object:
    """Pydantic would read `"upto": false` as the start of the game."""
    if isinstance(value, bool):
        raise PydanticKnownError("int_type")
    return value


Count = Annotated[int, Field(ge=0, le=LARGEST), BeforeValidator(_not_boolean)]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")


class AboutPosition(Question):
    record: Record
    upto: Count | None = Field(None, description="Stop after this many standing actions.")


class ForSuggestion(AboutPosition):
    agent: str | None = Field(
        None, description="One of /v1/agents. By default, the first that plays the title."
    )
    seed: Count | None = Field(
        None, description="Draw the move as the agent does in a game, and not take its best."
    )


class ForReview(AboutPosition):
    agent: str | None = Field(
        None, description="One of /v1/agents. By default, the first with a network for the title."
    )
    seed: Count = Field(0, description="The same seed and record give the same review.")


class AboutGame(Question):
    record: Record


class ForMistakes(AboutGame):
    screened: Count = 0
    suspects: list[tuple[Count, FiniteFloat, Count]] = Field([], max_length=100)
    judged: Count = 0


class AboutLine(AboutPosition):
    offers: Count = Field(0, description="Then play this many of the offers and refusals.")


class ForAdvice(AboutLine):
    agent: str | None = None


class ForGame(Question):
    title: str = Field(examples=["1830"])
    names: list[Annotated[str, Field(max_length=40)]] = Field(
        max_length=MOST_SEATS, examples=[["Ann", "Bob", "Cy"]]
    )
    variants: list[str] = Field([], max_length=100)
    seed: Count | None = Field(None, description="Without one, a fresh one is drawn.")


class ForTurn(AboutLine):
    seats: list[str | None] = Field(
        max_length=MOST_SEATS,
        description="Each seat's agent, or null for a person.",
        examples=[[None, None, None]],
    )
    choice: Count | None = Field(None, description="A person's move, by its place in `choices`.")
    price: Count | None = None
    hurry: bool = Field(False, description="Let the bots play on past the end of a turn.")


class WholeRecord(BaseModel):
    """A game, as 18xx.games exports it."""

    model_config = ConfigDict(extra="allow", json_schema_extra={"examples": [EXAMPLE]})


@dataclass(frozen=True)
class Problem:
    detail: str


@dataclass(frozen=True)
class Health:
    status: str
    version: str


@dataclass(frozen=True)
class TitleOnOffer:
    id: str
    name: str
    players: list[int]
    variants: dict[str, str]
    variant_names: dict[str, str]


@dataclass(frozen=True)
class AgentOnOffer:
    name: str
    titles: list[str]


@dataclass(frozen=True)
class LegalMove:
    """A priced move's `action` has its lowest price. The answer to an offer has no action."""

    move: str
    kind: str
    price_range: tuple[int, int] | None
    price_step: int | None
    needs_consent: bool
    action: Action | None


@dataclass(frozen=True)
class LegalMoves:
    """`seat` is null once the game is over."""

    seat: int | None
    company: str | None
    finished: bool
    scores: list[int]
    moves: list[LegalMove]


@dataclass(frozen=True)
class BestRoute:
    train: str
    revenue: int
    hexes: list[str]
    connections: list[list[str]]


@dataclass(frozen=True)
class BestRoutes:
    """`company` is null, and there are no routes, while no company is on turn."""

    company: str | None
    revenue: int
    routes: list[BestRoute]


@dataclass(frozen=True)
class OpenGame:
    """A record without undone actions, its log, and a picture of each tile.

    `actions` counts the record's actions, but not its chat. With a `fault`, the record stops
    before its first bad action.
    """

    record: dict[str, Any]
    title: str
    actions: int
    opening_worth: list[int]
    log: list[Line]
    tiles: list[Lay]
    fault: str | None


@dataclass(frozen=True)
class Chances:
    """A row of seats for the start and for each action. `network` changes with the weights."""

    network: str
    rows: list[list[float]]


@dataclass(frozen=True)
class Turn:
    """`log` has the new lines. While `awaits_person` is false, ask again for more.

    While a person plays, `record` has no bot's sealed bid but a winning one, and no coming draw.
    """

    record: dict[str, Any]
    log: list[Line]
    view: View
    awaits_person: bool


Model = TypeVar("Model", bound=BaseModel)


def read_body(body: bytes, model: type[Model]) -> Model:
    read_text = sound_transcript if model in (ForReview, WholeRecord) else read_transcript
    if (transcript := transcript_in(body)) is not None:
        record = read_text(transcript)
        data = {"record": record} if "record" in model.model_fields else record
    else:
        data = decode_json(body, "The body")
    if not isinstance(data, dict):
        raise InputError(f"The body must be a JSON object, not {quote(data)}.")
    if isinstance(text := data.get("record"), str) and is_transcript(text):
        data["record"] = read_text(text)
    _check_depth(data)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(_explain(error, model)) from None


def _check_depth(data: dict[str, Any]) -> None:
    level: list[Any] = [data]
    for _ in range(MOST_DEPTH):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
    if level:
        raise InputError(f"The body's nesting is too deep: the limit is {MOST_DEPTH} levels.")


def _explain(error: ValidationError, model: type[BaseModel]) -> str:
    fault, keys = error.errors()[0], one_of(model.model_fields)
    key = quote(".".join(map(str, fault["loc"])))
    if fault["type"] == "missing":
        return f"The body lacks the key {key}. Its keys are: {keys}."
    if fault["type"] == "extra_forbidden":
        return f"The body has the unknown key {key}. Its keys are: {keys}."
    return f"Bad {key} in the body: {fault['msg'].lower()}, not {quote(fault['input'])}."
