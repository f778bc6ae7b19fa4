"""A study's measures agree with what the public interface shows of the same game."""

import re
from collections import Counter

import pytest

import gym18xx
from gym18xx.envs.game import match_of
from gym18xx.training.evaluation.study.observers import observer_of


def watch(title, players, variants=(), agent="heuristic", seed=1, max_moves=20_000):
    """Return the facts, each move with its round and the snapshots around it, and the game."""
    game = gym18xx.Game(title, players, variants, seed, max_moves)
    player, observer = gym18xx.load_agent(agent, seed), observer_of(title)(match_of(game).state)
    steps, before = [], game.snapshot()
    while not game.finished:
        move, place, seat = player.choose(game), repr(game), game.to_act
        revenue = game.best_routes().revenue if move.kind == "run_routes" else 0
        game.play(move)
        observer.see(move._code)
        after = game.snapshot()
        round_ = re.search(r"(operating|stock) round [\d.]+|$", place)[0]
        steps.append(Step(move, round_, seat, revenue, before, after))
        before = after
    facts = observer.conclude()
    assert {name.partition(".")[0] for name in facts} <= set(observer.measures)
    return {name: v[0] if len(v) == 1 else v for name, v in facts.items()}, steps, game


class Step:
    def __init__(self, move, round_, seat, revenue, before, after):
        self.kind, self.words, self.price = move.kind, str(move), move.price
        self.round, self.seat, self.revenue = round_, seat, revenue
        self.before, self.after = before, after


def family(facts, name):
    return {key.partition(".")[2]: v for key, v in facts.items() if key.startswith(f"{name}.")}


def operating_rounds(steps):
    return list(dict.fromkeys(step.round for step in steps if step.round.startswith("operating")))


@pytest.fixture(scope="module")
def bonds():
    return watch("1830", 4, ["bonds"])


@pytest.fixture(scope="module")
def packet():
    return watch("1835", 4)


def test_length_seats_and_bonds(bonds):
    facts, steps, game = bonds
    kinds, scores = Counter(step.kind for step in steps), game.scores()
    assert facts["moves"] == game.moves_played
    assert facts["operating_rounds"] == len(operating_rounds(steps))
    assert facts["stock_rounds"] == int(re.search(r"\d+", steps[-1].round)[0])
    assert list(family(facts, "wins_by_seat").values()) == [s == max(scores) for s in scores]
    assert facts["worth_by_seat.4th"] == pytest.approx(4 * scores[3] / sum(scores) - 1, abs=1e-5)
    assert facts["bonds_issued"] == kinds["issue_bonds"] > 0
    assert sum(family(facts, "bonds_by_class").values()) == kinds["issue_bonds"]
    assert (facts["bonds_redeemed"], facts["bonds_bought"]) == (
        kinds["redeem_bonds"],
        kinds["buy_bond"],
    )


@pytest.mark.parametrize("played", ["bonds", "packet"])
def test_a_train_arrives_in_the_round_when_a_company_first_owns_one(played, request):
    facts, steps, _ = request.getfixturevalue(played)
    rounds, arrivals = operating_rounds(steps), {}
    for step in steps:
        for company in step.after["companies"].values():
            for train in company["trains"]:
                if train not in arrivals:
                    arrivals[train] = rounds.index(step.round) + 1
    assert family(facts, "train_round") == arrivals
    assert {train for train, sold in family(facts, "train_sold").items() if sold} == set(arrivals)


def test_the_auctions_prices_are_what_the_players_paid(bonds):
    facts, steps, _ = bonds
    players = next(s.after["players"] for s in steps if "BO" in str(s.after["players"]))
    prices = family(facts, "opening_price")
    assert len(prices) == 6
    for player in players:
        assert player["cash"] == 600 - sum(prices[name] for name in player["privates"])


def test_a_round_with_no_decision_counts_and_so_does_a_bankruptcy():
    facts, steps, game = watch("1830", 4, agent="random", seed=2)
    assert game.end_reason == "bankrupt"
    assert facts["bankruptcy"] == 1
    turns = {round_.split()[-1].partition(".")[0] for round_ in operating_rounds(steps)}
    idle = facts["stock_rounds"] - len(turns)
    assert idle > 0
    assert facts["operating_rounds"] == len(operating_rounds(steps)) + idle


def test_the_start_packet_of_1835(packet):
    facts, steps, game = packet
    wins = list(family(facts, "wins_by_seat").values())
    bought = [(re.match(r"buy (?:minor )?(\S+) for", s.words), s) for s in steps if s.kind == "bid"]
    buyers = {found[1]: step.seat for found, step in bought}
    assert family(facts, "opening_price") == {found[1]: step.price for found, step in bought}
    assert family(facts, "opening_wins") == {item: wins[seat] for item, seat in buyers.items()}
    assert list(family(facts, "buys_bayern").values()).index(1) == buyers["BY_D"]
    assert list(family(facts, "wins_by_first_item")) == list(buyers)[:4]
    first = [s for s in steps if s.round == "stock round 1" and s.kind in ("bid", "buy_shares")]
    assert facts["first_round_sales"] == len(first)
    assert facts["bankruptcy"] == any(player["bankrupt"] for player in game.snapshot()["players"])


def test_bayern_prussia_and_the_dividends_of_1835(packet):
    facts, steps, _ = packet
    inherited, changes, paid, runs = 0, 0, Counter(), Counter()
    for step in steps:
        for name, old in step.before["companies"].items():
            new = step.after["companies"].get(name)
            if name.isdigit():
                inherited += old["cash"] if new is None else 0
            else:
                changes += -1 != old["president"] != new["president"] != -1
    assert facts["prussia_cash"] == inherited > 0
    assert facts["president_changes"] == changes
    running = next(s for s in steps if s.after["companies"].get("BY", {}).get("floated"))
    assert facts["rounds_before_bayern"] == len(operating_rounds(steps[: steps.index(running)]))
    actions = packet[2].to_record()["actions"]
    revenues = iter(step.revenue for step in steps if step.kind == "run_routes")
    for action in actions:
        if action["type"] == "run_routes":
            runs[action["entity"]] = next(revenues)
        elif action["type"] == "dividend" and action["kind"] == "payout":
            paid[action["entity"]] += runs[action["entity"]]
    assert facts["southern_dividends"] == pytest.approx(
        (paid["BY"] + paid["SX"]) / paid.total(), abs=1e-5
    )
    rounds = facts["operating_rounds"] - facts["rounds_before_bayern"]
    assert facts["dividend.BY"] == pytest.approx(paid["BY"] / rounds / 10)


def test_the_places_of_indianapolis_cost_their_winning_bids():
    facts, steps, _ = watch("1835", 4, ["indianapolis"], max_moves=80)
    bids = [re.match(r"bid \D*(\d+)\D* for place (\d)", step.words) for step in steps]
    prices = {int(bid[2]): int(bid[1]) for bid in bids if bid}
    assert prices
    assert list(family(facts, "place_price").values()) == [prices.get(p, 0) for p in range(1, 5)]


def test_the_minors_of_wales():
    facts, steps, _ = watch("1825", 3, ["wales"])
    start = next(step for step in steps if step.words.startswith("start TV"))
    assert start.words == f"start TV at £{facts['minor_par.TV']:.0f}"
    assert start.round == f"stock round {facts['minor_round.TV']:.0f}"
    assert facts["minor_wins.TV"] == list(family(facts, "wins_by_seat").values())[start.seat]
    assert facts["opening_price.C&W"] == 130


def test_the_first_shares_of_the_merger_game():
    facts, steps, game = watch("mergers", 4)
    prices = family(facts, "opening_price")
    start = sum(player["cash"] for player in steps[0].before["players"])
    end = next(step.after for step in steps if step.after["step"] == "turn")
    assert sum(prices.values()) == start - sum(player["cash"] for player in end["players"]) > 0
    assert facts["dividends"] == game.snapshot()["dividends_paid"]
