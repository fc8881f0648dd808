"""Players, the hashes of their tokens, and the sign-outs that tell every replica to stop accepting them."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from scopa.server.store.codec import to_json
from scopa.server.store.database import Transaction

_SERVICE_NOW = "(SELECT service_at FROM clock)"
_SIGN_OUTS_KEPT_MS = 24 * 3600 * 1000
_EXPIRED_TOKENS_KEPT_MS = 30 * 24 * 3600 * 1000  # until then the refusal says "expired", and not "unknown"


class Player(NamedTuple):
    """A row of `players`. Version 1.0 leaves all but the first four columns empty."""

    name_key: str
    name: str
    salt: str
    house: bool = False
    external_id: str | None = None
    display_name: str | None = None
    display_name_ms: int | None = None  # when it was given, so that an older JWT does not change it back
    created_ms: int | None = None
    revoked_ms: int | None = None  # a JWT that was issued up to this time is refused
    suspended_ms: int | None = None
    sign_outs: int | None = None  # how many there have been
    placeholder: str | None = None  # set while the player is being deleted

    @property
    def session(self) -> str:
        """Identifies this player until their next sign-out. A later owner of the name has another."""
        return _digest(f"{self.salt} {self.sign_outs or 0}")


class Token(NamedTuple):
    player: str
    expires_ms: int | None
    revoked: bool


_SELECT = f"SELECT {', '.join(Player._fields)} FROM players"


def _select(tx: Transaction, clauses: str, *params: object) -> list[Player]:
    return [Player(*row)._replace(house=bool(row[3])) for row in tx.execute(f"{_SELECT} {clauses}", *params)]


def now_ms(tx: Transaction) -> int:
    return int(tx.execute(f"SELECT {tx.now_ms}")[0][0])


def find(tx: Transaction, key: str) -> Player | None:
    return next(iter(_select(tx, "WHERE name_key = ?", key)), None)


def find_all(tx: Transaction, keys: Iterable[str], keep: bool = False) -> list[Player]:
    """With `keep`, these players cannot be removed until the transaction ends."""
    clauses = f"WHERE name_key IN (SELECT id FROM {tx.rows('id TEXT')}) {tx.for_key_share if keep else ''}"
    return _select(tx, clauses, to_json([(key,) for key in keys]))


def with_external_id(tx: Transaction, external_id: str) -> Player | None:
    return next(iter(_select(tx, "WHERE external_id = ?", external_id)), None)


def page(tx: Transaction, after_key: str, size: int) -> list[Player]:
    return _select(tx, "WHERE name_key > ? ORDER BY name_key LIMIT ?", after_key, size)


def being_deleted(tx: Transaction, limit: int) -> list[Player]:
    return _select(tx, "WHERE placeholder IS NOT NULL LIMIT ?", limit)


def with_placeholder(tx: Transaction, placeholder: str) -> Player | None:
    return next(iter(_select(tx, "WHERE placeholder = ?", placeholder)), None)


def first_key_from(tx: Transaction, start: str) -> str | None:
    """The smallest key of a name that is not less than `start`."""
    rows = tx.execute("SELECT name_key FROM players WHERE name_key >= ? ORDER BY name_key LIMIT 1", start)
    return next((key for (key,) in rows), None)


def add(tx: Transaction, player: Player) -> bool:
    """False if the name or the external id is taken."""
    sql = f"""INSERT INTO players ({", ".join(Player._fields)}) VALUES ({", ".join("?" * len(player))})
        ON CONFLICT DO NOTHING RETURNING 1"""
    return bool(tx.execute(sql, *player[:3], int(player.house), *player[4:]))


def lock(tx: Transaction, player: Player) -> Player | None:
    """The player's row as it is now, kept from changing until the commit. None if they have been deleted."""
    sql = "UPDATE players SET house = house WHERE name_key = ? AND salt = ? RETURNING 1"
    return find(tx, player.name_key) if tx.execute(sql, player.name_key, player.salt) else None


def update(tx: Transaction, player: Player, **columns: object) -> None:
    sql = f"UPDATE players SET {', '.join(f'{name} = ?' for name in columns)} WHERE name_key = ? AND salt = ?"
    tx.execute(sql, *columns.values(), player.name_key, player.salt)


def wait_for_keepers(tx: Transaction, player: Player) -> None:
    """Wait for the transactions that have read this row by `find_all` with `keep`, and hold up later ones.

    Only a change of the row's key conflicts with their lock, so this changes it and changes it back.
    """
    sql, changed = "UPDATE players SET name_key = ? WHERE name_key = ?", f"{player.name_key}~"
    tx.execute(sql, changed, player.name_key)
    tx.execute(sql, player.name_key, changed)


def remove(tx: Transaction, player: Player) -> bool:
    """False if they are gone already. Only a hash of their external id is kept, to refuse their old JWTs."""
    sql = "DELETE FROM players WHERE name_key = ? AND salt = ? RETURNING 1"
    removed = bool(tx.execute(sql, player.name_key, player.salt))
    if removed and player.external_id:
        tx.execute(
            f"""INSERT INTO deleted_ids VALUES (?, {tx.now_ms})
            ON CONFLICT (hash) DO UPDATE SET deleted_ms = excluded.deleted_ms""",
            _digest(player.external_id),
        )
    return removed


def deleted_ms(tx: Transaction, external_id: str) -> int | None:
    """When a player with this external id was last deleted."""
    rows = tx.execute("SELECT deleted_ms FROM deleted_ids WHERE hash = ?", _digest(external_id))
    return next((each for (each,) in rows), None)


def add_token(tx: Transaction, token_hash: str, player: str, expires_ms: int | None) -> None:
    sql = "INSERT INTO tokens VALUES (?, ?, NULL, ?) ON CONFLICT DO NOTHING"
    tx.execute(sql, token_hash, player, expires_ms)


def find_token(tx: Transaction, token_hash: str) -> Token | None:
    rows = tx.execute("SELECT player, expires_ms, revoked_at FROM tokens WHERE hash = ?", token_hash)
    return next((Token(player, expires, revoked is not None) for player, expires, revoked in rows), None)


def revoke_tokens(tx: Transaction, player: str) -> None:
    sql = f"UPDATE tokens SET revoked_at = {_SERVICE_NOW} WHERE player = ? AND revoked_at IS NULL"
    tx.execute(sql, player)


def rename_token_owner(tx: Transaction, player: str, placeholder: str) -> None:
    tx.execute("UPDATE tokens SET player = ? WHERE player = ?", placeholder, player)


def revoked_since(tx: Transaction, service_at: int) -> set[str]:
    return {each for (each,) in tx.execute("SELECT hash FROM tokens WHERE revoked_at >= ?", service_at)}


def sign_out(tx: Transaction, locked: Player, cause: str) -> None:
    """End the player's session, which makes every replica check their tokens again."""
    tx.execute(f"INSERT INTO sign_outs VALUES (?, ?, {_SERVICE_NOW})", locked.session, cause)
    update(tx, locked, sign_outs=(locked.sign_outs or 0) + 1)


def signed_out_since(tx: Transaction, service_at: int) -> dict[str, str]:
    """The cause, by session."""
    return dict(tx.execute("SELECT session, cause FROM sign_outs WHERE ended_at >= ?", service_at))


def forget_old(tx: Transaction) -> bool:
    """Delete some old sign-outs and long-expired tokens. Returns whether there were any."""
    sign_outs = f"SELECT session FROM sign_outs WHERE ended_at < {_SERVICE_NOW} - ? LIMIT 500"
    tokens = "SELECT hash FROM tokens WHERE expires_ms < ? LIMIT 500"
    return bool(
        tx.execute(f"DELETE FROM sign_outs WHERE session IN ({sign_outs}) RETURNING 1", _SIGN_OUTS_KEPT_MS)
        + tx.execute(
            f"DELETE FROM tokens WHERE hash IN ({tokens}) RETURNING 1", now_ms(tx) - _EXPIRED_TOKENS_KEPT_MS
        )
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
