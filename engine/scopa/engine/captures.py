"""What a card may take from a table, and why a move is refused. Tables are masks here."""

from collections.abc import Callable, Iterable

from scopa.engine.cards import DECK, Card, cards_of, format_cards, mask_of, value_mask
from scopa.engine.errors import IllegalMoveError, Violation
from scopa.engine.moves import Move, move_of
from scopa.engine.rules import Capture, Rules

_ACES = value_mask(1)
_UP_TO = tuple((1 << (4 * value + 1)) - 1 for value in range(15))  # the cards of at most that value
_VALUE = (0, *(card.value for card in DECK))  # by card number
_KEPT = 8192  # tables whose subsets are remembered, for each total


class _Sets(dict[int, tuple[int, ...]]):
    """By table, its subsets whose values add up to `total`. No card of the table is above `total`."""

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
        if len(self) >= _KEPT:
            self.clear()
        self[table] = sets
        return sets


class _Takes(dict[int, tuple[Move, ...]]):
    """The moves of one card, by a set that adds up to its value or by the cards of that value."""

    def __init__(self, card: Card) -> None:
        self._card = card

    def __missing__(self, mask: int) -> tuple[Move, ...]:
        singly = mask & value_mask(self._card.value)
        sets = [1 << each for each in cards_of(mask)] if singly else [mask]
        moves = self[mask] = _moves(self._card, sets)
        return moves


_SETS = [_Sets(total) for total in range(15)]
_FACTS = {
    card: (
        value_mask(card.value),
        _UP_TO[card.value - 1],
        _SETS[card.value],
        _Takes(card),
        (move_of(card, 0),),
    )
    for card in DECK
}


def _by_sum(hand: Iterable[Card], table: int) -> tuple[Move, ...]:
    moves: tuple[Move, ...] = ()
    for card in hand:
        equal, lower, sets_in, takes, trail = _FACTS[card]
        if equal := equal & table:
            moves += takes[equal]
        elif sets := sets_in[lower & table]:
            for each in sets:
                moves += takes[each]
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
        moves += _moves(card, _SETS[total][table & _UP_TO[total]] or (0,))
    return moves


def _moves(card: Card, sets: Iterable[int]) -> tuple[Move, ...]:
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
