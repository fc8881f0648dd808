"""Random deals for self-play, with what the engine says that they score as they are dealt."""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from scopa.bot.expert.board import mask_of
from scopa.engine import DECK, PRESETS, Opening, Rules
from scopa.engine.announcements import declaration, opening_capture
from scopa.engine.cards import cards_of

_MOST_HANDS = 12

DEALT = np.dtype(
    [
        ("table", "i8"),
        ("opening_sweeps", "i8"),
        ("hands", "i8", _MOST_HANDS),  # in the order that they are first played from
        ("declared", "i8", (_MOST_HANDS, 2)),  # by hand, as in `declaring_hands`
        ("draws", "f8", 40),  # by turn, a random number from 0 to 1
    ]
)


@cache
def declaring_hands() -> dict[int, tuple[int, int]]:
    """Every hand that is declared in cirulla: its points, and what it makes 7H count, or 0."""
    rules = PRESETS["cirulla"]
    declared = (declaration(rules, 0, hand) for hand in combinations(DECK, rules.hand_size))
    return {mask_of(each.cards): (each.points, each.wild_value or 0) for each in declared if each}


def random_deals(rules: Rules, size: int, rng: np.random.Generator) -> Any:
    """An array of DEALT. A table that the rules would deal again is kept: it is rare, and does no harm."""
    decks = 1 << rng.permuted(np.tile(np.arange(40), (size, 1)), axis=1)
    hands = decks[:, : rules.turns].reshape(size, -1, rules.hand_size).sum(axis=2)
    deals = np.zeros(size, DEALT)
    deals["table"] = tables = decks[:, rules.turns :].sum(axis=1)
    deals["hands"][:, : hands.shape[1]] = hands
    deals["draws"] = rng.random((size, 40))
    if rules.opening is not Opening.NONE:
        openings = (opening_capture(rules, 0, cards_of(table << 1)) for table in tables.tolist())
        deals["opening_sweeps"] = [each.sweeps if each else 0 for each in openings]
    if rules.declarations:
        declaring = declaring_hands()
        deals["declared"] = [[declaring.get(hand, (0, 0)) for hand in row] for row in hands.tolist()]
    return deals
