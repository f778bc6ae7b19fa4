"""The review: its win chances, its mistakes, its command and its measurements."""

import json
import re
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import gym18xx
from blundering import NETWORK, blunder_game
from gym18xx.agents.review.decisions import follow
from gym18xx.agents.review.judging import Judge, Verdict
from gym18xx.agents.review.networks import reviewing_policy
from gym18xx.agents.review.playouts import play_out
from gym18xx.agents.review.reviewer import Reviewer
from gym18xx.agents.service.answers import Answers
from gym18xx.agents.service.workers import answer
from gym18xx.cli import app
from gym18xx.envs.engine.moves import ACCEPT, PASS, RUN, at_price, kind_of, make
from gym18xx.envs.game import match_of
from gym18xx.training.evaluation import reviews
from gym18xx.training.evaluation.blunders import KINDS, chances_to_blunder
from playing import played


def reviewer_of(record):
    course = follow(record)
    return Reviewer(course, reviewing_policy(NETWORK, course.rules))


def ask(path, agents=(NETWORK,), **body):
    answers = Answers({name: name for name in agents})
    return json.loads(answer(answers, path, json.dumps(body).encode()).body)


@pytest.fixture(scope="module")
def review():
    return json.loads(json.dumps(asdict(reviewer_of(blunder_game()[0]).review())))


def test_a_blunder_is_the_dearest_mistake(review):
    record, before = blunder_game()
    dearest = review["mistakes"][0]
    seat = gym18xx.load_record(record, before).to_act
    assert (dearest["action"], dearest["seat"], dearest["played"]) == (
        before,
        seat,
        "buy CA for $80",
    )
    assert dearest["better"] == "buy CA for $320"
    assert 0 < dearest["interval"][0] < dearest["cost"] < dearest["interval"][1]
    assert len(review["mistakes"]) <= 3


def test_the_chances_are_those_after_each_action(review):
    agent, games = gym18xx.load_agent(NETWORK), gym18xx.replay(blunder_game()[0])
    assert np.allclose(
        review["win_chances"], [agent.win_chances(game) for game in games], atol=1e-6
    )


def test_the_boards_slices_add_up_to_the_whole_review(review):
    marks, reply = [], {"progress": {}, "done": 0}
    while reply["done"] < 1:
        reply = ask("/board/mistakes", record=blunder_game()[0], **reply["progress"])
        marks += [mark["mistake"] for mark in reply["marks"]]
    assert sorted(marks, key=lambda mistake: -mistake["cost"]) == review["mistakes"]
    odd = ask("/board/mistakes", record=blunder_game()[0], suspects=[[9999, 1, 0]])
    assert "not this record's" in odd["detail"]


def test_the_command_and_the_service_agree(tmp_path):
    game = gym18xx.Game("1830", 4)
    game.play(game.legal_moves()[2].at(400))  # for CS
    game.play(game.legal_moves()[0])
    game.save(tmp_path / "game.json")
    command = ["review", str(tmp_path / "game.json"), "--agent", NETWORK, "--upto", "1"]
    printed = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert printed == ask("/v1/review", record=game.to_record(), upto=1)
    assert printed == json.loads(
        CliRunner().invoke(app, [*command, "--json", "--workers=2"]).stdout
    )
    assert len(printed["win_chances"]) == 1
    text = CliRunner().invoke(app, command).stdout
    assert printed["mistakes"]
    assert all(f"Better  {mistake['better']}" in text for mistake in printed["mistakes"])


@pytest.mark.parametrize("action", [{"type": "par"}, {"entity": 1}, "pass"])
def test_a_record_is_reviewed_up_to_its_bad_action(tmp_path, action):
    record = played("1830", moves=6).to_record()
    sound = ask("/v1/review", record=record, upto=2)
    record["actions"][2] = action
    (file := tmp_path / "game.json").write_text(json.dumps(record))
    found = ask("/v1/review", record=record)
    assert found["fault"].startswith("Action 3")
    assert found | {"fault": None} == sound == ask("/v1/review", record=record, upto=2)
    printed = CliRunner().invoke(app, ["review", str(file), "--agent", NETWORK, "--upto", "5"])
    assert found["fault"] in printed.stdout
    with pytest.raises(gym18xx.RecordError):
        gym18xx.load_record(file)


def test_a_transcript_is_reviewed_up_to_its_bad_line():
    file = Path(__file__).parents[1] / "records/transcripts/short-1830.txt"
    rows = file.read_text().split("\n")
    last = next(number for number, row in enumerate(rows) if "-- Stock Round 1 --" in row)
    text = "\n".join([*rows[: last + 1], "Somebody dances", *rows[last + 1 :]])
    count = len(list(gym18xx.replay("\n".join(rows[: last + 1]))))
    found, opened = ask("/v1/review", record=text, upto=0), ask("/v1/suggest", record=text)
    assert (found["win_chances"], found["fault"]) == ([], None)
    assert opened["detail"].startswith(f"Line {last + 2} ")
    board = json.loads(answer(Answers({}), "/board/open", text.encode()).body)
    assert (board["actions"], board["fault"]) == (count, opened["detail"])


def test_a_better_move_that_leaves_the_played_one_open_has_its_sequel():
    reviewer = reviewer_of(blunder_game()[0])
    sale = next(own for own in reviewer.decisions if own.action == blunder_game()[1])
    legal = sale.match.state.legal().to_list()
    verdict = Verdict(sale.played[0], 0.1, (0, 1), 0.1, (0, 1))
    other = next(move for move in legal if kind_of(move) not in (PASS, kind_of(sale.played[0])))
    assert reviewer.mistake(replace(sale, played=(other,)), verdict).then
    dearer = at_price(sale.played[0], 320)
    assert reviewer.mistake(sale, replace(verdict, better=dearer)).then == []


def test_a_mistake_that_is_made_again_in_its_round_is_listed_once(monkeypatch):
    game = gym18xx.Game("1830", 3)
    for _ in range(5):
        game.play(game.legal_moves()[0])
    reviewer = reviewer_of(game.to_record())
    monkeypatch.setattr(Judge, "suspicion", lambda judge, bar: (1.0, make(PASS)))
    costs = iter([0.1, 0.4, 0.3, 0.2, 0.5])
    monkeypatch.setattr(Judge, "verdict", lambda *_: Verdict(7, next(costs), (0, 1), 0, (0, 1)))
    assert [(own.action, verdict.cost) for own, verdict in reviewer.findings()] == [
        (2, 0.5),
        (3, 0.4),
        (1, 0.3),
    ]


@pytest.mark.parametrize(("end", "word"), [(0, "refuse"), (1, "accept")])
def test_advice_on_an_offer_depends_on_its_price(end, word):
    game, bot = gym18xx.Game("1830", 4, ["deals"], seed=1), gym18xx.load_agent(NETWORK, seed=1)
    while True:
        state = match_of(game).state
        pairs = zip(game.legal_moves(), state.legal().to_list(), strict=True)
        deals = [move for move, code in pairs if state.needs_consent(code)]
        if deals and re.match("buy a 2-train", str(deals[0])) and deals[0].price_range[1] > 500:
            break
        game.play(bot.choose(game))
    game.play(deals[0].at(deals[0].price_range[end]))
    assert ask("/board/advice", record=game.to_record())["move"] == f"{word} the offer"


def test_a_review_needs_a_network():
    with pytest.raises(gym18xx.InputError, match=r"needs a network.*1889.*gym18xx train"):
        reviewer_of(gym18xx.Game("1889").to_record())
    record = gym18xx.Game("1830").to_record()
    assert "offers none for 1830" in ask("/v1/review", ["greedy"], record=record)["detail"]
    refusal = ask("/v1/review", ["greedy", NETWORK], record=record, agent="greedy")
    assert "has no network" in refusal["detail"]
    assert ask("/v1/review", ["greedy", NETWORK], record=record)["mistakes"] == []


def test_the_same_move_meets_the_same_luck_and_other_copies_other_luck():
    match = match_of(played("1830", moves=40))
    line = (match.state.legal().to_list()[0],)
    values = play_out(reviewing_policy(NETWORK, match.rules), match, [line, line], 3, 40, seed=1)
    assert (values[0] == values[1]).all()
    assert len(set(values[0, :, 1])) == 3


@pytest.mark.parametrize(("variant", "more"), [("westerman", 1), ("indianapolis_secret", 8)])
def test_a_sealed_bid_moves_no_chance_and_is_not_judged(variant, more):
    rows = []
    for price in (50, 400):
        game = gym18xx.Game("1835", 4, [variant], seed=0)
        game.play(game.legal_moves()[1].at(price))
        for _ in range(more):
            game.play(game.legal_moves()[0])
        reviewer = reviewer_of(game.to_record())
        assert reviewer.decisions == []
        rows.append(reviewer.chances())
    assert rows[0] == rows[1]


def test_a_deal_is_judged_with_its_answer_and_a_run_only_if_it_falls_short():
    record = played("1830", 4, ["deals"], moves=900).to_record()
    decisions = reviewer_of(record).decisions
    deals = [own for own in decisions if own.match.state.needs_consent(own.played[0])]
    assert {own.played[1:] for own in deals} == {(ACCEPT,)}
    assert RUN not in {kind_of(own.played[0]) for own in decisions}
    place = next(n for n, own in enumerate(record["actions"]) if own.get("routes"))
    short = record["actions"][place] | {"routes": []}
    record["gym18xx"]["offers"] = []
    last = reviewer_of(record | {"actions": [*record["actions"][:place], short]}).decisions[-1]
    assert (last.action, kind_of(last.played[0])) == (place, RUN)


def test_each_kind_of_blunder_is_a_legal_move_that_was_not_played():
    games = [match_of(reviews._bots_game(NETWORK, seed)) for seed in range(3)]
    for kind in KINDS:
        game, places = next((own, ps) for own in games if (ps := chances_to_blunder(own, kind)))
        match, history, blunders = game.restarted(), game.history.to_list(), dict(places)
        for count, move in enumerate(history):
            if count in blunders:
                assert blunders[count] != move
                assert match.state.why_not(blunders[count]) is None
            match.apply(move)


def test_the_calibration_error_is_the_gap_between_chances_and_outcomes():
    def games(*winners):
        chances = np.array([[0.75, 0.25]] * 4)
        return [reviews.Forecasts(chances, chances, np.eye(2)[seat]) for seat in winners]

    assert reviews.calibration_error(games(0, 0, 0, 1))[0] == 0
    assert reviews.calibration_error(games(0, 1))[0] == 0.25


def test_calibration_reads_a_folder_and_leaves_out_what_is_no_whole_game(tmp_path):
    for seed in range(2):
        played("mergers", 3, seed=seed).save(tmp_path / f"{seed}.json")
    played("mergers", 3, moves=9).save(tmp_path / "part.json")
    (tmp_path / "bad.json").write_text("[")
    result = CliRunner().invoke(reviews.app, ["calibration", str(tmp_path), "--agent", NETWORK])
    assert "In 2 games the calibration error is" in result.stdout
