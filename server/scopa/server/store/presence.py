"""Who is connected, and who has gone away. matches/presence.py explains the rules.

`connections` has a row for each player and replica with a stream between them. `presence` has a row only
while something is due to be checked for a player, so a player who stays connected costs nothing.
"""

from collections.abc import Collection, Mapping
from enum import IntEnum
from typing import NamedTuple

from scopa.engine.names import name_key
from scopa.server.store import matches
from scopa.server.store.codec import to_json
from scopa.server.store.database import Transaction
from scopa.server.store.notifications import PresenceChanged
from scopa.server.store.specs import Status

BATCH = 500  # players in one transaction
_KEEP_MS = 60_000  # a row stays this long, so that every replica sees its change


class Mark(IntEnum):
    """What a row of `presence` says. The numbers are stored."""

    PRESENT = 0  # the row is deleted when it is due
    LOST = 1  # a stream was lost, or a seated player has yet to arrive; away when due
    POLLING = 2  # away when due, unless another call comes
    AWAY = 3  # checked again when due


class Waiter(NamedTuple):
    """A player who has joined a match that has not started."""

    match_id: str
    player: str
    joined_at: int
    connected: int
    mark: int | None
    since_at: int | None
    due_at: int | None


_NOW = "(SELECT service_at FROM clock)"
_PRESENT, _LOST, _POLLING, _AWAY = map(int, Mark)
_UNFINISHED = f"({Status.WAITING:d}, {Status.PLAYING:d})"
_NOT_DELETED = "EXISTS (SELECT 1 FROM players WHERE name_key = given.name_key)"
_CHANGED_IF_AWAY = f"changed_at = CASE WHEN presence.mark = {_AWAY} THEN {_NOW} ELSE presence.changed_at END"


def connect(tx: Transaction, replica: str, players: Mapping[str, int]) -> None:
    """`players` maps each player to the service time of the change, as in the functions below."""
    sql = f"""INSERT INTO connections SELECT player, ? FROM {_given(tx)} WHERE {_NOT_DELETED}
        ON CONFLICT DO NOTHING"""
    tx.execute(sql, replica, _rows(players))
    _mark_present(tx, players, "true")


def disconnect(tx: Transaction, replica: str, players: Mapping[str, int]) -> None:
    sql = f"DELETE FROM connections WHERE replica = ? AND player IN (SELECT player FROM {_given(tx)})"
    tx.execute(sql, replica, _rows(players))


def mark_lost(tx: Transaction, players: Mapping[str, int], grace_ms: int) -> None:
    tx.execute(
        f"""INSERT INTO presence SELECT player, {_LOST}, at, at + {grace_ms:d}, NULL
        FROM {_given(tx)} WHERE {_NOT_DELETED}
        ON CONFLICT (player) DO UPDATE SET since_at = excluded.since_at, due_at = excluded.due_at,
            mark = CASE WHEN presence.mark = {_AWAY} THEN {_AWAY} ELSE {_LOST} END""",
        _rows(players),
    )


def mark_expected(tx: Transaction, players: Collection[str], due_at: int) -> None:
    """Those who have no stream are away at `due_at`, unless they open one or call by then.

    Their `since_at` is earlier than any join, so this never costs them a seat in which they are waiting.
    """
    tx.execute(
        f"""INSERT INTO presence SELECT player, {_LOST}, -1, at, NULL FROM {_given(tx)}
        WHERE NOT EXISTS (SELECT 1 FROM connections WHERE connections.player = given.player)
        ON CONFLICT (player) DO UPDATE SET mark = {_LOST}, since_at = -1, due_at = excluded.due_at
        WHERE presence.mark = {_PRESENT}""",
        _rows(dict.fromkeys(players, due_at)),
    )


def mark_called(tx: Transaction, players: Mapping[str, int], silence_ms: int | None) -> None:
    """A call undoes an earlier loss. With `silence_ms`, the player is away unless they call again by then."""
    if silence_ms is None:
        _mark_present(tx, players, "since_at <= given.at")
        return
    spare_ms = silence_ms // 10  # so that only the first of many calls has to write the row
    _change(
        tx,
        f"""INSERT INTO presence SELECT player, {_POLLING}, at, at + {silence_ms + spare_ms:d}, NULL
        FROM {_given(tx)} WHERE {_NOT_DELETED} ON CONFLICT (player) DO UPDATE
        SET mark = {_POLLING}, since_at = excluded.since_at, due_at = excluded.due_at, {_CHANGED_IF_AWAY}
        WHERE presence.since_at + CASE WHEN presence.mark = {_POLLING} THEN {spare_ms:d} ELSE 0 END
            <= excluded.since_at""",
        _rows(players),
    )


def _mark_present(tx: Transaction, players: Mapping[str, int], condition: str) -> None:
    _change(
        tx,
        f"""UPDATE presence SET mark = {_PRESENT}, due_at = given.at + {_KEEP_MS}, {_CHANGED_IF_AWAY}
        FROM {_given(tx)} WHERE presence.player = given.player AND mark <> {_PRESENT} AND {condition}""",
        _rows(players),
    )


def disconnect_gone_replicas(tx: Transaction, now: int, grace_ms: int) -> bool:
    """Treat a batch of the streams of replicas that are gone as lost. Returns whether there were any."""
    # This steps through the index from one replica to the next, so it does not read every connection.
    replica = ""
    while replica := tx.execute("SELECT min(replica) FROM connections WHERE replica > ?", replica)[0][0]:
        if not tx.execute("SELECT 1 FROM replicas WHERE id = ?", replica):
            rows = tx.execute("SELECT player FROM connections WHERE replica = ? LIMIT ?", replica, BATCH)
            players = {player: now for (player,) in rows}
            disconnect(tx, replica, players)
            mark_lost(tx, players, grace_ms)
            return True
    return False


def any_due(tx: Transaction, now: int) -> bool:
    return bool(tx.execute("SELECT 1 FROM presence WHERE due_at <= ? LIMIT 1", now))


def settle(tx: Transaction, now: int) -> None:
    """Decide a batch of the rows that are due. Only a player with an unfinished match counts as away."""
    due = f"""due_at <= {now:d} AND player IN
        (SELECT player FROM presence WHERE due_at <= {now:d} ORDER BY due_at LIMIT {BATCH})"""
    tx.execute(f"DELETE FROM presence WHERE mark = {_PRESENT} AND {due}")
    mark = f"""CASE WHEN NOT EXISTS (SELECT 1 FROM connections WHERE player = presence.player)
        AND EXISTS (SELECT 1 FROM seats
            WHERE player = presence.player AND status IN {_UNFINISHED} AND joined = 1)
        THEN {_AWAY} ELSE {_PRESENT} END"""
    _change(
        tx,
        f"""UPDATE presence SET mark = {mark}, due_at = {now + _KEEP_MS:d},
            since_at = CASE WHEN mark = {_POLLING} THEN due_at ELSE since_at END,
            changed_at = CASE WHEN (mark = {_AWAY}) = ({mark} = {_AWAY}) THEN changed_at ELSE {_NOW} END
        WHERE mark <> {_PRESENT} AND {due}""",
    )


def changes(tx: Transaction, since_at: int) -> dict[str, bool]:
    """Whether each player who has gone away or come back since then is away now."""
    rows = tx.execute("SELECT player, mark FROM presence WHERE changed_at >= ?", since_at)
    return {player: mark == _AWAY for player, mark in rows}


def away_among(tx: Transaction, players: Collection[str]) -> dict[str, bool]:
    sql = f"SELECT presence.player FROM {tx.rows('player TEXT')} CROSS JOIN presence"
    rows = tx.execute(
        f"{sql} WHERE presence.player = given.player AND mark = {_AWAY}",
        to_json([(each,) for each in players]),
    )
    return dict.fromkeys(players, False) | {player: True for (player,) in rows}


def all_away(tx: Transaction) -> list[str]:
    return [player for (player,) in tx.execute(f"SELECT player FROM presence WHERE mark = {_AWAY}")]


def waiters(tx: Transaction, match_ids: Collection[str]) -> list[Waiter]:
    """Leaves out the matches of ladders, which have their own rules for a player who is away."""
    rows = tx.execute(
        f"""SELECT match_id, seats.player,
            coalesce((SELECT max(issued_at) FROM commands
                WHERE match_id = seats.match_id AND kind = 'join' AND data = seats.player), 0),
            EXISTS (SELECT 1 FROM connections WHERE player = seats.player), mark, since_at, due_at
        FROM seats JOIN matches ON id = match_id LEFT JOIN presence ON presence.player = seats.player
        WHERE match_id IN (SELECT id FROM {tx.rows("id TEXT")})
            AND seats.status = {Status.WAITING:d} AND joined = 1 AND ladder_id IS NULL""",
        to_json([(each,) for each in match_ids]),
    )
    return [Waiter(*row) for row in rows]


def waiting_in(tx: Transaction, player: str) -> list[str]:
    """The matches that a player has joined and that have not started."""
    sql = f"SELECT match_id FROM seats WHERE player = ? AND status = {Status.WAITING:d} AND joined = 1"
    return [match_id for (match_id,) in tx.execute(sql, player)]


def _change(tx: Transaction, sql: str, *params: object) -> None:
    """Run a statement that may set `changed_at`, and notify the matches of the players for whom it did."""
    rows = tx.execute(f"{sql} RETURNING presence.player, changed_at = {_NOW}", *params)
    if players := [player for player, changed in rows if changed]:
        seats = matches.unfinished(tx, players)
        tx.notify(PresenceChanged(match_id, player) for player, match_id, joined in seats if joined)


def _given(tx: Transaction) -> str:
    return tx.rows("player TEXT", "name_key TEXT", "at BIGINT")


def _rows(players: Mapping[str, int]) -> str:
    """In the same order on every replica, to avoid deadlocks."""
    return to_json([(player, name_key(player), at) for player, at in sorted(players.items())])
