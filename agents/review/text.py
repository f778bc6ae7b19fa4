"""A review for the terminal."""

from gym18xx.agents.review.reviewer import Mistake, Review
from gym18xx.envs.engine.errors import printable
from gym18xx.envs.render.tables import table
from gym18xx.envs.render.words import company_in_words

STOPS = 12  # along the game, at which the chances are shown
LONGEST_MOVE, LONGEST_FAULT = 300, 2000


def cost_in_words(mistake: Mistake) -> str:
    """Where the game was all but decided, the final worth tells the loss."""
    (low, high), worth = mistake.interval, f"{mistake.worth_cost:.1%} of the mean final worth"
    if low <= 0 or mistake.cost < 0.01:
        return worth
    points, low, high = (round(100 * min(own, 1)) for own in (mistake.cost, low, high))
    return f"{points} point{'s' * (points > 1)} ({low} to {high}), and {worth}"


def fault_in_words(fault: str) -> str:
    return f"The record is reviewed as far as it is sound. {printable(fault, LONGEST_FAULT)}"


def describe(review: Review) -> str:
    names = [printable(name) for name in review.players]
    chances = [review.opening_chances, *review.win_chances]
    counts = sorted({round(stop * (len(chances) - 1) / STOPS) for stop in range(STOPS + 1)})
    rows = [[count, *(f"{chance:4.0%}" for chance in chances[count])] for count in counts]
    lines = ["Chance to win", table([["Action", *names], *rows])]
    for seat, name in enumerate(names):
        own = [mistake for mistake in review.mistakes if mistake.seat == seat]
        lines += ["", f"{name}: {'the dearest mistakes' if own else 'no mistake found'}"]
        for mistake in own:
            company = f", for {company_in_words(mistake.company)}" if mistake.company else ""
            better = ", then ".join([mistake.better, *mistake.then])
            lines += [
                f"  After action {mistake.action}, in {mistake.round}{company}",
                f"    Played  {printable(mistake.played, LONGEST_MOVE)}",
                f"    Better  {printable(better, LONGEST_MOVE)}",
                f"    Cost    {cost_in_words(mistake)}",
            ]
    if review.fault:
        lines += ["", fault_in_words(review.fault)]
    return "\n".join(lines)
