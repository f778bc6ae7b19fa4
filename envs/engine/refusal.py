"""The message for a move that the rules refuse."""

from gym18xx.envs.engine.errors import IllegalMoveError
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import kind_of, price_of, subject_of, top_price_of
from gym18xx.envs.engine.state import Ruleset

SHOWN = 6


def describe_listed(rules: Ruleset, move: int) -> str:
    """Describe a move from a list of legal moves, with its range of prices."""
    words = rules.describe(move)
    return (
        f"{words} (up to {top_price_of(move):,})" if top_price_of(move) > price_of(move) else words
    )


def check_move(match: Match, move: int, words: str = "") -> None:
    rule = match.state.why_not(move)
    if rule is None:
        return
    state, rules = match.state, match.rules
    words = words or rules.describe(move)
    if state.finished:
        raise IllegalMoveError(f"Nobody can {words}: {rule} ({state.end_reason}).", rule)
    # The moves most like the refused one come first.
    legal = sorted(
        state.legal().to_list(),
        key=lambda other: (kind_of(other) != kind_of(move), subject_of(other) != subject_of(move)),
    )
    options = [describe_listed(rules, other) for other in legal[:SHOWN]]
    if len(legal) > SHOWN:
        options.append(f"and {len(legal) - SHOWN} more in legal_moves()")
    raise IllegalMoveError(
        f"player_{state.to_act} cannot {words}: {rule}. At move {match.history.count + 1} of "
        f"{rules.title_id} ({state.whereabouts()}) the legal moves are: {'; '.join(options)}.",
        rule,
    )
