"""What a card may take from a table, and why a move is refused. Tables are bit masks here.

`wild_value` is what the wild card counts, or None while it is an ordinary seven.
"""

from collections.abc import Iterable
from itertools import count

from scopa.engine.cards import DECK, WILD_CARD, Card, cards_of, format_cards, mask_of, value_mask, value_of
from scopa.engine.errors import IllegalMoveError, Violation
from scopa.engine.moves import Move, move_of
from scopa.engine.rules import CAPTURES_WITH_ACE_RULE, Capture, Rules

# A global is read faster than a member of an enum.
_SUM, _ACE_TAKES_ALL = Capture.SUM, Capture.ACE_TAKES_ALL
_FIFTEEN, _SUM_OR_FIFTEEN = Capture.FIFTEEN, Capture.SUM_OR_FIFTEEN
_WILD = 1 << WILD_CARD
_UP_TO = tuple((1 << (4 * value + 1)) - 1 for value in range(15))  # the cards of at most that value
_VALUE = (0, *(card.value for card in DECK))  # by card number
# The caches are small enough to fill early, so that a server's memory does not creep up for days.
_CACHED_TABLES = 40_000  # for all totals together
_CACHED_SET_SIZE = 2  # cards; there are many thousands of larger sets, and each is rare
_misses = count(1)


class _Sets(dict[int, tuple[int, ...]]):
    """A cache, by table, of the subsets whose values add up to `total`. No card is above `total`."""

    def __init__(self, total: int) -> None:
        self._total = total

    def __missing__(self, table: int) -> tuple[int, ...]:
        sets: tuple[int, ...] = ()
        if table:
            top = table.bit_length() - 1
            bit, rest = 1 << top, self._total - _VALUE[top]
            others = table ^ bit
            for subset in _SETS[rest][others & _UP_TO[rest]] if rest else (0,):
                sets += (bit | subset,)
            sets += self[others]
        if not next(_misses) % _CACHED_TABLES:
            for cache in _SETS:
                cache.clear()
        self[table] = sets
        return sets


class _Takes(dict[int, tuple[Move, ...]]):
    """A cache of one card's moves. A key is a set that adds up to its value, or the cards of that value."""

    def __init__(self, card: Card) -> None:
        self._card, self._equal = card, value_mask(card.value)

    def __missing__(self, mask: int) -> tuple[Move, ...]:
        singly = mask & self._equal
        if not singly and mask.bit_count() > _CACHED_SET_SIZE:
            return (move_of(self._card, mask),)
        sets = [1 << each for each in cards_of(mask)] if singly else [mask]
        moves = self[mask] = tuple(move_of(self._card, each) for each in sets)
        return moves


_SETS = [_Sets(total) for total in range(15)]
# By card: the cards of its value, the lower cards, the sets that add up to it, its captures and its trail.
_LOOKUPS = {
    card: (
        value_mask(card.value),
        _UP_TO[card.value - 1],
        _SETS[card.value],
        _Takes(card),
        (move_of(card, 0),),
    )
    for card in DECK
}


def legal_moves(
    rules: Rules, hand: Iterable[Card], table: Iterable[Card], wild_value: int | None = None
) -> tuple[Move, ...]:
    """Every legal move of `hand` on `table`. `wild_value` is what 7H counts, if that is not 7."""
    return moves_on(rules.capture, hand, mask_of(table), wild_value)


def moves_on(capture: Capture, hand: Iterable[Card], table: int, wild_value: int | None) -> tuple[Move, ...]:
    """`legal_moves` for a table that is a mask."""
    moves: tuple[Move, ...] = ()
    for card in hand:
        if wild_value or (capture is not _SUM and (capture is not _ACE_TAKES_ALL or _VALUE[card] == 1)):
            moves += _moves_of(card, capture, table, wild_value)
            continue
        # The commonest case gives the same moves as `_moves_of` would, from caches.
        equal, lower, sets_in, takes, trail = _LOOKUPS[card]
        if equal := equal & table:
            moves += takes[equal]
        elif (lower := lower & table) and (sets := sets_in[lower]):
            for each in sets:
                moves += takes[each]
        else:
            moves += trail
    return moves


def _moves_of(card: Card, capture: Capture, table: int, wild_value: int | None) -> tuple[Move, ...]:
    value = value_of(card, wild_value) if wild_value else _VALUE[card]
    if capture is _FIFTEEN:
        sets = _sets(15 - value, table, wild_value)
    elif takes_all_by_ace(capture, value, table, wild_value):
        sets = (table,)
    else:
        equal = cards_of(table & value_mask(value, wild_value))
        sets = tuple([1 << each for each in equal]) or _sets(value, table, wild_value)
        if capture is _SUM_OR_FIFTEEN:
            sets += _sets(15 - value, table, wild_value)
    return tuple([move_of(card, each) for each in sets]) if sets else (move_of(card, 0),)


def _sets(total: int, table: int, wild_value: int | None) -> tuple[int, ...]:
    """The subsets of `table` whose values add up to `total`."""
    if not (wild_value and table & _WILD):
        return _SETS[total][table & _UP_TO[total]]
    others, rest = table ^ _WILD, total - wild_value
    beside_wild = _sets(rest, others, None) if rest > 0 else (0,) if rest == 0 else ()
    return _sets(total, others, None) + tuple(_WILD | each for each in beside_wild)


def takes_all_by_ace(capture: Capture, value: int, table: int, wild_value: int | None) -> bool:
    """Whether a card of `value` is an ace that takes the whole of `table` by the ace rule."""
    return value == 1 and capture in CAPTURES_WITH_ACE_RULE and not table & value_mask(1, wild_value)


def refusal(
    rules: Rules, hand: tuple[Card, ...], table: int, move: Move, wild_value: int | None = None
) -> IllegalMoveError:
    """Why `move` is illegal. The arguments are all visible to the mover, so the message reveals nothing."""
    card, capture = move.card, rules.capture
    if card not in hand:
        return IllegalMoveError(f"{card} is not in your hand", Violation.CARD_NOT_IN_HAND)
    if missing := cards_of(move._mask & ~table):
        return IllegalMoveError(f"{missing[0]} is not on the table", Violation.CARD_NOT_ON_TABLE)
    if rules.partly_unknown:
        violation = Violation.INVALID_CAPTURE if move.captures else Violation.CAPTURE_REQUIRED
        return IllegalMoveError(f"{move} is not one of the legal moves", violation)
    must = f"{card} must take {_choices(moves_on(capture, [card], table, wild_value))}"
    value, total = value_of(card, wild_value), sum(value_of(each, wild_value) for each in move.captures)
    cannot = f"{card} cannot take {format_cards(move.captures, '+')}"
    violation = Violation.INVALID_CAPTURE
    if not move.captures:
        why, violation = f"{must}: a card that can capture has to", Violation.CAPTURE_REQUIRED
    elif capture is Capture.FIFTEEN:
        why = f"{cannot}: together they make {value + total}, not 15"
    elif takes_all_by_ace(capture, value, table, wild_value):
        why = f"{must}: an ace takes the whole table"
    elif total == value:
        why, violation = f"{must}: a single card comes before a sum", Violation.SINGLE_CARD_FIRST
    elif capture is Capture.SUM_OR_FIFTEEN:
        why = f"{cannot}: that makes {total}, not {value}, and together they make {value + total}, not 15"
    elif table & value_mask(value, wild_value):
        why = f"{must}: it takes one card of its own value, and no more"
    else:
        why = f"{cannot}: that makes {total}, not {value}"
    if wild_value and (card == WILD_CARD or table & _WILD):
        why += f" ({WILD_CARD} counts {wild_value})"
    return IllegalMoveError(why, violation)


def _choices(moves: tuple[Move, ...]) -> str:
    shown = " or ".join(format_cards(move.captures, "+") for move in moves[:4])
    return shown if len(moves) <= 4 else f"{shown} or one of {len(moves) - 4} more"
