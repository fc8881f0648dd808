"""How many unfinished matches a player has joined, to check against their limit.

Counting reads a row for each match, so a player who starts many would cost time with the square of their
number. While a player is far below the limit, a count from this second is therefore used again.
"""

import time

from scopa.server.store import Transaction
from scopa.server.store import matches as stored

_UNCOUNTED_SHARE = 1 / 16  # of the room below the limit; the rest is left for ladders and other replicas


class MatchCounts:
    """In each method, `adding` is the most matches that the player is about to join."""

    def __init__(self, limit: int) -> None:
        self._limit, self._second = limit, 0
        self._recent: dict[str, tuple[int, float]] = {}  # by player: the estimate, and how high it may go

    def count(self, tx: Transaction, player: str, adding: int = 1) -> int:
        joined = self.estimate(player, adding)
        if joined is None:
            joined = stored.count_joined(tx, [player])[player]
            self._recent[player] = joined + adding, joined + (self._limit - joined) * _UNCOUNTED_SHARE
        return joined

    def estimate(self, player: str, adding: int) -> int | None:
        """None if the matches have to be counted."""
        if (second := int(time.monotonic())) != self._second:
            self._second, self._recent = second, {}
        joined, most = self._recent.get(player, (0, -1))
        if joined + adding > most:
            return None
        self._recent[player] = joined + adding, most
        return joined
