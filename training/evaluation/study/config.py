"""What a study's TOML file can say. docs/study-files.md explains each key."""

import re
from difflib import get_close_matches
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from gym18xx.envs.catalog import LARGEST, find_rules, find_title, whole_number
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.files import StrPath
from gym18xx.envs.toml_files import Section, as_list
from gym18xx.training.evaluation.arena.config import Common, Texts, read_from
from gym18xx.training.evaluation.study.observers import observer_of
from gym18xx.training.evaluation.study.observers.base import Measure, Unit
from gym18xx.training.evaluation.study.trials import TRIAL_MEASURES

MOST_GAMES = 100_000  # of one rule set, player count and agent
MOST_CELLS = 1_000
MOST_PARTS = 100  # of a claim
SPREAD = re.compile(r"spread\((\w+)\)", re.I)

Numbers = Annotated[list[int], BeforeValidator(as_list)]
Label = Annotated[str, Field(min_length=1, max_length=60)]


class Player(Section):
    agent: str
    name: str = Field(default="", max_length=60)
    share: float = Field(default=1.0, gt=0, le=100)
    strongest: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, data: Any) -> Any:
        return {"agent": data} if isinstance(data, str) else data

    @property
    def label(self) -> str:
        return self.name or self.agent


class Rules(Section):
    name: Label
    variants: Texts = Field(default=[])
    players: Numbers | None = Field(default=None, min_length=1)
    games: Numbers | None = Field(default=None, min_length=1)


class Trial(Rules):
    move: str
    options: Texts = Field(min_length=1, max_length=30)
    waits: Annotated[list[Annotated[int, Field(ge=0)]], BeforeValidator(as_list)] = Field(
        default=[0], min_length=1, max_length=30
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.move.count("*") != 1:
            raise InputError(
                f"The move {quote(self.move)} needs one * for its options to fill in, "
                "as in 'start TV at £*'."
            )
        return self


class Claim(Section):
    text: str = Field(min_length=1, max_length=500)
    measure: Texts = Field(min_length=1)
    rules: Texts = Field(default=[])
    players: Numbers = Field(default=[])
    against: Texts = Field(default=[])
    minus: Texts = Field(default=[])
    distance_from: float | None = None
    above: float | None = None
    below: float | None = None


class StudyConfig(Common):
    name: str = Field(default="A study", max_length=200)
    about: str = Field(default="", max_length=2_000)
    players: Numbers = Field(default=[4], min_length=1)
    agents: Annotated[list[Player], BeforeValidator(as_list)] = Field(min_length=1, max_length=8)
    rules: Annotated[list[Rules], BeforeValidator(as_list)] = Field(
        default=[Rules(name="base")], min_length=1
    )
    trials: Annotated[list[Trial], BeforeValidator(as_list)] = Field(default=[])
    claims: Annotated[list[Claim], BeforeValidator(as_list)] = Field(default=[], max_length=200)

    @cached_property
    def title_id(self) -> str:
        return find_title(self.title).id

    @property
    def rule_sets(self) -> dict[str, Rules]:
        return {rules.name: rules for rules in [*self.rules, *self.trials]}

    @property
    def measures(self) -> dict[str, Measure]:
        return observer_of(self.title_id).measures | TRIAL_MEASURES

    def games_of(self, rules: Rules) -> dict[int, int]:
        """Return the games of a rule set by player count, before an agent's share is taken."""
        players, games = rules.players or self.players, rules.games or [self.games]
        if len(games) not in (1, len(players)) or len(set(players)) < len(players):
            raise InputError(
                f"{quote(rules.name)} must list each player count once, and 'games' as one number "
                "or one for each count."
            )
        return dict(zip(players, games * (len(players) // len(games)), strict=True))

    def measure_of(self, name: str) -> Measure:
        found = SPREAD.fullmatch(name)
        family = (found[1] if found else name.partition(".")[0]).lower()
        if family not in self.measures:
            close = get_close_matches(family, self.measures, 1)
            hint = f" Did you mean '{close[0]}'?" if close else ""
            raise InputError(
                f"Unknown measure {quote(name)}.{hint} It can be: {one_of(self.measures)}."
            )
        return self.measures[family]

    def subjects(self, claim: Claim) -> tuple[list[str], list[int]]:
        """Return the rule sets and the player counts that a claim is about."""
        names = claim.rules or [self.rules[0].name]
        counts = []
        for name in names + claim.against:
            if name not in self.rule_sets:
                raise InputError(
                    f"A claim names the rules {quote(name)}. They are: {one_of(self.rule_sets)}."
                )
            counts.append(set(self.games_of(self.rule_sets[name])))
        common = sorted(set.intersection(*counts))
        if not common or not set(claim.players) <= set(common):
            raise InputError(
                f"The rules of the claim {quote(claim.text)} share only these player counts: "
                f"{one_of(common)}. Change its 'players', or theirs."
            )
        return names, sorted(set(claim.players)) or common

    @model_validator(mode="after")
    def _check(self) -> Self:
        whole_number("seed", self.seed, 0, LARGEST)
        whole_number("max_moves", self.max_moves, 1, LARGEST)
        for kind, names in (
            ("rule sets or trials", [rules.name for rules in [*self.rules, *self.trials]]),
            ("agents", [player.label for player in self.agents]),
        ):
            if twice := [name for name in names if names.count(name) > 1]:
                raise InputError(f"Two {kind} are called {quote(twice[0])}. Rename one.")
        if sum(player.strongest for player in self.agents) > 1:
            raise InputError("Only one of the agents can be the 'strongest'.")
        plans = [self.games_of(rules) for rules in self.rule_sets.values()]
        if sum(map(len, plans)) * len(self.agents) > MOST_CELLS:
            raise InputError(f"It has over {MOST_CELLS:,} rule sets, player counts and agents.")
        for rules, plan in zip(self.rule_sets.values(), plans, strict=True):
            for players, games in plan.items():
                find_rules(self.title, players, rules.variants)
                whole_number("games", games, 1, MOST_GAMES)
        for claim in self.claims:
            self._check_claim(claim)
        return self

    def _check_claim(self, claim: Claim) -> None:
        names, _ = self.subjects(claim)
        text = quote(claim.text)
        largest = max(abs(bound or 0) for bound in (claim.above, claim.below, claim.distance_from))
        for name in claim.measure + claim.minus:
            if self.measure_of(name).unit is not Unit.NUMBER and largest > 1:
                raise InputError(
                    f"In the claim {text}, {quote(name)} is counted from 0 to 1. "
                    f"For {largest:g}%, write {largest / 100:g}."
                )
        if claim.above is None and claim.below is None:
            raise InputError(f"The claim {text} needs 'above', 'below' or both.")
        if claim.above is not None and claim.below is not None and claim.above >= claim.below:
            raise InputError(f"In the claim {text}, 'above' must be less than 'below'.")
        rivals = max(len(claim.against), 1) * max(len(claim.minus), 1)
        if len(claim.measure) * len(names) * rivals > MOST_PARTS:
            raise InputError(f"The claim {text} has over {MOST_PARTS} parts. Split it.")
        measures, others = ({name.lower() for name in own} for own in (claim.measure, claim.minus))
        same_rules = set(names) & set(claim.against or names)
        if (claim.against or others) and same_rules and measures & (others or measures):
            raise InputError(
                f"The claim {text} subtracts a figure of {quote(min(same_rules))} from itself. "
                "Change its 'rules', which is the baseline unless given, 'against' or 'minus'."
            )


def read_study(
    source: StrPath,
    agents: list[str] | None = None,
    games: int | None = None,
    seed: int | None = None,
    title: str | None = None,
) -> StudyConfig:
    """Read a study. `agents` and `games` replace all of its own."""
    config = read_from("studies", source, StudyConfig, {"title": title})
    replaced: dict[str, Any] = {"seed": seed, "games": games, "title": title}
    own = {player.label: player for player in config.agents}
    players = [own.get(name, Player(agent=name)) for name in agents or own]
    if games is not None:
        players = [player.model_copy(update={"share": 1.0}) for player in players]
        for key, rows in (("rules", config.rules), ("trials", config.trials)):
            replaced[key] = [row.model_copy(update={"games": None}) for row in rows]
    return read_from("studies", source, StudyConfig, replaced | {"agents": players})
