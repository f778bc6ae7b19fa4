import gym18xx
from gym18xx.envs.game import match_of
from gym18xx.training.evaluation.habits import agreement, habits_of, main


def played(name, seed=0):
    game, agent, moves = gym18xx.Game("1830", 3, seed=seed), gym18xx.load_agent(name, seed), []
    while not game.finished:
        moves.append(agent.choose(game))
        game.play(moves[-1])
    return game, [str(move) for move in moves]


def test_habits_count_the_games_own_moves():
    game, moves = played("random")
    facts = habits_of(match_of(game))
    assert sum(facts["withholds"]) == moves.count("withhold") > 0
    assert len(facts["withholds"]) == moves.count("withhold") + moves.count("pay out")
    assert facts["sales"] == [sum(move.startswith("sell") for move in moves)]


def test_an_agent_agrees_with_its_own_game_and_not_with_anothers():
    match = match_of(played("trained[temperature=0]")[0])
    assert all(is_same for _, is_same, _ in agreement("trained[temperature=0]", match))
    assert not all(is_same for _, is_same, _ in agreement("greedy", match))


def test_the_command_prints_both_tables_and_leaves_out_a_bad_file(tmp_path, capsys):
    played("heuristic")[0].save(tmp_path / "game.json")
    (tmp_path / "bad.json").write_text("{")
    main(str(tmp_path), "greedy", 1)
    printed = capsys.readouterr()
    assert "Price of CA" in printed.out
    assert "lay_tile" in printed.out
    assert "bad.json" in printed.err
