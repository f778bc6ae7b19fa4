"""An encoding as a graph of things, for networks that read it as one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gym18xx.envs.catalog import as_integer, find_rules, find_title
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.extension import Extension
from gym18xx.envs.encoding.registry import find_encoding

NONE = -1
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class ObservationBlock:
    """`observation[block.span].reshape(block.shape)` has a row for each of `rows`."""

    span: slice
    rows: tuple[str, ...]
    columns: tuple[str, ...]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)


def blocks_of(encoding: Encoding) -> dict[str, ObservationBlock]:
    return {
        block.name: ObservationBlock(
            slice(block.start, block.end), tuple(block.rows), tuple(block.columns)
        )
        for block in encoding.blocks
    }


@dataclass(frozen=True)
class Things:
    """`observation[..., things.places]` has a row for each of `names`, of these `columns`."""

    names: tuple[str, ...]
    columns: tuple[str, ...]
    places: Indices

    def __len__(self) -> int:
        return len(self.names)


def _join(blocks: dict[str, ObservationBlock], names: tuple[str, ...]) -> Things:
    columns = [f"{name}: {column}" for name, block in blocks.items() for column in block.columns]
    places = [np.arange(b.span.start, b.span.stop).reshape(b.shape) for b in blocks.values()]
    return Things(names, tuple(columns), np.hstack([np.zeros((len(names), 0), np.int64), *places]))


class EncodingStructure:
    """Each value of an observation belongs to one of its `Things`. -1 stands for no thing."""

    def __init__(self, title: str = "1830", version: int = 0) -> None:
        entry = find_title(title)
        number = as_integer(version)
        encoding = find_encoding(entry.id, version if number is None else number)
        self.title, self.version = entry.id, encoding.version
        self.observation_size, self.action_count = encoding.observation_size, encoding.action_count
        self.action_names = tuple(encoding.action_names)
        self.blocks = blocks_of(encoding)

        left = dict(self.blocks)

        def take(*leaders: str) -> Things:
            """Gather the blocks that have the rows of the first of these that the title has."""
            names = next((self.blocks[name].rows for name in leaders if name in self.blocks), ())
            return _join({n: left.pop(n) for n in list(left) if left[n].rows == names}, names)

        self.seats, self.companies = take("seats"), take("companies")
        self.hexes, self.cities = take("hexes", "towns"), take("cities")
        self.tiles, self.links, self.sites = take("tiles"), take("links"), take("sites")
        rest = [
            (f"{name}: {row} {column}" if row else f"{name}: {column}", place)
            for name, block in left.items()
            for row, places in zip(block.rows, _join({name: block}, block.rows).places, strict=True)
            for column, place in zip(block.columns, places, strict=True)
        ]
        self.game = Things(("",), tuple(n for n, _ in rest), np.array([[p for _, p in rest]]))

        sides = find_rules(entry.id, entry.players[-1]).neighbours()
        pairs = {side[:2] for side in sides}  # track crosses only where both hexes allow it
        touching = np.array([side for side in sides if side[1::-1] in pairs], np.int64)
        self.edges: Indices = np.ascontiguousarray(touching[:, :2].T)
        self.edge_sides: Indices = touching[:, 2].copy()
        self.city_hex = _find([name.split()[0] for name in self.cities.names], self.hexes)

        groups = [(name, count) for name, _, count in encoding.action_groups]
        self.action_groups = tuple(name for name, _ in groups)
        self.action_group = np.repeat(np.arange(len(groups)), [count for _, count in groups])
        newest = find_encoding(entry.id, 1)
        assert isinstance(newest, Extension)
        self.action_company: Indices = np.array(newest.structure.company_of, np.int64)
        self.action_city = self._subjects(self.cities, "token")
        self.action_hex = self._subjects(self.hexes, "hex", "develop")
        has_city = self.action_city != NONE
        self.action_hex[has_city] = self.city_hex[self.action_city[has_city]]
        self.action_tile = self._subjects(self.tiles, "tile")
        self.action_link = self._subjects(self.links, "link")
        self.action_site = _find(list(self.action_names), self.sites)

    def _subjects(self, things: Things, *groups: str) -> Indices:
        own = [self.action_groups[group] for group in self.action_group]
        pairs = zip(own, self.action_names, strict=True)
        return _find([name[len(g) + 1 :] if g in groups else "" for g, name in pairs], things)

    def __repr__(self) -> str:
        return f"<EncodingStructure: {self.title}, version {self.version}>"


def _find(names: list[str], things: Things) -> Indices:
    number = {name: index for index, name in enumerate(things.names)}
    return np.array([number.get(name, NONE) for name in names], np.int64)
