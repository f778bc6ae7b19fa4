import gym18xx
from gym18xx.envs.game import match_of
from gym18xx.training.evaluation.habits import TrainHabits, agreement, habits_of, main
from positions import A, B, Company
from positions.t1830 import SHORT_LINE, operating_round, stock_round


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


def train_habits(game, *moves):
    habits = TrainHabits(game.pos)
    for words in moves:
        before = match_of(game.clone())
        game.play(words)
        habits.pos = before.state
        habits.see_coming(match_of(game).history.to_list()[before.history.count])
    return habits.counts


def test_a_dump_hands_on_a_company_with_no_train():
    def dumps(percent, **company):
        game = stock_round(Company("PRR", {A: 40, B: 20}, **company), phase="5")
        return train_habits(game, f"sell {percent}% of PRR")["dumps"]

    assert (dumps(30), dumps(20), dumps(30, trains="5")) == (1, 0, 0)


def test_a_presidents_own_money_is_what_the_treasury_lacks():
    game = operating_round(Company("B&O", cash=30), tiles=SHORT_LINE)
    assert train_habits(game, "pass", "buy a 2-train from the bank for $80")["own_money"] == 50


def test_a_train_is_shuttled_if_it_goes_back_before_it_has_run():
    companies = Company("B&O", cash=30), Company("PRR", cash=30, trains="2")
    game = operating_round(*companies, tiles=SHORT_LINE)
    there, back = (f"buy a 2-train from {name} for $1" for name in ("PRR", "B&O"))
    assert train_habits(game, "pass", there, "pass", back)["shuttled"] == 1
