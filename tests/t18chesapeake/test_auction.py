"""The draw of CV's company, and the opening auction."""

import pytest

import gym18xx
from positions import A, B, C, Scenario
from positions.t18chesapeake import WHOLE_AUCTION, new_game

COMPANIES = ["PRR", "PLE", "SRR", "B&O", "C&O", "LV", "C&A", "N&W"]


def drawn(game):
    """Return CV's company, in a game that has not begun."""
    (name,) = {words.split()[1] for words in Scenario.of(game).clone().play(*WHOLE_AUCTION).moves()}
    return name


def loaded(**keys):
    """Return a game from a record as the site writes it."""
    players = [{"name": name} for name in ("Ann", "Bob", "Cy")]
    return gym18xx.load_record({"title": "18Chesapeake", "players": players, "actions": [], **keys})


@pytest.mark.parametrize(("players", "cash"), [(2, 1200), (3, 800), (4, 600), (5, 480), (6, 400)])
def test_the_players_share_2400_of_the_banks_8000(players, cash):
    game = new_game(players)
    assert (game.cash(), game["bank"], game.to_act) == ([cash] * players, 5600, A)


@pytest.mark.parametrize("seed", [*range(8), 2**31 - 1, 2**31 + 2, 10**15 + 3])
def test_the_seed_draws_cvs_company_and_a_record_keeps_it(seed):
    game, name = new_game(seed=seed), COMPANIES[(5 * seed + 1) % 8]
    record = game.to_record()
    assert drawn(game) == drawn(gym18xx.load_record(record)) == name
    assert COMPANIES[(5 * record["settings"]["seed"] + 1) % 8] == name  # as the site reads it
    assert drawn(loaded(id=1, settings={"seed": seed})) == name


@pytest.mark.parametrize("settings", [{}, {"settings": None}, {"settings": {"seed": None}}])
@pytest.mark.parametrize(("id_", "name"), [(3, "PRR"), ("12", "LV"), ("hs_ab2cd_1", "B&O")])
def test_without_a_seed_the_first_digits_of_the_records_id_draw_it(id_, name, settings):
    game = loaded(id=id_, **settings)
    assert drawn(game) == drawn(gym18xx.load_record(game.to_record())) == name


def test_a_record_with_neither_a_seed_nor_digits_is_refused():
    with pytest.raises(gym18xx.RecordError, match="'seed'"):
        loaded(id="abc")


def test_the_draw_is_open_to_every_seat():
    games = [new_game(seed=seed) for seed in range(8)]
    for game in games:
        assert [drawn(game.view(seat)) for seat in (A, B, C)] == [drawn(game)] * 3
    assert len({str(game) for game in games}) == 8
    seen = set()
    for seed in range(8):
        env = gym18xx.env("18chesapeake", 3)
        env.reset(options={"record": games[seed].to_record()})
        seen.add(env.observe("player_1")["observation"].tobytes())
    assert len(seen) == 8


def test_every_bid_is_a_multiple_of_5():
    game = new_game()
    assert game.prices("bid on B&S") == (55, 800)
    assert [price for price in range(51, 66) if game.allows(f"bid ${price} on B&S")] == [55, 60, 65]
    game.set_cash(799)
    assert game.prices("bid on B&S") == (55, 795)


def test_a_bid_in_a_contest_is_a_multiple_of_5_too():
    game = new_game().play("bid $45 on C-P", "bid $50 on C-P", "buy D&R")
    assert (game.to_act, game.prices("bid on C-P")) == (A, (55, 800))
    assert "multiple of 5" in game.refusal("bid $56 on C-P")


@pytest.mark.parametrize(("answer", "most"), [("pass", 100), ("bid $705 on CV", 800)])
def test_only_the_highest_bid_on_a_private_commits_cash(answer, most):
    game = new_game().play("bid $700 on CV", answer, "pass")
    assert game.prices("bid on B&S") == (55, most)


def test_a_leading_bid_counts_toward_its_own_raise_and_a_beaten_one_is_no_extra_cash():
    game = new_game().play("bid $300 on CV", "pass", "pass", "bid $400 on B&OR", "pass", "pass")
    assert game.prices("bid on CV") == (305, 400)
    game.play("pass", "bid $305 on CV", "pass")
    assert game.prices("bid on CV") == (310, 400)


@pytest.mark.parametrize(("bid", "legal"), [(780, True), (785, False)])
def test_committed_cash_cannot_buy_the_first_private(bid, legal):
    assert new_game().play(f"bid ${bid} on CV", "pass", "pass").allows("buy D&R for $20") == legal


def test_a_beaten_bid_still_earns_a_place_in_the_contest():
    game = new_game().play("bid $45 on C-P", "bid $50 on C-P", "buy D&R", "bid $55 on C-P")
    assert game.to_act == B
    assert (game.play("pass")[A]["privates"], game.cash(A, B)) == (["C-P"], [745, 800])


def test_a_beaten_bidder_who_has_committed_the_cash_elsewhere_can_only_drop_out():
    game = new_game().play("bid $45 on C-P", "bid $50 on C-P", "pass", "bid $800 on CV", "buy D&R")
    assert (game.to_act, game.moves()) == (A, ["pass"])
    assert game.play("pass")[B]["privates"] == ["C-P", "D&R"]


def test_d_and_r_falls_by_five_a_lap_until_the_next_player_must_take_it():
    game = new_game()
    for price in (15, 10, 5):
        assert game.play("pass", "pass", "pass").prices("buy D&R") == (price, price)
    game.play("pass", "pass", "pass")
    assert (game[A]["privates"], game.cash(A), game.to_act) == (["D&R"], 800, B)


def test_b_and_or_brings_one_b_and_o_share():
    game = new_game().play(*WHOLE_AUCTION[:5])
    assert (game.holders("B&O"), game.cash(B), game["companies"]) == ({B: 10}, 660, {})


@pytest.mark.parametrize("par", [70, 80, 95])
def test_cvs_buyer_at_once_chooses_the_drawn_companys_par_and_presides(par):
    game = new_game(seed=3).play(*WHOLE_AUCTION)
    assert (game.to_act, len(game.moves("start PRR")), len(game.moves())) == (C, 3, 3)
    assert not game.allows(f"start PLE at ${par}")
    game.play(f"start PRR at ${par}")
    assert (game.holders("PRR"), game["PRR"]["price"], game.cash(C)) == ({C: 20}, par, 550)
    assert (game.where, game.to_act) == ("stock round 1, stock", A)


def test_cv_may_bring_b_and_o_to_one_player_while_another_has_its_share():
    game = new_game(seed=2).play(*WHOLE_AUCTION, "start B&O at $80")
    assert (game.holders("B&O"), game["B&O"]["president"]) == ({B: 10, C: 20}, C)
