"""What a training run can be told. docs/training.md explains each key."""

import os
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from gym18xx.agents.checkpoint import MOST_DEPTH, MOST_WIDTH, Kind
from gym18xx.agents.loading import agent_maker, agent_names, load_policy
from gym18xx.agents.names import SEARCH, base_of
from gym18xx.agents.scripted import named_bot
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.settings import Settings, check_settings
from gym18xx.training.config_files import FORMAT, Section, as_list
from gym18xx.training.demonstrations import record_files
from gym18xx.training.room import LEARNER, is_bot

MOST_BUFFER_BYTES = 16_000_000_000
STAGES = ("imitation", "ppo", "league", "distillation")  # in the order of a run
PAST, EXPLOITER = "past", "exploiter"


def _tidy(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _tidy_agent(value: object) -> object:
    """A path or a class keeps its letter case, and so does search, whose settings may hold one."""
    ours = {*agent_names(), LEARNER, PAST, EXPLOITER} - {SEARCH}
    return _tidy(value) if isinstance(value, str) and base_of(value) in ours else value


Name = Annotated[str, BeforeValidator(_tidy)]
Names = Annotated[list[Name], BeforeValidator(as_list)]
AgentName = Annotated[str, BeforeValidator(_tidy_agent)]
AgentNames = Annotated[list[AgentName], BeforeValidator(as_list), Field(min_length=1)]
Fraction = Annotated[float, Field(ge=0, le=1)]


class Setup(Section):
    players: int
    variants: Names = Field(default=[])


class NetworkConfig(Section):
    kind: Annotated[Kind, BeforeValidator(_tidy)] = "shared"
    width: int = Field(default=128, ge=1, le=MOST_WIDTH)
    depth: int = Field(default=2, ge=0, le=MOST_DEPTH)
    temperature: float = Field(default=0.3, ge=0, le=100)


class Stage(Section):
    steps: int = Field(ge=0)
    minutes: float | None = Field(default=None, gt=0)
    batch_size: int = Field(default=512, ge=2, le=1_000_000)


class LessonsConfig(Stage):
    memory: int = Field(default=60_000, ge=1)
    reuse: float = Field(default=4.0, gt=0, le=1_000)
    learning_rate: float = Field(default=3e-3, gt=0, le=1)


class ImitationConfig(LessonsConfig):
    teacher: AgentName = "heuristic"
    records: str | None = None
    opponents: AgentNames = Field(default=["heuristic"])
    slips: Fraction = 0.01


class DistillationConfig(LessonsConfig):
    simulations: int = Field(default=32, ge=1, le=1_000_000)
    learning_rate: float = Field(default=1e-4, gt=0, le=1)
    gate_games: int = Field(default=400, ge=1, le=1_000_000)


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


class LeagueConfig(Stage):
    opponents: AgentNames = Field(default=[LEARNER] * 6 + ["heuristic"] * 3 + [PAST])
    games: int = Field(default=256, ge=1, le=4_096)
    rollout: int = Field(default=160, ge=2)
    epochs: int = Field(default=1, ge=1, le=1_000)
    learning_rate: float = Field(default=7e-4, gt=0, le=1)
    gae_lambda: Fraction = 0.85
    value_lambda: Fraction = 0.9
    win_weight: float = Field(default=0.2, ge=0, le=100)
    value_weight: float = Field(default=10.0, ge=0, le=10_000)
    clip_range: float = Field(default=0.2, gt=0, le=1)
    entropy: float = Field(default=0.002, ge=0, le=10)
    stall_weight: float = Field(default=0.0, ge=0, le=1_000)
    gate_steps: int = Field(default=2_000_000, ge=1)
    gate_games: int = Field(default=400, ge=1, le=1_000_000)
    curve_games: int = Field(default=200, ge=0, le=1_000_000)
    exploiter_steps: int = Field(default=0, ge=0)


class EvaluationConfig(Section):
    opponents: AgentNames = Field(default=["random"])
    games: int = Field(default=200, ge=1, le=1_000_000)


class TrainingConfig(Section):
    format: int = Field(default=FORMAT, ge=1)
    title: Name = "1830"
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
    save_seconds: float = Field(default=60.0, ge=0)
    network: NetworkConfig = NetworkConfig()
    imitation: ImitationConfig | None = None
    ppo: PPOConfig | None = None
    league: LeagueConfig | None = None
    distillation: DistillationConfig | None = None
    evaluation: EvaluationConfig = EvaluationConfig()

    @property
    def setups(self) -> tuple[Settings, ...]:
        rest = (self.version, self.reward, self.shaping, self.max_moves)
        tables = [(self.players, self.variants), *((t.players, t.variants) for t in self.also)]
        return tuple(check_settings(self.title, players, names, *rest) for players, names in tables)

    @property
    def settings(self) -> Settings:
        return self.setups[0]

    @model_validator(mode="after")
    def _check(self) -> Self:
        settings, ppo, league = self.settings, self.ppo, self.league
        if all(getattr(self, stage) is None for stage in STAGES):
            raise InputError(
                "It trains nothing. Add [imitation], [ppo], [league] or [distillation], "
                "with its steps."
            )
        if ppo is not None and ppo.games * ppo.rollout % ppo.batch_size == 1:
            raise InputError(
                "ppo.games times ppo.rollout leaves a last batch of one step, whose advantage "
                "cannot be normalised. Change ppo.batch_size."
            )
        kept = [stage.memory for stage in (self.imitation, self.distillation) if stage]
        kept += [stage.games * stage.rollout for stage in (ppo, league) if stage]
        if 4 * max(kept) * settings.encoding.observation_size > MOST_BUFFER_BYTES:
            raise InputError(
                f"Keeping {max(kept):,} observations needs over {MOST_BUFFER_BYTES // 10**9} GB. "
                "Lower a stage's memory, games or rollout."
            )
        return self

    def check_agents(self) -> None:
        """Refuse a name now rather than hours into the run. It may be a file, so it may change."""
        title, imitation = self.settings.title, self.imitation
        players = [*self.evaluation.opponents, *(self.ppo.opponents if self.ppo else ())]
        if (
            self.ppo
            and "deals" in self.settings.variants
            and not all(map(is_bot, self.ppo.opponents))
        ):
            raise InputError(
                "With the variant deals, [ppo] seats only bots, since a network there could not be "
                "kept from dealing. Use [league], or leave out the variant."
            )
        if self.league is not None:
            players += [n for n in self.league.opponents if n not in (LEARNER, PAST, EXPLOITER)]
        if imitation is not None and imitation.records is not None:
            record_files(imitation.records, title)
        teachers = [imitation.teacher, *imitation.opponents] if imitation else []
        for name in dict.fromkeys(players + teachers):
            if is_bot(name):
                named_bot(name, title, 0)
            elif name in players or os.path.exists(name):
                load_policy(name, title)
            else:
                agent_maker(name)
