"""What each request id created, so that a retry creates nothing more."""

import hashlib
from typing import NamedTuple

from scopa.server.errors import Reason, Refusal
from scopa.server.store.database import Transaction

_KEPT_MS = 24 * 3600 * 1000
_MAX_ID_LENGTH = 128


class Request(NamedTuple):
    key: str
    fingerprint: str

    @staticmethod
    def of(player: str, request_id: str, content: bytes) -> "Request | None":
        """None if there is no id. `content` distinguishes it from a different request with the same id."""
        if len(request_id) > _MAX_ID_LENGTH:
            raise Refusal(Reason.INVALID_REQUEST, f"request_id has more than {_MAX_ID_LENGTH} characters")
        return Request(_digest(f"{player} {request_id}".encode()), _digest(content)) if request_id else None


def recall(tx: Transaction, request: Request | None) -> str | None:
    """The id of what this request created before."""
    if request is None:
        return None
    rows = tx.execute("SELECT fingerprint, result FROM requests WHERE request_key = ?", request.key)
    if rows and rows[0][0] != request.fingerprint:
        raise Refusal(Reason.REQUEST_ID_REUSED, "this request_id was used for a different request")
    return next((result for _, result in rows), None)


def remember(tx: Transaction, request: Request | None, result: str) -> bool:
    """Record what this request creates. False if its id has a result already."""
    sql = f"INSERT INTO requests VALUES (?, ?, ?, {tx.now_ms}) ON CONFLICT DO NOTHING RETURNING 1"
    return request is None or bool(tx.execute(sql, *request, result))


def forget_old(tx: Transaction, now_ms: int) -> bool:
    """Delete some of the expired request ids. Returns whether there were any."""
    old = "SELECT request_key FROM requests WHERE created_ms < ? LIMIT 500"
    return bool(
        tx.execute(f"DELETE FROM requests WHERE request_key IN ({old}) RETURNING 1", now_ms - _KEPT_MS)
    )


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
