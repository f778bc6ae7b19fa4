"""The moves that a transcript's lines stand for.

A line does not always settle its move: it names a token's hex, but not which of two cities. So
each possible game is played on, until a later line rules it out.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from gym18xx.envs.engine import moves
from gym18xx.envs.engine.errors import InputError, RecordError, quote
from gym18xx.envs.engine.moves import at_price, make
from gym18xx.envs.engine.position import DEPOT, DISCARDS, POOL, UNSOLD, Position, train_holder
from gym18xx.envs.engine.standard import StandardRules
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.stock import share_cost
from gym18xx.envs.engine.steps.trains import discard_by
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.records.fields import index_of
from gym18xx.envs.records.transcript.lines import STEPS, Line, Transcript, without_spaces
from gym18xx.envs.records.transcript.routes import TracedRoute, Tracer

MOST_GAMES = 64  # that are played on side by side
PASS = make(moves.PASS)


@dataclass(frozen=True)
class Played:
    move: int
    line: Line
    routes: list[TracedRoute] = field(default_factory=list)


Chain = tuple["Chain", Played] | None  # the latest move last, so that games share their past


class Reader:
    """One of the games that the lines so far can mean.

    The engine is often ahead of the log, which also tells of what needed no decision.
    """

    def __init__(self, pos: Position, names: list[str], played: Chain = None) -> None:
        self.pos, self.names, self.played = pos, names, played
        self.title = pos.title
        self.turn = 0  # the stock round that the log has reached
        # Whether to allow for a version of the site that asked at other points than today's.
        self.is_lenient = False
        self.others: list[Reader] = []  # the games that the latest line can also mean

    def copy(self) -> "Reader":
        twin = Reader(self.pos.copy(), self.names, self.played)
        twin.turn = self.turn
        return twin

    def history(self) -> list[Played]:
        history, chain = [], self.played
        while chain is not None:
            chain, played = chain
            history.append(played)
        return history[::-1]

    def read(self, lines: list[Line]) -> None:
        """Read a line, or all the lines of a run."""
        line = lines[0]
        if line.kind == "route":
            self._run(lines)
            return
        try:
            if self._follows_silent_pass(line):
                self._play(PASS, line)
            if line.kind in _READERS:
                _READERS[line.kind](self, line)
        except InputError as error:
            raise line.fault(error) from None

    # Playing.

    def _play(self, move: int, line: Line, routes: list[TracedRoute] | None = None) -> None:
        pos = self.pos
        if (rule := pos.why_not(move)) is not None:
            raise RecordError(f"{rule} (in {pos.whereabouts()})")
        is_deal = pos.needs_consent(move)
        pos.apply(move)
        if is_deal:
            pos.apply(make(moves.ACCEPT))
        self.played = (self.played, Played(move, line, routes or []))

    def _play_any(self, options: list[int], line: Line) -> None:
        """Play the first legal one, and each other in a game of its own."""
        first, *others = [move for move in options if not self.pos.why_not(move)] or options[:1]
        for move in others:
            self.others.append(self.copy())
            self.others[-1]._play(move, line)
        self._play(first, line)

    def _on_turn(self, is_player: bool = False) -> str:
        company = self.pos.step.company(self.pos)
        is_player = is_player or company == NOBODY
        return self.names[self.pos.to_act] if is_player else self.title.company_names[company]

    def _expect(self, line: Line, is_player: bool = False) -> None:
        if self.pos.finished:
            raise RecordError("the game is over, so no move can follow")
        if line["actor"] != (name := self._on_turn(is_player)):
            raise RecordError(f"{quote(name)} is on turn in {self.pos.whereabouts()}")

    def _is_asked(self, line: Line, step: str) -> bool:
        is_there = not self.pos.finished and self.pos.step.name == step
        return is_there and line["actor"] == self._on_turn()

    def _has_traded(self) -> bool:
        return not self.pos.finished and self.pos.step.name == "stock" and self.pos.acted

    def _may_pass_silently(self) -> bool:
        """The site logs no pass of a player who has both sold and bought."""
        return self._has_traded() and self.pos.bought and self.pos.sold_now != 0

    def _follows_silent_pass(self, line: Line) -> bool:
        if not self._may_pass_silently() or line.kind in ("chat", "over") or _is_power(line):
            return False
        return line.kind in ("pass", "no_move") or line["actor"] != self._on_turn()

    def _use_power(self, move: int, line: Line) -> None:
        """A power is used at anyone's turn, so a silent pass may come before it or after."""
        orders = [[move]]
        if self._may_pass_silently():
            passed = self.pos.copy()
            passed.apply(PASS)
            if passed.why_not(move) is None:
                # Most people wait for their own turn, which is where the move is listed.
                is_likelier = passed.legal().has(move) and not self.pos.legal().has(move)
                orders.insert(0 if is_likelier else 1, [PASS, move])
        for order in orders[1:]:
            self.others.append(self.copy())
            for own in order:
                self.others[-1]._play(own, line)
        for own in orders[0]:
            self._play(own, line)

    def _allow(self, problem: str) -> None:
        if not self.is_lenient:
            raise RecordError(problem)

    def _check_sum(self, line: Line, amount: int) -> None:
        if int(line["price"]) != amount:
            raise RecordError(f"by the moves before it, the sum is {self.title.money(amount)}")

    # What a line names.

    def _company(self, name: str) -> int:
        return self.title.company_names.index(name)

    def _private(self, line: Line) -> int:
        names = [without_spaces(private.full_name) for private in self.title.privates]
        return names.index(without_spaces(line["private"]))

    def _train(self, name: str) -> int:
        return self.title.train_names.index(name)

    def _hex(self, line: Line) -> int:
        return index_of(line["hex"], "hex", list(self.pos.board.hex_named))

    def _power(self, private: int, usual_kind: int) -> int:
        rules = self.pos.rules
        assert isinstance(rules, StandardRules)
        for power in (*rules.lays, *rules.exchanges):
            if (power.private, power.usual_kind) == (private, usual_kind):
                return power.kind
        raise RecordError("the private has no such power")

    # Players' turns.

    def bid(self, line: Line) -> None:
        private, price = self._private(line), int(line["price"])
        if price or self.pos.private_owner[private] != self.names.index(line["actor"]):
            self._expect(line)  # else its price fell to nothing, and the player had to take it
            self._play(at_price(make(moves.BID, private), price), line)

    def pass_(self, line: Line) -> None:
        self._expect(line)
        self._play(PASS, line)

    def end_turn(self, line: Line) -> None:
        if self._has_traded():
            self._play(PASS, line)
        else:
            self._allow("the player has no turn to end")

    def no_move(self, line: Line) -> None:
        if self._is_asked(line, "stock") and self.pos.turn == self.turn:
            self._allow("the player has a move")
            self._play(PASS, line)

    def stock_round(self, line: Line) -> None:
        self.turn = int(line["turn"])

    def par(self, line: Line) -> None:
        self._expect(line)
        market = self.title.market
        prices = [str(market.price[cell]) for cell in market.par_cells]
        index = index_of(line["price"], "par price", prices)
        self._play(make(moves.PAR, self._company(line["company"]), index), line)

    def buy_share(self, line: Line) -> None:
        self._expect(line)
        company, source = self._company(line["company"]), _source(line)
        if line["percent"] != str(SHARE):
            raise RecordError("a president's certificate is bought with the company's par")
        move = make(moves.BUY_SHARE, company, source)
        if line["price"] and self.pos.why_not(move) is None:
            self._check_sum(line, share_cost(self.pos, company, source))
        self._play(move, line)

    def sell(self, line: Line) -> None:
        if self.pos.bankrupt == self.names.index(line["actor"]):
            return  # these sales were part of the bankruptcy
        self._expect(line, is_player=True)
        company = self._company(line["company"])
        percent = int(line["percent"] or int(line["count"]) * SHARE)
        if not percent:
            raise RecordError("a sale is of one share or more")
        self._check_sum(line, percent // SHARE * self.pos.price(company))
        self._play(make(moves.SELL_SHARES, company, percent), line)

    def exchange(self, line: Line) -> None:
        private = self._private(line)
        if self.pos.private_owner[private] != self.names.index(line["actor"]):
            raise RecordError("the player does not own that private")
        kind = self._power(private, moves.BUY_SHARE)
        self._use_power(make(kind, self._company(line["company"]), _source(line)), line)

    def buy_private(self, line: Line) -> None:
        self._expect(line)
        self._play(at_price(make(moves.BUY_PRIVATE, self._private(line)), int(line["price"])), line)

    # Companies' turns.

    def operates(self, line: Line) -> None:
        if self.pos.operator != self._company(line["actor"]):
            self._expect(line)

    def lay(self, line: Line) -> None:
        kind = moves.LAY_TILE
        if line["power"]:
            kind = self._power(self.title.private_names.index(line["power"]), kind)
        else:
            self._expect(line)
        tile = index_of(line["tile"], "tile", list(self.pos.board.tile_named))
        self._use_power(make(kind, self._hex(line), tile, int(line["rotation"])), line)

    def token(self, line: Line) -> None:
        pos, company, hex_ = self.pos, self._company(line["actor"]), self._hex(line)
        is_home = hex_ == self.title.companies[company].home and not line["price"]
        if is_home and pos.has_token_in(company, hex_):
            return
        if pos.homeless != company:
            self._expect(line)
        stops = range(pos.board.first_stop[hex_], pos.board.first_stop[hex_ + 1])
        if not stops:
            raise RecordError("tokens go in cities")
        self._play_any([make(moves.PLACE_TOKEN, stop) for stop in stops], line)

    def _run(self, lines: list[Line]) -> None:
        if not self._is_asked(lines[0], "run"):
            where = self.pos.whereabouts()
            raise lines[0].fault(f"it is not the company's time to run, in {where}")
        routes = Tracer(self.pos, self.is_lenient).trace(lines)
        revenue = sum(route.revenue for route in routes)
        self._play(at_price(make(moves.RUN, moves.AS_RECORDED), revenue), lines[0], routes)

    def no_run(self, line: Line) -> None:
        if self._is_asked(line, "run"):
            self._play(make(moves.RUN, moves.AS_RECORDED), line)

    def dividend(self, line: Line) -> None:
        self._expect(line)
        self._check_sum(line, self.pos.revenue)
        choice = moves.PAY if line["choice"] == "pays out" else moves.WITHHOLD
        self._play(make(moves.DIVIDEND, choice), line)

    def buy_train(self, line: Line) -> None:
        self._expect(line)
        # Older logs give the depot as the seller of a discarded train too.
        banks = {"The Depot": [DEPOT, DISCARDS], "The Discard": [DISCARDS]}
        sellers = banks.get(line["seller"]) or [train_holder(self._company(line["seller"]))]
        options = [make(moves.BUY_TRAIN, self._train(line["train"]), own) for own in sellers]
        self._play_any([at_price(move, int(line["price"])) for move in options], line)

    def trade_in(self, line: Line) -> None:
        self._expect(line)
        move = make(moves.TRADE_IN, self._train(line["train"]), self._train(line["old"]))
        self._play(at_price(move, int(line["price"])), line)

    def discard(self, line: Line) -> None:
        company = self._company(line["actor"])
        self._play(discard_by(self.pos, company, self._train(line["train"])), line)

    def end_step(self, line: Line) -> None:
        if self._is_asked(line, STEPS[line["step"]]):
            self._play(PASS, line)
        else:
            self._allow(f"that is no pass of {self.pos.whereabouts()}")

    def skip_step(self, line: Line) -> None:
        step = STEPS[line["step"]]
        # A track step before the lay is that of the company's next turn.
        if self._is_asked(line, step) and (step != "track" or self.pos.tiled):
            self._allow("the company has a choice there")
            self._play(PASS, line)

    def decline(self, line: Line) -> None:
        if self.pos.step.name in ("free token", "private's tile"):
            self._play(PASS, line)
        else:
            self._allow("no private's power is waiting to be used")

    # The end.

    def bankrupt(self, line: Line) -> None:
        self._expect(line, is_player=True)
        self._play(make(moves.BANKRUPT), line)

    def stop(self, line: Line) -> None:
        if not self.pos.finished:
            self._play(make(moves.END_GAME), line)

    def over(self, line: Line) -> None:
        # A name can look like a worth, so the worths are those after the names.
        names = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        given = re.findall(rf"(?:^|, )({names}|) ?\([$¥](-?\d{{1,9}})\)", line["worths"])
        ours = {name: self.pos.score(seat) for seat, name in enumerate(self.names)}
        if sorted(int(worth) for _, worth in given) != sorted(ours.values()) or any(
            name and ours[name] != int(worth) for name, worth in given
        ):
            raise RecordError(f"by the moves before it, the worths are {quote(ours, 400)}")
        self.stop(line)


_READERS: dict[str, Callable[[Reader, Line], None]] = {
    "bid": Reader.bid,
    "pass": Reader.pass_,
    "end_turn": Reader.end_turn,
    "no_move": Reader.no_move,
    "stock_round": Reader.stock_round,
    "par": Reader.par,
    "buy_share": Reader.buy_share,
    "remove_share": Reader.buy_share,
    "sell": Reader.sell,
    "exchange": Reader.exchange,
    "buy_private": Reader.buy_private,
    "operates": Reader.operates,
    "lay": Reader.lay,
    "token": Reader.token,
    "no_run": Reader.no_run,
    "dividend": Reader.dividend,
    "buy_train": Reader.buy_train,
    "trade_in": Reader.trade_in,
    "discard": Reader.discard,
    "end_step": Reader.end_step,
    "skip_step": Reader.skip_step,
    "decline": Reader.decline,
    "bankrupt": Reader.bankrupt,
    "stop": Reader.stop,
    "over": Reader.over,
}


def _is_power(line: Line) -> bool:
    return line.kind == "exchange" or line["power"] != ""


def _source(line: Line) -> int:
    return UNSOLD if line["source"] == "IPO" else POOL


def _moves_in(lines: list[Line]) -> Iterator[list[Line]]:
    """Yield the lines of one move at a time."""
    kept: list[Line] = []
    for line in lines:
        last = kept[-1] if kept else line
        is_sequel = line.kind == "buy_share" and all(
            line[part] == last[part] for part in ("actor", "company")
        )
        if is_sequel and last.kind == "par" and line["percent"] != str(SHARE):
            continue
        # A share that leaves the game stands for its purchase only if it was the one chosen.
        if is_sequel and last.kind == "remove_share":
            kept.pop()
        kept.append(line)
    for (kind, _), group in groupby(kept, lambda line: (line.kind, line["actor"])):
        alike = list(group)
        yield from [alike] if kind == "route" else ([line] for line in alike)


def read_moves(transcript: Transcript, start: Position) -> list[Played]:
    games = [Reader(start, transcript.names)]
    for lines in _moves_in(transcript.lines):
        games = _read_on(games, lines)[:MOST_GAMES]
    return games[0].history()


def _read_on(games: list[Reader], lines: list[Line]) -> list[Reader]:
    """Return the games that fit the lines: exactly, if any does."""
    faults = []
    for is_lenient in (False, True):
        fitting = []
        for game in games:
            game.is_lenient, game.others = is_lenient, []
            try:
                game.read(lines)
                fitting += [game, *game.others]
            except RecordError as error:
                faults.append(error)
        if fitting:
            return fitting
    raise faults[0]
