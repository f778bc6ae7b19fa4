"""A position as the browser's board shows it."""

from dataclasses import dataclass

from gym18xx.agents.service.narrator import Narrator
from gym18xx.envs.catalog import find_title
from gym18xx.envs.engine.moves import price_of, top_price_of
from gym18xx.envs.render.colours import ROUTES
from gym18xx.envs.render.picture import renderer_for
from gym18xx.envs.render.renderer import Lay, Renderer, Sheet
from gym18xx.envs.render.shapes import to_svg
from gym18xx.envs.render.words import acting_company, ending, in_words, variant_in_words


@dataclass(frozen=True)
class Place:
    kind: str
    name: str
    points: list[tuple[float, float]]


@dataclass(frozen=True)
class Choice:
    """A legal move. `prices` are the lowest, the highest and the step between them."""

    words: str
    group: str
    label: str
    kind: str
    is_deal: bool
    prices: tuple[int, int, int] | None
    place: Place | None
    lay: Lay | None


@dataclass(frozen=True)
class Legend:
    text: str
    colour: str


@dataclass(frozen=True)
class View:
    """`board` and `market` are SVG, and hold nothing that a user wrote."""

    actions: int
    facts: list[str]
    seat: int | None
    company: str | None
    task: str
    notes: list[str]
    ranking: list[Sheet]
    board: str
    market: str | None
    runner: str | None
    routes: list[Legend]
    sheets: list[Sheet]
    references: list[Sheet]
    supply: dict[str, int | None]
    colours: dict[str, tuple[str, str]]
    choices: list[Choice]


def view_for(narrator: Narrator) -> View:
    state, names = narrator.match.state, narrator.header.names
    renderer = renderer_for(narrator.match, names)
    market, rules = renderer.market(), narrator.match.rules
    variants = [variant_in_words(find_title(rules.title_id), name) for name in rules.variants]
    return View(
        actions=len(narrator.actions),
        facts=renderer.facts() + [f"With {', '.join(variants)}"] * bool(variants),
        seat=None if state.finished else state.to_act,
        company=acting_company(state),
        task=ending(state, names) if state.finished else renderer.task(),
        notes=renderer.notes(),
        ranking=renderer.ranking(),
        board=to_svg(renderer.board([route.connections for route in narrator.routes])),
        market=None if market is None else to_svg(market),
        runner=narrator.runner,
        routes=[
            Legend(route.text, ROUTES[number % len(ROUTES)])
            for number, route in enumerate(narrator.routes)
        ],
        sheets=renderer.sheets(),
        references=renderer.references(),
        supply=renderer.supply(),
        colours=dict(renderer.colours()),
        choices=[_choice(renderer, move) for move in state.legal().to_list()],
    )


def _choice(renderer: Renderer, move: int) -> Choice:
    match, spot = renderer.match, renderer.spot(move)
    prices = (price_of(move), top_price_of(move), match.rules.price_step(move))
    points = [(round(at.real, 1), round(at.imag, 1)) for at in spot.points] if spot else []
    return Choice(
        in_words(match, move, renderer.names),
        *renderer.button(move),
        kind=match.rules.kind_name(move),
        is_deal=match.state.needs_consent(move),
        prices=prices if top_price_of(move) > price_of(move) else None,
        place=Place(spot.kind, spot.name, points) if spot else None,
        lay=renderer.lay(move),
    )
