"""Files as people really save them, and saves that never leave half a file."""

import json
import os

import pytest

import gym18xx
from playing import played, position_of
from sample_records import FIRST_TURN, record

RECORD = record(*FIRST_TURN)
RECORD["players"][0]["name"] = "Zoë"
TEXT = json.dumps(RECORD, indent=1, ensure_ascii=False)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_any_usual_encoding_reads_like_a_clean_file(tmp_path, encoding, newline):
    path = tmp_path / "game.json"
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert gym18xx.load_record(path).to_record() == gym18xx.load_record(RECORD).to_record()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (TEXT[:200].encode(), "not JSON.*line"),
        (b"<html>", "not JSON"),
        (b"[1, 2]", r"object, not \[1, 2\]"),
        (b"\x1f\x8b\x81\x8d", "not UTF-8 text"),
        (TEXT.encode("cp1252"), "Save it as UTF-8"),
        (b"[" * 200_000, "nested too deeply"),
        (b'{"id": ' + b"9" * 5000 + b"}", "not JSON"),
    ],
    ids=["empty", "cut short", "a web page", "a list", "binary", "ANSI", "deep", "a huge number"],
)
def test_a_file_that_is_no_record_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "game.json").write_bytes(content)
    with pytest.raises(gym18xx.RecordError, match=cause):
        gym18xx.load_record(tmp_path / "game.json")


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(gym18xx.RecordError, match=r"absent\.json.*No such file"):
        gym18xx.load_record(str(tmp_path / "absent.json"))
    with pytest.raises(gym18xx.RecordError, match="directory"):
        gym18xx.load_record(tmp_path)


def test_json_text_given_in_place_of_a_path_is_recognised():
    with pytest.raises(gym18xx.RecordError, match=r"json\.loads"):
        gym18xx.load_record(TEXT)


def test_a_file_over_the_size_limit_is_refused(tmp_path):
    with open(tmp_path / "game.json", "wb") as file:
        file.truncate(32_000_001)
    with pytest.raises(gym18xx.RecordError, match="32,000,000 bytes"):
        gym18xx.load_record(tmp_path / "game.json")


def test_saving_replaces_the_file_and_leaves_nothing_else(tmp_path):
    path, game = tmp_path / "game.json", played(moves=50)
    path.write_text("old")
    game.save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert position_of(gym18xx.load_record(path)) == position_of(game)


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(28, "No space left"), gym18xx.InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch, failure, raised):
    def fail(_):
        raise failure

    path = tmp_path / "game.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        gym18xx.Game().save(path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize(
    "name", ["absent/game.json", "folder", "pipe", "file/game.json", "", ".", "a\0b"]
)
def test_a_path_that_cannot_be_written_gets_a_clear_error(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    os.mkfifo("pipe")
    with pytest.raises(gym18xx.InputError, match="Cannot write"):
        gym18xx.Game().save(name)
    assert sorted(os.listdir()) == ["file", "folder", "pipe"]


def test_saving_keeps_a_files_permissions_and_follows_a_link(tmp_path):
    path, link = tmp_path / "game.json", tmp_path / "latest.json"
    path.touch(0o600)
    link.symlink_to(path)
    gym18xx.Game().save(link)
    assert link.is_symlink()
    assert (path.stat().st_mode & 0o777, gym18xx.load_record(path).moves_played) == (0o600, 0)
