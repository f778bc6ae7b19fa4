"""`Game` and `Move` as a user meets them."""

import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from playing import played, position_of, random_moves, richest_setting

every_title = pytest.mark.parametrize("title", TITLES)


@every_title
def test_legal_moves_are_distinct_hashable_and_told_apart_in_words(title):
    game = gym18xx.Game(**richest_setting(title))
    for _ in random_moves(game, 0):
        moves = game.legal_moves()
        assert len(moves) == len(set(moves)) == len({str(move) for move in moves})
    assert game.legal_moves() == []


@every_title
def test_a_move_from_elsewhere_is_played_exactly_when_it_is_listed(title):
    game = gym18xx.Game(**richest_setting(title))
    strays = list(dict.fromkeys(random_moves(game.clone(), 1)))
    for number, _ in enumerate(random_moves(game, 0)):
        ranges = {
            move.at(0) if move.price_range else move: move.price_range
            for move in game.legal_moves()
        }
        for move in strays[number % 40 :: 40]:
            key = move.at(0) if move.price_range else move
            lowest, highest = ranges.get(key) or (0, 0)
            if key in ranges and lowest <= (move.price or 0) <= highest:
                game.clone().play(move)
            elif "MH" not in str(move) and "use CS" not in str(move):  # accepted out of turn
                with pytest.raises(gym18xx.IllegalMoveError):
                    game.play(move)


@every_title
def test_clones_and_views_are_independent(title):
    game = played(**richest_setting(title), moves=200)
    before = position_of(game)
    for twin in (game.clone(), game.view(game.to_act)):
        assert position_of(twin) == before
        assert list(random_moves(twin, 1))
        assert position_of(game) == before


@every_title
def test_the_text_shows_every_player_throughout_a_game(title):
    game = gym18xx.Game(**richest_setting(title))
    names, kinds = [f"player_{seat}" for seat in range(game.players)], set()
    for move in random_moves(game, 0):
        if move.kind not in kinds:
            kinds.add(move.kind)
            assert all(name in str(game) for name in names)
    assert all(name in str(game) for name in names)


def test_a_priced_move_is_listed_at_its_lowest_price():
    passing, *_, bid = gym18xx.Game("1830", 4).legal_moves()
    assert (passing.kind, passing.price, passing.price_range) == ("pass", None, None)
    assert (bid.kind, bid.price, bid.price_range) == ("bid", 225, (225, 600))
    assert bid.at(225) == bid != bid.at(300)
    assert (str(bid.at(300)), bid.at(300).price_range) == ("bid $300 on BO", (225, 600))
