"""Undo, redo, chat and programmed actions."""

import pytest

import gym18xx
from sample_records import ANN, AUCTION, BOB, CY, act, record

SV, CS, DH, MH = AUCTION[:4]
UNDO, REDO, CHAT = act("undo", ANN), act("redo", ANN), act("message", BOB, message="hello")
PROGRAM = act("program_share_pass", CY)
WITH_GAPS = [action | {"id": id_} for action, id_ in zip(AUCTION, (1, 2, 5, 6), strict=False)]


def undo_to(id_):
    return UNDO | {"action_id": id_, "id": 70 + id_}


def standing(*actions):
    written = gym18xx.load_record(record(*actions)).to_record()["actions"]
    return " ".join(action["company"] for action in written if "message" not in action)


def test_undo_cancels_the_last_standing_action():
    assert standing(SV, CS, DH, UNDO) == "SV CS"
    assert standing(SV, CS, DH, UNDO, UNDO) == "SV"
    assert standing(SV, CS, UNDO, CS, DH) == "SV CS DH"


def test_an_undone_action_is_not_checked():
    assert standing(SV, CS | {"price": -1}, UNDO) == "SV"


def test_undo_to_0_cancels_everything():
    assert standing(SV, CS, undo_to(0)) == ""


def test_redo_restores_the_latest_undo_first():
    assert standing(SV, CS, DH, MH, UNDO, undo_to(1), REDO) == "SV CS DH"
    assert standing(SV, CS, DH, MH, UNDO, undo_to(1), REDO, REDO) == "SV CS DH MH"


def test_chat_keeps_the_redo_stack_and_any_other_action_empties_it():
    assert standing(SV, CS, UNDO, CHAT, REDO) == "SV CS"
    with pytest.raises(gym18xx.RecordError, match=r"Action 5 .*nothing to redo"):
        standing(SV, CS, UNDO, PROGRAM, REDO)


def test_an_undo_with_nothing_to_undo_does_nothing_as_on_the_site():
    assert standing(CHAT, UNDO, REDO, SV) == "SV"


def test_the_auto_actions_of_a_message_survive_every_undo():
    chat = CHAT | {"auto_actions": [CS]}
    assert standing(SV, chat, DH, undo_to(1)) == "SV CS"
    assert standing(SV, chat, DH, UNDO, UNDO, REDO) == "SV CS"


def test_the_auto_actions_of_a_message_leave_the_redo_stack_alone():
    assert standing(SV, CS, UNDO, CHAT | {"auto_actions": [DH]}, REDO) == "SV CS DH"


@pytest.mark.parametrize("silent", [PROGRAM, act("log", ANN, message="note")])
def test_programs_and_logs_are_dropped_but_count_for_undo(silent):
    assert standing(SV, silent, CS) == "SV CS"
    assert standing(SV, CS, silent, UNDO) == "SV CS"


def test_auto_actions_follow_their_action_and_stand_or_fall_with_it():
    with_followers = CS | {"auto_actions": [DH, PROGRAM, MH]}
    assert standing(SV, with_followers) == "SV CS DH MH"
    assert standing(SV, with_followers, UNDO) == "SV"
    assert standing(SV, with_followers, UNDO, REDO) == "SV CS DH MH"
    assert standing(SV, PROGRAM | {"auto_actions": [CS]}) == "SV CS"


def test_upto_and_replay_count_standing_actions():
    game = record(SV, CHAT, CS, UNDO, CS | {"auto_actions": [DH]})
    assert [step.to_act for step in list(gym18xx.replay(game))] == [1, 2, 0]
    assert [gym18xx.load_record(game, upto).to_act for upto in range(4)] == [0, 1, 2, 0]


def test_pitfall_23_undo_matches_ids_and_not_places():
    assert standing(*WITH_GAPS, undo_to(5)) == "SV CS DH"
    assert standing(*WITH_GAPS, undo_to(5), REDO | {"id": 80}) == "SV CS DH MH"


def test_pitfall_23_a_bare_undo_skips_chat():
    assert standing(SV, CS, CHAT, CHAT, UNDO) == "SV"


def test_pitfall_23_an_unknown_id_is_a_clear_error():
    with pytest.raises(gym18xx.RecordError, match=r"Action 73 .*action_id 3 "):
        standing(*WITH_GAPS, undo_to(3))


def test_an_action_without_an_id_does_not_take_over_anothers():
    assert standing(SV | {"id": 3}, CS | {"id": 4}, DH | {"id": None}, undo_to(3)) == "SV"
