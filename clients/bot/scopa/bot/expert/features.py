"""A position as the network sees it: about forty active rows of its first layer, each with a scale.

The point of view is that of the seat that has just moved, and sides are counted from its own.
"""

from typing import Any

import numpy as np

from scopa.bot.expert.board import (
    ACES,
    DIAMONDS,
    FIFTEEN,
    NOBODY,
    RE_BELLO,
    SEVENS,
    SIXES,
    Game,
    Position,
    ace_takes_all,
    best_of_suit,
    value_of,
)
from scopa.bot.expert.jit import count, kernel, lowest, variable

# Each group of rows starts where the one before it ends. The functions below say what a group's rows mean.
_TURNS_LEFT = 0
_SEAT = _TURNS_LEFT + 41
_HAND_SIZE = _SEAT + 22
_LEFTOVERS = _HAND_SIZE + 22
_VARIANT = _LEFTOVERS + 5
_CARDS = _VARIANT + 8
_DIAMONDS = _CARDS + 3 * 22
_BEST = _DIAMONDS + 3 * 7
_CARDS_SCALED = _BEST + 3 * 13
_PRIMIERA_SCALED = _CARDS_SCALED + 3
_SEVEN_AND_SIX = _PRIMIERA_SCALED + 3
_BONUS_CARD = _SEVEN_AND_SIX + 2 * 36
_VALUE = _BONUS_CARD + 5 * 6
_ON_TABLE = _VALUE + 10 * 30
_IN_HAND = _ON_TABLE + 20 * 8
_TABLE_SIZE = _IN_HAND + 20 * 8
_TABLE_SUM = _TABLE_SIZE + 10
_THREAT = _TABLE_SUM + 26
_OPTION = _THREAT + 3
_RANKS = _OPTION + 3
_SEVENS_AND_SIXES = _RANKS + 8
_THREE_DIAMONDS = _SEVENS_AND_SIXES + 3 * 25
_SHOWN = _THREE_DIAMONDS + 2 * 216
ROWS = _SHOWN + 20 * 3
MOST_ACTIVE = 112


@kernel
def put(active: Any, size: int, row: int, scale: float) -> int:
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
def _captures(game: Game, position: Position) -> tuple[int, int, int]:
    """The values that can capture and those that sweep, as sets of bits, and the table's sum."""
    sums, total, left = 1, 0, position.table
    while left:
        value = value_of(lowest(left), position.wild)
        left &= left - 1
        sums |= sums << value
        total += value
    capturing = sweeping = 0
    if game.capture != FIFTEEN:
        capturing, sweeping = sums, 1 << min(total, 15)
    if game.capture >= FIFTEEN:
        for value in range(1, 11):
            capturing |= (sums >> 15 - value & 1) << value
        sweeping |= 1 << max(15 - total, 0)
    if position.table and ace_takes_all(game, position):
        capturing, sweeping = capturing | 2, sweeping & ~2 | 2 * game.ace_sweeps
    return capturing, sweeping, total


@kernel
def _describe_piles(game: Game, position: Position, side: int, active: Any, n: int) -> int:
    for other in range(game.sides):
        pile = position.piles[(side + other) % game.sides]
        n = put(active, n, _CARDS + 22 * other + min(count(pile), 21), 1.0)
        n = put(active, n, _CARDS_SCALED + other, count(pile) / 6 - 1.5)
        n = put(active, n, _DIAMONDS + 7 * other + min(count(pile & DIAMONDS), 6), 1.0)
        if game.ranks:
            n = put(
                active,
                n,
                _SEVENS_AND_SIXES + 25 * other + 5 * count(pile & SEVENS) + count(pile & SIXES),
                1.0,
            )
            continue
        primiera = 0
        for suit in range(4):
            best = max(best_of_suit(pile, suit) - 9, 0)
            primiera += best
            n = put(active, n, _BEST + 13 * other + best, 1.0)
        n = put(active, n, _PRIMIERA_SCALED + other, primiera / 12 - 2.0)
    return n


@kernel
def _describe_scoring_cards(game: Game, position: Position, hand: int, side: int, active: Any, n: int) -> int:
    """Where each card is that scores by itself or in a set."""
    for suit in range(4):
        places = 0
        for card in (24 + suit, 20 + suit):
            places = 6 * places + _place(game, position, hand, side, card)
        n = put(active, n, _SEVEN_AND_SIX + 36 * (suit == 0) + places, 1.0)
    # The first four diamonds for a run, and then the king.
    run = game.napola | game.piccola
    for index in range(4 - 4 * run, 4 + game.re_bello):
        card = RE_BELLO if index == 4 else 4 * index
        n = put(active, n, _BONUS_CARD + 6 * index + _place(game, position, hand, side, card), 1.0)
    # The lowest three diamonds together, and then the highest three.
    for index in range(1 - run, 1 + game.grande):
        places = index
        for card in range(28 * index, 28 * index + 12, 4):
            places = 6 * places + _place(game, position, hand, side, card)
        n = put(active, n, _THREE_DIAMONDS + places, 1.0)
    return n


@kernel
def describe(game: Game, position: Position, hand: int, active: Any) -> int:
    """Fill `active` and return its size. `hand` is what the mover still holds, or 0 if that is unknown."""
    table, played = position.table, position.turn - 1
    seat, side = played % game.seats, played % game.sides
    held = game.hand_size - 1 - played // game.seats % game.hand_size
    leftovers = 3 if position.taker == NOBODY else (position.taker + game.sides - side) % game.sides
    own_shown = position.shown[side] & position.unplayed
    next_shown = position.shown[position.turn % game.sides] & position.unplayed
    hand |= own_shown
    hidden = position.unplayed & ~hand

    n = put(active, variable(0), _TURNS_LEFT + game.turns - position.turn, 1.0)
    n = put(active, n, _SEAT + 4 * (game.seats - 2) + seat, 1.0)
    n = put(active, n, _HAND_SIZE + 2 * min(held, 10) + (hand != 0), 1.0)
    n = put(active, n, _LEFTOVERS + (4 if game.last_player_takes else leftovers), 1.0)
    n = put(active, n, _VARIANT + 2 * game.capture + (game.hand_size > 3), 1.0)
    for index, applies in enumerate((game.last_sweep, game.ace_sweeps, own_shown)):
        if applies:
            n = put(active, n, _OPTION + index, 1.0)
    if game.ranks:
        n = put(active, n, _RANKS + game.ranks, 1.0)
    n = _describe_piles(game, position, side, active, n)
    n = _describe_scoring_cards(game, position, hand, side, active, n)

    # Each value: how many are unseen, whether the diamond is, and whether it trails, takes or sweeps.
    capturing, sweeping, total = _captures(game, position)
    takers = sweepers = 0
    for value in range(1, 11):
        out = hidden >> 4 * (value - 1) & ACES
        takes, sweeps = capturing >> value & 1, sweeping >> value & 1
        takers += takes * count(out)
        sweepers += sweeps * count(out)
        n = put(active, n, _VALUE + 30 * (value - 1) + 6 * count(out) + 3 * (out & 1) + takes + sweeps, 1.0)

    # Each visible card: how many of its value are unseen, and whether both hand and table have that value.
    left = table | hand
    while left:
        card = lowest(left)
        left &= left - 1
        value = value_of(card, position.wild)
        row = 8 * (2 * (value - 1) + (card & 3 == 0)) + 2 * min(count(hidden >> 4 * (value - 1) & ACES), 3)
        if table >> card & 1:
            row += _ON_TABLE + (hand >> 4 * (value - 1) & ACES != 0)
        else:
            row += _IN_HAND + (capturing >> value & 1)
        n = put(active, n, row, 1.0)

    # Roughly how likely the next seat is to hold a card that sweeps, and one that takes.
    holds = held + (seat + 1 < game.seats) or game.hand_size
    share = holds / max(count(hidden), 1)
    if next_shown:  # then it is known, and each shown card says whether it trails, takes or sweeps
        takers, sweepers, share = 0, 0, 1.0
    while next_shown:
        card = lowest(next_shown)
        next_shown &= next_shown - 1
        value = value_of(card, position.wild)
        takes, sweeps = capturing >> value & 1, sweeping >> value & 1
        takers, sweepers = takers + takes, sweepers + sweeps
        n = put(active, n, _SHOWN + 3 * (2 * (value - 1) + (card & 3 == 0)) + takes + sweeps, 1.0)
    n = put(active, n, _TABLE_SIZE + min(count(table), 9), 1.0)
    n = put(active, n, _TABLE_SUM + min(total, 25), 1.0)
    n = put(active, n, _THREAT, 4 * min(sweepers * share, 1.0))
    n = put(active, n, _THREAT + 1, min(takers * share, 2.0))
    return put(active, n, _THREAT + 2, count(table & DIAMONDS) / 2)
