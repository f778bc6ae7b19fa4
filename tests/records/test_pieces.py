"""Records name each player, certificate, train and tile, and the reader follows them."""

import pytest

import gym18xx
from gym18xx import RecordError, load_record
from playing import random_moves
from sample_records import (
    ANN,
    AUCTION,
    BEFORE_THE_RUN,
    BOB,
    CY,
    FIRST_TURN,
    act,
    buy,
    passes,
    record,
    run,
)


def sell(player, *shares, percent=None):
    return act("sell_shares", player, shares=list(shares), percent=percent or 10 * len(shares))


def purchases_of_discards():
    """Yield the trains that random games buy from the discards, each with the copies there."""
    for seed in range(300):
        game = gym18xx.Game("1830", 2)
        if not sum("from the discards" in str(move) for move in random_moves(game, seed)):
            continue
        discards = []
        for action in game.to_record()["actions"]:
            train = action.get("train")
            if action["type"] == "discard_train" or "exchange" in action:
                discards.append(action.get("exchange", train))
            elif train in discards:
                yield train, [other for other in discards if other[0] == train[0]]
                discards.remove(train)


def test_pitfall_24_players_sit_as_listed_whatever_their_ids():
    game = load_record(record(*AUCTION))
    assert [player["privates"] for player in game.snapshot()["players"]] == [
        ["MH", "SV"],
        ["CA", "CS"],
        ["BO", "DH"],
    ]
    assert [player["id"] for player in game.to_record()["players"]] == [ANN, BOB, CY]


def test_players_without_ids_are_named_by_name():
    named = record(AUCTION[0] | {"entity": "Zoë"}, players=[{"name": "Zoë"}, {"name": "Al"}])
    assert load_record(named).to_record()["actions"][0]["entity"] == "Zoë"


def test_pitfall_24_a_share_is_followed_into_the_pool_and_out_again():
    sold = [*FIRST_TURN, sell(ANN, "B&O_8"), *passes(ANN)]
    from_pool = load_record(record(*sold, buy(BOB, "B&O_8"))).snapshot()
    unsold = load_record(record(*sold, buy(BOB, "B&O_7"))).snapshot()
    assert (from_pool["companies"]["B&O"]["pool"], unsold["companies"]["B&O"]["pool"]) == (0, 10)
    with pytest.raises(RecordError, match=r"does not hold \['B&O_2'\]"):
        load_record(record(*FIRST_TURN, sell(ANN, "B&O_2")))


def test_pitfall_24_the_heirs_first_two_shares_go_to_the_old_president():
    swap = [
        *FIRST_TURN,
        buy(ANN, "B&O_7"),
        *passes(ANN, BOB),
        sell(CY, "B&O_3", "B&O_1"),
        *passes(CY),
        buy(ANN, "B&O_4"),
        *passes(ANN, BOB),
    ]
    game = load_record(record(*swap, sell(CY, "B&O_8", "B&O_7")))
    assert game.snapshot()["companies"]["B&O"]["president"] == 0
    with pytest.raises(RecordError, match="does not hold"):
        load_record(record(*swap, sell(CY, "B&O_4")))


def test_pitfall_24_the_seller_of_half_a_presidency_gets_the_pools_first_share():
    dump = [
        *FIRST_TURN,
        buy(ANN, "B&O_7"),
        *passes(ANN, BOB),
        sell(CY, "B&O_3", "B&O_1", "B&O_0", percent=30),
    ]
    assert load_record(record(*dump, sell(CY, "B&O_3"))).snapshot()["players"][2]["shares"] == {}
    with pytest.raises(RecordError, match="does not hold"):
        load_record(record(*dump, sell(CY, "B&O_8")))


def test_pitfall_24_of_equal_discards_the_earliest_is_bought_as_18xx_games_demands():
    bought, offered = next(
        (train, copies) for train, copies in purchases_of_discards() if copies[0] != min(copies)
    )
    assert bought == offered[0]


def test_pitfall_24_a_company_runs_only_the_copies_that_it_owns():
    assert load_record(record(*BEFORE_THE_RUN, run("2-0"))).moves_played == len(BEFORE_THE_RUN) + 1
    with pytest.raises(RecordError, match="no train '2-2'; it has: 2-0, 2-1"):
        load_record(record(*BEFORE_THE_RUN, run("2-2")))


def test_a_tile_copy_on_the_map_cannot_be_laid_again():
    laid = act("lay_tile", "B&O", hex="J14", tile="9-3", rotation=0)
    with pytest.raises(RecordError, match="'9-3' is not in the supply"):
        load_record(record(*BEFORE_THE_RUN[:-1], laid))


def test_a_run_below_the_best_is_paid_as_run_and_saved_as_run():
    game = load_record(record(*BEFORE_THE_RUN, act("run_routes", "B&O", routes=[])))
    assert "dividend" not in {move.kind for move in game.legal_moves()}
    assert game.to_record()["actions"][-1]["routes"] == []


def test_pitfall_25_two_unsold_brown_shares_in_a_turn_need_the_option():
    # With no route B&O falls from $67 into the brown zone, a cell each turn.
    idle_turn = passes(ANN, BOB, CY, "B&O", "B&O")
    opening = [*FIRST_TURN[:-4], *passes("B&O", "B&O"), *idle_turn * 5]
    actions = [*opening, buy(ANN, "B&O_4"), buy(ANN, "B&O_5")]
    allowed = record(*actions, settings={"optional_rules": ["multiple_brown_from_ipo"]})
    assert load_record(allowed).snapshot()["players"][0]["shares"] == {"B&O": 30}
    with pytest.raises(RecordError, match=f"Action {len(actions)} .*multiple_brown_from_ipo"):
        load_record(record(*actions))


def test_pitfall_25_rotations_and_revenues_are_checked():
    with pytest.raises(RecordError, match=r"Action 17 .*rotation 2"):
        load_record(record(*FIRST_TURN[:16], FIRST_TURN[16] | {"rotation": 2}))
    with pytest.raises(RecordError, match=r"Action 25 .*earns 40.* 50"):
        load_record(record(*BEFORE_THE_RUN, run(revenue=50)))
