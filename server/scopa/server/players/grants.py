"""What a token that has been checked allows, and for how long this replica may rely on that check."""

import time
from enum import StrEnum
from typing import NamedTuple

from scopa.server.errors import Reason, Refusal
from scopa.server.store import Database
from scopa.server.store import players as stored
from scopa.server.store.agenda import Agenda

_CACHED = 100_000  # tokens
_OVERLAP_MS = 10_000  # longer than a transaction can take, so that no revocation is missed


class SignOut(StrEnum):
    """Why a player's tokens stopped working. The values are stored."""

    REVOKED = "revoked"
    SUSPENDED = "suspended"
    DELETED = "deleted"

    def refusal(self) -> Refusal:
        if self is SignOut.SUSPENDED:
            return Refusal(Reason.PLAYER_SUSPENDED, "the administrator has suspended you")
        if self is SignOut.DELETED:
            return Refusal(Reason.TOKEN_INVALID, "the token's player has been deleted")
        return Refusal(Reason.TOKEN_INVALID, "the token has been revoked")


def expired() -> Refusal:
    return Refusal(Reason.TOKEN_EXPIRED, "the token has expired: fetch another, then reconnect and resume")


class Grant(NamedTuple):
    player: str
    session: str  # see store.players.Player.session
    expires: float | None = None  # Unix time


class Revocations(NamedTuple):
    token_hashes: set[str]
    sessions: dict[str, SignOut]

    def refusal(self, token_hash: str | None, grant: Grant | None) -> Refusal | None:
        if grant and (cause := self.sessions.get(grant.session)):
            return cause.refusal()
        return SignOut.REVOKED.refusal() if token_hash in self.token_hashes else None


class GrantCache:
    """The grants of the tokens that were used on this replica, by token hash."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_hash: dict[str, Grant] = {}
        self._hashes_by_session: dict[str, set[str]] = {}
        self._checked_at: int | None = None

    def get(self, token_hash: str) -> Grant | None:
        grant = self._by_hash.get(token_hash)
        if grant and grant.expires and grant.expires <= time.time():
            raise expired()
        return grant

    def add(self, token_hash: str, grant: Grant) -> None:
        if len(self._by_hash) >= _CACHED:
            self.clear()
        self._by_hash[token_hash] = grant
        self._hashes_by_session.setdefault(grant.session, set()).add(token_hash)

    def clear(self) -> None:
        self._by_hash.clear()
        self._hashes_by_session.clear()

    async def forget_revoked(self, now: int, agenda: Agenda | None) -> Revocations:
        """Drop the grants that any replica has revoked lately. Version 1.0 revokes only by token hash."""
        since = (now if self._checked_at is None else self._checked_at) - _OVERLAP_MS
        if agenda and all(at is None or at < since for at in (agenda.revoked_at, agenda.signed_out_at)):
            self._checked_at = now
            return Revocations(set(), {})
        hashes, sessions = await self._database.read(
            lambda tx: (stored.revoked_since(tx, since), stored.signed_out_since(tx, since))
        )
        self._checked_at = now
        for token_hash in hashes.union(*(self._hashes_by_session.pop(each, ()) for each in sessions)):
            self._by_hash.pop(token_hash, None)
        return Revocations(hashes, {session: SignOut(cause) for session, cause in sessions.items()})
