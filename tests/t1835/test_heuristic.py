"""The heuristic: its strength, its games against itself, and the freezing of version 1."""

from collections import Counter
from pathlib import Path

import gym18xx
from gym18xx.envs.game import checked_code, match_of
from gym18xx.training.evaluation.arena import run_arena
from t1835.games import GAMES, SAMPLE, finished, in_each, play

GOLDEN = Path(__file__).with_name("heuristic-v1.txt")
FROZEN_GAMES = [(4, []), (3, ["maslen", "stroup"])]


def playthrough():
    """Return the frozen games, with a line for each round."""
    lines = []
    for players, variants in FROZEN_GAMES:
        for game, move in play(["heuristic-v1"] * players, variants, seed=1835):
            pos = match_of(game).state
            head = f"{'+'.join(variants) or 'base'}, {pos.round.describe(pos)}:"
            if not lines or not lines[-1].startswith(head):
                lines.append(head)
            lines[-1] += f" {move};"
        lines.append(f"scores: {game.scores()}")
    return lines


def test_version_1_still_plays_its_stored_games():
    assert playthrough() == GOLDEN.read_text(encoding="utf-8").splitlines()


def test_it_beats_three_random_players():
    result = run_arena(["heuristic", *["random"] * 3], "1835", [], 2 * GAMES or 24, seed=35)
    assert result["agents"][0]["win_rate"] >= 0.9


def test_among_four_heuristics_prussia_forms_and_the_bank_breaks():
    games = [finished(["heuristic"] * 4, seed=700_000 + n) for n in range(2 * GAMES or 10)]
    whole = [g.end_reason == "bank" and g.snapshot()["companies"]["PR"]["floated"] for g in games]
    moves = sum(game.moves_played for game in games) / len(games)
    print(f"{sum(whole)} of {len(games)} games, of {moves:.0f} moves on average")
    assert sum(whole) >= 0.9 * len(games)
    assert len({tuple(game.scores()) for game in games}) == len(games)


@in_each(SAMPLE)
def test_in_every_opening_each_seat_gets_part_of_the_packet_and_no_deal_is_proposed(
    players, variants
):
    for game, move in play(["heuristic"] * players, variants, seed=5):
        pos = match_of(game).state
        assert not pos.needs_consent(checked_code(game, move))
        if pos.turn == 1 and pos.operating_round:
            assert set(pos.buyer) >= set(range(players))
        if pos.turn == 5:
            assert pos.items_left == 0
            break


def test_it_uses_the_whole_game():
    words = Counter(
        " ".join(str(move).split()[:1] + str(move).split()[4:5] * str(move).startswith("use"))
        for seed in range(4)
        for _, move in play(["heuristic"] * 4, seed=seed)
    )
    assert {"form", "exchange", "withhold", "sell", "place", "use lay", "use place"} <= set(words)


def test_it_remembers_nothing_but_its_dice():
    veteran = gym18xx.load_agent("heuristic", 1)
    for game, _ in play(["heuristic"] * 4, seed=2):
        if game.moves_played % 5 == 0:
            fresh = gym18xx.load_agent("heuristic", 2)
            fresh.bot_for("1835").dice.state = veteran.bot_for("1835").dice.state
            assert fresh.choose(game) == veteran.choose(game)


if __name__ == "__main__":
    GOLDEN.write_text("\n".join(playthrough()) + "\n", encoding="utf-8")
