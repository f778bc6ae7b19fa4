"""Rules that only a user's data can reach."""

import gym18xx
from positions import A, Scenario

TITLE, MAP = "branchline/title.toml", "branchline/map.toml"


def first_turn():
    """Return a game of two in which NR, with $800, is about to lay its first tile."""
    game = Scenario.of(gym18xx.Game("branchline", 2))
    game.play("buy Ferry for $20", "buy Tunnel for $60", "start NR at $80")
    while not game.pos.has_floated(0):
        game.play(*game.moves("buy 10% of NR")[:1] or ["pass"])
    return game.to("NR")


def test_a_train_that_is_sold_early_starts_the_phases_between(edit):
    edit(TITLE, "price = 400,", 'price = 400, on_sale_from = "2",')
    edit(TITLE, ', rusts = "2"', ', rusts = "3"')
    edit(TITLE, 'privates = "on sale"', 'rusts = "2"')
    game = first_turn().to("NR", "train")
    game.play("buy a 2-train from the bank for $80", "buy a 5-train from the bank for $400")
    assert (game["phase"], game["NR"]["trains"]) == ("5", ["5"])
    assert game["depot"] == {"2": 0, "3": 0, "5": None}


def test_no_tile_takes_a_slot_from_a_city(edit):
    assert "A3" in first_turn().hexes()
    edit(MAP, '"Norton", stops = [{ city = 0 }]', '"Norton", stops = [{ city = 0, slots = 2 }]')
    assert "A3" not in first_turn().hexes()


def test_a_private_brings_a_pool_share_once_the_unsold_ones_have_gone_there(edit):
    edit(TITLE, "float_percent = 50", 'float_percent = 30\nbase = "18chesapeake"')
    edit(TITLE, "revenue = 5", 'revenue = 5, brings = ["NR", 20]')
    edit(TITLE, "revenue = 15", 'revenue = 15, brings = ["NR", 10]')
    game = Scenario.of(gym18xx.Game("branchline", 2))
    game.play("buy Ferry for $20", "start NR at $80", "buy Tunnel for $60")
    assert (game[A]["shares"], game["NR"]["pool"]) == ({"NR": 30}, 60)
    assert gym18xx.load_record(game.to_record()).snapshot() == game.snapshot()
