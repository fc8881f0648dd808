"""The points of a deal. Each scoring category is one row of `CATEGORIES`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, TypeVar

from scopa.engine.cards import DECK, Card, Suit, cards_of, mask_of, parse_cards, value_mask
from scopa.engine.rules import Rules, Topic

_Count = TypeVar("_Count", int, tuple[int, ...])  # a tuple is a count followed by its tie-breaks

_make = tuple.__new__  # builds a named tuple in half the time of its constructor
_PRIMIERA = {card: (16, 12, 13, 14, 15, 18, 21, 10, 10, 10)[card.value - 1] for card in DECK}
# For each suit, the mask, card and primiera value of its cards, best first.
_BEST_FIRST = [
    [(1 << card, card, _PRIMIERA[card]) for card in sorted(DECK[suit::4], key=lambda card: -_PRIMIERA[card])]
    for suit in range(len(Suit))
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
    SEVENS = "sevens"
    BARMILA = "barmila"
    PRIMIERA_BY_SEVENS = "primiera_by_sevens"
    DECLARATIONS = "declarations"
    GRANDE = "grande"
    PICCOLA = "piccola"


class CategoryScore(NamedTuple):
    """One line of a score sheet, by side. A primiera that lacks a suit has its count but cannot win."""

    category: Category
    counts: tuple[int, ...]
    points: tuple[int, ...]


class DealScore(NamedTuple):
    """A score sheet. `primiera_cards` and `points` are by side.

    `primiera_cards` are the best card of each suit held. Where the most sevens win that point instead, they
    are the sevens, and the cards of each further rank that had to be compared.
    """

    categories: tuple[CategoryScore, ...]
    primiera_cards: tuple[tuple[Card, ...], ...]
    points: tuple[int, ...]


class Winnings(NamedTuple):
    """What the sides have won in a deal. Each field is by side."""

    piles: Sequence[int]  # as masks
    sweeps: tuple[int, ...]
    declared: tuple[int, ...]  # points


# A category's counts and points by side, and its `primiera_cards` if it has any.
_Result = tuple[tuple[int, ...], tuple[int, ...], tuple[tuple[Card, ...], ...]]
_Scorer = Callable[[Winnings], _Result]


class Scoring(NamedTuple):
    """How one category is scored and described."""

    applies: Callable[[Rules], bool]
    score: _Scorer
    text: str  # its sentence in the rule text
    topic: Topic = Topic.POINTS
    yes_or_no: bool = False  # its count is 1 or 0, for cards that a side has or lacks


def primiera_value(card: Card) -> int:
    return _PRIMIERA[card]


def leader(counts: Sequence[_Count]) -> int | None:
    """The index of the count that is strictly above every other, if there is one."""
    best = max(counts)
    return counts.index(best) if counts.count(best) == 1 else None


def _point_to_leader(counts: Sequence[_Count]) -> tuple[int, ...]:
    points = [0] * len(counts)
    if (side := leader(counts)) is not None:
        points[side] = 1
    return tuple(points)


def _most_of(cards: int) -> _Scorer:
    """A point to the side with the most of the mask `cards`."""

    def score(won: Winnings) -> _Result:
        counts = tuple([(pile & cards).bit_count() for pile in won.piles])
        return counts, _point_to_leader(counts), ()

    return score


def _all_of(cards: str, points: int) -> _Scorer:
    """`points` to a side that has all of `cards`."""
    mask = mask_of(parse_cards(cards))

    def score(won: Winnings) -> _Result:
        counts = tuple([1 if pile & mask == mask else 0 for pile in won.piles])
        return counts, counts if points == 1 else tuple(points * count for count in counts), ()

    return score


def _diamond_run(longest: int) -> _Scorer:
    """An unbroken run of diamonds from the ace scores its length, from three cards up to `longest`."""

    def length(pile: int) -> int:
        return next((n for n, card in enumerate(_DIAMOND_RUN[:longest]) if not pile >> card & 1), longest)

    def score(won: Winnings) -> _Result:
        runs = tuple(map(length, won.piles))
        return runs, tuple(run if run >= 3 else 0 for run in runs), ()

    return score


def _primiera(won: Winnings) -> _Result:
    totals, eligible, best_cards = [], [], []
    for pile in won.piles:
        total, best = 0, []
        for suit in _BEST_FIRST:
            for bit, card, value in suit:
                if pile & bit:
                    total += value
                    best.append(card)
                    break
        totals.append(total)
        eligible.append(total if len(best) == 4 else 0)
        best_cards.append(tuple(best))
    return tuple(totals), _point_to_leader(eligible), tuple(best_cards)


def _most_by_rank(*values: int) -> _Scorer:
    """A point for the most cards of the first value. Sides level in the lead go on to the next value."""

    def score(won: Winnings) -> _Result:
        held = [[cards_of(pile & value_mask(value)) for value in values] for pile in won.piles]
        for compared in range(1, len(values) + 1):
            points = _point_to_leader(tuple(tuple(map(len, ranks[:compared])) for ranks in held))
            if any(points):
                break
        counts = tuple(len(ranks[0]) for ranks in held)
        return counts, points, tuple(sum(ranks[:compared], ()) for ranks in held)

    return score


# In the order of the score sheet.
CATEGORIES: Mapping[Category, Scoring] = {
    Category.CARDS: Scoring(lambda rules: True, _most_of(mask_of(DECK)), "1 for most cards."),
    Category.DIAMONDS: Scoring(lambda rules: True, _most_of(_DIAMONDS), "1 for most diamonds."),
    Category.SETTEBELLO: Scoring(
        lambda rules: True, _all_of("7D", 1), "1 for 7D (the settebello).", yes_or_no=True
    ),
    Category.PRIMIERA: Scoring(
        lambda rules: not (rules.primiera_by_sevens or rules.sevens or rules.barmila),
        _primiera,
        "1 for the highest sum of the best card of each suit: 7=21, 6=18, A=16, 5=15, 4=14, 3=13, 2=12, "
        "J=Q=K=10. It takes all four suits.",
        Topic.PRIMIERA,
    ),
    Category.PRIMIERA_BY_SEVENS: Scoring(
        lambda rules: rules.primiera_by_sevens,
        _most_by_rank(7, 6, 1, 5, 4, 3, 2),
        "1 for most sevens. Sides level in the lead compare sixes, then aces, fives, fours, threes and twos.",
        Topic.PRIMIERA,
    ),
    Category.SEVENS: Scoring(
        lambda rules: rules.sevens and not rules.primiera_by_sevens, _most_by_rank(7), "1 for most sevens."
    ),
    Category.BARMILA: Scoring(
        lambda rules: rules.barmila and not rules.primiera_by_sevens,
        _most_by_rank(7, 6),
        "1 for most sevens or, if level, most sixes (the barmila).",
    ),
    Category.SWEEPS: Scoring(lambda rules: True, lambda won: (won.sweeps, won.sweeps, ()), "1 a sweep."),
    Category.DECLARATIONS: Scoring(
        lambda rules: rules.declarations,
        lambda won: (won.declared, won.declared, ()),
        "The points declared.",
    ),
    Category.RE_BELLO: Scoring(
        lambda rules: rules.re_bello, _all_of("KD", 1), "1 for KD (re bello).", yes_or_no=True
    ),
    Category.GRANDE: Scoring(
        lambda rules: rules.grande, _all_of("JD QD KD", 5), "5 for JD QD KD (the grande).", yes_or_no=True
    ),
    Category.PICCOLA: Scoring(
        lambda rules: rules.piccola and not rules.napola,
        _diamond_run(7),
        "3 for AD 2D 3D (the piccola), and 1 for each diamond that continues the run, up to 7D.",
    ),
    Category.NAPOLA: Scoring(
        lambda rules: rules.napola,
        _diamond_run(10),
        "3 for AD 2D 3D (the napola), and 1 for each diamond that continues the run.",
    ),
}


@lru_cache(maxsize=256)
def categories_of(rules: Rules) -> Mapping[Category, Scoring]:
    """The categories that `rules` score."""
    return {category: scoring for category, scoring in CATEGORIES.items() if scoring.applies(rules)}


def score_deal(
    rules: Rules, piles: Iterable[Iterable[Card]], sweeps: Sequence[int], declared: Sequence[int] = ()
) -> DealScore:
    """Score the captured cards, the sweeps and the declared points of each side."""
    won = _make(Winnings, ([*map(mask_of, piles)], tuple(sweeps), tuple(declared) or (0,) * len(sweeps)))
    lines, all_points = [], []
    primiera_cards: tuple[tuple[Card, ...], ...] = ()
    for category, scoring in categories_of(rules).items():
        counts, points, cards = scoring.score(won)
        lines.append(_make(CategoryScore, (category, counts, points)))
        all_points.append(points)
        primiera_cards = cards or primiera_cards
    return _make(DealScore, (tuple(lines), primiera_cards, tuple(map(sum, zip(*all_points, strict=True)))))


def side_with_all_diamonds(piles: Iterable[Iterable[Card]]) -> int | None:
    return next((side for side, pile in enumerate(piles) if mask_of(pile) & _DIAMONDS == _DIAMONDS), None)
