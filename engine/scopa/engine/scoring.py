"""The points of a deal, with the counts behind them."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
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
    masks = [mask_of(pile) for pile in piles]
    cards = tuple([mask.bit_count() for mask in masks])
    diamonds = tuple([(mask & _DIAMONDS).bit_count() for mask in masks])
    settebello = tuple([mask >> SETTEBELLO & 1 for mask in masks])
    best = tuple([_primiera_cards(mask) for mask in masks])
    primiera = tuple([sum(map(_PRIMIERA.__getitem__, held)) for held in best])
    eligible = [total if len(held) == 4 else 0 for total, held in zip(primiera, best, strict=True)]
    lines = [
        CategoryScore(Category.CARDS, cards, _point_to_leader(cards)),
        CategoryScore(Category.DIAMONDS, diamonds, _point_to_leader(diamonds)),
        CategoryScore(Category.SETTEBELLO, settebello, settebello),
        CategoryScore(Category.PRIMIERA, primiera, _point_to_leader(eligible)),
        CategoryScore(Category.SWEEPS, tuple(sweeps), tuple(sweeps)),
    ]
    if rules.re_bello:
        king = tuple(mask >> RE_BELLO & 1 for mask in masks)
        lines.append(CategoryScore(Category.RE_BELLO, king, king))
    if rules.napola:
        runs = tuple(map(_diamond_run, masks))
        lines.append(CategoryScore(Category.NAPOLA, runs, tuple(run if run >= 3 else 0 for run in runs)))
    return DealScore(tuple(lines), best, tuple(map(sum, zip(*[line.points for line in lines], strict=True))))


def _point_to_leader(counts: Sequence[int]) -> tuple[int, ...]:
    points = [0] * len(counts)
    if (side := leader(counts)) is not None:
        points[side] = 1
    return tuple(points)


def _primiera_cards(pile: int) -> tuple[Card, ...]:
    best = []
    for suit in _BEST_FIRST:
        for card in suit:
            if pile >> card & 1:
                best.append(card)
                break
    return tuple(best)


def _diamond_run(pile: int) -> int:
    return next((length for length, card in enumerate(_DIAMOND_RUN) if not pile >> card & 1), 10)
