"""What a card may take from a table, and why a move is refused. Tables are masks here."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from scopa.engine.cards import DECK, Card, cards_of, format_cards, mask_of, value_mask
from scopa.engine.errors import IllegalMoveError, Violation
from scopa.engine.moves import Move, move_of
from scopa.engine.rules import Capture, Rules

_ACES = value_mask(1)
_UP_TO = tuple((1 << (4 * value + 1)) - 1 for value in range(15))  # the cards of at most that value
_VALUE = (0, *(card.value for card in DECK))  # by card number


def _facts(card: Card) -> tuple[int, int, int, dict[int, tuple[Move, ...]], tuple[Move]]:
    """Its value, the cards of that value and of less, its moves by the equal cards out, and its trail."""
    equal = value_mask(card.value)
    sets = (number * (equal & -equal) for number in range(1, 16))
    singles = {each: tuple(move_of(card, 1 << one) for one in cards_of(each) if one != card) for each in sets}
    return card.value, equal, _UP_TO[card.value - 1], singles, (move_of(card, 0),)


_FACTS = {card: _facts(card) for card in DECK}


@lru_cache(maxsize=1 << 15)
def _sets(total: int, table: int) -> tuple[int, ...]:
    """Every subset of `table` whose values add up to `total`. No card of `table` is above `total`."""
    found = []
    while table:
        top = table.bit_length() - 1
        bit = 1 << top
        table ^= bit
        rest = total - _VALUE[top]
        if not rest:
            found.append(bit)
        elif others := table & _UP_TO[rest]:
            for subset in _sets(rest, others):
                found.append(bit | subset)
    return tuple(found)


def _by_sum(hand: Iterable[Card], table: int) -> tuple[Move, ...]:
    moves: tuple[Move, ...] = ()
    for card in hand:
        value, equal, lower, singles, trail = _FACTS[card]
        if equal := equal & table:
            moves += singles[equal]
        elif (lower := lower & table).bit_count() > 1 and (sets := _sets(value, lower)):
            moves += (move_of(card, sets[0]),) if len(sets) == 1 else _moves(card, sets)
        else:
            moves += trail
    return moves


def _ace_takes_all(hand: Iterable[Card], table: int) -> tuple[Move, ...]:
    moves: tuple[Move, ...] = ()
    for card in hand:
        moves += (
            (move_of(card, table),) if _VALUE[card] == 1 and not table & _ACES else _by_sum([card], table)
        )
    return moves


def _by_fifteen(hand: Iterable[Card], table: int) -> tuple[Move, ...]:
    moves: tuple[Move, ...] = ()
    for card in hand:
        total = 15 - _VALUE[card]
        moves += _moves(card, _sets(total, table & _UP_TO[total]) or (0,))
    return moves


def _moves(card: Card, sets: tuple[int, ...]) -> tuple[Move, ...]:
    return tuple([move_of(card, each) for each in sets])


# For each kind of capture: the legal moves of a hand on a table.
MOVES_OF: dict[Capture, Callable[[Iterable[Card], int], tuple[Move, ...]]] = {
    Capture.SUM: _by_sum,
    Capture.ACE_TAKES_ALL: _ace_takes_all,
    Capture.FIFTEEN: _by_fifteen,
}


def legal_moves(rules: Rules, hand: Iterable[Card], table: Iterable[Card]) -> tuple[Move, ...]:
    """Every legal move of `hand` on `table`."""
    return MOVES_OF[rules.capture](hand, mask_of(table))


def takes_all_by_ace(rules: Rules, move: Move) -> bool:
    """Whether `move` uses an ace's right to the whole table, which is no sweep."""
    return rules.capture is Capture.ACE_TAKES_ALL and _VALUE[move.card] == 1 and not move._mask & _ACES


def refusal(rules: Rules, hand: tuple[Card, ...], table: int, move: Move) -> IllegalMoveError:
    """Why `move` is illegal. It is told only what the mover can see, so it can give nothing away."""
    card = move.card
    if card not in hand:
        return IllegalMoveError(f"{card} is not in your hand", Violation.CARD_NOT_IN_HAND)
    if missing := cards_of(move._mask & ~table):
        return IllegalMoveError(f"{missing[0]} is not on the table", Violation.CARD_NOT_ON_TABLE)
    legal = MOVES_OF[rules.capture]([card], table)
    must = f"{card} must take {_choices(legal)}"
    if not move.captures:
        return IllegalMoveError(f"{must}: a card that can capture has to", Violation.CAPTURE_REQUIRED)
    taken, total = format_cards(move.captures, "+"), sum(each.value for each in move.captures)
    if rules.capture is Capture.FIFTEEN:
        why = f"{card} cannot take {taken}: together they make {card.value + total}, not 15"
    elif takes_all_by_ace(rules, legal[0]):
        why = f"{must}: an ace takes the whole table"
    elif total == card.value:
        return IllegalMoveError(f"{must}: a single card comes before a sum", Violation.SINGLE_CARD_FIRST)
    elif table & value_mask(card.value):
        why = f"{must}: it takes one card of its own value, and no more"
    else:
        why = f"{card} cannot take {taken}: that makes {total}, not {card.value}"
    return IllegalMoveError(why, Violation.INVALID_CAPTURE)


def _choices(moves: tuple[Move, ...]) -> str:
    shown = " or ".join(format_cards(move.captures, "+") for move in moves[:4])
    return shown if len(moves) <= 4 else f"{shown} or one of {len(moves) - 4} more"
