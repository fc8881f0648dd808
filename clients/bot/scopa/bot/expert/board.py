"""A second implementation of the rules, on bit masks, for the compiled search.

A property test compares it with the engine.

A card is 0 to 39 (the engine's number less one), and a move is `taken << 6 | card`.
Seats and sides are counted from the seat that leads the deal.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from scopa.bot.expert.jit import count, highest, kernel, lowest
from scopa.engine import DECK, Capture, Card, Leftovers, Move, Rules, View, primiera_value

ALL = (1 << 40) - 1
DIAMONDS = ALL // 15
ACES, SIXES, SEVENS = 15, 15 << 20, 15 << 24
SETTEBELLO, RE_BELLO = 24, 36
NOBODY = 3  # where a side is expected but there is none
SUM, ACE_TAKES_ALL, FIFTEEN = range(3)

_CAPTURES = {Capture.SUM: SUM, Capture.ACE_TAKES_ALL: ACE_TAKES_ALL, Capture.FIFTEEN: FIFTEEN}
_PRIMIERA = np.array([primiera_value(card) for card in DECK] + [0] * 25)  # lowest(0) is 64

Three = tuple[int, int, int]


class Game(NamedTuple):
    """`Rules` as whole numbers."""

    seats: int
    sides: int
    hand_size: int
    turns: int
    capture: int
    last_player_takes: int
    napola: int
    re_bello: int


class Position(NamedTuple):
    """What everyone can see of a deal."""

    turn: int  # cards played so far
    table: int
    unplayed: int  # in any hand, or in the stock
    piles: Three
    sweeps: Three
    taker: int  # the side that captured last


def game_of(rules: Rules) -> Game:
    return Game(
        rules.seats,
        rules.sides,
        rules.hand_size,
        rules.turns,
        _CAPTURES[rules.capture],
        int(rules.leftovers is Leftovers.LAST_PLAYER),
        int(rules.napola),
        int(rules.re_bello),
    )


def position_of(view: View) -> Position:
    rules = view.rules
    sides = [rules.side_of(view.seat_of_play(side)) for side in range(rules.sides)]
    piles = [mask_of(view.piles[side]) for side in sides] + [0]
    sweeps = [view.sweeps[side] for side in sides] + [0]
    takers = [turn % rules.sides for turn, move in enumerate(view.plays) if move.captures]
    table = mask_of(view.table)
    return Position(
        len(view.plays),
        table,
        ALL ^ table ^ sum(piles),
        (piles[0], piles[1], piles[2]),
        (sweeps[0], sweeps[1], sweeps[2]),
        takers[-1] if takers else NOBODY,
    )


def mask_of(cards: Iterable[Card]) -> int:
    return sum(1 << (card - 1) for card in cards)


def code_of(move: Move) -> int:
    return mask_of(move.captures) << 6 | (move.card - 1)


@kernel
def value_of(card: int) -> int:
    return (card >> 2) + 1


@kernel
def start(table: int) -> Position:
    return Position(0, table, ALL ^ table, (0, 0, 0), (0, 0, 0), NOBODY)


@kernel
def add_moves(game: Game, table: int, card: int, moves: Any, size: int, limit: int) -> int:
    """Write up to `limit` moves of `card` after the first `size` of `moves`, and return the new size."""
    first, rest = size, value_of(card)
    equal = table & 15 << (card & ~3)
    if game.capture == FIFTEEN:
        rest = 15 - rest
    elif equal:
        table = equal
    elif game.capture == ACE_TAKES_ALL and rest == 1:
        moves[size] = table << 6 | card
        return size + 1

    # Depth first through the sets that add up to `rest`, from the highest card down. `taken` is the stack.
    taken, left = 0, table & (1 << 4 * rest) - 1
    while (left or taken) and size - first < limit:
        if left:
            top = highest(left)
            left ^= 1 << top
            if value_of(top) == rest:
                moves[size] = (taken | 1 << top) << 6 | card
                size += 1
            else:
                taken |= 1 << top
                rest -= value_of(top)
                left &= (1 << 4 * rest) - 1
        else:
            top = lowest(taken)
            taken ^= 1 << top
            rest += value_of(top)
            left = table & (1 << top) - 1
    if size == first:
        moves[size] = card
        size += 1
    return size


@kernel
def play(game: Game, position: Position, move: int) -> Position:
    turn, table, unplayed, piles, sweeps, taker = position
    card, taken, side = move & 63, move >> 6, turn % game.sides
    last = turn + 1 == game.turns
    if taken:
        by_ace = game.capture == ACE_TAKES_ALL and card < 4 and not taken & ACES
        table, taker = table ^ taken, side
        piles = _added(piles, side, taken | 1 << card)
        sweeps = _added(sweeps, side, int(table == 0 and not last and not by_ace))
    else:
        table |= 1 << card
    if last:
        if game.last_player_takes or taker == NOBODY:
            taker = side
        piles, table = _added(piles, taker, table), 0
    return Position(turn + 1, table, unplayed ^ 1 << card, piles, sweeps, taker)


@kernel
def _added(three: Three, side: int, amount: int) -> Three:
    return three[0] + amount * (side == 0), three[1] + amount * (side == 1), three[2] + amount * (side == 2)


@kernel
def best_of_suit(pile: int, suit: int) -> int:
    """The primiera value of the pile's best card in a suit, or 0."""
    held = pile >> suit & DIAMONDS
    # Below the seven, the six and the ace, a higher card is better, except for J, Q and K.
    pips = held & (1 << 20) - 1
    best = max(_PRIMIERA[lowest(held & SEVENS)], _PRIMIERA[lowest(held & SIXES)], _PRIMIERA[lowest(held)])
    return int(max(best, _PRIMIERA[highest(pips) & 63]))


@kernel
def _primiera(pile: int) -> int:
    total = 0
    for suit in range(4):
        best = best_of_suit(pile, suit)
        if not best:
            return 0
        total += best
    return total


@kernel
def pile_points(game: Game, piles: Three, side: int) -> int:
    """The points of a side, without its sweeps."""
    own, second, third = piles[side], piles[(side + 1) % 3], piles[(side + 2) % 3]
    points = own >> SETTEBELLO & 1
    points += count(own) > max(count(second), count(third))
    points += count(own & DIAMONDS) > max(count(second & DIAMONDS), count(third & DIAMONDS))
    points += _primiera(own) > max(_primiera(second), _primiera(third))
    points += own >> RE_BELLO & game.re_bello
    run = min(lowest(~own & DIAMONDS) >> 2, 10)
    return points + run * game.napola * (run >= 3)


@kernel
def greedy_score(table: int, move: int) -> int:
    """The score that the `greedy` bot gives a move."""
    taken = move >> 6
    cards = taken | 1 << (move & 63)
    worth = count(cards) + 2 * count(cards & DIAMONDS) + 3 * count(cards & SEVENS) + count(cards & SIXES)
    worth += 10 * (cards >> SETTEBELLO & 1)
    return worth + 12 * (taken == table) if taken else -worth
