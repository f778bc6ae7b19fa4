"""A game in the terminal: numbered moves, undo and save."""

import io
import os
import re
import signal
import sys
import tempfile
from contextlib import suppress
from hashlib import file_digest
from itertools import count
from pathlib import Path

from gym18xx.agents.service.hiding import with_secrets, without_secrets
from gym18xx.agents.service.narrator import Line, Narrator
from gym18xx.agents.service.turns import Seats, play_for_bot, play_listed
from gym18xx.envs.engine.errors import IllegalMoveError, InputError, printable, quote
from gym18xx.envs.engine.moves import price_of, subject_of, top_price_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.files import write_json
from gym18xx.envs.game import game_at
from gym18xx.envs.records.recorder import Playback, Source
from gym18xx.envs.render.picture import renderer_for
from gym18xx.envs.render.railway_text import track_in_words
from gym18xx.envs.render.words import company_in_words, in_words, tried

HELP = """\
3            play move 3
3 165        play move 3 at the price 165
undo         take back your last move, and the bots' since
save [FILE]  write the game's record
show         show the position and the moves again
quit         leave; unsaved moves are saved first, in a new file"""
LONGEST_LINE = 500
_MOVE = re.compile(r"(\d{1,9})\.?(?:\s+(?:at\s+)?[$£]?(\d{1,9}|\d{1,3},\d{3})\s*M?)?", re.I)


def _contents(file: str | Path) -> tuple[str, bytes]:
    """Identify a file as it now is, so that another game's save in it is noticed."""
    digest = b""
    if os.path.isfile(file):
        with suppress(OSError), open(file, "rb") as opened:
            digest = file_digest(opened, "sha256").digest()
    return os.path.realpath(file), digest


def _claim(file: Path) -> bool:
    """Create a file, unless it exists. Two games that end at once then get two names."""
    try:
        file.touch(exist_ok=False)
    except FileExistsError:
        return False
    except OSError as error:
        raise InputError(f"Cannot write {quote(str(file), 300)}: {error.strerror}.") from None
    return True


class Terminal:
    def __init__(
        self, record: Source, seats: Seats, opened: Path | None = None, *, is_seeded: bool = False
    ) -> None:
        """With a seed that the person chose, the game repeats, secrets and all."""
        self._seats, self._is_seeded = seats, is_seeded
        self._file: Path | None = None
        # What each file held when the person last opened it, saved it or was warned of it.
        self._replaceable = {_contents(opened)} if opened else set()
        self._unsaved = False
        self._load(record)
        self._known_seed = self._narrator.match.seed
        self._known_moves = self._narrator.match.history.count
        self._decide_secrets()

    def run(self) -> None:
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        # A closed window or a shutdown is taken as Ctrl-C. Under `nohup` SIGHUP stays ignored.
        stops = [
            s for s in (signal.SIGHUP, signal.SIGTERM) if signal.getsignal(s) != signal.SIG_IGN
        ]
        handlers = [signal.signal(stop, signal.default_int_handler) for stop in stops]
        print(HELP)
        try:
            self._go_on()
            while self._obey(input("> ").strip()):
                pass
        except (EOFError, KeyboardInterrupt):
            print()
        finally:
            for stop in stops:  # a closed window sends SIGHUP twice
                signal.signal(stop, signal.SIG_IGN)
            try:
                self._rescue()
            finally:
                for stop, handler in zip(stops, handlers, strict=True):
                    signal.signal(stop, handler)

    def _load(self, record: Source, upto: int | None = None) -> None:
        playback = Playback(record, Narrator)
        self._narrator = Narrator.of(playback)
        self._narrator.start_log()
        playback.run(upto)
        self._told = len(self._narrator.log)

    def _decide_secrets(self) -> None:
        if not self._is_seeded and (decided := with_secrets(self._narrator, self._seats)):
            self._load(decided)

    def _obey(self, line: str) -> bool:
        """Say whether to go on."""
        word, _, rest = line.lstrip("\ufeff").replace("\t", " ").partition(" ")
        try:
            match word.lower():
                case "quit" | "q" | "exit":
                    self._rescue()  # if that fails, the game stays open
                    return False
                case "undo" | "u":
                    self._undo()
                case "save" | "s":
                    self._save(rest.strip().strip("\"'"))
                case "show" | "":
                    self._show()
                case "help" | "h" | "?":
                    print(HELP)
                case _:
                    self._play(line.lstrip("\ufeff"))
        except IllegalMoveError as error:
            print(f"That is not allowed: {error.rule}.")
        except InputError as error:
            print(error)
        return True

    def _play(self, line: str) -> None:
        found = _MOVE.fullmatch(line)
        if found is None:
            raise InputError(f"{quote(line)} is no move's number and no command. Try 'help'.")
        price = int(found[2].replace(",", "")) if found[2] else None
        play_listed(self._narrator, int(found[1]), price, first=1)
        self._unsaved = True
        self._go_on()

    def _undo(self) -> None:
        log = self._narrator.log
        own = [line for line in log if self._seats[line.seat] is None and not line.forced]
        if not own:
            raise InputError("You have made no move to take back.")
        print(f"Taken back: {self._sentence(own[-1])}")
        self._load(self._narrator.record(), own[-1].before)
        self._known_moves = min(self._known_moves, self._narrator.match.history.count)
        self._decide_secrets()
        self._unsaved = True
        self._go_on()

    def _save(self, name: str) -> None:
        """Without a name, use the last one, or else one that no file has."""
        if not name and self._file is None:
            self._file = self._write_new("")
            return
        with suppress(ValueError):  # no path can hold that name, as writing it will say
            # Unlike `Path`, this leaves an unknown user alone.
            name = os.path.expanduser(name) if name else str(self._file)
            if os.path.isfile(name) and os.path.getsize(name):
                contents = _contents(name)
                if contents not in self._replaceable:
                    self._replaceable.add(contents)
                    what = quote(name, 300)
                    print(f"{what} exists, so nothing was saved. Repeat that to replace it.")
                    return
        self._write(Path(name))
        self._file = Path(name)

    def _rescue(self) -> None:
        """Save what is unsaved in a new file. Only `save` writes to one that the person named."""
        if self._unsaved:
            try:
                self._write_new("")
            except InputError as error:
                try:
                    folder = tempfile.mkdtemp(prefix="gym18xx-")
                except OSError:
                    raise error from None
                with suppress(OSError):  # the terminal may be gone
                    print(error)
                self._write_new(folder)

    def _write_new(self, folder: str) -> Path:
        title = self._narrator.match.rules.title_id
        paths = (Path(folder, f"{title}-game-{number}.json") for number in count(1))
        file = next(filter(_claim, paths))
        try:
            self._write(file)
        except InputError:
            file.unlink(missing_ok=True)
            raise
        return file

    def _write(self, file: Path) -> None:
        known = self._known_seed, self._known_moves
        write_json(file, without_secrets(self._narrator, self._seats, *known))
        self._unsaved = False
        self._replaceable.add(_contents(file))
        print(f"Saved to {printable(str(file), LONGEST_LINE)}. Give it to `gym18xx play` to go on.")

    def _go_on(self) -> None:
        print()
        while True:
            log = self._narrator.log
            for place in range(self._told, len(log)):
                if place == 0 or log[place].round != log[place - 1].round:
                    print(f"-- {log[place].round.capitalize()} --")
                print(self._sentence(log[place]))
            self._told = len(log)
            if not play_for_bot(self._narrator, self._seats, is_repeatable=self._is_seeded):
                break
        self._show()

    def _sentence(self, line: Line) -> str:
        name = printable(self._narrator.header.names[line.seat])
        who = company_in_words(line.company) if line.company else name
        return printable(" ".join([f"{who} {line.text}.", *line.notes]), 4 * LONGEST_LINE)

    def _show(self) -> None:
        match = self._narrator.match
        print(f"\n{game_at(self._narrator)}\n")
        if match.state.finished:
            print("You can undo, save or quit.")
            return
        renderer = renderer_for(match, [printable(name) for name in self._narrator.header.names])
        print(renderer.task())
        for number, move in enumerate(match.state.legal().to_list(), 1):
            words = in_words(match, move, renderer.names)
            if top_price_of(move) > price_of(move):
                words += f" (or up to {renderer.money(top_price_of(move))})"
            if isinstance(match.state, Position) and match.rules.kind_name(move) == "lay_tile":
                words += f": {track_in_words(tried(match.state, move), subject_of(move))}"
            print(f"{number:4}. {words}")
