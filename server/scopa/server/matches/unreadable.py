"""Matches that this server cannot replay: damaged ones, and those that a newer version has written.

Such a match is left as it is, because another replica may be able to play it, and every request for it is
refused. The administrator can still abort it.
"""

import time
from collections.abc import Collection
from functools import lru_cache

from scopa.engine import Outcome, Termination
from scopa.server import metrics
from scopa.server.errors import Reason, Refusal
from scopa.server.logs import log
from scopa.server.store import Transaction
from scopa.server.store import matches as stored
from scopa.server.store.codec import UnknownName
from scopa.server.store.entries import Ended
from scopa.server.store.notifications import Changed
from scopa.server.store.specs import MatchRow

_RETRY_AFTER = 60  # seconds, in case the operator has repaired it


class UnreadableMatches:
    def __init__(self) -> None:
        self._found_at: dict[str, float] = {}  # by match id, oldest first

    def ids(self) -> Collection[str]:
        oldest = time.monotonic() - _RETRY_AFTER
        while self._found_at and self._found_at[first := next(iter(self._found_at))] < oldest:
            del self._found_at[first]
        return self._found_at

    def add(self, match_id: str, error: Exception) -> Refusal:
        if match_id not in self.ids():
            report(match_id, error)
            self._found_at[match_id] = time.monotonic()
        return _refusal()

    def refusal(self, match_id: str) -> Refusal | None:
        return _refusal() if match_id in self.ids() else None


def report(match_id: str, error: Exception) -> None:
    """Log and count a match that cannot be read, once."""
    # The message of any other error can name a card in a hand.
    _report(match_id, str(error) if isinstance(error, UnknownName) else type(error).__name__)


@lru_cache(maxsize=4096)
def _report(match_id: str, cause: str) -> None:
    log.error("a match cannot be read", match=match_id, cause=cause)
    metrics.UNREADABLE.inc()


def abort(tx: Transaction, match_id: str, detail: str, now: int) -> str | None:
    """End a match without replaying it. Returns the id of its ladder, if it has one."""
    while True:  # again if another replica appends first
        summary, ladder_id, last = stored.read_end(tx, match_id)
        if outcome := summary.outcome:
            if outcome.termination is not Termination.ABORTED:
                raise Refusal(Reason.MATCH_OVER, "the match is over")
            return ladder_id
        entry = Ended(max(now, last.at), Termination.ABORTED, None, detail)
        if stored.append(tx, [(match_id, last.position + 1, entry)]):
            aborted = summary._replace(outcome=Outcome(Termination.ABORTED, detail=detail))
            stored.update(tx, [MatchRow(match_id, aborted, None)])
            tx.notify([Changed(match_id)])
            return ladder_id


def _refusal() -> Refusal:
    return Refusal(
        Reason.MATCH_UNREADABLE,
        "this server cannot read the match: it is damaged, or a newer version of Scopa wrote it",
    )
