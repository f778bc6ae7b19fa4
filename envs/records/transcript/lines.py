"""The wording of a transcript: its title, its players, and what kind of line each one is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from gym18xx.envs.catalog import TITLES, Entry
from gym18xx.envs.engine.data.schema import RailwayData
from gym18xx.envs.engine.errors import RecordError, one_of, quote

MOST_LINES = 200_000
OPTIONAL_RULES = {
    "Buy Multiple Brown Shares From IPO": "multiple_brown_from_ipo",
    "Optional extra 6-Train": "optional_6_train",
    "Beginner Game": "beginner_game",
}
_TIME = r"\[\d\d?:\d\d(?::\d\d)?\]"
_MONEY = r"[$¥](?P<price>\d{1,5})"
_ANY_MONEY = r"[$¥]-?\d+"
_PLACE = r"(?P<hex>[A-Z]\d\d?)(?: \([^()]*\))?"

# A line's kind, and its wording. Where the site has changed its words, both stand here.
_WORDINGS = [
    ("bid", "{player} bids {money} for {private}"),
    ("bid", "{player} buys {private} for {money}"),
    ("pass", "{player} passes(?: bidding| on {any_private})?"),
    ("end_turn", "{player} declines to (?:buy|sell) shares"),
    ("no_move", "{player} has no valid actions and passes"),
    ("par", "{player} pars {company} at {money}"),
    ("buy_share", "{player} buys a {share} of {company} from {source} for {money}"),
    ("remove_share", "{player} removes a {share} of {company} from the game"),
    ("sell", "{player} sells (?:a {share}|(?P<count>\\d) shares) of {company} {proceeds}"),
    ("exchange", "{player} exchanges {private} for a {share} of {company} from {source}"),
    ("exchange", "{player} exchanges {private} from {source} for a {share} of {company}"),
    ("buy_private", "(?:-- )?{actor} buys {private} from {anyone} for {money}(?: --)?"),
    ("operates", "{anyone} operates {operator}"),
    ("lay", "{actor}{power}(?: spends {any_money} and)? lays tile {tile} on {place}"),
    ("token", "{operator}{power} places a token on {place}(?: for {money})?"),
    ("route", "{operator} runs a {train} train for {money}: (?P<hexes>{hexes})"),
    ("no_run", "{operator} does not run"),
    ("dividend", "{operator} (?P<choice>pays out|withholds) {money}(?: .*)?"),
    ("buy_train", "{operator} buys a {train} train for {money} from (?P<seller>{sellers})"),
    ("trade_in", "{operator} exchanges a {old} for a {train} train for {money} from The Depot"),
    ("discard", "{operator} discards {train}"),
    ("end_step", "{operator} passes (?P<step>{steps})"),
    ("skip_step", "{operator} (?:automatically )?skips (?P<step>{steps})(?: because .*)?"),
    ("decline", "{anyone} \\(\\S+\\) declines to place token"),
    ("decline", "{any_private} passes lay track"),
    ("bankrupt", "-- {player} goes bankrupt and sells remaining shares --"),
    ("stop", "Game ended manually by (?P<actor>.+)"),
    ("over", "-- Game over: (?P<worths>.*) --"),
    ("stock_round", "-- Stock Round (?P<turn>\\d{{1,3}}) --"),
    ("round_over", "{anyone} has priority deal|-- Operating Round .* --"),
    ("contest", "{any_private} goes up for auction"),
    ("won", "{anyone} wins the auction for {any_private} with (?:a|the only) bid of {any_money}"),
    ("draw", "{any_private} comes with the president's share of {company}"),
    ("rule", "\\* (?P<rule>[^:]+): .*"),
    ("chat", "{player}:(?: (?P<message>.*))?"),
]
# What follows from the moves, or is no part of the game.
_REMARKS = [
    "{anyone} collects {any_money} from {any_private}",
    "{anyone} (?:receives|contributes) {any_money}(?: = .*)?",
    "{anyone} receives a (?:\\d+% share of {anyone}|discount of {any_money} from {any_private})",
    "{anyone} becomes the president of {anyone}",
    "{anyone} (?:floats|must choose city for (?:home )?token|skips run routes)",
    "{anyone}'s share price (?:moves [a-z ]+|changes) from {any_money} to {any_money}.*",
    "{anyone}'s remaining shares are transferred to the Market",
    "(?:Company )?{any_private} (?:closes|loses the ability to lay .*|minimum bid decreases .*)",
    "-- (?:Phase .*|Event: .*|The bank has broken|\\d{{4}}-\\d\\d-\\d\\d) --",
    "-- (?:Enabled|Disabled) programmed action .*",
    "• Action\\(\\w+\\) via Master Mode by: .*",
    "Optional rules used in this game:|----",
    "Your game was unable to be upgraded .*|It is pinned to version .*|Please .* pinned games.*",
    # The chat of a game's owner who does not play in it, and the label of the box for chat.
    "(?!{anyone} |--)[^:]{{1,40}}:(?: .*)?",
    # The log's buttons, which come with it when it is selected on the page.
    "(?:(?:Copy Transcript|Log|Chat|Review from Here|Undo to Here)[ 📋✅❌]*)+",
]
# The site's names for the steps of a company's turn, and ours.
STEPS = {
    "lay/upgrade track": "track",
    "lay track": "track",
    "upgrade track": "track",
    "place a token": "token",
    "buy trains": "train",
    "buy companies": "privates",
}


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    kind: str = ""
    parts: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, part: str) -> str:
        return self.parts.get(part, "")

    def fault(self, problem: object) -> RecordError:
        cause = str(problem).removesuffix(".")
        return RecordError(f"Line {self.number} ({quote(self.text, 160)}): {cause}.")


@dataclass(frozen=True)
class Transcript:
    title: Entry
    names: list[str]  # in seat order
    lines: list[Line]  # all but the remarks


def is_transcript(text: str) -> bool:
    """Tell a transcript from JSON, which no line of it could begin."""
    start = text[:10_000].lstrip("\ufeff \t\r\n")
    return start[:1] != "{" and bool(re.search(rf"(?m)^[ \t]*(?:{_TIME}|-- .* --)", start))


def parse(text: str) -> Transcript:
    lines = _split(text)
    title, turns = _opening(lines)
    names = _players(title, turns, lines)
    words = _words(title, names)
    wordings = [(kind, re.compile(wording.format(**words))) for kind, wording in _WORDINGS]
    remark = re.compile("|".join(_REMARKS).format(**words))
    read = []
    for line in lines:
        for kind, wording in wordings:
            if found := wording.fullmatch(line.text):
                read.append(Line(line.number, line.text, kind, found.groupdict("")))
                break
        else:
            if not remark.fullmatch(line.text):
                raise line.fault(f"18xx.games writes no such line in a game of {title.id}")
    _check_first_lap(read, names)
    return Transcript(title, names, read)


def without_spaces(name: str) -> str:
    """The site spaces a private's name otherwise than the rulebook."""
    return name.replace(" ", "")


def _split(text: str) -> list[Line]:
    # `splitlines` would also break a line of chat at a form feed or the like.
    rows = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"), maxsplit=MOST_LINES)
    if len(rows) > MOST_LINES:
        raise RecordError(f"the transcript has more than the limit of {MOST_LINES:,} lines")
    texts = (re.sub(f"^{_TIME} ?", "", " ".join(row.split())) for row in rows)
    return [Line(number, text) for number, text in enumerate(texts, 1) if text]


def _data(title: Entry) -> RailwayData:
    assert isinstance(title.folder.data, RailwayData)
    return title.folder.data


def _any_of(names: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(names, key=len, reverse=True))) + ")"


def _any_private(title: Entry) -> str:
    return _any_of(row.name for row in _data(title).privates.values()).replace(r"\ ", " ?")


def _opening(lines: list[Line]) -> tuple[Entry, list[str]]:
    """Return the title, and the name before each line that reads as a turn of its auction."""
    end = next((at for at, line in enumerate(lines) if line.text == "-- Stock Round 1 --"), None)
    titles = [title for title in TITLES.values() if title.is_standard]
    turns = {title: list(_turns(title, lines[:end])) for title in titles}
    title = max(titles, key=lambda title: sum(named for _, named in turns[title]))
    if not any(named for _, named in turns[title]):
        raise RecordError(
            "the transcript does not open with bids on the privates of "
            f"{one_of(title.id for title in titles)}; no other title's is read, and it must "
            "begin at the game's first line"
        )
    return title, [name for name, _ in turns[title]]


def _turns(title: Entry, lines: list[Line]) -> Iterator[tuple[str, bool]]:
    private, money = _any_private(title), _ANY_MONEY
    bid = f"bids {money} for {private}|buys {private} for {money}"
    turn = re.compile(f"(.{{1,200}}) (?:({bid})|passes bidding)")
    for line in lines:
        if found := turn.fullmatch(line.text):
            yield found[1], found[2] is not None


def _players(title: Entry, turns: list[str], lines: list[Line]) -> list[str]:
    """Everyone has a turn in the auction's first lap. Chat can quote one, after a colon."""
    seen = dict.fromkeys(turns)
    last = next((line.text for line in lines if line.text.startswith("-- Game over: ")), "")

    def is_chat(name: str) -> bool:
        sides = [(name[: at.start()], name[at.end() :]) for at in re.finditer(": ", name)]
        return f" {name} (" not in last and any(a in seen or b in seen for a, b in sides)

    names = [name for name in seen if not is_chat(name)]
    if len(names) > title.players[-1]:
        raise RecordError(f"the auction has more bidders than {title.id} seats: {one_of(names)}")
    return names


def _check_first_lap(lines: list[Line], names: list[str]) -> None:
    turns, is_contest = 0, False
    for line in lines:
        is_contest = line.kind == "contest" or (is_contest and line.kind != "won")
        turns += line.kind in ("bid", "pass") and not is_contest
        if turns > len(names) or line.kind == "stock_round":
            return
    raise RecordError("the transcript ends before the auction has gone round all the players")


def _words(title: Entry, names: list[str]) -> dict[str, str]:
    data = _data(title)
    company, train = _any_of(data.companies), _any_of(data.trains)
    anyone = _any_of([*names, *data.companies])
    return {
        "player": f"(?P<actor>{_any_of(names)})",
        "operator": f"(?P<actor>{company})",
        "actor": f"(?P<actor>{anyone})",
        "anyone": anyone,
        "company": f"(?P<company>{company})",
        "private": f"(?P<private>{_any_private(title)})",
        "any_private": _any_private(title),
        "power": rf"(?: \((?P<power>{_any_of(data.privates)})\))?",
        "money": _MONEY,
        "any_money": _ANY_MONEY,
        "proceeds": f"and receives {_MONEY}",
        "share": r"(?P<percent>\d0)% share",
        "source": "the (?P<source>IPO|market)",
        "tile": r"#(?P<tile>\w+) with rotation (?P<rotation>[0-5])",
        "place": _PLACE,
        "hexes": r"[A-Z]\d\d?(?:-[A-Z]\d\d?){0,99}",
        "train": f"(?P<train>{train})",
        "old": f"(?P<old>{train})",
        "sellers": f"The Depot|The Discard|{company}",
        "steps": _any_of(STEPS),
    }
