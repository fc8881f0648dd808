"""A second implementation of the rules, on bit masks, for the compiled search.

A property test compares it with the engine.

A card is 0 to 39 (the engine's number less one), and a move is `taken << 6 | card`.
Seats and sides are counted from the seat that leads the deal.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from scopa.bot.expert.jit import count, highest, kernel, lowest, variable
from scopa.engine import DECK, Capture, Card, Leftovers, Move, Rules, View, primiera_value
from scopa.engine.announcements import declared_points

ALL = (1 << 40) - 1
DIAMONDS = ALL // 15
ACES, SIXES, SEVENS = 15, 15 << 20, 15 << 24
SETTEBELLO, WILD, RE_BELLO = 24, 25, 36
GRANDE, PICCOLA = 0x111 << 28, 0x111
NOBODY = 3  # where a side is expected but there is none
SUM, ACE_TAKES_ALL, FIFTEEN, SUM_OR_FIFTEEN = range(4)

_CAPTURES = {
    Capture.SUM: SUM,
    Capture.ACE_TAKES_ALL: ACE_TAKES_ALL,
    Capture.FIFTEEN: FIFTEEN,
    Capture.SUM_OR_FIFTEEN: SUM_OR_FIFTEEN,
}
_PRIMIERA = np.array([primiera_value(card) for card in DECK] + [0] * 25)  # lowest(0) is 64
_RANKS_COMPARED = (7, 6, 1, 5, 4, 3, 2)

Three = tuple[int, int, int]


class Game(NamedTuple):
    """`Rules` as whole numbers."""

    seats: int
    sides: int
    hand_size: int
    turns: int
    capture: int
    last_player_takes: int
    last_sweep: int
    ace_sweeps: int
    cappotto: int
    napola: int
    re_bello: int
    grande: int
    piccola: int
    ranks: int  # how many of the sevens, the sixes and so on are compared in place of the primiera


class Position(NamedTuple):
    """What everyone can see of a deal. Each `Three` is by side."""

    turn: int  # cards played so far
    table: int
    unplayed: int  # in any hand, or in the stock
    piles: Three
    scored: Three  # the points of sweeps and declarations
    taker: int  # the side that captured last
    shown: Three  # the cards of declared hands, played or not
    wild: int  # what 7H counts


def game_of(rules: Rules) -> Game:
    ace_sweeps = rules.ace_sweeps and rules.capture in (Capture.ACE_TAKES_ALL, Capture.SUM_OR_FIFTEEN)
    return Game(
        rules.seats,
        rules.sides,
        rules.hand_size,
        rules.turns,
        _CAPTURES[rules.capture],
        int(rules.leftovers is Leftovers.LAST_PLAYER),
        int(rules.last_sweep),
        int(ace_sweeps),
        int(rules.cappotto),
        int(rules.napola),
        int(rules.re_bello),
        int(rules.grande),
        int(rules.piccola),
        len(_RANKS_COMPARED) if rules.primiera_by_sevens else 2 if rules.barmila else int(rules.sevens),
    )


def position_of(view: View) -> Position:
    rules = view.rules
    sides = [rules.side_of(view.seat_of_play(side)) for side in range(rules.sides)]
    piles = [mask_of(view.piles[side]) for side in sides] + [0]
    declared = declared_points(rules, view.declarations)
    scored = [view.sweeps[side] + declared[side] for side in sides] + [0]
    shown, wild = [0, 0, 0], 7
    for hand in view.declarations:
        shown[sides.index(rules.side_of(hand.seat))] |= mask_of(hand.cards)
        wild = hand.wild_value or wild
    takers = [rules.sides - 1 if view.opening else NOBODY]
    takers += [turn % rules.sides for turn, move in enumerate(view.plays) if move.captures]
    table = mask_of(view.table)
    return Position(
        len(view.plays),
        table,
        ALL ^ table ^ sum(piles),
        (piles[0], piles[1], piles[2]),
        (scored[0], scored[1], scored[2]),
        takers[-1],
        (shown[0], shown[1], shown[2]),
        wild,
    )


def mask_of(cards: Iterable[Card]) -> int:
    return sum(1 << (card - 1) for card in cards)


def code_of(move: Move) -> int:
    return mask_of(move.captures) << 6 | (move.card - 1)


@kernel
def value_of(card: int, wild: int) -> int:
    return wild if card == WILD else (card >> 2) + 1


@kernel
def of_value(value: int, wild: int) -> int:
    """The cards that count `value`."""
    return 15 << 4 * (value - 1) & ~(1 << WILD) | int(value == wild) << WILD


@kernel
def start(game: Game, table: int, opening_sweeps: int, wild: int) -> Position:
    """Before the first turn. With `opening_sweeps`, the dealer has taken the table."""
    none, dealer = (variable(0), variable(0), variable(0)), game.sides - 1
    taken = table if opening_sweeps else 0
    piles, scored = _added(none, dealer, taken), _added(none, dealer, opening_sweeps)
    return Position(0, table ^ taken, ALL ^ table, piles, scored, dealer if taken else NOBODY, none, wild)


@kernel
def declare(position: Position, side: int, hand: int, points: int, wild: int) -> Position:
    """After a side has shown `hand`. `wild` is what 7H counts from then on, or 0 if that does not change."""
    turn, table, unplayed, piles, scored, taker, shown, was = position
    scored, shown = _added(scored, side, points), _added(shown, side, hand)
    return Position(turn, table, unplayed, piles, scored, taker, shown, wild or was)


@kernel
def ace_takes_all(game: Game, position: Position) -> bool:
    """Whether an ace would take the whole table."""
    has_rule = game.capture == ACE_TAKES_ALL or game.capture == SUM_OR_FIFTEEN
    return has_rule and not position.table & of_value(variable(1), position.wild)


@kernel
def add_moves(game: Game, position: Position, card: int, moves: Any, size: int, limit: int) -> int:
    """Write up to `limit` moves of `card` after the first `size` of `moves`, and return the new size."""
    first, table, wild = size, position.table, position.wild
    value = value_of(card, wild)
    if value == 1 and ace_takes_all(game, position):
        moves[size] = table << 6 | card
        return size + 1
    if game.capture != FIFTEEN:
        size = _add_captures(table & of_value(value, wild) or table, value, wild, card, moves, size, limit)
    if game.capture >= FIFTEEN:
        size = _add_captures(table, 15 - value, wild, card, moves, size, first + limit - size)
    if size == first:
        moves[size] = card
        size += 1
    return size


@kernel
def _add_captures(table: int, total: int, wild: int, card: int, moves: Any, size: int, limit: int) -> int:
    """As `add_moves`, for the sets of `table` that add up to `total`."""
    end = size + limit
    if wild != 7 and table >> WILD & 1:
        table, with_wild = table ^ 1 << WILD, 1 << WILD << 6 | card
        if total == wild and size < end:
            moves[size] = with_wild
            size += 1
        elif total > wild:
            size = _add_sets(table, total - wild, with_wild, moves, size, end)
    return _add_sets(table, total, card, moves, size, end)


@kernel
def _add_sets(table: int, rest: int, move: int, moves: Any, size: int, end: int) -> int:
    """Write `move` with each set that adds up to `rest` added to its captures. No card here is wild."""
    # Depth first, from the highest card down. `taken` is the stack.
    taken, left = 0, table & (1 << 4 * rest) - 1
    while (left or taken) and size < end:
        if left:
            top = highest(left)
            left ^= 1 << top
            value = (top >> 2) + 1
            if value == rest:
                moves[size] = (taken | 1 << top) << 6 | move
                size += 1
            else:
                taken |= 1 << top
                rest -= value
                left &= (1 << 4 * rest) - 1
        else:
            top = lowest(taken)
            taken ^= 1 << top
            rest += (top >> 2) + 1
            left = table & (1 << top) - 1
    return size


@kernel
def play(game: Game, position: Position, move: int) -> Position:
    turn, table, unplayed, piles, scored, taker, shown, wild = position
    card, taken, side = move & 63, move >> 6, turn % game.sides
    last = turn + 1 == game.turns
    if taken:
        table, taker = table ^ taken, side
        piles = _added(piles, side, taken | 1 << card)
        if table == 0 and (game.last_sweep or not last):
            by_ace = value_of(card, wild) == 1 and ace_takes_all(game, position)
            scored = _added(scored, side, game.ace_sweeps if by_ace else 1)
    else:
        table |= 1 << card
    if last:
        if game.last_player_takes or taker == NOBODY:
            taker = side
        piles, table = _added(piles, taker, table), 0
    return Position(turn + 1, table, unplayed ^ 1 << card, piles, scored, taker, shown, wild)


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
def _primiera(game: Game, pile: int) -> int:
    """The highest of these numbers wins the primiera, or the point that the rules have in its place."""
    total = 0
    if game.ranks:
        for index in range(game.ranks):
            total = 8 * total + count(pile >> 4 * (_RANKS_COMPARED[index] - 1) & ACES)
        return total
    for suit in range(4):
        best = best_of_suit(pile, suit)
        if not best:
            return 0
        total += best
    return total


@kernel
def pile_points(game: Game, piles: Three, side: int) -> int:
    """The points of a side, without its sweeps and declarations."""
    own, second, third = piles[side], piles[(side + 1) % 3], piles[(side + 2) % 3]
    points = own >> SETTEBELLO & 1
    points += count(own) > max(count(second), count(third))
    points += count(own & DIAMONDS) > max(count(second & DIAMONDS), count(third & DIAMONDS))
    points += _primiera(game, own) > max(_primiera(game, second), _primiera(game, third))
    points += own >> RE_BELLO & game.re_bello
    points += 5 * game.grande * (own & GRANDE == GRANDE)
    run = min(lowest(~own & DIAMONDS) >> 2, 10 if game.napola else 7 * game.piccola)
    return points + run * (run >= 3)


@kernel
def greedy_score(game: Game, table: int, move: int) -> int:
    """The score that the `greedy` bot gives a move."""
    taken = move >> 6
    cards = taken | 1 << (move & 63)
    worth = count(cards) + 2 * count(cards & DIAMONDS) + 3 * count(cards & SEVENS)
    worth += count(cards & SIXES) * (game.ranks != 1) + 10 * (cards >> SETTEBELLO & 1)
    worth += 10 * game.grande * count(cards & GRANDE) + 8 * game.piccola * count(cards & PICCOLA)
    return worth + 12 * (taken == table) if taken else -worth
