"""What each request id created, so that a retry creates nothing more."""

import hashlib
from typing import NamedTuple

from scopa.server.errors import Reason, Refusal
from scopa.server.store.database import Transaction
from scopa.server.text import name_key

_KEPT_MS = 24 * 3600 * 1000
_MAX_ID_LENGTH = 128
# The request is older than its caller, so it was made by a deleted player who had the same name.
_OF_EARLIER_OWNER = "requests.created_ms < coalesce((SELECT created_ms FROM players WHERE name_key = ?), 0)"


class Request(NamedTuple):
    key: str
    fingerprint: str
    caller_key: str = ""  # the key of the caller's name

    @staticmethod
    def of(player: str, request_id: str, content: bytes) -> "Request | None":
        """None if there is no id. `content` distinguishes it from a different request with the same id."""
        if len(request_id) > _MAX_ID_LENGTH:
            raise Refusal(Reason.INVALID_REQUEST, f"request_id has more than {_MAX_ID_LENGTH} characters")
        key = _digest(f"{player} {request_id}".encode())
        return Request(key, _digest(content), name_key(player)) if request_id else None


def recall(tx: Transaction, request: Request | None) -> str | None:
    """The id of what this request created before."""
    if request is None:
        return None
    sql = f"SELECT fingerprint, result FROM requests WHERE request_key = ? AND NOT {_OF_EARLIER_OWNER}"
    rows = tx.execute(sql, request.key, request.caller_key)
    if rows and rows[0][0] != request.fingerprint:
        raise Refusal(Reason.REQUEST_ID_REUSED, "this request_id was used for a different request")
    return next((result for _, result in rows), None)


def remember(tx: Transaction, request: Request | None, result: str) -> bool:
    """Record what this request creates. False if its id has a result already."""
    sql = f"""INSERT INTO requests VALUES (?, ?, ?, {tx.now_ms}) ON CONFLICT (request_key) DO UPDATE
        SET fingerprint = excluded.fingerprint, result = excluded.result, created_ms = excluded.created_ms
        WHERE {_OF_EARLIER_OWNER} RETURNING 1"""
    return request is None or bool(
        tx.execute(sql, request.key, request.fingerprint, result, request.caller_key)
    )


def forget_old(tx: Transaction, now_ms: int) -> bool:
    """Delete some of the expired request ids. Returns whether there were any."""
    old = "SELECT request_key FROM requests WHERE created_ms < ? LIMIT 500"
    return bool(
        tx.execute(f"DELETE FROM requests WHERE request_key IN ({old}) RETURNING 1", now_ms - _KEPT_MS)
    )


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
