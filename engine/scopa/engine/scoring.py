"""The points of a deal, with the counts behind them."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from scopa.engine.cards import DECK, Card, Suit, mask_of
from scopa.engine.rules import Rules

SETTEBELLO = Card("7D")
RE_BELLO = Card("KD")

_PRIMIERA = {card: (16, 12, 13, 14, 15, 18, 21, 10, 10, 10)[card.value - 1] for card in DECK}
# Each suit's cards, best for the primiera first.
_BEST_FIRST = [
    sorted((card for card in DECK if card.suit is suit), key=lambda card: -_PRIMIERA[card]) for suit in Suit
]
_BIT = [1 << number for number in range(len(DECK) + 1)]
_DIAMOND_RUN = [card for card in DECK if card.suit is Suit.DIAMONDS]
_DIAMONDS = mask_of(_DIAMOND_RUN)


class Category(StrEnum):
    CARDS = "cards"
    DIAMONDS = "diamonds"
    SETTEBELLO = "settebello"
    PRIMIERA = "primiera"
    SWEEPS = "sweeps"
    RE_BELLO = "re_bello"
    NAPOLA = "napola"


class CategoryScore(NamedTuple):
    """One line of a score sheet, by side. A primiera that lacks a suit has its count but cannot win."""

    category: Category
    counts: tuple[int, ...]
    points: tuple[int, ...]


class DealScore(NamedTuple):
    """A score sheet. `points` and `primiera_cards` (the best card of each suit held) are by side."""

    categories: tuple[CategoryScore, ...]
    primiera_cards: tuple[tuple[Card, ...], ...]
    points: tuple[int, ...]


def primiera_value(card: Card) -> int:
    return _PRIMIERA[card]


def leader(counts: Sequence[int]) -> int | None:
    """The place of the count that is strictly above every other, if there is one."""
    best = max(counts)
    return counts.index(best) if counts.count(best) == 1 else None


def score_deal(rules: Rules, piles: Iterable[Iterable[Card]], sweeps: Sequence[int]) -> DealScore:
    """Score the captured cards and sweeps of each side."""
    masks = [sum(map(_BIT.__getitem__, pile)) for pile in piles]
    cards, diamonds, settebello, primiera, best = zip(*map(_counts, masks), strict=True)
    eligible = [total if len(held) == 4 else 0 for total, held in zip(primiera, best, strict=True)]
    lines = [
        _most(Category.CARDS, cards),
        _most(Category.DIAMONDS, diamonds),
        _each(Category.SETTEBELLO, settebello),
        CategoryScore(Category.PRIMIERA, primiera, _point_to_leader(eligible)),
        _each(Category.SWEEPS, tuple(sweeps)),
    ]
    if rules.re_bello:
        lines.append(_each(Category.RE_BELLO, tuple(mask >> RE_BELLO & 1 for mask in masks)))
    if rules.napola:
        runs = tuple(map(_diamond_run, masks))
        lines.append(CategoryScore(Category.NAPOLA, runs, tuple(run if run >= 3 else 0 for run in runs)))
    return DealScore(tuple(lines), best, tuple(map(sum, zip(*[line.points for line in lines], strict=True))))


def _counts(pile: int) -> tuple[int, int, int, int, tuple[Card, ...]]:
    """Its cards, diamonds, settebello and primiera, and the cards of that primiera."""
    primiera, best = 0, []
    for suit in _BEST_FIRST:
        for card in suit:
            if pile >> card & 1:
                primiera += _PRIMIERA[card]
                best.append(card)
                break
    return pile.bit_count(), (pile & _DIAMONDS).bit_count(), pile >> SETTEBELLO & 1, primiera, tuple(best)


@lru_cache(maxsize=1024)
def _most(category: Category, counts: tuple[int, ...]) -> CategoryScore:
    """A line in which the highest count wins one point."""
    return CategoryScore(category, counts, _point_to_leader(counts))


@lru_cache(maxsize=1024)
def _each(category: Category, counts: tuple[int, ...]) -> CategoryScore:
    """A line in which each one counted is a point."""
    return CategoryScore(category, counts, counts)


def _point_to_leader(counts: Sequence[int]) -> tuple[int, ...]:
    points = [0] * len(counts)
    if (side := leader(counts)) is not None:
        points[side] = 1
    return tuple(points)


def _diamond_run(pile: int) -> int:
    return next((length for length, card in enumerate(_DIAMOND_RUN) if not pile >> card & 1), 10)
