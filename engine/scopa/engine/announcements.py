"""What scores as soon as cards are dealt, without a move: the opening capture and declared hands."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from scopa.engine.cards import WILD_CARD, Card
from scopa.engine.rules import Opening, Rules

_THREE_OF_A_KIND, _LOW_HAND = 10, 3  # points
_LOW_HAND_TOTAL = 9


class OpeningCaptured(NamedTuple):
    """The dealer has taken the table before the first turn."""

    seat: int
    cards: tuple[Card, ...]
    sweeps: int
    wild_value: int | None = None  # what 7H counted, if it is among the cards and that was not 7


class HandDeclared(NamedTuple):
    """A new hand scores, and is shown to everyone until it is played out."""

    seat: int
    cards: tuple[Card, ...]
    points: int
    wild_value: int | None = None  # what 7H counts from now on, if it is among the cards and that is not 7


def opening_capture(rules: Rules, dealer: int, table: tuple[Card, ...]) -> OpeningCaptured | None:
    for values, wild_value in _readings(rules, table):
        total = sum(values)
        splits = rules.opening is Opening.TOTAL or 15 in map(sum, combinations(values, 2))
        if rules.opening is not Opening.NONE and (total == 15 or (total == 30 and splits)):
            return OpeningCaptured(dealer, table, total // 15, wild_value)
    return None


def declaration(rules: Rules, seat: int, hand: tuple[Card, ...]) -> HandDeclared | None:
    """What a newly dealt hand declares, in rules that have declarations."""
    readings = _readings(rules, hand)
    for values, wild_value in readings:
        if len(set(values)) == 1:
            return HandDeclared(seat, hand, _THREE_OF_A_KIND, wild_value)
    values, wild_value = readings[0]
    return HandDeclared(seat, hand, _LOW_HAND, wild_value) if sum(values) <= _LOW_HAND_TOTAL else None


def declared_points(rules: Rules, declarations: Iterable[HandDeclared]) -> list[int]:
    """By side."""
    points = [0] * rules.sides
    for each in declarations:
        points[rules.side_of(each.seat)] += each.points
    return points


def _readings(rules: Rules, cards: Sequence[Card]) -> list[tuple[list[int], int | None]]:
    """Each list of values that `cards` can have, lowest first, with the wild value that gives it."""
    if not (rules.wild_card and WILD_CARD in cards):
        return [([card.value for card in cards], None)]
    others = [card.value for card in cards if card != WILD_CARD]
    return [([*others, value], None if value == WILD_CARD.value else value) for value in range(1, 11)]
