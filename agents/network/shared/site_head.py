"""Scores the places on the map with one small network, and a lay by the track that it makes."""

import numpy as np

from gym18xx.agents.network.architecture import NO_SITE, Architecture, Initial, Inputs
from gym18xx.agents.network.ops import Array, Ops
from gym18xx.agents.network.shared.layout import Layout, place_of
from gym18xx.agents.network.shared.sites import ABSENT, PAIRS, board_of, overview_of, sites_of
from gym18xx.envs.engine.board import EDGES
from gym18xx.envs.engine.board import Layout as Track

TIE_WIDTH = 8
MISFIT = 10.0  # what a rotation loses that drops track or runs off the map


def _shape_of(track: Track) -> list[float]:
    """Return which pairs of edges the track joins, and then which edges it reaches."""
    joined = [
        track.onward[edge] | (track.stops[stop].exits if (stop := track.stop_at[edge]) >= 0 else 0)
        for edge in range(EDGES)
    ]
    exits = [float(track.exits >> edge & 1) for edge in range(EDGES)]
    return [float(joined[one] >> other & 1) for one, other in PAIRS] + exits


class SiteHead:
    """It looks only at the sites in question, which are a few of a hundred or more.

    Its weights have the names that checkpoints give them.
    """

    def __init__(self, network: Architecture, layout: Layout, company_width: int) -> None:
        sites, companies = sites_of(layout), len(layout.company_names)
        most, width = max(len(site.ties) for site in sites), network.width // 2 + 1
        places = np.array([site.places for site in sites])
        ties = np.array([s.ties + [[ABSENT] * companies] * (most - len(s.ties)) for s in sites])
        both, overview = np.hstack([places, ties.reshape(len(sites), -1)]), overview_of(layout)
        self.actions = [site.action for site in sites]
        self.sizes = (places.shape[1], most, companies)
        site_of = np.full(layout.encoding.action_count, NO_SITE)
        site_of[self.actions] = range(len(sites))
        kinds = np.array([site.kind for site in sites])
        network.add_tables(
            site_of=site_of,
            kinds=np.eye(kinds.max() + 1)[kinds],
            surroundings=both.clip(0),
            shown=(both != ABSENT).astype(float),
            overview=overview,
        )
        # What is special about a site, and about it for the company that builds.
        network.initial["surveyor.site"] = Initial((len(sites), width), 0.5)
        network.initial["surveyor.site_for"] = Initial((len(sites) * companies, width), 0)
        network.add_linear("surveyor.context", network.width + len(overview), width)
        network.add_linear("surveyor.owners", company_width, TIE_WIDTH)
        network.add_linear("surveyor.entry", places.shape[1] + TIE_WIDTH + 1, width, bias=False)
        network.add_linear("surveyor.layers.1", width, width)
        network.add_linear("surveyor.score", width, kinds.max() + 1)
        self.lays = self._add_lays(network, layout, width) if "hexes" in layout.blocks else []

    def _add_lays(self, network: Architecture, layout: Layout, width: int) -> list[int]:
        """Return the actions of the tiles, and then of the rotations."""
        board, blocks = board_of(layout), layout.blocks
        self.tiles = board.supply_count
        first = layout.encoding.action_names.index(f"tile {next(iter(board.tile_named))}")

        def chosen(kind: str, names: list[str], block: str) -> list[int]:
            if block in blocks:
                return blocks[block].places("chosen")
            return [place_of(blocks["lay"], 0, f"{kind} {name}") for name in names]

        marks = "marks" if "marks" in blocks else "lay hex"
        shapes = np.array([_shape_of(board.layouts[n]) for n in range(self.tiles * EDGES)])
        self.first_join = blocks["hexes"].columns.index("joins 0-1")
        network.add_tables(
            chosen_hex=chosen("hex", blocks["hexes"].rows, marks),
            chosen_tile=chosen("tile", list(board.tile_named), "lay tile"),
            first_join=[self.first_join],
            closed=[
                [1.0 - int(edges >> e & 1) for e in range(EDGES)] for edges in board.open_edges
            ],
            **{
                "shapes.weight": shapes,
                "faults.weight": np.hstack([1 - shapes[:, : len(PAIRS)], shapes[:, len(PAIRS) :]]),
            },
        )
        network.add_linear("surveyor.tiler.wishes", width, len(PAIRS) + EDGES)
        network.add_linear("surveyor.tiler.liking", width, self.tiles)
        return list(range(first, first + self.tiles + EDGES))

    def judge(
        self, ops: Ops, inputs: Inputs, whole: Array, firms: Array, builder: Array
    ) -> tuple[Array, Array, Array | None]:
        """Return the options that are sites, their logits, and those of tiles and rotations."""
        outline = ops.join([whole, ops.take(inputs.values, ops["overview"], 1)])
        context = ops.linear("surveyor.context", outline), ops.linear("surveyor.owners", firms)
        sites = ops.take(ops["site_of"], inputs.actions)
        [options] = ops.nonzero(sites != NO_SITE)
        rows, sites = ops.take(inputs.rows, options), ops.take(sites, options)
        hidden, _ = self._read(ops, inputs.values, *context, builder, rows, sites)
        scores = (ops.linear("surveyor.score", hidden) * ops.take(ops["kinds"], sites)).sum(1)
        if not self.lays:
            return options, scores, None
        rows, hexes = ops.nonzero(ops.take(inputs.values, ops["chosen_hex"], 1) > 0)
        hidden, seen = self._read(ops, inputs.values, *context, builder, rows, hexes)
        tile = ops.take(ops.take(inputs.values, ops["chosen_tile"], 1), rows)
        lays = self._score_lays(ops, hidden, seen, hexes, tile)
        return options, scores, ops.put(ops.zeros(whole.shape[0], len(self.lays)), rows, lays)

    def _read(
        self,
        ops: Ops,
        values: Array,
        context: Array,
        owners: Array,
        builder: Array,
        rows: Array,
        sites: Array,
    ) -> tuple[Array, Array]:
        around, most, count = self.sizes
        places = ops.take(ops["surroundings"], sites) + rows[:, None] * values.shape[1]
        seen = values.reshape(-1)[places] * ops.take(ops["shown"], sites)
        ties = seen[:, around:].reshape(seen.shape[0], most, count).sum(1)
        builder = ops.take(builder, rows)
        owned = (ties[:, :, None] * ops.take(owners, rows)).sum(1)
        entry = ops.join([seen[:, :around], owned, (ties * builder).sum(1)[:, None]])
        hidden = ops.linear("surveyor.entry", entry) + ops.take(context, rows)
        # These rows are seldom trained, so each step must move them further.
        own = ops.take(ops["surveyor.site_for"], sites * count + builder.argmax(1))
        hidden = ops.relu(hidden + ops.take(ops["surveyor.site"], sites) + 4 * own)
        return ops.relu(ops.linear("surveyor.layers.1", hidden)), seen

    def _score_lays(self, ops: Ops, hidden: Array, seen: Array, hexes: Array, tile: Array) -> Array:
        """A tile is worth about as much as its best rotation, so both choices learn from a lay."""
        shape = (hidden.shape[0], self.tiles, EDGES)
        joins = seen[:, self.first_join : self.first_join + len(PAIRS)]
        misfits = ops.linear("faults", ops.join([joins, ops.take(ops["closed"], hexes)]))
        lays = ops.linear("shapes", ops.linear("surveyor.tiler.wishes", hidden)).reshape(shape)
        best = ops.amax(lays - MISFIT * misfits.clip(None, 1).reshape(shape), 2)
        tiles = best + ops.linear("surveyor.tiler.liking", hidden)
        return ops.join([tiles, (lays * tile[:, :, None]).sum(1)])
