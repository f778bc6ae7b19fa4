"""Adds up outcomes, a rotation at a time, in memory that does not grow."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import permutations
from typing import Any

from gym18xx.training.evaluation.arena.playing import Outcome
from gym18xx.training.evaluation.arena.schedule import Tournament
from gym18xx.training.evaluation.statistics.intervals import Repeats, Tally
from gym18xx.training.evaluation.statistics.ratings import Ratings
from gym18xx.training.evaluation.statistics.sequential import SequentialTest
from gym18xx.training.runtime.monitor import progress

FORMAT = 1

Result = tuple[float, float, int]  # the share of the win, the rank and the worth


class Score:
    """The results of an agent, of a seat, or of an agent in a seat."""

    def __init__(self) -> None:
        self.wins, self.ranks, self.worths = Tally(), Tally(), Tally()

    def add(self, results: list[Result]) -> None:
        for index, tally in enumerate((self.wins, self.ranks, self.worths)):
            tally.add([result[index] for result in results])

    def row(self, share: float, players: int) -> dict[str, Any]:
        return {
            "games": self.wins.count,
            "win_rate": self.wins.mean,
            "interval": self.wins.rate_interval(share),
            "mean_rank": self.ranks.mean,
            "rank_interval": self.ranks.interval(share, (1, players)),
            "mean_worth": self.worths.mean,
            "worth_interval": self.worths.interval(share),
        }


class Duel:
    """Whether the first agent wins more often than the next. An agent's copies are averaged."""

    def __init__(self, names: tuple[str, ...]) -> None:
        rival = next((name for name in names if name != names[0]), names[0])
        self.names = [names[0], rival]
        sides = [[i for i, name in enumerate(names) if name == own] for own in self.names]
        self.sides = sides if rival != names[0] else [[0], sides[0][1:]]
        self.test = SequentialTest(-1 / len(self.sides[1]), 1 / len(self.sides[0]))

    def add(self, results: dict[int, list[Result]]) -> None:
        if all(agent in results for side in self.sides for agent in side):
            wins = [[win for i in side for win, _, _ in results[i]] for side in self.sides]
            self.test.add(sum(wins[0]) / len(wins[0]) - sum(wins[1]) / len(wins[1]))

    def row(self, share: float) -> dict[str, Any]:
        return {
            "agents": self.names,
            "verdict": ["undecided", "better", "worse"][self.test.sign(share)],
            "difference": self.test.total / self.test.count if self.test.count else None,
            "interval": self.test.interval(share),
        }


class HeadToHead:
    """How often each agent finishes above each other one. An agent's copies count as one."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self._names = names
        self._pairs = {pair: Tally() for pair in permutations(dict.fromkeys(names), 2)}

    def add(self, rotation: list[Outcome]) -> None:
        results: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
        for game in rotation:
            ranks = defaultdict(list)
            for agent, rank in zip(game.lineup, game.ranks, strict=True):
                ranks[self._names[agent]].append(rank)
            for one, other in permutations(ranks, 2):
                points = [(a < b) + (a == b) / 2 for a in ranks[one] for b in ranks[other]]
                results[one, other].append(sum(points) / len(points))
        for pair, values in results.items():
            self._pairs[pair].add(values)

    def rows(self, share: float) -> list[dict[str, Any]]:
        return [
            {
                "agent": agent,
                "opponent": opponent,
                "games": tally.count,
                "rate": tally.mean,
                "interval": tally.rate_interval(share),
            }
            for (agent, opponent), tally in self._pairs.items()
        ]


class Standings:
    def __init__(self, tournament: Tournament, has_duel: bool = False) -> None:
        self.tournament = tournament
        agents, seats = range(len(tournament.names)), range(tournament.players)
        self.repeats = Repeats()
        self.duel = Duel(tournament.names) if has_duel else None
        self._rotation: list[Outcome] = []
        self._agents = [Score() for _ in agents]
        self._seats = [Score() for _ in seats]
        self._seated = [[Score() for _ in seats] for _ in agents]
        self._ratings = Ratings(len(agents)) if len(agents) > len(seats) else None
        self._head_to_head = HeadToHead(tournament.names)
        self._endings: Counter[str] = Counter()
        self._forfeits: list[Counter[str]] = [Counter() for _ in agents]
        self._examples: dict[tuple[int, str], dict[str, Any]] = {}
        self._moves, self._seconds = [0 for _ in agents], [0.0 for _ in agents]

    def add(self, outcome: Outcome) -> None:
        self.repeats.add(outcome.fingerprint)
        self._endings[outcome.end_reason] += 1
        for seat, agent in enumerate(outcome.lineup):
            self._moves[agent] += outcome.moves[seat]
            self._seconds[agent] += outcome.seconds[seat]
            if forfeit := outcome.forfeits[seat]:
                self._forfeits[agent][forfeit[0]] += 1
                example = {"first_game": outcome.number + 1, "details": forfeit[1]}
                self._examples.setdefault((agent, forfeit[0]), example)
        self._rotation.append(outcome)
        if len(self._rotation) == self.tournament.players:
            self._close_rotation()

    @property
    def is_decided(self) -> bool:
        if self.duel is None or self._rotation:
            return False
        return self.duel.test.sign(self.repeats.share) != 0

    def _close_rotation(self) -> None:
        games, self._rotation = self._rotation, []
        by_agent: dict[int, list[Result]] = {}
        by_seat: list[list[Result]] = [[] for _ in self._seats]
        for game in games:
            for seat, result in enumerate(zip(game.wins, game.ranks, game.scores, strict=True)):
                by_agent.setdefault(game.lineup[seat], []).append(result)
                by_seat[seat].append(result)
                self._seated[game.lineup[seat]][seat].add([result])
        for agent, results in by_agent.items():
            self._agents[agent].add(results)
        for score, results in zip(self._seats, by_seat, strict=True):
            score.add(results)
        self._head_to_head.add(games)
        if self._ratings is not None:
            self._ratings.add(dict(zip(game.lineup, game.ranks, strict=True)) for game in games)
        # In part of a rotation the seats are not even, so the bet would not be fair.
        if self.duel is not None and len(games) == len(self._seats):
            self.duel.add(by_agent)

    def result(self) -> dict[str, Any]:
        if self._rotation:
            self._close_rotation()
        tournament, share = self.tournament, self.repeats.share
        players = tournament.players
        agents = [
            {
                "name": name,
                **self._agents[agent].row(share, players),
                "forfeits": dict(self._forfeits[agent]),
                "seats": [score.row(share, players) for score in self._seated[agent]],
            }
            for agent, name in enumerate(tournament.names)
        ]
        if self._ratings is not None:
            for row, (rating, interval) in zip(agents, self._ratings.fit(share), strict=True):
                row |= {"rating": rating, "rating_interval": interval}
        return {
            "format": FORMAT,
            "title": tournament.title,
            "variants": list(tournament.variants),
            "players": players,
            "seed": tournament.seed,
            "games": self.repeats.games,
            "effective_games": self.repeats.effective,
            "agents": agents,
            "seats": [score.row(share, players) for score in self._seats],
            "head_to_head": self._head_to_head.rows(share),
            "endings": dict(self._endings.most_common()),
            "forfeits": [
                {"agent": agent, "reason": reason, "games": self._forfeits[agent][reason], **first}
                for (agent, reason), first in sorted(self._examples.items())
            ],
            "comparison": self.duel and self.duel.row(share),
            # Apart from the agents' rows, since it alone differs between runs.
            "seconds_per_move": [
                seconds / moves if moves else None
                for seconds, moves in zip(self._seconds, self._moves, strict=True)
            ],
        }


def summarise(
    tournament: Tournament,
    outcomes: Iterable[Outcome],
    games: int,
    label: str = "Games",
    until_decided: bool = False,
) -> dict[str, Any]:
    standings = Standings(tournament, until_decided)
    with progress(label, games) as task:
        for played, outcome in enumerate(outcomes, 1):
            standings.add(outcome)
            task.update(played, f"{played:,} of {games:,}")
            if standings.is_decided:
                break
    return standings.result()
