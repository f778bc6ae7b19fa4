"""The text of a game's log on 18xx.games gives the same game as its record."""

import gzip
import json
import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import gym18xx
from gym18xx.agents.service.answers import Answers
from gym18xx.agents.service.workers import answer
from gym18xx.envs.engine import moves
from gym18xx.envs.game import match_of
from gym18xx.envs.records.transcript.lines import MOST_LINES
from shared_files import shared_files
from site_log import log_of

FILE = Path(__file__).parent / "transcripts" / "short-1830.txt"
TEXT = FILE.read_text()
WORTHS = [1165, 1523]
NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]
TABLES = [("1830", 2), ("1830", 4), ("1830", 6), ("1889", 3), ("18chesapeake", 4)]


def history(game):
    return match_of(game).history.to_list()


@cache
def wild_game(title, players, seed):
    """A game of the heuristic in which each kind of rare move is often taken when it is legal."""
    game = gym18xx.Game(title, players, ["deals"], seed)
    agent, dice = gym18xx.load_agent("heuristic", seed), random.Random(seed)
    while not game.finished:
        legal = game.legal_moves()
        kind = dice.choice(sorted({move.kind for move in legal}))
        move = dice.choice([move for move in legal if move.kind == kind])
        is_wild = dice.random() < 0.15 or "accept" in {move.kind for move in legal}
        move = move if is_wild else agent.choose(game)
        game.play(next((move for move in legal if move.kind == "accept"), move))
    return game


def test_a_transcript_gives_its_players_rules_moves_and_chat():
    game = gym18xx.load_record(FILE)
    record = game.to_record()
    assert (game.title, game.end_reason, game.scores()) == ("1830", "stopped", WORTHS)
    assert set(game.variants) == {"deals", "optional_6_train"}
    assert [player["name"] for player in record["players"]] == ["Ann", "Bob"]
    assert [action["message"] for action in record["actions"] if action["type"] == "message"] == [
        "Bob bids $165 for Camden & Amboy",
        "I could use Schuylkill Valley",
    ]
    assert history(gym18xx.load_record(record)) == history(game)
    assert len(list(gym18xx.replay(FILE))) == 36
    assert gym18xx.load_record(FILE, upto=3).scores() == [1200, 1200]


@pytest.mark.parametrize(
    "data",
    [
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        ("\n\n" + TEXT.replace("\n", " \n\t\n")).encode(),
        re.sub(r"\[..:..\] ", "", TEXT).encode(),
        TEXT.replace("] ", "]").encode(),
        TEXT.replace(" ", "\xa0").encode(),
        TEXT.replace("Bob: I", "The host: I\x0c").encode(),
        TEXT.replace(
            "for a 10% share of NYC from the IPO", "from the IPO for a 10% share of NYC"
        ).encode(),
        TEXT.replace("NYNH passes buy trains", "NYNH skips buy trains").encode(),
        TEXT.replace("NYNH skips buy companies", "NYNH passes buy companies").encode(),
        f"Copy Transcript 📋\nLog ✅Chat ❌\n{TEXT}Review from HereUndo to Here\nHost:".encode(),
    ],
    ids=range(13),
)
def test_it_reads_alike_however_it_was_saved_or_worded(data, tmp_path):
    (tmp_path / "game.txt").write_bytes(data)
    assert history(gym18xx.load_record(tmp_path / "game.txt")) == history(gym18xx.load_record(FILE))


@pytest.mark.parametrize(
    ("ann", "bob"),
    [
        ("Zoë 🚂", "a.*(b[\\"),
        ("NYNH", "PRR"),
        ("Al", "Al passes"),
        ("Al", "Al: the second"),
        ("x ($5), y", "-- Stock Round 2 --"),
        ("The Depot", "<b>buys</b> {player}"),
    ],
)
def test_names_may_look_like_anything(ann, bob):
    game = gym18xx.load_record(re.sub("Ann|Bob", lambda n: ann if n[0] == "Ann" else bob, TEXT))
    assert [player["name"] for player in game.to_record()["players"]] == [ann, bob]
    assert history(game) == history(gym18xx.load_record(FILE))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Ann passes bidding", "Ann dances", "no such line in a game of 1830"),
        ("Ann passes bidding", "Bob passes bidding", "'Ann' is on turn in the auction"),
        ("bids $85", "bids $81", "a bid adds at least 5"),
        ("NYNH at $67", "NYNH at $68", "unknown par price '68'"),
        ("B&O from the IPO for $100", "B&O from the IPO for $90", r"the sum is \$100"),
        ("and receives $65", "and receives $66", r"the sum is \$65"),
        ("#1 with rotation 0", "#1 with rotation 2", "track may not run off"),
        ("#1 with", "#999 with", "unknown tile '999'"),
        ("$50: G19-F20", "$60: G19-F20", "no route of the company"),
        ("$50: G19-F20", "$50: G19-Z9", "unknown hex 'Z9'"),
        ("runs a 2", "runs a 3", "no such train"),
        ("pays out $50", "pays out $60", r"the sum is \$50"),
        ("Ann ($1165)", "Ann ($1166)", "the worths are {'Ann': 1165, 'Bob': 1523}"),
    ],
)
def test_the_line_at_fault_is_named(old, new, cause):
    number = TEXT[: TEXT.index(old)].count("\n") + 1
    with pytest.raises(gym18xx.RecordError, match=rf"Line {number} \(.*{re.escape(new)}.*{cause}"):
        gym18xx.load_record(TEXT.replace(old, new, 1))


def test_no_move_can_be_left_out_unnoticed():
    lines, whole = TEXT.splitlines(), history(gym18xx.load_record(FILE))
    refused = 0
    for place in range(4, len(lines)):
        try:
            game = gym18xx.load_record("\n".join(lines[:place] + lines[place + 1 :]))
        except gym18xx.RecordError:
            refused += 1
        else:
            assert history(game) == whole, lines[place]
    assert refused >= 30


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[09:00] Ann buys Leipzig-Dresdner Bahn for 190M\n", "1830, 1889, 18chesapeake; no other"),
        (TEXT[: TEXT.index("[09:03]")], "ends before the auction has gone round"),
        (TEXT.replace("Optional extra 6-Train", "Fast"), "unknown optional rule 'Fast'"),
        (TEXT + "\n" * MOST_LINES, "limit of 200,000 lines"),
    ],
    ids=range(4),
)
def test_what_is_not_read_is_refused_with_the_cause(text, cause):
    with pytest.raises(gym18xx.RecordError, match=cause):
        gym18xx.load_record(text)


def test_other_text_is_refused_as_a_transcript_and_a_record_may_be_named_txt(tmp_path):
    (file := tmp_path / "game.txt").write_text("My notes\non the game\n")
    for source in (file, file.read_text()):
        with pytest.raises(gym18xx.RecordError, match="transcript does not open with bids"):
            gym18xx.load_record(source)
    gym18xx.load_record(FILE).save(file)
    assert gym18xx.load_record(file).scores() == WORTHS


def test_an_unfinished_game_can_be_played_on(tmp_path):
    (tmp_path / "game.txt").write_text(TEXT[: TEXT.index("[18:09]")])
    env = gym18xx.env("1830", players=2)
    env.reset(options={"record": tmp_path / "game.txt", "upto": 5})
    assert env.unwrapped.game.moves_played == 5
    assert gym18xx.load_record(tmp_path / "game.txt").best_routes().revenue == 50


@pytest.mark.parametrize(("title", "players"), TABLES)
@pytest.mark.parametrize("seed", range(3))
def test_a_whole_game_comes_back_from_its_log(title, players, seed):
    game = wild_game(title, players, seed)
    read = gym18xx.load_record(log_of(game, NAMES[:players]))
    assert (read.title, read.scores(), read.end_reason) == (title, game.scores(), game.end_reason)
    assert Counter(map(moves.kind_of, history(read))) == Counter(map(moves.kind_of, history(game)))


def test_those_games_have_the_rare_lines():
    logs = [log_of(wild_game(*table, n), NAMES[: table[1]]) for table in TABLES for n in range(3)]
    rare = ["bankrupt", "discards", "exchanges a", "exchanges M", "The Discard", "(CS)", "(DH)"]
    assert [words for words in rare if not any(words in log for log in logs)] == []


def test_older_logs_leave_out_a_second_visit_and_call_the_discards_the_depot():
    def once_each(found):
        return ": " + "-".join(dict.fromkeys(found[1].split("-")))

    changed = Counter()
    for players, seed in [(players, seed) for players in (4, 6) for seed in range(3)]:
        game = wild_game("1830", players, seed)
        log = log_of(game, NAMES[:players])
        older = re.sub(r": ((?:[A-K]\d+-)+[A-K]\d+)", once_each, log)
        changed.update(routes=older != log, discards="The Discard" in log)
        read = gym18xx.load_record(older.replace("The Discard", "The Depot"))
        assert read.scores() == game.scores()
    assert changed["routes"] > 0 < changed["discards"]


def test_the_service_takes_a_transcript_as_the_body_or_as_the_record():
    answers = Answers({"house": "heuristic"})
    opened = json.loads(answer(answers, "/board/open", TEXT.encode("utf-8-sig")).body)
    assert gym18xx.load_record(opened["record"]).scores() == WORTHS
    for body in (TEXT, json.dumps({"record": TEXT})):
        reply = answer(answers, "/v1/legal-moves", body.encode())
        assert json.loads(reply.body)["scores"] == WORTHS
    # A path in a request is no file to open.
    reply = answer(answers, "/v1/legal-moves", json.dumps({"record": str(FILE)}).encode())
    assert reply.status == 422


def test_a_file_may_be_gzipped(tmp_path):
    path, packed = tmp_path / "game.txt.gz", gzip.compress(TEXT.encode())
    path.write_bytes(packed)
    assert gym18xx.load_record(path).scores() == WORTHS
    for data, cause in [(packed[:99], "Cannot unpack"), (gzip.compress(bytes(2**25)), "limit")]:
        path.write_bytes(data)
        with pytest.raises(gym18xx.RecordError, match=cause):
            gym18xx.load_record(path)


@pytest.mark.reference
@pytest.mark.parametrize("path", shared_files("records/people-1830/*.txt"))
def test_peoples_transcripts_give_the_games_of_their_records(path):
    assert history(gym18xx.load_record(path)) == history(
        gym18xx.load_record(path.with_suffix(".json.gz"))
    )
