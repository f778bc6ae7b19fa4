"""Tiles and tokens: a quick look at the network for all, and a run for the best few."""

import math
from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.agents.bots.railway.picker import Picker, Shortlist, after
from gym18xx.agents.bots.t1835.atlas import FAR, Atlas, atlas_for
from gym18xx.agents.bots.t1835.outlook import Outlook, next_price, planned_revenue
from gym18xx.envs.engine.board import TOWN
from gym18xx.envs.engine.bot import Dice
from gym18xx.envs.engine.moves import (
    LAY_TILE,
    NO_MOVE,
    PASS,
    PLACE_TOKEN,
    kind_of,
    make,
    subject_of,
)
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.reach import Reach
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import place_token, tokens_left
from gym18xx.envs.engine.steps.track import laid_by
from gym18xx.envs.engine.tables import Stack, has_bit
from gym18xx.envs.titles.t1835.kinds import POWER_LAY, POWER_TOKEN
from gym18xx.envs.titles.t1835.parts import TITLE

_CLOSER_LOOKS: Final = 5


def _powers(base: float, count: i64) -> vec[float]:
    powers = [1.0]
    for _ in range(count):
        powers.append(powers[-1] * base)
    return vec[float](powers)


class Builder:
    def __init__(self, weights: dict[str, Any], outlook: Outlook, dice: Dice) -> None:
        self.outlook: Final = outlook
        self.dice: Final = dice
        self.noise: Final = float(weights["noise"])
        self.revenue: Final = float(weights["revenue"])
        self.network: Final = float(weights["network"])
        self.town: Final = float(weights["town"])
        self.prospect: Final = float(weights["prospect"])
        self.blocked: Final = float(weights["blocked"])
        self.cost: Final = float(weights["cost"])
        self.train_money: Final = float(weights["train_money"])
        self.token_bar: Final = float(weights["token_bar"])
        self.last_token_bar: Final = float(weights["last_token_bar"])
        self.token_city: Final = float(weights["token_city"])
        self.fades: Final = _powers(float(weights["fade"]), TITLE.board.hex_count)
        self.prospect_fades: Final = _powers(math.sqrt(float(weights["prospect_fade"])), FAR)
        self._shortlist: Final = Shortlist(_CLOSER_LOOKS)
        self._homes: Final = Stack()
        self._ends: Final = Stack()

    def lay(self, pos: Position) -> i64:
        atlas, company, legal = atlas_for(pos.board), pos.operator, pos.legal()
        reach = Reach(pos.board)
        now = self._survey(pos, company, atlas, reach)
        self._shortlist.clear()
        for index in range(legal.count):
            move = legal.items[index]
            is_lay = kind_of(move) == LAY_TILE or kind_of(move) == POWER_LAY
            if is_lay and not atlas.is_twin[laid_by(pos, move).number]:
                trial = _with_lay(pos, move)
                score = self._survey(trial, company, atlas, reach) - now - self._expense(pos, trial)
                # A private's tile is extra, so it comes before an equal one of our own.
                bonus = 2.0 * self.noise if kind_of(move) == POWER_LAY else 0.0
                self._shortlist.offer(move, score + bonus + self.noise * self.dice.noise(), 0.0)
        picker = Picker(-self.noise, make(PASS))
        earning = planned_revenue(pos, company)
        for entry in self._shortlist.entries:
            if entry.move != NO_MOVE:
                gain = planned_revenue(_with_lay(pos, entry.move), company) - earning
                picker.offer(entry.move, entry.score + self.revenue * float(gain))
        return picker.move

    def token(self, pos: Position) -> i64:
        company, legal = pos.step.company(pos), pos.legal()
        atlas, reach = atlas_for(pos.board), Reach(pos.board)
        picker = Picker()
        if pos.homeless == NOBODY:
            bar = self.last_token_bar if tokens_left(pos, company) == 1 else self.token_bar
            picker.offer(make(PASS), bar + self._standing(pos, company, atlas, reach))
        for index in range(legal.count):
            move = legal.items[index]
            if kind_of(move) == PLACE_TOKEN or kind_of(move) == POWER_TOKEN:
                trial = after(pos, move)
                score = self._standing(trial, company, atlas, reach) - self._expense(pos, trial)
                score += self.token_city * float(
                    pos.stop(subject_of(move)).revenue[pos.phase.colour]
                )
                picker.offer(move, score + self.noise * self.dice.noise())
        return picker.move

    def _standing(self, pos: Position, company: i64, atlas: Atlas, reach: Reach) -> float:
        earning = self.revenue * float(planned_revenue(pos, company))
        return earning + self._survey(pos, company, atlas, reach)

    def _expense(self, pos: Position, trial: Position) -> float:
        company = pos.operator
        cost = pos.treasury(company) - trial.treasury(company)
        if cost == 0:
            return 0.0
        needs_train = self.outlook.fleet_life(pos, company) < min(self.outlook.rounds(pos), 1.5)
        short = needs_train and trial.treasury(company) < next_price(pos)
        return float(cost) * (self.cost + self.train_money if short else self.cost)

    def _survey(self, pos: Position, company: i64, atlas: Atlas, reach: Reach) -> float:
        reach.sketch(pos, company)
        network = self._network(pos, company, atlas, reach)
        return self.network * network + self.prospect * self._prospects(pos, atlas, reach)

    def _network(self, pos: Position, company: i64, atlas: Atlas, reach: Reach) -> float:
        board, homes = pos.board, self._homes
        homes.count = 0
        for stop in range(len(pos.tokens)):
            if has_bit(pos.tokens[stop], company):
                homes.add(board.stop_hex[stop])
        total = 0.0
        for stop in range(len(pos.tokens)):
            if reach.reached[stop]:
                nearest = board.hex_count
                for index in range(homes.count):
                    steps = atlas.steps[homes.items[index] * board.hex_count + board.stop_hex[stop]]
                    nearest = min(nearest, steps)
                details = pos.stop(stop)
                value = float(details.revenue[pos.phase.colour]) * self.fades[nearest]
                total += value * self.town if details.kind == TOWN else value
        return total

    def _prospects(self, pos: Position, atlas: Atlas, reach: Reach) -> float:
        """Value the two best cities that the company does not reach, by the effort to get there."""
        board, ends = pos.board, self._ends
        ends.count = 0
        for hex_ in range(board.hex_count):
            if reach.touched[hex_]:
                layout = pos.layout(hex_)
                if reach.touched[hex_] & ~layout.exits and len(layout.upgrades):
                    ends.add(hex_)
        best = second = 0.0
        for number in range(len(atlas.cities)):
            city = atlas.cities[number]
            if reach.touched[city] & pos.layout(city).exits:
                continue
            chance = 0.0
            for index in range(ends.count):
                hex_ = ends.items[index]
                effort = atlas.effort[number * board.hex_count + hex_]
                if effort < FAR and self.prospect_fades[effort] > chance:
                    is_open = pos.layout(hex_).colour < pos.phase.colour
                    fade = self.prospect_fades[effort] * (1.0 if is_open else self.blocked)
                    chance = max(chance, fade)
            value = chance * float(atlas.values[number])
            best, second = max(best, value), max(second, min(best, value))
        return best + 0.5 * second


def _with_lay(pos: Position, move: i64) -> Position:
    trial = after(pos, move)
    if trial.homeless != NOBODY:
        place_token(trial, trial.homeless, pos.board.first_stop[subject_of(move)])
    return trial
