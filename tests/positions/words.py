"""A test names a move by the game's own words for it, such as "sell 20% of PRR".

The first words are enough if they fit only one legal move. A move that is not listed needs all of
them, so that a slip of the pen is an error and not a refusal. A price may be any amount, or be
left out for the lowest: "bid $80 on DH" or "bid on DH".
"""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import product

from gym18xx.envs.engine.moves import BUY_SHARE, MAX_PRICE, at_price, make
from gym18xx.envs.engine.position import POOL, UNSOLD

MONEY = re.compile(r"(?: for| of| and pay)?(?<! on) [$£¥M](\d[\d,]*)")  # "on M15" is a hex


def begins_with(words, start):
    return not start or f"{words} ".startswith((f"{start} ", f"{start},"))


def code_of(match, words):
    """Return the packed move that the words name, legal or not."""
    rules, state = match.rules, match.state
    found = _fitting(rules, state.legal().to_list(), words)
    if not found:
        found = _fitting(rules, _unlisted(rules, _split(words)[0]), words)
        if len(found) > 1:  # a private is bought in the same words in the auction and later
            found = [code for code in found if state.step.choice_for(code)] or found[:1]
    if len(found) != 1:
        raise LookupError(f"'{words}' names {[rules.describe(code) for code in found]}")
    return found[0]


def _split(words):
    """Return the words without their price, and the price or None."""
    money = MONEY.search(words)
    return MONEY.sub("", words), money and int(money[1].replace(",", ""))


def _fitting(rules, codes, words):
    start, price = _split(words)
    found = []
    for code in codes:
        if price is not None and (rules.is_priced(code) or len(_wordings(rules, code)) > 1):
            code = at_price(code, price)
        own_words, own_price = _split(rules.describe(code))
        if begins_with(own_words, start) and price in (None, own_price):
            found.append(code)
    return found


def _wordings(rules, code):
    return {rules.describe(at_price(code, price)) for price in (0, MAX_PRICE)}


def _unlisted(rules, words):
    for kind in _kinds_by_verb(rules)[words.split()[0]]:
        yield from _moves_by_words(rules, kind).get(words, [])


@cache
def _kinds_by_verb(rules):
    kinds = defaultdict(set)
    for kind in range(64):
        with suppress(KeyError):
            rules.kind_name(kind)
            for code in _distinct(rules, [make(kind, subject) for subject in (0, 1)]):
                for words in _wordings(rules, code):
                    kinds[words.split()[0]].add(kind)
    return kinds


@cache
def _moves_by_words(rules, kind):
    """Return every move of a kind, by its words without the price."""
    choice = getattr(rules, "choices", {}).get(kind)
    is_share = choice is not None and choice.usual_kind == BUY_SHARE
    subjects = _distinct(rules, [make(kind, subject) for subject in range(256)])
    details = _distinct(
        rules, [make(kind, 0, n) for n in ((POOL, UNSOLD) if is_share else range(256))]
    )
    rotations = _distinct(rules, [make(kind, 0, 0, rotation) for rotation in range(6)])
    moves = defaultdict(list)
    prices = (0, MAX_PRICE) if len(_wordings(rules, subjects[-1])) > 1 else (0,)
    for code in _distinct(rules, [a | b | c for a, b, c in product(subjects, details, rotations)]):
        for words in {_split(rules.describe(at_price(code, price)))[0] for price in prices}:
            moves[words].append(code)
    return moves


def _distinct(rules, codes):
    """Keep the first move of each wording, and drop those that name no piece."""
    first = {}
    for code in codes:
        with suppress(IndexError):
            first.setdefault(rules.describe(code), code)
    return list(first.values())
