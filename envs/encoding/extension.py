"""What every version 1 shares: version 0's actions and values, and then facts about the sites."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.base import NO_ACTION, Block, Draft, Encoding
from gym18xx.envs.encoding.structure import Structure
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine.moves import NO_MOVE
from gym18xx.envs.engine.state import State
from gym18xx.envs.engine.tables import Stack, clear, filled

NO_SITE: Final[i64] = -1
LEAD_SCALE: Final = 4_000
# A seat's first columns: how far it is above the table's mean, as a part of a mean worth.
LEADS: Final = [
    ("lead in worth", LEAD_SCALE),
    ("lead in cash", LEAD_SCALE),
    ("lead in income", LEAD_SCALE),
    ("lead with income to come", LEAD_SCALE),
]
PLACE_SCALE: Final = 128  # a power of two, so that the number of a place is exact as a float


def clamp(value: i64, lowest: i64, highest: i64) -> i64:
    return max(lowest, min(value, highest))


def write_leads(
    out: Writer, worth: i64, cash: i64, income: i64, rounds: i64, now: i64, later: i64
) -> None:
    """Each lead is the seat's sum times the players, less the table's.

    `now` is the table's worth, and `later` has its income of the `rounds` to come too.
    """
    out.put(worth * LEAD_SCALE // now)
    out.put(cash * LEAD_SCALE // now)
    out.put(income * min(rounds, 3) * LEAD_SCALE // now)
    out.put((worth + income * rounds) * LEAD_SCALE // later)


class Extension(Encoding):
    """Its blocks follow those of `base`, so one observation serves networks of both versions."""

    structure: Structure

    def __init__(self, base: Encoding, site_groups: list[str]) -> None:
        super().__init__(base.title_id, base.version + 1)
        self.base: Final = base
        for group, first, count in base.action_groups[len(self.action_groups) :]:
            names = base.action_names[first : first + count]
            self.add_actions(group, [name.removeprefix(group).strip() for name in names])
        for block in base.blocks:
            columns = list(zip(block.columns, block.scales, strict=True))
            self.add_block(block.name, block.rows, columns)
        self.add_notes(base.note_count)
        self.site_actions: Final = [
            action
            for group, first, count in self.action_groups
            if group in site_groups
            for action in range(first, first + count)
        ]
        self.site_of: Final = filled(self.action_count, NO_SITE)  # by action
        for site, action in enumerate(self.site_actions):
            self.site_of[action] = site

    def add_sites(self, columns: list[tuple[str, int]]) -> Block:
        rows = [self.action_names[action] for action in self.site_actions]
        return self.add_block("sites", rows, [("place", PLACE_SCALE), *columns])

    def action_of(self, move: i64, depth: i64) -> i64:
        return self.base.action_of(move, depth)

    def usual_price(self, state: State, move: i64) -> i64:
        return self.base.usual_price(state, move)

    def rung_price(self, state: State, move: i64, rung: i64) -> i64:
        return self.base.rung_price(state, move, rung)

    def next_site(self, move: i64, draft: Draft) -> i64:
        """Return the site that is a move's next action, if the draft can still become that move."""
        taken = draft.actions
        if draft.move != NO_MOVE:
            return NO_SITE
        for depth in range(taken.count):
            if self.base.action_of(move, depth) != taken.items[depth]:
                return NO_SITE
        action = self.base.action_of(move, taken.count)
        return NO_SITE if action == NO_ACTION else self.site_of[action]


class SiteWriter:
    """A site has the most that any of its moves has in each column. Others have zeros."""

    def __init__(self, block: Block) -> None:
        self.block: Final = block
        self.facts: Final = filled(block.width)  # of one move, for `add`
        self.most: Final = filled(block.width)  # of all the sites that were last written
        self._slot_of: Final = filled(len(block.rows), NO_SITE)
        self._sites = Stack()
        self._earlier = Stack()
        self._table: Final = Stack()

    def add(self, site: i64) -> None:
        width, slot = self.block.width, self._slot_of[site]
        is_new = slot == NO_SITE
        if is_new:
            slot = self._slot_of[site] = self._sites.count
            self._sites.add(site)
            self._table.resize((slot + 1) * width)
        table = self._table.items
        for column in range(width):
            at, fact = slot * width + column, self.facts[column]
            table[at] = fact if is_new else max(table[at], fact)

    def write(self, out: Writer) -> None:
        """Write the sites that were added. Their last column marks the best of the second."""
        block, sites, table = self.block, self._sites, self._table.items
        for index in range(self._earlier.count):
            site = self._earlier.items[index]
            if self._slot_of[site] == NO_SITE:
                out.seek(block.start + site * block.width)
                for _ in range(block.width):
                    out.put(0)
        most, width = self.most, block.width
        clear(most)
        for slot in range(sites.count):
            for column in range(width):
                most[column] = max(most[column], table[slot * width + column])
        for slot in range(sites.count):
            out.seek(block.start + sites.items[slot] * width)
            for column in range(width - 1):
                out.put(table[slot * width + column])
            out.flag(table[slot * width + 1] == max(most[1], 1))
            self._slot_of[sites.items[slot]] = NO_SITE
        self._sites, self._earlier = self._earlier, sites
        self._sites.count = 0
