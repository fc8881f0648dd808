"""A position as the network sees it: about forty active rows of its first layer, each with a scale.

The point of view is that of the seat that has just moved, and sides are counted from its own.
"""

from itertools import accumulate
from typing import Any

import numpy as np

from scopa.bot.expert.board import (
    ACE_TAKES_ALL,
    ACES,
    DIAMONDS,
    FIFTEEN,
    NOBODY,
    RE_BELLO,
    Game,
    Position,
    best_of_suit,
    value_of,
)
from scopa.bot.expert.jit import count, kernel, lowest, variable

# Where each group of rows starts. `describe` says what a group's rows mean.
_SIZES = (41, 12, 22, 5, 6, 3 * 22, 3 * 7, 3 * 13, 3, 3, 2 * 36, 5 * 6, 10 * 30, 20 * 8, 20 * 8, 10, 26, 3)
(
    _TURNS_LEFT,
    _SEAT,
    _HAND_SIZE,
    _LEFTOVERS,
    _VARIANT,
    _CARDS,
    _DIAMONDS,
    _BEST,
    _CARDS_SCALED,
    _PRIMIERA_SCALED,
    _SEVEN_AND_SIX,
    _BONUS_CARD,
    _VALUE,
    _ON_TABLE,
    _IN_HAND,
    _TABLE_SIZE,
    _TABLE_SUM,
    _THREAT,
    ROWS,
) = accumulate(_SIZES, initial=0)
MOST_ACTIVE = 96


@kernel
def _put(active: Any, size: int, row: int, scale: float) -> int:
    index = np.uint64(size)  # unsigned, so that Numba skips its check for a negative index
    active.rows[index], active.scales[index] = row, scale
    return size + 1


@kernel
def _place(game: Game, position: Position, hand: int, side: int, card: int) -> int:
    """0 to 2 for a side's pile, 3 for the table, 4 for the hand and 5 for unseen."""
    place = 5 * (position.unplayed >> card & 1) - (hand >> card & 1) + 3 * (position.table >> card & 1)
    for owner in range(3):  # arithmetic, because the CPU could not predict a branch here
        place += (position.piles[owner] >> card & 1) * (owner - side + game.sides * (owner < side))
    return place


@kernel
def _captures(game: Game, table: int) -> tuple[int, int, int]:
    """The values that can capture, as a set of bits; the value that sweeps, if any; and the table's sum."""
    sums, total, left = 1, 0, table
    while left:
        value = value_of(lowest(left))
        left &= left - 1
        sums |= sums << value
        total += value
    if game.capture == FIFTEEN:
        values = 0
        for value in range(1, 11):
            values |= (sums >> 15 - value & 1) << value
        return values, 15 - total, total
    if game.capture == ACE_TAKES_ALL and table:
        sums |= 2
    return sums, total, total


@kernel
def describe(game: Game, position: Position, hand: int, active: Any) -> int:
    """Fill `active` and return its size. `hand` is what the mover still holds, or 0 if that is unknown."""
    table, hidden, played = position.table, position.unplayed & ~hand, position.turn - 1
    seat, side = played % game.seats, played % game.sides
    held = game.hand_size - 1 - played // game.seats % game.hand_size
    leftovers = 3 if position.taker == NOBODY else (position.taker + game.sides - side) % game.sides

    n = _put(active, variable(0), _TURNS_LEFT + game.turns - position.turn, 1.0)
    n = _put(active, n, _SEAT + 4 * (game.seats - 2) + seat, 1.0)
    n = _put(active, n, _HAND_SIZE + 2 * min(held, 10) + (hand != 0), 1.0)
    n = _put(active, n, _LEFTOVERS + (4 if game.last_player_takes else leftovers), 1.0)
    n = _put(active, n, _VARIANT + 2 * game.capture + (game.hand_size > 3), 1.0)

    for other in range(game.sides):
        pile = position.piles[(side + other) % game.sides]
        n = _put(active, n, _CARDS + 22 * other + min(count(pile), 21), 1.0)
        n = _put(active, n, _CARDS_SCALED + other, count(pile) / 6 - 1.5)
        n = _put(active, n, _DIAMONDS + 7 * other + min(count(pile & DIAMONDS), 6), 1.0)
        primiera = 0
        for suit in range(4):
            best = max(best_of_suit(pile, suit) - 9, 0)
            primiera += best
            n = _put(active, n, _BEST + 13 * other + best, 1.0)
        n = _put(active, n, _PRIMIERA_SCALED + other, primiera / 12 - 2.0)

    for suit in range(4):
        places = 0
        for card in (24 + suit, 20 + suit):
            places = 6 * places + _place(game, position, hand, side, card)
        n = _put(active, n, _SEVEN_AND_SIX + 36 * (suit == 0) + places, 1.0)
    # The first four diamonds for the napola, and then the king.
    for index in range(4 - 4 * game.napola, 4 + game.re_bello):
        card = RE_BELLO if index == 4 else 4 * index
        n = _put(active, n, _BONUS_CARD + 6 * index + _place(game, position, hand, side, card), 1.0)

    # Each value: how many are unseen, whether the diamond is, and whether it trails, takes or sweeps.
    capturing, sweeping, total = _captures(game, table)
    takers = sweepers = 0
    for value in range(1, 11):
        out = hidden >> 4 * (value - 1) & ACES
        takes, sweeps = capturing >> value & 1, int(value == sweeping)
        takers += takes * count(out)
        sweepers += sweeps * count(out)
        n = _put(active, n, _VALUE + 30 * (value - 1) + 6 * count(out) + 3 * (out & 1) + takes + sweeps, 1.0)

    # Each visible card: how many of its value are unseen, and whether both hand and table have that value.
    left = table | hand
    while left:
        card = lowest(left)
        left &= left - 1
        row = 8 * (2 * (card >> 2) + (card & 3 == 0)) + 2 * count(hidden >> (card & ~3) & ACES)
        if table >> card & 1:
            row += _ON_TABLE + (hand >> (card & ~3) & ACES != 0)
        else:
            row += _IN_HAND + (capturing >> value_of(card) & 1)
        n = _put(active, n, row, 1.0)

    # Roughly how likely the next seat is to hold a card that sweeps, and one that takes.
    holds = held + (seat + 1 < game.seats) or game.hand_size
    share = holds / max(count(hidden), 1)
    n = _put(active, n, _TABLE_SIZE + min(count(table), 9), 1.0)
    n = _put(active, n, _TABLE_SUM + min(total, 25), 1.0)
    n = _put(active, n, _THREAT, 4 * min(sweepers * share, 1.0))
    n = _put(active, n, _THREAT + 1, min(takers * share, 2.0))
    return _put(active, n, _THREAT + 2, count(table & DIAMONDS) / 2)
