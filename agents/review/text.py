"""A review for the terminal."""

from gym18xx.agents.review.reviewer import Mistake, Review
from gym18xx.envs.engine.errors import printable
from gym18xx.envs.render.tables import table
from gym18xx.envs.render.words import company_in_words

STOPS = 12  # along the game, at which the chances are shown
LONGEST_MOVE = 300


def cost_in_words(mistake: Mistake) -> str:
    """Where the game was all but decided, the final worth tells the loss."""
    (low, high), worth = mistake.interval, f"{mistake.worth_cost:.1%} of the mean final worth"
    if low <= 0 or mistake.cost < 0.01:
        return worth
    points, low, high = (round(100 * min(own, 1)) for own in (mistake.cost, low, high))
    return f"{points} point{'s' * (points > 1)} ({low} to {high}), and {worth}"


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
            lines += [
                f"  After action {mistake.action}, in {mistake.round}{company}",
                f"    Played  {printable(mistake.played, LONGEST_MOVE)}",
                f"    Better  {printable(mistake.better, LONGEST_MOVE)}",
                f"    Cost    {cost_in_words(mistake)}",
            ]
    return "\n".join(lines)
