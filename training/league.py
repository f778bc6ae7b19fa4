"""Self-play in a league of bots, past champions and their exploiters."""

import copy
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from gym18xx.agents.checkpoint import Policy, load_checkpoint
from gym18xx.agents.loading import load_policy
from gym18xx.training.config import EXPLOITER, PAST, LeagueConfig
from gym18xx.training.matches import describe_result, measure
from gym18xx.training.monitor import progress, say
from gym18xx.training.room import LEARNER, Schedule, is_bot
from gym18xx.training.self_play import SelfPlay
from gym18xx.training.session import CHECKPOINTS, Session

CHAMPION = "the champion"
LEAST_RATE = 0.05


def _rate(config: LeagueConfig, fraction: float) -> float:
    return config.learning_rate * max(min(1.0, 2 * (1 - fraction)), LEAST_RATE)


def _name_at(steps: int) -> str:
    return f"league-{steps:010}"


def challenge(session: Session, champion: Policy, games: int, seed: int) -> dict[str, Any]:
    """Seat the learner among copies of the champion. Its whole interval must lie above par."""
    setups, workers = session.config.setups, session.workers
    row = measure(session.policy(), CHAMPION, setups, games, seed, workers, champion)
    is_promoted = row["interval"][0] > row["par"]
    say(f"{'Promoted' if is_promoted else 'Not promoted'}: {describe_result(row)}.")
    return {"gate": row, "promoted": is_promoted}


class League:
    """The learner always trains on. A copy becomes champion only by beating the last one."""

    def __init__(self, session: Session, config: LeagueConfig) -> None:
        self.session = session
        self.config = config
        self.setups = session.config.setups
        done = session.notes["stages"].get("league", {}).get("steps", 0)
        schedule = Schedule(self.setups, Counter(config.opponents), session.seed("league", done))
        self.trainer = SelfPlay(session.network, config, schedule, session.workers)
        self.notes = session.begin("league", session.network, self.trainer.optimiser)
        self._random = np.random.default_rng(schedule.seed)
        self._guests = {
            name: load_policy(name, session.network.title)
            for name in config.opponents
            if not is_bot(name) and name not in (LEARNER, PAST, EXPLOITER)
        }

    def run(self) -> None:
        """Leave the last champion in the session's network."""
        session, config, notes = self.session, self.config, self.notes
        if PAST not in notes:
            notes |= {PAST: [session.keep("league-start").name], EXPLOITER: [], "curve": []}
            notes |= {"gated": 0, "games": 0}
            self._plot({})
        with progress("League", config.steps, config.minutes, notes) as task:
            while task.fraction < 1:
                games = self.trainer.games
                steps, figures = self.trainer.improve(self._rivals(), _rate(config, task.fraction))
                notes["games"] += self.trainer.games - games
                task.update(notes["steps"] + steps, f"{notes['games']:,} games")
                for name, value in figures.items():
                    session.log.add_scalar(f"league/{name}", value, notes["steps"])
                if notes["steps"] - notes["gated"] >= config.gate_steps and task.fraction < 1:
                    if self._gate() and config.exploiter_steps:
                        self._exploit()
                    session.save()
                session.save_if_due()
        if notes["steps"] > notes["gated"]:
            self._gate()
        if notes["gated"] and (last := _name_at(notes["gated"])) != notes[PAST][-1]:
            say(
                f"The run goes on with the last champion, {notes[PAST][-1]}. The learner, which "
                f"was not promoted, is {session.out / CHECKPOINTS / last}"
            )
        session.network.load_state_dict(self._member(notes[PAST][-1]).network.state_dict())

    def _member(self, name: str) -> Policy:
        return load_checkpoint(self.session.out / CHECKPOINTS / name)

    def _rivals(self) -> Mapping[str, Policy]:
        """Draw the members who sit in for this rollout. Champions stand in for exploiters."""
        rivals = dict(self._guests)
        for kind in (PAST, EXPLOITER):
            if kind in self.config.opponents:
                rivals[kind] = self._member(
                    self._random.choice(self.notes[kind] or self.notes[PAST])
                )
        return rivals

    def _gate(self) -> bool:
        session, notes, steps = self.session, self.notes, self.notes["steps"]
        champion, seed = self._member(notes[PAST][-1]), session.seed("gate", steps)
        verdict = challenge(session, champion, self.config.gate_games, seed)
        name = session.keep(_name_at(steps)).name
        session.log.add_scalar("league/against_champion", verdict["gate"]["win_rate"], steps)
        self._plot(verdict)
        notes[PAST] += [name] if verdict["promoted"] else []
        notes["gated"] = steps
        return bool(verdict["promoted"])

    def _plot(self, point: dict[str, object]) -> None:
        """Add a point to the learning curve."""
        session, steps = self.session, self.notes["steps"]
        if games := self.config.curve_games:
            opponent, seed = session.config.evaluation.opponents[0], session.seed("curve", steps)
            row = measure(session.policy(), opponent, self.setups[:1], games, seed, session.workers)
            say(f"At {steps:,} steps: {describe_result(row)}.")
            session.log.add_scalar(f"league/against_{opponent}", row["win_rate"], steps)
            point = point | row
        self.notes["curve"].append({"steps": steps, **point})

    def _exploit(self) -> None:
        """Train a copy of the new champion against the champion alone."""
        session, config, steps = self.session, self.config, self.notes["steps"]
        rivals = {CHAMPION: self._member(self.notes[PAST][-1])}
        schedule = Schedule(self.setups, {CHAMPION: 1}, session.seed("exploiter", steps))
        trainer = SelfPlay(copy.deepcopy(session.network), config, schedule, session.workers)
        done = 0
        while done < config.exploiter_steps:
            done += trainer.improve(rivals, _rate(config, done / config.exploiter_steps))[0]
        self.notes[EXPLOITER].append(session.keep(f"exploiter-{steps:010}", trainer.network).name)
