"""Cards and moves. A card has the same number in the engine and on the wire."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from scopa.engine import DECK, Card, Move, NotationError
from scopa.engine.cards import mask_of
from scopa.engine.moves import move_of
from scopa.v1 import cards_pb2

_CARDS = {int(card): card for card in DECK}


def encode_cards(cards: Iterable[Card]) -> Iterable[Any]:
    return cards


def decode_cards(numbers: Iterable[int]) -> tuple[Card, ...]:
    try:
        return tuple(map(_CARDS.__getitem__, numbers))
    except KeyError as error:
        raise NotationError(f"{error} is not a card: cards are numbered 1 to 40") from None


@lru_cache(maxsize=1 << 12)
def encode_move(move: Move) -> cards_pb2.Move:
    """A shared message: copy it, as a field of another does, and never change it."""
    return cards_pb2.Move(card=cards_pb2.Card.Name(move.card), captures=encode_cards(move.captures))  # type: ignore[arg-type]


def decode_move(message: cards_pb2.Move) -> Move:
    """Raises NotationError for a missing, unknown or repeated card."""
    captures = message.captures
    if len(captures) >= len(DECK):
        raise NotationError(f"a move cannot capture {len(captures)} cards")
    return _move(message.card, *captures[:])


@lru_cache(maxsize=1 << 12)
def _move(*numbers: int) -> Move:
    card, *captures = decode_cards(numbers)
    mask = mask_of(captures)
    return move_of(card, mask) if mask.bit_count() == len(captures) else Move(card, captures)  # which raises
