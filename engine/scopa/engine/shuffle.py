"""Everything random in a match, as a fixed function of its seed. docs/rules.md gives the algorithm."""

import hashlib
import secrets
import struct
from itertools import count

from scopa.engine.cards import DECK, Card
from scopa.engine.rules import Rules

SEED_BYTES = 32
_KINGS = frozenset(card for card in DECK if card.value == 10)
_ACES = frozenset(card for card in DECK if card.value == 1)
_KEYS = struct.Struct(">40Q")


def new_seed(source: bytes | int | None = None) -> bytes:
    """A 256-bit seed: secret if `source` is None, else the same for the same number or bytes."""
    if source is None:
        return secrets.token_bytes(SEED_BYTES)
    if isinstance(source, int):
        return hashlib.sha256(str(source).encode()).digest()
    if len(source) != SEED_BYTES:
        raise ValueError(f"a seed has {SEED_BYTES} bytes, not {len(source)}")
    return source


def hash_seed(seed: bytes) -> str:
    """What is published before a match, so that its seed can be checked afterwards."""
    return hashlib.sha256(seed).hexdigest()


def shuffled(seed: bytes, label: str) -> tuple[Card, ...]:
    """The forty cards, sorted by forty 64-bit keys drawn from SHAKE-256 of the seed and the label."""
    keys = [0, *_KEYS.unpack(hashlib.shake_256(seed + label.encode()).digest(_KEYS.size))]
    return tuple(sorted(DECK, key=keys.__getitem__))


def redeal_cause(rules: Rules, deck: tuple[Card, ...]) -> str | None:
    """The cards that `deck` would put on the table, if the rules deal again because of them."""
    if not (rules.kings_redeal or rules.aces_redeal):
        return None
    start = rules.seats * rules.hand_size
    table = deck[start : start + rules.table_size]
    if rules.kings_redeal and len(_KINGS.intersection(table)) >= 3:
        return "three or more kings"
    if rules.aces_redeal and len(_ACES.intersection(table)) >= 2:
        return "two or more aces"
    return None


def deck_for(rules: Rules, seed: bytes, deal_number: int) -> tuple[Card, ...]:
    """The deck of a deal as finally dealt, top first."""
    attempt = 0
    while redeal_cause(rules, deck := shuffled(seed, f"deal/{deal_number}/{attempt}")):
        attempt += 1
    return deck


def draw_for_dealer(rules: Rules, seed: bytes) -> tuple[int, tuple[tuple[int, Card], ...]]:
    """The first dealer, and each (seat, card) drawn. The lowest value deals; those who tie draw again."""
    seats = list(range(rules.seats))
    draws: list[tuple[int, Card]] = []
    attempts = count()
    while len(seats) > 1:
        drawn = list(zip(seats, shuffled(seed, f"draw/{next(attempts)}"), strict=False))
        draws += drawn
        lowest = min(card.value for _, card in drawn)
        seats = [seat for seat, card in drawn if card.value == lowest]
    return seats[0], tuple(draws)
