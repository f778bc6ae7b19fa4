"""What a training run can be told. docs/training.md explains each key."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from gym18xx.agents.bots.registry import bots_of
from gym18xx.agents.checkpoint import MOST_DEPTH, MOST_WIDTH
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.settings import Settings, check_settings
from gym18xx.training.config_files import FORMAT, Section

MOST_BUFFER_BYTES = 16_000_000_000


def _tidy(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


Name = Annotated[str, BeforeValidator(_tidy)]
Names = Annotated[list[Name], BeforeValidator(_as_list)]
Fraction = Annotated[float, Field(ge=0, le=1)]


class NetworkConfig(Section):
    width: int = Field(default=256, ge=1, le=MOST_WIDTH)
    depth: int = Field(default=2, ge=0, le=MOST_DEPTH)
    temperature: float = Field(default=0.3, ge=0, le=100)


class Stage(Section):
    steps: int = Field(ge=0)
    minutes: float | None = Field(default=None, gt=0)
    batch_size: int = Field(default=512, ge=2, le=1_000_000)


class ImitationConfig(Stage):
    teacher: Name = "heuristic"
    opponents: Names = Field(default=["heuristic"], min_length=1)
    slips: Fraction = 0.01
    memory: int = Field(default=40_000, ge=1)
    reuse: float = Field(default=1.0, gt=0, le=1_000)
    learning_rate: float = Field(default=1e-3, gt=0, le=1)


class PPOConfig(Stage):
    opponents: Names = Field(default=["random"], min_length=1)
    games: int = Field(default=64, ge=1, le=4_096)
    rollout: int = Field(default=128, ge=2)
    epochs: int = Field(default=2, ge=1, le=1_000)
    learning_rate: float = Field(default=3e-4, gt=0, le=1)
    gamma: Fraction = 1.0
    gae_lambda: Fraction = 0.95
    clip_range: float = Field(default=0.2, gt=0, le=1)
    entropy: float = Field(default=0.003, ge=0, le=10)
    checkpoint_steps: int = Field(default=250_000, ge=1)


class EvaluationConfig(Section):
    opponents: Names = Field(default=["random"], min_length=1)
    games: int = Field(default=200, ge=1, le=1_000_000)


class TrainingConfig(Section):
    format: int = Field(default=FORMAT, ge=1)
    title: Name = "1830"
    players: int = 4
    variants: Names = Field(default=[])
    version: int = 0
    reward: Name = "win"
    shaping: float = 0.0
    max_moves: int = DEFAULT_MAX_MOVES
    seed: int = Field(default=0, ge=0, lt=2**32)
    device: Annotated[Literal["auto", "cpu", "cuda"], BeforeValidator(_tidy)] = "auto"
    network: NetworkConfig = NetworkConfig()
    imitation: ImitationConfig | None = None
    ppo: PPOConfig | None = None
    evaluation: EvaluationConfig = EvaluationConfig()

    @property
    def settings(self) -> Settings:
        rest = (self.version, self.reward, self.shaping, self.max_moves)
        return check_settings(self.title, self.players, self.variants, *rest)

    @model_validator(mode="after")
    def _check(self) -> Self:
        settings = self.settings
        names, kept = list(self.evaluation.opponents), 0
        if self.imitation is None and self.ppo is None:
            raise InputError("It trains nothing. Add [imitation] or [ppo], with its steps.")
        if self.imitation is not None:
            names += [self.imitation.teacher, *self.imitation.opponents]
            kept = self.imitation.memory
        if self.ppo is not None:
            if self.ppo.games * self.ppo.rollout % self.ppo.batch_size == 1:
                raise InputError(
                    "ppo.games times ppo.rollout leaves a last batch of one step, whose advantage "
                    "cannot be normalised. Change ppo.batch_size."
                )
            names += self.ppo.opponents
            kept = max(kept, self.ppo.games * self.ppo.rollout)
        bots = bots_of(settings.title)
        for name in names:
            if name not in bots:
                raise InputError(
                    f"Unknown bot {quote(name)}. {settings.title} has: {one_of(bots)}."
                )
        if 4 * kept * settings.encoding.observation_size > MOST_BUFFER_BYTES:
            raise InputError(
                f"Keeping {kept:,} observations needs over {MOST_BUFFER_BYTES // 10**9} GB. "
                "Lower imitation.memory, ppo.games or ppo.rollout."
            )
        return self
