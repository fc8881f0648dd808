"""Players, and the hashes of their tokens."""

from typing import NamedTuple

from scopa.server.store.database import Transaction


class Player(NamedTuple):
    name: str
    salt: str
    house: bool


def find(tx: Transaction, key: str) -> Player | None:
    rows = tx.execute("SELECT name, salt, house FROM players WHERE name_key = ?", key)
    return next((Player(name, salt, bool(house)) for name, salt, house in rows), None)


def first_key_from(tx: Transaction, start: str) -> str | None:
    """The smallest key of a name that is not less than `start`."""
    rows = tx.execute("SELECT name_key FROM players WHERE name_key >= ? ORDER BY name_key LIMIT 1", start)
    return next((key for (key,) in rows), None)


def add(tx: Transaction, key: str, player: Player) -> bool:
    """False if the name is taken."""
    sql = "INSERT INTO players VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1"
    return bool(tx.execute(sql, key, player.name, player.salt, int(player.house)))


def add_token(tx: Transaction, token_hash: str, player: str) -> None:
    tx.execute("INSERT INTO tokens VALUES (?, ?, NULL) ON CONFLICT DO NOTHING", token_hash, player)


def token_owner(tx: Transaction, token_hash: str) -> str | None:
    rows = tx.execute("SELECT player FROM tokens WHERE hash = ? AND revoked_at IS NULL", token_hash)
    return next((player for (player,) in rows), None)


def revoke_tokens(tx: Transaction, player: str) -> None:
    now = "(SELECT service_at FROM clock)"
    tx.execute(f"UPDATE tokens SET revoked_at = {now} WHERE player = ? AND revoked_at IS NULL", player)


def revoked_since(tx: Transaction, service_at: int) -> set[str]:
    return {each for (each,) in tx.execute("SELECT hash FROM tokens WHERE revoked_at >= ?", service_at)}
