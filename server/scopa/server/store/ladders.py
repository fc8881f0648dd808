"""Queries on ladders. A ladder's row is its lock: every change begins with `lock`."""

import json
from collections.abc import Mapping, Sequence

from scopa.server.store.database import Transaction

FOREVER = 2**62
_COUNTS = ("pairs_won", "pairs_split", "pairs_lost", "singles_won", "singles_lost")
_PRUNED_AT_ONCE = 1000


def insert(tx: Transaction, ladder_id: str, state: str, listed: bool = False) -> None:
    """Does nothing if the ladder exists already."""
    sql = "INSERT INTO ladders (id, state, idle_at, listed) VALUES (?, ?, 0, ?) ON CONFLICT DO NOTHING"
    tx.execute(sql, ladder_id, state, 1 if listed else None)


def read(tx: Transaction, ladder_id: str) -> str | None:
    return next((state for (state,) in tx.execute("SELECT state FROM ladders WHERE id = ?", ladder_id)), None)


def existing(tx: Transaction, ladder_ids: Sequence[str]) -> set[str]:
    sql = f"SELECT id FROM ladders WHERE id IN (SELECT id FROM {tx.rows('id TEXT')})"
    return {each for (each,) in tx.execute(sql, json.dumps([(each,) for each in ladder_ids]))}


def lock(tx: Transaction, ladder_id: str) -> str | None:
    """Read it, and keep other replicas from changing it until the commit."""
    rows = tx.execute("UPDATE ladders SET ended_ms = ended_ms WHERE id = ? RETURNING state", ladder_id)
    return next((state for (state,) in rows), None)


def save(tx: Transaction, ladder_id: str, state: str, open_for: str | None, idle_at: int, over: bool) -> None:
    """`open_for` is the creator whose limit it counts against. From `idle_at` the scheduler can skip it."""
    ended = f"COALESCE(ended_ms, {tx.now_ms})" if over else "NULL"
    sql = f"UPDATE ladders SET state = ?, open_for = ?, idle_at = ?, ended_ms = {ended} WHERE id = ?"
    tx.execute(sql, state, open_for, idle_at, ladder_id)


def active(tx: Transaction, service_at: int) -> dict[str, str | None]:
    """The ladders that the scheduler has to look at, each with its creator unless it is over or permanent."""
    return dict(tx.execute("SELECT id, open_for FROM ladders WHERE idle_at > ?", service_at))


def open_ids(tx: Transaction, after: str, size: int) -> list[str]:
    """The ladders that players have created and that are not over, oldest first."""
    sql = "SELECT id FROM ladders WHERE open_for IS NOT NULL AND id > ? ORDER BY id LIMIT ?"
    return [each for (each,) in tx.execute(sql, after, size)]


def listed_ids(tx: Transaction, before: str, size: int) -> list[str]:
    """Newest first."""
    sql = "SELECT id FROM ladders WHERE listed IS NOT NULL AND id < ? ORDER BY id DESC LIMIT ?"
    return [each for (each,) in tx.execute(sql, before, size)]


def open_for(tx: Transaction, ladder_id: str) -> str | None:
    return next(
        (each for (each,) in tx.execute("SELECT open_for FROM ladders WHERE id = ?", ladder_id)), None
    )


def close(tx: Transaction, ladder_id: str) -> None:
    """Take a ladder off the scheduler's list and its creator's count, without reading its state."""
    tx.execute(
        f"UPDATE ladders SET open_for = NULL, idle_at = 0, ended_ms = {tx.now_ms} WHERE id = ?", ladder_id
    )


def abandoned(tx: Transaction, idle_before: int) -> list[str]:
    sql = "SELECT id FROM ladders WHERE open_for IS NOT NULL AND idle_at < ? LIMIT 100"
    return [each for (each,) in tx.execute(sql, idle_before)]


def lock_creator(tx: Transaction, name_key: str) -> None:
    """Keeps two simultaneous requests from together exceeding the limit on a creator's ladders."""
    tx.execute("UPDATE players SET house = house WHERE name_key = ?", name_key)


def count_open(tx: Transaction, creator: str) -> int:
    return int(tx.execute("SELECT count(*) FROM ladders WHERE open_for = ?", creator)[0][0])


def add_tallies(tx: Transaction, ladder_id: str, added: Mapping[tuple[str, str], Sequence[int]]) -> None:
    given = tx.rows("ladder_id TEXT", "player TEXT", "opponent TEXT", *(f"{name} BIGINT" for name in _COUNTS))
    sums = ", ".join(f"{name} = ladder_tallies.{name} + excluded.{name}" for name in _COUNTS)
    tx.execute(
        f"""INSERT INTO ladder_tallies SELECT * FROM {given} WHERE true
        ON CONFLICT (ladder_id, player, opponent) DO UPDATE SET {sums}""",
        json.dumps([(ladder_id, *players, *counts) for players, counts in added.items()]),
    )


def tallies(tx: Transaction, ladder_id: str) -> dict[tuple[str, str], Sequence[int]]:
    sql = f"SELECT player, opponent, {', '.join(_COUNTS)} FROM ladder_tallies WHERE ladder_id = ?"
    return {(row[0], row[1]): row[2:] for row in tx.execute(sql, ladder_id)}


def delete_tallies(tx: Transaction, ladder_id: str, player: str) -> None:
    tx.execute(
        "DELETE FROM ladder_tallies WHERE ladder_id = ? AND ? IN (player, opponent)", ladder_id, player
    )


def clear_tallies(tx: Transaction, ladder_id: str) -> None:
    tx.execute("DELETE FROM ladder_tallies WHERE ladder_id = ?", ladder_id)


def add_results(tx: Transaction, ladder_id: str, results: Mapping[int, str]) -> None:
    """By number. The primary key refuses a result that would count twice."""
    given = tx.rows("ladder_id TEXT", "number INTEGER", "result TEXT")
    rows = [(ladder_id, number, result) for number, result in results.items()]
    tx.execute(f"INSERT INTO ladder_results SELECT * FROM {given}", json.dumps(rows))


def results(tx: Transaction, ladder_id: str, after: int, size: int) -> list[tuple[int, str]]:
    sql = (
        "SELECT number, result FROM ladder_results WHERE ladder_id = ? AND number > ? ORDER BY number LIMIT ?"
    )
    return tx.execute(sql, ladder_id, after, size)


def prune(tx: Transaction, ended_before_ms: int) -> bool:
    """Delete some results of a ladder that ended long ago. Its standings stay, if it has any.

    False when none is left."""
    for (ladder_id,) in tx.execute("SELECT id FROM ladders WHERE ended_ms < ? LIMIT 1", ended_before_ms):
        some = f"SELECT number FROM ladder_results WHERE ladder_id = ? LIMIT {_PRUNED_AT_ONCE}"
        sql = f"DELETE FROM ladder_results WHERE ladder_id = ? AND number IN ({some}) RETURNING 1"
        if not tx.execute(sql, ladder_id, ladder_id):
            tx.execute("UPDATE ladders SET ended_ms = NULL WHERE id = ?", ladder_id)
            played = "SELECT 1 FROM ladder_tallies WHERE ladder_id = ladders.id"
            tx.execute(f"DELETE FROM ladders WHERE id = ? AND NOT EXISTS ({played})", ladder_id)
        return True
    return False
