"""From a study's games to its estimates, comparisons and verdicts."""

import re
from collections.abc import Iterator
from itertools import product
from math import inf
from typing import Any

from gym18xx.training.evaluation.statistics.estimates import (
    Estimate,
    average,
    difference,
    distance,
    holm,
    p_value,
    spread,
)
from gym18xx.training.evaluation.statistics.intervals import ALPHA
from gym18xx.training.evaluation.study.cells import Cell
from gym18xx.training.evaluation.study.config import SPREAD, Claim, StudyConfig
from gym18xx.training.evaluation.study.observers.base import Unit

FORMAT = 1
SUPPORTED, CONTRADICTED, UNDECIDED = "supported", "contradicted", "undecided"
SPREADS = ("wins_by_seat", "worth_by_seat", "wins_by_place")
COMPARED = ("wins_by_seat", "worth_by_seat", "train_round")  # besides the measures with no keys
Row = dict[str, Any]


def _numbers(estimate: Estimate | None) -> Row:
    if estimate is None:
        return {"value": None, "interval": None, "games": 0}
    return {"value": estimate.value, "interval": estimate.interval(), "games": estimate.games}


def natural(name: str) -> list[str]:
    return [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


class Analysis:
    def __init__(self, config: StudyConfig, cells: list[Cell]) -> None:
        self.config = config
        self.cells = {(cell.rules, cell.players, cell.agent): cell for cell in cells}

    def estimate(self, cell: Cell, name: str) -> Estimate | None:
        if (found := SPREAD.fullmatch(name)) is None:
            return cell.estimate(name, self.config.measure_of(name).unit is Unit.RATE)
        members = [self.estimate(cell, member) for member in cell.names(found[1].lower())]
        known = [member for member in members if member is not None]
        return spread(known) if len(known) > 1 else None

    def _names(self, cell: Cell) -> Iterator[str]:
        for family in self.config.measures:
            yield from (names := sorted(cell.names(family), key=natural))
            if names and family in SPREADS:
                yield f"spread({family})"

    def _cell(self, cell: Cell) -> Row:
        return {
            "rules": cell.rules,
            "variants": list(cell.recipe.variants),
            "players": cell.players,
            "agent": cell.agent,
            "games": cell.games,
            "effective_games": cell.repeats.effective,
            "endings": dict(cell.endings.most_common()),
            "forfeits": cell.forfeits,
            "first_forfeit": cell.first_forfeit,
            "measures": {name: _numbers(self.estimate(cell, name)) for name in self._names(cell)},
        }

    def _comparisons(self) -> list[Row]:
        """Compare each rule set with the first."""
        rows: list[Row] = []
        for cell in self.cells.values():
            base = self.cells.get((self.config.rules[0].name, cell.players, cell.agent))
            if base is None or base is cell:
                continue
            for name in self._names(cell):
                if "." in name and name.partition(".")[0] not in COMPARED:
                    continue
                own, other = self.estimate(cell, name), self.estimate(base, name)
                if own is not None and other is not None:
                    gap = difference(own, other)
                    place = {"rules": cell.rules, "players": cell.players, "agent": cell.agent}
                    p = p_value(gap, lambda low, high: low > 0 or high < 0)
                    rows.append(
                        place | {"measure": name, "base": other.value, **_numbers(gap), "p": p}
                    )
        for row, p in zip(rows, holm([row["p"] for row in rows]), strict=True):
            row["adjusted_p"] = p
        return rows

    def _pooled(self, claim: Claim, agent: str, rules: str, name: str) -> Estimate | None:
        """Average a measure over the claim's player counts."""
        _, counts = self.config.subjects(claim)
        terms = []
        for players in counts:
            term = self.estimate(self.cells[rules, players, agent], name)
            if term is None:
                return None
            if claim.distance_from is not None:
                term = distance(term, claim.distance_from)
            terms.append(term)
        return average(terms)

    def _parts(self, claim: Claim, agent: str) -> Iterator[tuple[Row, Estimate | None]]:
        rule_sets, _ = self.config.subjects(claim)
        lists = rule_sets, claim.measure, claim.against or [""], claim.minus or [""]
        for rules, name, against, minus in product(*lists):
            estimate = self._pooled(claim, agent, rules, name)
            row: Row = {"rules": rules, "measure": name, "against": against, "minus": minus}
            if against or minus:
                other = self._pooled(claim, agent, against or rules, minus or name)
                row["terms"] = [term and term.value for term in (estimate, other)]
                estimate = (
                    None if estimate is None or other is None else difference(estimate, other)
                )
            yield row | _numbers(estimate), estimate

    def _test(self, claim: Claim, agent: str) -> Row:
        """A claim holds if all its parts do, and fails if any does."""
        least = -inf if claim.above is None else claim.above
        most = inf if claim.below is None else claim.below
        rows, estimates = zip(*self._parts(claim, agent), strict=True)
        known = [estimate for estimate in estimates if estimate is not None]
        holds = [p_value(part, lambda low, high: least < low and high < most) for part in known]
        fails = [p_value(part, lambda low, high: high < least or most < low) for part in known]
        if not all(least < part.value < most for part in known):
            leaning, p = CONTRADICTED, min(len(rows) * min(fails), 1.0)
        elif len(known) == len(rows):
            leaning, p = SUPPORTED, max(holds)
        else:
            leaning, p = UNDECIDED, 1.0
        return {"agent": agent, "parts": list(rows), "leaning": leaning, "p": p}

    def _claims(self) -> list[Row]:
        agents = [player.label for player in self.config.agents]
        tests = [[self._test(claim, agent) for agent in agents] for claim in self.config.claims]
        family = [test for row in tests for test in row]
        for test, p in zip(family, holm([test["p"] for test in family]), strict=True):
            test |= {"adjusted_p": p, "verdict": test["leaning"] if p <= ALPHA else UNDECIDED}
        return [
            {
                **claim.model_dump(include={"text", "above", "below", "distance_from"}),
                "players": self.config.subjects(claim)[1],
                **self._verdict(row),
                "agents": row,
            }
            for claim, row in zip(self.config.claims, tests, strict=True)
        ]

    def _verdict(self, tests: list[Row]) -> Row:
        decided = {test["verdict"] for test in tests} - {UNDECIDED}
        leanings = {test["leaning"] for test in tests} - {UNDECIDED}
        disagree = bool(decided) and len(leanings) > 1
        verdict = min(decided) if decided and not disagree else UNDECIDED
        row = {"verdict": verdict, "agents_disagree": disagree}
        for player, test in zip(self.config.agents, tests, strict=True):
            if disagree and player.strongest and test["verdict"] != UNDECIDED:
                row |= {"verdict": test["verdict"], "follows": player.label}
        return row

    def result(self) -> Row:
        config = self.config
        stamps = {cell.agent: cell.recipe.stamp for cell in self.cells.values()}
        return {
            "format": FORMAT,
            "name": config.name,
            "title": config.title_id,
            "seed": config.seed,
            "max_moves": config.max_moves,
            "games": sum(cell.games for cell in self.cells.values()),
            "agents": [
                {"name": player.label, "agent": player.agent, "stamp": stamps[player.label]}
                for player in config.agents
            ],
            "claims": self._claims(),
            "cells": [self._cell(cell) for cell in self.cells.values()],
            "comparisons": self._comparisons(),
        }
