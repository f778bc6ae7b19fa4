"""An agent's habits beside people's. Run it as `python -m gym18xx.training.evaluation.habits`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Annotated

from typer import Argument, BadParameter, Option, Typer

from gym18xx.agents.loading import load_agent
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import detail_of, kind_of, price_of, subject_of, unpriced
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.shares import largest_other_holding
from gym18xx.envs.engine.steps.track import Lay, laid_by
from gym18xx.envs.game import Game, checked_code, game_of, load_record, match_of
from gym18xx.envs.records.opening import game_files
from gym18xx.envs.render.tables import table
from gym18xx.training.evaluation.study.observers.base import Facts
from gym18xx.training.evaluation.study.observers.railway import StandardObserver
from gym18xx.training.runtime.monitor import say
from gym18xx.training.shuttles import TrainSales

TITLE = "1830"
SHOWN = {
    "opening_price": "Price of",
    "withholds": "Dividends withheld, %",
    "sales": "Sales of shares in a game",
    "idle_lays": "Lays passed once the bank has broken, %",
    "own_money": "Presidents' own money for trains in a game",
    "shuttled": "Trains sold back before they ran, in a game",
    "dumps": "Companies handed on with no train in a game",
    "train_sold": "Games with a train of type, %:",
    "train_round": "Operating round of the first",
    "bankruptcy": "Games with a bankruptcy, %",
}

app = Typer(add_completion=False, rich_markup_mode=None)


class TrainHabits:
    def __init__(self, pos: Position) -> None:
        self.pos = pos
        self.counts = {"own_money": 0, "shuttled": 0, "dumps": 0}
        self._sales = TrainSales()

    def see_coming(self, move: int) -> None:
        pos, kind, subject = self.pos, kind_of(move), subject_of(move)
        self.counts["shuttled"] += self._sales.see_coming(pos, move)
        if kind == moves.BUY_TRAIN:
            self.counts["own_money"] += max(price_of(move) - pos.treasury(pos.operator), 0)
        elif kind == moves.SELL_SHARES and pos.president[subject] == pos.to_act:
            left = pos.held(pos.to_act, subject) - detail_of(move)
            is_handed_on = left < largest_other_holding(pos, pos.to_act, subject)
            is_empty = pos.has_floated(subject) and not pos.train_total(subject)
            self.counts["dumps"] += is_handed_on and is_empty


def habits_of(played: Match) -> Facts:
    match = played.restarted()
    observer, pos = StandardObserver(match.state), match.state
    assert isinstance(pos, Position)
    trains = TrainHabits(pos)
    for move in played.history.to_list():
        trains.see_coming(move)
        if kind_of(move) == moves.DIVIDEND:
            observer.note("withholds", subject_of(move) == moves.WITHHOLD)
        can_lay = any(kind_of(other) == moves.LAY_TILE for other in pos.legal().to_list())
        if pos.bank_broken and can_lay:
            observer.note("idle_lays", kind_of(move) == moves.PASS)
        match.apply(move)
        observer.see(move)
    for name, count in {"sales": observer.kinds[moves.SELL_SHARES], **trains.counts}.items():
        observer.note(name, count)
    return observer.conclude()


def _means(games: Iterable[Match]) -> dict[str, float]:
    values: Facts = defaultdict(list)
    for game in games:
        for name, own in habits_of(game).items():
            values[name] += own
    return {name: fmean(own) for name, own in values.items()}


def _choice_of(pos: Position, move: int) -> object:
    """Prices apart, and rotations that give the same track."""
    if not isinstance(pos.step.choice_for(move), Lay):
        return unpriced(move)
    layout = laid_by(pos, move)
    stops = sorted(stop.exits for stop in layout.stops)
    return subject_of(move), layout.tile, list(layout.onward), stops


def agreement(agent: str, played: Match) -> Iterable[tuple[str, bool, float]]:
    """Yield each real choice's kind, whether the agent makes it too, and how often luck would."""
    match, player = played.restarted(), load_agent(agent)
    pos, game = match.state, game_of(match)
    assert isinstance(pos, Position)
    for move in played.history.to_list():
        own = [other for other in pos.legal().to_list() if not pos.needs_consent(other)]
        choices = {str(_choice_of(pos, other)) for other in own}
        made = str(_choice_of(pos, move))
        if len(choices) > 1 and made in choices and pos.step.name not in ("run", "consent"):
            theirs = _choice_of(pos, checked_code(game, player.choose(game)))
            yield match.rules.kind_name(move), str(theirs) == made, 1 / len(choices)
        match.apply(move)


def _self_play(agent: str, like: Match, seed: int) -> Match:
    variants = [name for name in like.rules.variants if name != "deals"]
    game, player = Game(TITLE, like.rules.players, variants, seed), load_agent(agent, seed % 2**32)
    while not game.finished:
        game.play(player.choose(game))
    return match_of(game)


def _peoples_games(folder: str) -> list[Match]:
    """A game that is there both as a record and as a transcript counts once."""
    games = {}
    for path in game_files(folder):
        try:
            game = load_record(path)
        except InputError as error:
            say(f"Left out {quote(str(path), 300)}: {error}")
            continue
        if game.title == TITLE and game.finished:
            games[tuple(game.scores())] = match_of(game)
    if not games:
        raise BadParameter(f"{quote(folder, 300)} holds no finished game of {TITLE}.")
    return list(games.values())


@app.command()
def main(
    folder: Annotated[str, Argument(help="People's records or transcripts of 1830.")],
    agent: str = "trained",
    copies: Annotated[int, Option(min=1, help="Games of self-play for each of theirs.")] = 20,
    seed: int = 0,
) -> None:
    """The agent plays itself at the same player counts and variants as the people."""
    people = _peoples_games(folder)
    bots = (_self_play(agent, like, mix(seed, n)) for n, like in enumerate(people * copies))
    columns = _means(people), _means(bots)
    rows: list[list[object]] = [
        ["", f"People, {len(people)} games", f"{agent}, {len(people) * copies}"]
    ]
    for family, words in SHOWN.items():
        for name in (own for own in columns[0] | columns[1] if own.partition(".")[0] == family):
            scale = 100 if "%" in words else 1
            means = [f"{scale * own[name]:.1f}" if name in own else "none" for own in columns]
            rows.append([f"{words} {name.partition('.')[2]}".strip(), *means])
    print(table(rows), end="\n\n")
    counts, same, luck = Counter[str](), Counter[str](), defaultdict[str, float](float)
    for kind, is_same, chance in (row for game in people for row in agreement(agent, game)):
        for name in (kind, "all"):
            counts[name] += 1
            same[name] += is_same
            luck[name] += chance
    rows = [["Their move", "Choices", "The agent's too", "By luck"]]
    rows += [[k, n, f"{same[k] / n:.0%}", f"{luck[k] / n:.0%}"] for k, n in counts.most_common()]
    print(table(rows))


if __name__ == "__main__":
    app()
