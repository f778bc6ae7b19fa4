"""The places on a map that an action can name, and where the observation shows each of them."""

from dataclasses import dataclass
from itertools import combinations

from gym18xx.agents.network.shared.layout import Layout, place_of
from gym18xx.envs.encoding.railway import RailwayEncoding
from gym18xx.envs.engine.board import EDGES, NOWHERE, Board

ABSENT = -1
PAIRS = list(combinations(range(EDGES), 2))
CITY = ("revenue", "free slots", "reached", "own token")


@dataclass(frozen=True)
class Site:
    action: int
    kind: int  # each kind has its own last layer
    places: list[int]  # of its surroundings, in the same order for all sites
    ties: list[list[int]]  # for each thing there that a company can own, a place for each company


def board_of(layout: Layout) -> Board:
    assert isinstance(layout.encoding, RailwayEncoding)
    return layout.encoding.title.board


def sites_of(layout: Layout) -> list[Site]:
    if "hexes" in layout.blocks:
        return _hexes_and_cities(layout)
    return _links_and_towns(layout) if "links" in layout.blocks else []


def overview_of(layout: Layout) -> list[int]:
    """Return the places of a few values for each site, which outline the whole map."""
    wanted = {"hexes": ("touched", "colour"), "cities": CITY[1:], "towns": ("value", "links")}
    return [
        place_of(block, row, column)
        for name, block in layout.blocks.items()
        for column in wanted.get(name, ())
        for row in range(len(block.rows))
    ]


def _hexes_and_cities(layout: Layout) -> list[Site]:
    hexes, cities, board = layout.blocks["hexes"], layout.blocks["cities"], board_of(layout)
    cities_in: list[list[int]] = [[] for _ in hexes.rows]
    for city, name in enumerate(cities.rows):
        cities_in[hexes.rows.index(name.split()[0])].append(city)

    def of_city(among: list[int], index: int, columns: list[str]) -> list[int]:
        return [
            place_of(cities, among[index], c) if index < len(among) else ABSENT for c in columns
        ]

    def beyond(hex_: int, edge: int) -> list[int]:
        side = board.across[hex_ * EDGES + edge]
        other, back = divmod(max(int(side), 0), int(EDGES))
        columns = ["touched", "colour", *(f"joins {a}-{b}" for a, b in PAIRS if back in (a, b))]
        places = [place_of(hexes, other, column) for column in columns]
        places += of_city(cities_in[other], 0, [*CITY, f"exit {back}"])
        return [ABSENT] * len(places) if side == NOWHERE else places

    def site(action: str, kind: int, hex_: int, own: list[int]) -> Site:
        places = [place_of(hexes, hex_, column) for column in hexes.columns]
        for index in range(2):
            places += of_city(own, index, [*CITY, *(f"exit {edge}" for edge in range(EDGES))])
        places += [place for edge in range(EDGES) for place in beyond(hex_, edge)]
        ties = [[place_of(cities, c, f"token {n}") for n in layout.company_names] for c in own]
        return Site(layout.encoding.action_names.index(action), kind, places, ties)

    sites = [site(f"hex {name}", 0, hex_, cities_in[hex_]) for hex_, name in enumerate(hexes.rows)]
    for hex_, own in enumerate(cities_in):
        for index, city in enumerate(own):
            sites.append(site(f"token {cities.rows[city]}", 1, hex_, own[index:] + own[:index]))
    return sites


def _links_and_towns(layout: Layout) -> list[Site]:
    towns, links = layout.blocks["towns"], layout.blocks["links"]
    ends = [
        [town for town, name in enumerate(towns.rows) if f"-{name}-" in f"-{link}-"]
        for link in links.rows
    ]

    def site(action: str, kind: int, first: int, own: list[int]) -> Site:
        places = [first] + [place_of(towns, town, c) for town in own for c in towns.columns]
        ties = [
            [place_of(links, link, f"owner {name}") for name in layout.company_names]
            for link in range(len(links.rows))
            if set(ends[link]) & set(own)
        ]
        return Site(layout.encoding.action_names.index(action), kind, places, ties)

    return [
        site(f"link {name}", 0, place_of(links, link, "income"), ends[link][:2])
        for link, name in enumerate(links.rows)
    ] + [site(f"develop {name}", 1, ABSENT, [town, town]) for town, name in enumerate(towns.rows)]
