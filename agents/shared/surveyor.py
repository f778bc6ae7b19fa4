"""Scores the places on the map with one small network, and a lay by the track that it makes."""

import torch
from torch import Tensor, nn

from gym18xx.agents.shared.layout import Layout, place_of
from gym18xx.agents.shared.sites import ABSENT, PAIRS, board_of, overview_of, sites_of
from gym18xx.envs.engine.board import EDGES
from gym18xx.envs.engine.board import Layout as Track

TIE_WIDTH = 8
MISFIT = 10.0  # what a rotation loses that drops track or runs off the map


def keep(module: nn.Module, **tables: object) -> None:
    """Give a module fixed tables, which follow it to a device but are not saved."""
    for name, table in tables.items():
        module.register_buffer(name, torch.as_tensor(table), persistent=False)


def _shape_of(track: Track) -> list[float]:
    """Return which pairs of edges the track joins, and then which edges it reaches."""
    joined = [
        track.onward[edge] | (track.stops[stop].exits if (stop := track.stop_at[edge]) >= 0 else 0)
        for edge in range(EDGES)
    ]
    exits = [float(track.exits >> edge & 1) for edge in range(EDGES)]
    return [float(joined[one] >> other & 1) for one, other in PAIRS] + exits


class Tiler(nn.Module):
    """A tile is worth about as much as its best rotation, so both choices learn from each lay."""

    chosen_hex: Tensor
    chosen_tile: Tensor
    shapes: Tensor
    faults: Tensor
    closed: Tensor

    def __init__(self, layout: Layout, width: int) -> None:
        super().__init__()
        board, blocks = board_of(layout), layout.blocks
        self.tiles = board.supply_count
        first = layout.encoding.action_names.index(f"tile {next(iter(board.tile_named))}")
        self.actions = list(range(first, first + self.tiles + EDGES))  # the rotations follow

        def chosen(kind: str, names: list[str], block: str) -> list[int]:
            if block in blocks:
                return [place_of(blocks[block], row, "chosen") for row in range(len(names))]
            return [place_of(blocks["lay"], 0, f"{kind} {name}") for name in names]

        marks = "marks" if "marks" in blocks else "lay hex"
        shapes = torch.tensor([_shape_of(board.layouts[n]) for n in range(self.tiles * EDGES)])
        keep(
            self,
            chosen_hex=chosen("hex", blocks["hexes"].rows, marks),
            chosen_tile=chosen("tile", list(board.tile_named), "lay tile"),
            shapes=shapes.T.contiguous(),
            faults=torch.cat([1 - shapes[:, : len(PAIRS)], shapes[:, len(PAIRS) :]], 1).T,
            closed=[
                [1.0 - int(edges >> e & 1) for e in range(EDGES)] for edges in board.open_edges
            ],
        )
        self.first_join = blocks["hexes"].columns.index("joins 0-1")
        self.wishes = nn.Linear(width, len(PAIRS) + EDGES)
        self.liking = nn.Linear(width, self.tiles)

    def forward(self, hidden: Tensor, seen: Tensor, hexes: Tensor, tile: Tensor) -> Tensor:
        joins = seen[:, self.first_join : self.first_join + len(PAIRS)]
        misfits = (torch.cat([joins, self.closed[hexes]], 1) @ self.faults).clamp(max=1)
        lays = (self.wishes(hidden) @ self.shapes).unflatten(1, (self.tiles, EDGES))
        best = (lays - MISFIT * misfits.unflatten(1, (self.tiles, EDGES))).amax(2)
        return torch.cat([best + self.liking(hidden), (lays * tile[:, :, None]).sum(1)], 1)


class Surveyor(nn.Module):
    """It looks only at the sites in question, which are a few of a hundred or more."""

    site_actions: Tensor
    kinds: Tensor
    places: Tensor
    shown: Tensor
    ties: Tensor
    tied: Tensor
    overview: Tensor

    def __init__(self, layout: Layout, width: int, context: int, company_width: int) -> None:
        super().__init__()
        sites, companies = sites_of(layout), len(layout.company_names)
        most = max(len(site.ties) for site in sites)
        places = torch.tensor([site.places for site in sites])
        ties = torch.tensor([s.ties + [[ABSENT] * companies] * (most - len(s.ties)) for s in sites])
        self.actions = [site.action for site in sites]
        keep(
            self,
            site_actions=self.actions,
            kinds=nn.functional.one_hot(torch.tensor([site.kind for site in sites])).float(),
            places=torch.cat([places, ties.flatten(1)], 1).clamp(min=0),
            shown=(torch.cat([places, ties.flatten(1)], 1) != ABSENT).float(),
            overview=overview_of(layout),
        )
        self.sizes = (places.shape[1], most, companies)
        self.context = nn.Linear(context + len(self.overview), width)
        self.owners = nn.Linear(company_width, TIE_WIDTH)
        self.entry = nn.Linear(places.shape[1] + TIE_WIDTH + 1, width, bias=False)
        # What is special about a site, and about it for the company that builds.
        self.site = nn.Parameter(0.3 * torch.randn(len(sites), width))
        self.site_for = nn.Parameter(torch.zeros(len(sites) * companies, width))
        self.layers = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.score = nn.Linear(width, self.kinds.shape[1])
        self.tiler = Tiler(layout, width) if "hexes" in layout.blocks else None

    def forward(
        self, observation: Tensor, mask: Tensor, context: Tensor, companies: Tensor, builder: Tensor
    ) -> tuple[Tensor, Tensor | None]:
        """Return the sites' logits, and those of the tiles and rotations."""
        around, most, count = self.sizes
        wanted = mask.index_select(1, self.site_actions)
        if self.tiler is not None:
            chosen = observation.index_select(1, self.tiler.chosen_hex) > 0
            chosen = nn.functional.pad(chosen, (0, len(self.actions) - chosen.shape[1]))
            wanted = wanted | chosen
        scores = observation.new_zeros(wanted.shape)
        rows, sites = wanted.nonzero().unbind(1)
        if not torch.compiler.is_exporting() and len(rows) == 0:
            return scores, None
        places = self.places.index_select(0, sites) + rows[:, None] * observation.shape[1]
        seen = observation.flatten()[places] * self.shown.index_select(0, sites)
        ties = seen[:, around:].unflatten(1, (most, count)).sum(1)
        builder = builder.index_select(0, rows)
        owners = (ties[:, :, None] * self.owners(companies).index_select(0, rows)).sum(1)
        entry = torch.cat([seen[:, :around], owners, (ties * builder).sum(1, keepdim=True)], 1)
        outline = torch.cat([context, observation.index_select(1, self.overview)], 1)
        hidden = self.entry(entry) + self.context(outline).index_select(0, rows)
        # These rows are seldom trained, so each step must move them further.
        own = self.site_for.index_select(0, sites * count + builder.argmax(1))
        hidden = self.layers(hidden + self.site.index_select(0, sites) + 4 * own)
        score = (self.score(hidden) * self.kinds.index_select(0, sites)).sum(1)
        scores = scores.index_put((rows, sites), score)
        if self.tiler is None:
            return scores, None
        laid = chosen[rows, sites].nonzero()[:, 0]
        rows = rows[laid]
        tile = observation.index_select(1, self.tiler.chosen_tile)[rows]
        lays = self.tiler(hidden[laid], seen[laid], sites[laid], tile)
        empty = observation.new_zeros((observation.shape[0], lays.shape[1]))
        return scores, empty.index_put((rows,), lays)
