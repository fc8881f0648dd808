"""What a card may take from a table, and why a move is refused. Tables are masks here."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from scopa.engine.cards import DECK, Card, cards_of, format_cards, mask_of, value_mask
from scopa.engine.errors import IllegalMoveError, Violation
from scopa.engine.moves import Move, move_of
from scopa.engine.rules import Capture, Rules

_ACES = value_mask(1)
_UP_TO = tuple((1 << (4 * value + 1)) - 1 for value in range(15))  # the cards of at most that value
# By card number: its value, the cards of that value, the cards of less, and its move if it takes nothing.
_VALUE = (0, *(card.value for card in DECK))
_EQUAL = (0, *(value_mask(card.value) for card in DECK))
_LOWER = (0, *(_UP_TO[card.value - 1] for card in DECK))
_TRAIL = ((), *((move_of(card, 0),) for card in DECK))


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


@cache  # at most seven sets for each card
def _singles(card: Card, equal: int) -> tuple[Move, ...]:
    return tuple(move_of(card, 1 << each) for each in cards_of(equal))


def _by_sum(card: Card, table: int) -> tuple[Move, ...]:
    if equal := table & _EQUAL[card]:
        return _singles(card, equal)
    lower = table & _LOWER[card]
    if lower & (lower - 1) and (sets := _sets(_VALUE[card], lower)):
        return tuple([move_of(card, each) for each in sets])
    return _TRAIL[card]


def _ace_takes_all(card: Card, table: int) -> tuple[Move, ...]:
    if _VALUE[card] == 1 and not table & _ACES:
        return (move_of(card, table),)
    return _by_sum(card, table)


def _by_fifteen(card: Card, table: int) -> tuple[Move, ...]:
    total = 15 - _VALUE[card]
    return tuple([move_of(card, each) for each in _sets(total, table & _UP_TO[total])]) or _TRAIL[card]


# For each kind of capture: the legal moves of one card on a table.
MOVES_OF: dict[Capture, Callable[[Card, int], tuple[Move, ...]]] = {
    Capture.SUM: _by_sum,
    Capture.ACE_TAKES_ALL: _ace_takes_all,
    Capture.FIFTEEN: _by_fifteen,
}


def legal_moves(rules: Rules, hand: Iterable[Card], table: Iterable[Card]) -> tuple[Move, ...]:
    """Every legal move of `hand` on `table`."""
    moves_of, mask = MOVES_OF[rules.capture], mask_of(table)
    return tuple(move for card in hand for move in moves_of(card, mask))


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
    legal = MOVES_OF[rules.capture](card, table)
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
    elif table & _EQUAL[card]:
        why = f"{must}: it takes one card of its own value, and no more"
    else:
        why = f"{card} cannot take {taken}: that makes {total}, not {card.value}"
    return IllegalMoveError(why, Violation.INVALID_CAPTURE)


def _choices(moves: tuple[Move, ...]) -> str:
    shown = " or ".join(format_cards(move.captures, "+") for move in moves[:4])
    return shown if len(moves) <= 4 else f"{shown} or one of {len(moves) - 4} more"
