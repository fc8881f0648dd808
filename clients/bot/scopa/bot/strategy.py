"""The interface of a strategy, and repeatable randomness for one."""

import hashlib
import secrets
from typing import Protocol

from scopa.engine import Move, View


class Strategy(Protocol):
    """A class that cannot play all rules also has a static method `supports_rules(rules) -> bool`."""

    def choose(self, view: View) -> Move:
        """One of `view.legal_moves`."""
        ...


class PositionRandom:
    """Random numbers that depend only on a seed and a position.

    A strategy that uses them plays the same whatever else it is playing at the time, and after a restart.
    """

    def __init__(self, seed: int | None = None) -> None:
        self._seed = b"%d/" % (secrets.randbits(128) if seed is None else seed)

    def bits(self, view: View) -> int:
        """64 random bits for this position."""
        position = b"%d/%b/%b/%b" % (view.turn, bytes(view.hand), bytes(view.table), bytes(view.piles[0]))
        return int.from_bytes(hashlib.blake2b(self._seed + position, digest_size=8).digest())
