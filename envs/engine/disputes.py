"""The best run among very many routes, found by settling disputes over track.

Each train keeps a list of routes, richest first, and claims the first. If no claims overlap, they
are the best run. If two need one gate, then either the one train uses that gate and no other may,
or it does not. Both cases shorten the lists, and the sum of the claims bounds what they can earn.
"""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.legs import Legs
from gym18xx.envs.engine.tables import Stack, bit, first_bit, has_bit

_WORD: Final[i64] = 60
_SAMPLE: Final[i64] = 16


class Disputes:
    """It reads a search's routes, each of which is its parent and one more leg.

    A *case* is the place in `_starts` and `_ends` where its trains' lists are noted. Trains that
    could trade all their routes share one list, so that no run is tried twice.
    """

    def __init__(self, legs: Legs, parent: Stack, leg: Stack, revenue: Stack) -> None:
        self.runners: Final = Stack()  # by route: a bit for each train that can run it
        self._legs: Final = legs
        self._parent: Final = parent
        self._leg: Final = leg
        self._revenue: Final = revenue
        self._ranks: Final = Stack()  # by route
        self._earnings: Final = Stack()  # by rank; the last rank is to stand idle
        self._gates: Final = Stack()  # by word and rank: a bit for each gate that the route uses
        self._leg_gates: Final = Stack()
        self._lists: Final = Stack()  # of ranks
        self._starts: Final = Stack()
        self._ends: Final = Stack()
        self._best: Final = Stack()  # by train: a rank
        self._best_total: i64 = 0
        self._trains: i64 = 0
        self._words: i64 = 0
        self._claimant: i64 = 0

    def settle(self, ranked: Stack, trains: Stack, known: i64, best: vec[i64]) -> i64:
        """Return the best revenue. If it beats `known`, write each train's route in `best`."""
        self._trains, self._best_total = trains.count, known
        self._index(ranked)
        self._list_all(ranked, trains)
        self._search(0)
        if self._best_total > known:
            for train in range(trains.count):
                rank = self._best.items[train]
                best[train] = ranked.items[rank] if rank < ranked.count else NOWHERE
        return self._best_total

    def _index(self, ranked: Stack) -> None:
        legs, count = self._legs, ranked.count
        self._words = (legs.gate_count + _WORD - 1) // _WORD
        self._ranks.resize(count)
        self._earnings.resize(count + 1)
        self._gates.resize(self._words * (count + 1))
        ranks, gates, parents = self._ranks.items, self._gates.items, self._parent.items
        for rank in range(count):
            ranks[ranked.items[rank]] = rank
            self._earnings.items[rank] = self._revenue.items[ranked.items[rank]]
        self._earnings.items[count] = 0
        for word in range(self._words):
            self._leg_gates.zeroed(legs.target.count)
            leg_gates, row = self._leg_gates.items, word * (count + 1)
            for leg in range(legs.target.count):
                for index in range(legs.gates_from.items[leg], legs.gates_from.items[leg + 1]):
                    if legs.gates.items[index] // _WORD == word:
                        leg_gates[leg] |= bit(legs.gates.items[index] % _WORD)
            for route in range(count):
                used = leg_gates[self._leg.items[route]]
                if parents[route] != NOWHERE:
                    used |= gates[row + ranks[parents[route]]]
                gates[row + ranks[route]] = used
            gates[row + count] = 0

    def _list_all(self, ranked: Stack, trains: Stack) -> None:
        lists = self._lists
        lists.count = self._starts.count = self._ends.count = 0
        self._best.resize(trains.count)
        start: i64 = 0
        for train in range(trains.count):
            if train == 0 or trains.items[train] != trains.items[train - 1]:
                start = lists.count
                for rank in range(ranked.count):
                    if has_bit(self.runners.items[ranked.items[rank]], train):
                        lists.add(rank)
                lists.add(ranked.count)
            self._starts.add(start)
            self._ends.add(lists.count)

    def _search(self, case: i64) -> None:
        while self._cut_hopeless(case):
            gate = self._pick_dispute(case)
            if gate == NOWHERE:
                self._best_total = self._claims_total(case)
                for train in range(self._trains):
                    self._best.items[train] = self._claim(case + train)
                return
            claimant, size = case + self._claimant, self._lists.count
            self._grant(case, claimant, gate)
            self._search(case + self._trains)
            self._lists.count = size
            self._deny(case, claimant, gate)

    def _claim(self, train: i64) -> i64:
        return self._lists.items[self._starts.items[train]]

    def _claims_total(self, case: i64) -> i64:
        total: i64 = 0
        for train in range(case, case + self._trains):
            total += self._earnings.items[self._claim(train)]
        return total

    def _cut_hopeless(self, case: i64) -> bool:
        """Drop the routes that are too poor for a better run, and say if there may be one."""
        starts, ends, earnings = self._starts.items, self._ends.items, self._earnings.items
        for train in range(case, case + self._trains):
            if starts[train] == ends[train]:
                return False
        spare = self._claims_total(case) - self._best_total
        if spare <= 0:
            return False
        for train in range(case, case + self._trains):
            too_poor, kept = earnings[self._claim(train)] - spare, starts[train]
            while kept + 1 < ends[train]:
                middle = (kept + ends[train]) >> 1
                if earnings[self._lists.items[middle]] > too_poor:
                    kept = middle
                else:
                    ends[train] = middle
        return True

    def _pick_dispute(self, case: i64) -> i64:
        """Return the disputed gate that most routes need, and note who needs it more."""
        picked: i64 = NOWHERE
        most: i64 = 0
        for word in range(self._words):
            gates, row = self._gates.items, word * self._earnings.count
            for one in range(case, case + self._trains):
                for other in range(one + 1, case + self._trains):
                    disputed = gates[row + self._claim(one)] & gates[row + self._claim(other)]
                    while disputed:
                        place = first_bit(disputed)
                        disputed &= disputed - 1
                        need, rival = self._need(one, row, place), self._need(other, row, place)
                        if need * rival > most:
                            picked, most = word * _WORD + place, need * rival
                            self._claimant = (one if need >= rival else other) - case
        return picked

    def _need(self, train: i64, row: i64, place: i64) -> i64:
        """Count a gate's users in a sample of a train's list, which starts with its claim."""
        start, size = self._starts.items[train], self._ends.items[train] - self._starts.items[train]
        users: i64 = 0
        for number in range(_SAMPLE):
            rank = self._lists.items[start + number * size // _SAMPLE]
            users += self._gates.items[row + rank] >> place & 1
        return users

    def _grant(self, case: i64, claimant: i64, gate: i64) -> None:
        """Make the next case: the claimant uses the gate, so no other train may."""
        trains = self._trains
        self._starts.resize(case + 2 * trains)
        self._ends.resize(case + 2 * trains)
        starts, ends = self._starts.items, self._ends.items
        for train in range(case, case + trains):
            twin = train - 1
            if twin >= case and twin != claimant != train and starts[twin] == starts[train]:
                starts[train + trains] = starts[twin + trains]
            else:
                start = starts[train + trains] = self._lists.count
                self._lists.resize(start + ends[train] - starts[train])
                self._lists.count = self._sift(train, gate, train == claimant, start)
            ends[train + trains] = self._lists.count

    def _deny(self, case: i64, claimant: i64, gate: i64) -> None:
        start = self._starts.items[claimant]
        end = self._sift(claimant, gate, False, start)
        for train in range(case, case + self._trains):
            if self._starts.items[train] == start:
                self._ends.items[train] = end

    def _sift(self, train: i64, gate: i64, uses: bool, end: i64) -> i64:
        """Copy to `end` the train's routes that use the gate, or avoid it. Return the new end."""
        lists, gates = self._lists.items, self._gates.items
        row, place, flip = gate // _WORD * self._earnings.count, gate % _WORD, i64(not uses)
        for index in range(self._starts.items[train], self._ends.items[train]):
            rank = lists[end] = lists[index]
            end += (gates[row + rank] >> place ^ flip) & 1
        return end
