"""The forty cards, how people write them, and sets of them as bit masks."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import SupportsIndex

from scopa.engine.errors import NotationError, quote


class Suit(StrEnum):
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"
    CLUBS = "C"

    @property
    def symbol(self) -> str:
        return "♦♥♠♣"[_SUITS.index(self)]


_SUITS = tuple(Suit)
_RANKS = "A234567JQK"
_VALUES = {rank: value for value, rank in enumerate(_RANKS, 1)} | {str(n): n for n in range(1, 11)}
_SUIT_LETTERS = str.maketrans("♦♢♥♡♠♤♣♧", "DDHHSSCC", "\ufe0e\ufe0f")
_CARD = re.compile(r"(10|[1-9AJQK])\s*([DHSC])")
_SEPARATORS = re.compile(r"[\s,+]*")


class Card(int):
    """One of the forty cards: `Card("7D")`, `Card("7 ♦")`, or `Card("10d")` for the king.

    As a number it runs from 1 (AD) to 40 (KC), by value and then suit, the same as on the wire.
    """

    __slots__ = ()

    def __new__(cls, name: str | SupportsIndex) -> Card:
        if type(name) is Card:
            return name
        if isinstance(name, str):
            if len(cards := parse_cards(name)) == 1:
                return cards[0]
        elif hasattr(name, "__index__") and 1 <= (number := name.__index__()) <= len(DECK):
            return DECK[number - 1]
        raise NotationError(f"{quote(name)} is not one card")

    @property
    def value(self) -> int:
        """What it counts in a capture: 1 for the ace to 10 for the king."""
        return (self + 3) // 4

    @property
    def rank(self) -> str:
        return _RANKS[self.value - 1]

    @property
    def suit(self) -> Suit:
        return _SUITS[(self - 1) % 4]

    def __str__(self) -> str:
        return _NAMES[self]

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"Card('{self}')"


DECK: tuple[Card, ...] = tuple(int.__new__(Card, number) for number in range(1, 41))
_NAMES = {card: card.rank + card.suit for card in DECK}
WILD_CARD = DECK[25]  # 7H, which can take another value under the rule `wild_card`


def parse_cards(text: str) -> tuple[Card, ...]:
    """The cards in `text`, in order, separated by spaces, commas, plus signs or nothing."""
    plain = text.upper().translate(_SUIT_LETTERS)
    for rest in _CARD.split(plain)[::3]:
        if not _SEPARATORS.fullmatch(rest):
            raise NotationError(
                f"cannot read {quote(text.strip() if len(text) < 40 else rest.strip())} as cards: "
                "write a rank (A 2-7 J Q K) and a suit (D H S C), like 7D"
            )
    return tuple(DECK[(_VALUES[rank] - 1) * 4 + _SUITS.index(suit)] for rank, suit in _CARD.findall(plain))


def format_cards(cards: Iterable[Card], separator: str = " ") -> str:
    return separator.join(map(str, cards))


_BIT = {card: 1 << card for card in DECK}


def mask_of(cards: Iterable[Card]) -> int:
    """A set of cards as a number, in which bit `card` is set for each."""
    mask = 0
    for card in cards:
        mask |= _BIT[card]
    return mask


def _subsets(cards: tuple[Card, ...]) -> list[tuple[Card, ...]]:
    """Every subset, indexed by the bit mask of its members."""
    subsets: list[tuple[Card, ...]] = [()]
    for card in cards:
        subsets += [(*subset, card) for subset in subsets]
    return subsets


_FIRST, _SECOND, _THIRD, _FOURTH = (_subsets(DECK[start : start + 10]) for start in range(0, 40, 10))


def cards_of(mask: int) -> tuple[Card, ...]:
    """The cards of a mask, lowest first."""
    return (
        _FIRST[mask >> 1 & 1023]
        + _SECOND[mask >> 11 & 1023]
        + _THIRD[mask >> 21 & 1023]
        + _FOURTH[mask >> 31]
    )


def value_mask(value: int, wild_value: int | None = None) -> int:
    """The cards that count `value`: the four of that rank, unless the wild card counts something else."""
    mask = 0b1111 << (4 * value - 3)
    if wild_value is None:
        return mask
    return mask | 1 << WILD_CARD if value == wild_value else mask & ~(1 << WILD_CARD)


def value_of(card: Card, wild_value: int | None) -> int:
    """What `card` counts in a capture while the wild card counts `wild_value`."""
    return wild_value if wild_value and card == WILD_CARD else card.value
