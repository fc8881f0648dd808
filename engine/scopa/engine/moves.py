"""A move, and how it is written."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from scopa.engine.cards import Card, cards_of, format_cards, mask_of, parse_cards
from scopa.engine.errors import NotationError, quote

_TAKES = re.compile(r"x|×|takes?", re.IGNORECASE)


@dataclass(frozen=True, slots=True, init=False, repr=False, eq=False)
class Move:
    """A card played and the table cards that it captures, lowest first. Without captures, a trail."""

    card: Card
    captures: tuple[Card, ...]
    notation: str  # such as 5H or 7Dx3C+4S, which is also what str() gives
    _mask: int

    def __init__(self, card: Card, captures: Iterable[Card] = ()) -> None:
        card, taken = Card(card), tuple(sorted(map(Card, captures)))
        mask = mask_of(taken)
        if mask.bit_count() != len(taken):
            twice = next(each for each in taken if taken.count(each) > 1)
            raise NotationError(f"{twice} is captured twice")
        object.__setattr__(self, "card", card)
        object.__setattr__(self, "captures", taken)
        object.__setattr__(self, "_mask", mask)
        object.__setattr__(self, "notation", f"{card}x{format_cards(taken, '+')}" if taken else str(card))

    @staticmethod
    def parse(text: str) -> Move:
        """Read `5H` or `7Dx3C+4S`, in any case and with any spacing."""
        played, *taken = (parse_cards(part) for part in _TAKES.split(text))
        if not played or len(taken) > 1 or (taken and (len(played) > 1 or not taken[0])):
            raise NotationError(f"cannot read {quote(text.strip())} as a move: write 5H or 7Dx3C+4S")
        return shared(Move(played[0], taken[0] if taken else played[1:]))

    def __eq__(self, other: object) -> bool:
        return type(other) is Move and self.notation == other.notation

    def __hash__(self) -> int:
        return self._mask << 6 | self.card

    def __str__(self) -> str:
        return self.notation

    def __repr__(self) -> str:
        return f"Move.parse('{self}')"


class AmbiguousMoveError(ValueError):
    """A card was named that can make several captures; `choices` lists them."""

    def __init__(self, choices: tuple[Move, ...]) -> None:
        super().__init__(choices)
        self.choices = choices

    def __str__(self) -> str:
        return f"{self.choices[0].card} can capture in {len(self.choices)} ways: say which"


@lru_cache(maxsize=1 << 12)
def move_of(card: Card, captures: int) -> Move:
    """The move with a mask of captures. A few thousand moves make up most play, so they are cached."""
    return Move(card, cards_of(captures))


def shared(move: Move) -> Move:
    """The cached move that equals `move`. Lists of legal moves hold that one, so `in` finds it faster."""
    return move_of(move.card, move._mask)
