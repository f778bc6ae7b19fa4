"""What a training run can be told. docs/training.md explains each key."""

import fnmatch
import sys
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from gym18xx.agents.loading import agent_names
from gym18xx.agents.names import SEARCH, base_of
from gym18xx.agents.network.architecture import Architecture, Kind
from gym18xx.agents.network.kinds import MOST_DEPTH, MOST_WIDTH, check_kind, find_architecture
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.settings import Settings, check_settings
from gym18xx.envs.toml_files import Section, as_list
from gym18xx.training.config_files import FORMAT

MOST_BUFFER_BYTES = 16_000_000_000
STAGES = ("imitation", "ppo", "league")  # in the order of a run
LEARNER, PAST, EXPLOITER = "self", "past", "exploiter"


def _tidy(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _tidy_title(value: object) -> object:
    """A folder's path keeps its letter case."""
    return _tidy(value) if _tidy(value) in list(TITLES) else value


def _tidy_agent(value: object) -> object:
    """A path or a class keeps its letter case, and so does search, whose settings may hold one."""
    ours = {*agent_names(), LEARNER, PAST, EXPLOITER} - {SEARCH}
    return _tidy(value) if isinstance(value, str) and base_of(value) in ours else value


def _without(data: Any, key: str, reason: str) -> Any:
    """Drop a key that a stored config may have."""
    if not isinstance(data, dict) or key not in data:
        return data
    print(f"{reason}, and is left out.", file=sys.stderr)
    return {own: value for own, value in data.items() if own != key}


Name = Annotated[str, BeforeValidator(_tidy)]
Names = Annotated[list[Name], BeforeValidator(as_list)]
AgentName = Annotated[str, BeforeValidator(_tidy_agent)]
AgentNames = Annotated[list[AgentName], BeforeValidator(as_list), Field(min_length=1)]
Fraction = Annotated[float, Field(ge=0, le=1)]


class Setup(Section):
    players: int
    variants: Names = Field(default=[])


class NetworkConfig(Section):
    kind: Annotated[Kind, AfterValidator(check_kind)] = "entity"
    width: int = Field(default=128, ge=1, le=MOST_WIDTH)
    depth: int = Field(default=1, ge=0, le=MOST_DEPTH)
    temperature: float = Field(default=0.3, ge=0, le=100)


class Stage(Section):
    steps: int = Field(ge=0)
    minutes: float | None = Field(default=None, gt=0)
    batch_size: int = Field(default=512, ge=2, le=1_000_000)


class ImitationConfig(Stage):
    teacher: AgentName = "heuristic"
    records: str | None = None
    opponents: AgentNames = Field(default=["heuristic"])
    slips: Fraction = 0.003
    memory: int = Field(default=120_000, ge=1)
    reuse: float = Field(default=2.5, gt=0, le=1_000)
    learning_rate: float = Field(default=5e-3, gt=0, le=1)


class PPOConfig(Stage):
    opponents: AgentNames = Field(default=["random"])
    games: int = Field(default=64, ge=1, le=4_096)
    rollout: int = Field(default=128, ge=2)
    epochs: int = Field(default=2, ge=1, le=1_000)
    learning_rate: float = Field(default=3e-4, gt=0, le=1)
    gamma: Fraction = 1.0
    gae_lambda: Fraction = 0.95
    clip_range: float = Field(default=0.2, gt=0, le=1)
    entropy: float = Field(default=0.003, ge=0, le=10)
    checkpoint_steps: int = Field(default=250_000, ge=1)


class CriticConfig(Section):
    times: int = Field(default=1, ge=1, le=8)
    memory: int = Field(default=500_000, ge=1)
    reuse: float = Field(default=1.0, gt=0, le=1_000)
    learning_rate: float = Field(default=5e-4, gt=0, le=1)


class LeagueConfig(Stage):
    opponents: AgentNames = Field(default=[LEARNER] * 6 + ["heuristic", PAST])
    alike: Fraction = 0.0
    games: int = Field(default=64, ge=1, le=4_096)
    rollout: int = Field(default=192, ge=2)
    epochs: int = Field(default=1, ge=1, le=1_000)
    learning_rate: float = Field(default=1.5e-3, gt=0, le=1)
    gae_lambda: Fraction = 0.93
    value_lambda: Fraction = 0.95
    win_weight: float = Field(default=0.15, ge=0, le=100)
    value_weight: float = Field(default=4.0, ge=0, le=10_000)
    clip_range: float = Field(default=0.2, gt=0, le=1)
    entropy: float = Field(default=0.003, ge=0, le=10)
    early_entropy: float = Field(default=0.0, ge=0, le=10)
    anchor_weight: float = Field(default=0.0, ge=0, le=1_000)
    exploration: float = Field(default=0.0, ge=0, le=10)
    variety: dict[str, Annotated[float, Field(ge=0, le=10)]] = Field(default={})
    bonus: dict[str, Annotated[float, Field(ge=-100, le=100)]] = Field(default={})
    shuttle_cost: float = Field(default=0.0, ge=0, le=100)
    critic: CriticConfig | None = None
    even_stages: Fraction = 0.0
    style: float = Field(default=0.0, ge=0, le=100)
    opening_moves: int = Field(default=60, ge=1)
    gate_steps: int = Field(default=2_000_000, ge=1)
    gate_games: int = Field(default=400, ge=0, le=1_000_000)
    curve_games: int = Field(default=200, ge=0, le=1_000_000)
    exploiter_steps: int = Field(default=0, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, data: Any) -> Any:
        return _without(data, "stall_weight", "league.stall_weight is no longer needed")


class EvaluationConfig(Section):
    opponents: AgentNames = Field(default=["random"])
    games: int = Field(default=200, ge=1, le=1_000_000)


class TrainingConfig(Section):
    format: int = Field(default=FORMAT, ge=1)
    title: Annotated[str, BeforeValidator(_tidy_title)] = "1830"
    players: int = 4
    variants: Names = Field(default=[])
    also: Annotated[list[Setup], BeforeValidator(as_list)] = Field(default=[])
    version: int = 0
    reward: Name = "win"
    shaping: float = 0.0
    max_moves: int = DEFAULT_MAX_MOVES
    seed: int = Field(default=0, ge=0, lt=2**32)
    device: Annotated[Literal["auto", "cpu", "cuda"], BeforeValidator(_tidy)] = "auto"
    start: AgentName | None = None
    start_title: Annotated[str | None, BeforeValidator(_tidy_title)] = None
    save_seconds: float = Field(default=60.0, ge=0)
    network: NetworkConfig = NetworkConfig()
    imitation: ImitationConfig | None = None
    ppo: PPOConfig | None = None
    league: LeagueConfig | None = None
    evaluation: EvaluationConfig = EvaluationConfig()

    @property
    def setups(self) -> tuple[Settings, ...]:
        rest = (self.version, self.reward, self.shaping, self.max_moves)
        tables = [(self.players, self.variants), *((t.players, t.variants) for t in self.also)]
        return tuple(check_settings(self.title, players, names, *rest) for players, names in tables)

    @property
    def settings(self) -> Settings:
        return self.setups[0]

    @property
    def architecture(self) -> Architecture:
        shape, title = self.network, self.settings.title
        return find_architecture(shape.kind, title, self.version, shape.width, shape.depth)

    def with_network(self, given: Architecture | None) -> Self:
        """Take on the shape of a network that is there already, or else settle what was left open.

        `shared` reads version 0 and `entity` reads version 1, so each choice implies the other.
        """
        shape, version = self.network.model_dump(), self.version
        if given is not None:
            if "version" in self.model_fields_set and version != given.version:
                raise InputError(
                    f"start has encoding version {given.version}. Set version to that."
                )
            shape |= {"kind": given.kind, "width": given.width, "depth": given.depth}
            version = given.version
        elif "version" not in self.model_fields_set:
            version = int(shape["kind"] == "entity")
        if "kind" not in self.network.model_fields_set and given is None and version == 0:
            shape["kind"] = "shared"
        if "depth" not in self.network.model_fields_set and given is None:
            shape["depth"] = 1 if shape["kind"] == "entity" else 2
        settled = self.model_copy(update={"version": version, "network": NetworkConfig(**shape)})
        settled._check_critic()
        return settled

    def _check_critic(self) -> None:
        if not (critic := self.league and self.league.critic):
            return
        if self.network.kind != "entity":
            raise InputError(
                f"league.critic needs an entity network, and this is {quote(self.network.kind)}."
            )
        if self.network.width * critic.times > MOST_WIDTH:
            raise InputError(f"A critic is at most {MOST_WIDTH} wide. Lower league.critic.times.")
        if 2 * critic.memory * len(self.architecture.places) > MOST_BUFFER_BYTES:
            raise InputError(
                f"league.critic.memory needs over {MOST_BUFFER_BYTES // 10**9} GB. Lower it."
            )

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, data: Any) -> Any:
        rest = _without(data, "distillation", "[distillation] is no longer a stage")
        # A run with no other stage must still open, and end with the network that it has.
        is_empty = rest is not data and rest.keys().isdisjoint(STAGES)
        return rest | {"imitation": {"steps": 0}} if is_empty else rest

    @model_validator(mode="after")
    def _check(self) -> Self:
        settings, ppo, league = self.settings, self.ppo, self.league
        if all(getattr(self, stage) is None for stage in STAGES):
            raise InputError(
                "It trains nothing. Add [imitation], [ppo] or [league], with its steps."
            )
        if self.start_title is not None and self.start is None:
            raise InputError('start_title needs a start, such as start = "trained".')
        if ppo is not None and ppo.games * ppo.rollout % ppo.batch_size == 1:
            raise InputError(
                "ppo.games times ppo.rollout leaves a last batch of one step, whose advantage "
                "cannot be normalised. Change ppo.batch_size."
            )
        for key in ("bonus", "variety") if league else ():
            for pattern in getattr(league, key):
                if not fnmatch.filter(settings.encoding.action_names, pattern):
                    raise InputError(
                        f"league.{key} has {quote(pattern)}, which fits no action's name."
                    )
        kept = [self.imitation.memory] if self.imitation else []
        kept += [stage.games * stage.rollout for stage in (ppo, league) if stage]
        if 4 * max(kept) * settings.encoding.observation_size > MOST_BUFFER_BYTES:
            raise InputError(
                f"Keeping {max(kept):,} observations needs over {MOST_BUFFER_BYTES // 10**9} GB. "
                "Lower a stage's memory, games or rollout."
            )
        return self
