"""A move of the plain two-player game, as the move network sees it.

The inputs have two parts: the position after the move, and the cards that the mover keeps. The search sums
the first part once, and adds the second for each hand that the mover may hold.
"""

from typing import Any

import numpy as np

from scopa.bot.expert.board import (
    ACES,
    DIAMONDS,
    SETTEBELLO,
    SEVENS,
    SIXES,
    Game,
    Position,
    add_moves,
    best_of_suit,
)
from scopa.bot.expert.features import ROWS, describe, put
from scopa.bot.expert.jit import count, kernel, lowest, variable

# What a card would do on a table: take anything, several cards, a diamond, a seven, the settebello, or all.
_KINDS = 6
_SWEEP = 5
_FOR_PRIMIERA = SEVENS | SIXES | ACES | 15 << 16  # and the fives
_VALUES = (1 << 10) - 1  # a bit for each

# These groups of rows come after those of the value network.
_THREAT = ROWS
_SUSPECTED = _THREAT + 3 * (_KINDS + 2)
_KEPT = _SUSPECTED + 10 * 3
_KEPT_TAKES = _KEPT + 20 * 8
_NOT_THEIRS = _KEPT_TAKES + 3 * 64
_NEXT_TURN = _NOT_THEIRS + 64
_PRIMIERA = _NEXT_TURN + 3 * _KINDS
_PAIR = _PRIMIERA + 16
MOVE_ROWS = _PAIR + 10 * 3

# What `describe_move` works out for `describe_kept`.
OUTLOOK = np.dtype(
    [
        ("next_turn", "f4", 64),  # by 10 * kind + value - 1: the chance of that after the other's reply
        ("cards", "f4", 40),  # the chance that a card of the other's is this one
        ("values", "f4", 10),  # and that it has this value
        ("kinds", "i8"),  # as `_kinds` gives them
        ("reply", "i8", 1),
    ]
)


@kernel
def _kinds(table: int) -> int:
    """Bit `10 * kind + value - 1` says whether a card of that value can make a capture of that kind."""
    sums, diamond, seven, settebello, total = 1, 0, 0, 0, 0
    alone = alone_diamond = 0
    left = table
    while left:
        card = lowest(left)
        left &= left - 1
        value = (card >> 2) + 1
        diamond |= (sums if card & 3 == 0 else diamond) << value
        seven |= (sums if value == 7 else seven) << value
        settebello |= (sums if card == SETTEBELLO else settebello) << value
        sums |= sums << value
        alone |= 1 << value
        alone_diamond |= int(card & 3 == 0) << value
        total += value
    # A card must take one of its own value if there is one.
    free = ~alone | 1 << 7
    diamond = diamond & ~alone | alone_diamond
    kinds = 0
    for index, values in enumerate(
        (sums, sums & ~alone, diamond, seven & free, settebello & free, 1 << min(total, 11))
    ):
        kinds |= (values >> 1 & _VALUES) << 10 * index
    return kinds


@kernel
def _pattern(kinds: int, card: int) -> int:
    """The kinds of one card, as the low bits of a number."""
    pattern = 0
    for kind in range(_KINDS):
        pattern |= (kinds >> 10 * kind + (card >> 2) & 1) << kind
    return pattern


@kernel
def _look_ahead(game: Game, after: Position, held: int, outlook: Any) -> None:
    """Fill `outlook.next_turn`, from one reply for each value that the other may hold."""
    for index in range(64):
        outlook.next_turn[index] = 0
    total = 0.0
    for rank in range(10):
        cards = after.unplayed & ACES << 4 * rank
        if cards:
            add_moves(game, after, lowest(cards), outlook.reply, variable(0), variable(1))
            taken = outlook.reply[0] >> 6
            # With a choice of cards, most players take.
            weight = np.float32(outlook.values[rank] * (1 + 2 * (held - 1) * (taken != 0)))
            total += float(weight)
            kinds = _kinds(after.table ^ (taken or 1 << lowest(cards)))
            while kinds:
                outlook.next_turn[lowest(kinds)] += weight
                kinds &= kinds - 1
    for index in range(64):
        outlook.next_turn[index] /= np.float32(total)


@kernel
def _put_threat(active: Any, n: int, threat: int, held: int, chance: float) -> int:
    """The chance that any of `held` cards does something, from that of one card."""
    missed = 1 - chance
    scale = 3 * (1 - missed * (missed if held > 1 else 1) * (missed if held > 2 else 1))
    return put(active, n, _THREAT + 3 * threat + held - 1, scale)


@kernel
def describe_move(game: Game, after: Position, suspicion: Any, outlook: Any, active: Any) -> int:
    """Fill `active` and `outlook`. `suspicion` weighs each card by how likely the other is to hold it."""
    n = describe(game, after, variable(0), active)
    held = (6 - (after.turn - 1) % 6) // 2  # by the other
    if not held:
        return n
    kinds, total = _kinds(after.table), 0.0
    outlook.kinds = kinds
    for card in range(40):
        outlook.cards[card] = (after.unplayed >> card & 1) * suspicion[card]
        total += outlook.cards[card]

    # Each value: how much likelier it is than by chance, and whether it trails, takes or sweeps.
    diamond_takes = 0.0
    for rank in range(10):
        outlook.values[rank] = 0
        for card in range(4 * rank, 4 * rank + 4):
            outlook.cards[card] /= np.float32(total)
            outlook.values[rank] += outlook.cards[card]
        takes, sweeps = kinds >> rank & 1, kinds >> 10 * _SWEEP + rank & 1
        diamond_takes += outlook.cards[4 * rank] * takes
        unplayed = count(after.unplayed >> 4 * rank & ACES)
        if unplayed:
            excess = outlook.values[rank] - unplayed / count(after.unplayed)
            n = put(active, n, _SUSPECTED + 3 * rank + takes + sweeps, 4 * held * excess)

    # Threats: each kind of capture, and then one made with a diamond, and with a seven.
    for kind in range(_KINDS):
        chance = 0.0
        for rank in range(10):
            chance += outlook.values[rank] * (kinds >> 10 * kind + rank & 1)
        n = _put_threat(active, n, kind, held, chance)
    n = _put_threat(active, n, variable(_KINDS), held, diamond_takes)
    n = _put_threat(active, n, variable(_KINDS + 1), held, float(outlook.values[6]) * (kinds >> 6 & 1))
    if after.turn % 6 != 5:  # the mover has another turn in this hand
        _look_ahead(game, after, held, outlook)
    return n


@kernel
def _improvement(pile: int, card: int) -> int:
    """From 0 to 3: how much a card would add to a pile's primiera."""
    gain = best_of_suit(pile | 1 << card, card & 3) - max(best_of_suit(pile, card & 3), 12)
    return (gain > 0) + (gain > 2) + (gain > 5)


@kernel
def describe_kept(after: Position, kept: int, outlook: Any, active: Any, n: int) -> int:
    """Add the cards that the mover keeps after the first `n` of `active`, and return the new size."""
    side, left = (after.turn - 1) & 1, kept
    hidden = after.unplayed & ~kept
    while left:
        card = lowest(left)
        left &= left - 1
        rank, diamond, pattern = card >> 2, DIAMONDS >> card & 1, _pattern(outlook.kinds, card)
        worth = 2 if rank == 6 else diamond  # a rank is a value less one
        unseen = count(hidden >> 4 * rank & ACES)
        n = put(active, n, _KEPT + 8 * (2 * rank + diamond) + 2 * unseen + (pattern & 1), 1.0)
        n = put(active, n, _KEPT_TAKES + 64 * worth + pattern, 1.0)
        n = put(active, n, _NOT_THEIRS + pattern, 10 * outlook.cards[card])
        for kind in range(_KINDS):
            chance = outlook.next_turn[10 * kind + rank]
            if chance > 0:
                n = put(active, n, _NEXT_TURN + _KINDS * worth + kind, 3 * chance)
        if _FOR_PRIMIERA >> card & 1:
            gains = 4 * _improvement(after.piles[side], card) + _improvement(after.piles[1 - side], card)
            n = put(active, n, _PRIMIERA + gains, 1.0)
        if left:  # whether the higher card could take the lower one, once that is on the table
            gap = (lowest(left) >> 2) - rank
            takes = 2 if gap == 0 else outlook.kinds >> gap - 1 & 1
            n = put(active, n, _PAIR + 3 * rank + takes, 1.0)
    return n
