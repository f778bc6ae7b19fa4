"""Self-play in a league of bots, past champions and their exploiters."""

import zlib
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from gym18xx.agents.loading import load_opponent
from gym18xx.agents.network.module import Network
from gym18xx.agents.network.policy import Policy
from gym18xx.training.config import EXPLOITER, LEARNER, PAST, LeagueConfig
from gym18xx.training.evaluation.matches import describe_result, measure
from gym18xx.training.gate import CHAMPION, describe_gate, try_gate
from gym18xx.training.ppo import PPO
from gym18xx.training.rollout import ANCHOR, players_of
from gym18xx.training.run import CHECKPOINTS, Run
from gym18xx.training.runtime.monitor import progress, say
from gym18xx.training.schedule import Schedule, is_bot

LEAST_RATE = 0.05


def _rate(config: LeagueConfig, fraction: float) -> float:
    return config.learning_rate * max(min(1.0, 2 * (1 - fraction)), LEAST_RATE)


def _name_at(steps: int) -> str:
    return f"league-{steps:010}"


class League:
    """The learner always trains on. A copy becomes champion by doing better than the last one."""

    def __init__(self, run: Run, config: LeagueConfig) -> None:
        self.run = run
        self.config = config
        self.setups = run.config.setups
        seed = run.seed("league", run.steps("league"))
        schedule = Schedule(self.setups, Counter(config.opponents), seed)
        self.ppo = PPO(run.network, config, schedule, run.workers, self._rivals)
        self.state = run.begin("league", run.network, self.ppo.optimiser)
        if critic := self.ppo.critic:
            # A resumed run whose critic would differ makes a new one.
            made_for = zlib.crc32(repr((critic.config.times, players_of(config))).encode())
            run.save_too(f"critic {made_for}", critic.module, critic.optimiser)
        self._random = np.random.default_rng(seed)
        self._member = cache(run.kept)
        self._outsiders = {
            name: load_opponent(name, run.config.title)
            for name in config.opponents
            if not is_bot(name) and name not in (LEARNER, PAST, EXPLOITER)
        }

    def train(self) -> None:
        run, config, state = self.run, self.config, self.state
        if not state.past:
            state.past.append(run.keep("league-start").name)
            self._plot({})
        with progress("League", config.steps, config.minutes, state) as task:
            while task.fraction < 1:
                games = self.ppo.games
                steps, figures = self.ppo.improve(_rate(config, task.fraction))
                state.games += self.ppo.games - games
                task.update(state.steps + steps, f"{state.games:,} games")
                for name, value in figures.items():
                    run.log.add_scalar(f"league/{name}", value, state.steps)
                if state.steps - state.gated >= config.gate_steps and task.fraction < 1:
                    if self._gate() and config.exploiter_steps:
                        self._exploit()
                    run.save()
                run.save_if_due()
        if state.steps > state.gated:
            self._gate()
        if state.gated and (last := _name_at(state.gated)) != state.past[-1]:
            say(
                f"The run goes on with the last champion, {state.past[-1]}. The learner, which "
                f"was not promoted, is {run.out / CHECKPOINTS / last}. To train it further, "
                "raise the league's limits and add --resume."
            )

    def _rivals(self) -> Mapping[str, Policy]:
        """Draw the members who sit in for a rollout. Champions stand in for exploiters."""
        rivals, state = dict(self._outsiders), self.state
        for kind, members in ((PAST, state.past), (EXPLOITER, state.exploiter or state.past)):
            if kind in self.config.opponents:
                rivals[kind] = self._member(str(self._random.choice(members)))
        if self.config.anchor_weight:
            rivals[ANCHOR] = self._member(state.past[-1])
        return rivals

    def _gate(self) -> bool:
        """A tie in all but noise may go either way, and then little is lost."""
        run, state, steps = self.run, self.state, self.state.steps
        point: dict[str, Any] = {"promoted": True}
        if self.config.gate_games:
            two = {LEARNER: run.policy(), CHAMPION: self._member(state.past[-1])}
            policies, seed = {**self._rivals(), **two}, run.seed("gate", steps)
            row = try_gate(self.config, policies, self.setups, seed, run.workers)
            point = {"gate": row, "promoted": row["edge"] > 0}
            say(f"{'Promoted' if point['promoted'] else 'Not promoted'}: {describe_gate(row)}.")
            run.log.add_scalar("league/edge/champion", row["edge"], steps)
        name = run.keep(_name_at(steps)).name
        self._plot(point)
        state.past += [name] if point["promoted"] else []
        state.gated = steps
        return bool(point["promoted"])

    def _plot(self, point: dict[str, object]) -> None:
        """Add a point to the learning curve."""
        run, steps = self.run, self.state.steps
        if games := self.config.curve_games:
            opponent, seed = run.config.evaluation.opponents[0], run.seed("curve", steps)
            row = measure(run.policy(), opponent, self.setups[:1], games, seed, run.workers)
            say(f"At {steps:,} steps: {describe_result(row)}.")
            run.log.add_scalar(f"league/against_{opponent}", row["win_rate"], steps)
            point = point | row
        self.state.curve.append({"steps": steps, **point})

    def _exploit(self) -> None:
        """Train a copy of the new champion against the champion alone."""
        run, config, steps = self.run, self.config, self.state.steps
        champion = self._member(self.state.past[-1])
        network = Network(champion.network, champion.weights).to(run.network.device)
        schedule = Schedule(self.setups, {CHAMPION: 1}, run.seed("exploiter", steps))
        # At one kind of table the network's own values need not guess who plays.
        config = config.model_copy(update={"critic": None})
        ppo = PPO(network, config, schedule, run.workers, lambda: {CHAMPION: champion})
        while ppo.steps < config.exploiter_steps:
            ppo.improve(_rate(config, ppo.steps / config.exploiter_steps))
        self.state.exploiter.append(run.keep(f"exploiter-{steps:010}", run.policy(network)).name)
