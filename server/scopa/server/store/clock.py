"""Service time: milliseconds that pass only while players can reach their matches.

Every replica advances the one row of `clock`, and notes in `replicas` when its next tick is due. Service
time skips a long gap between ticks, and pauses while a replica is overdue, because that replica's players
have to find another. A pause is stored as a `wall_ms` in the future.
"""

from collections.abc import Collection
from typing import NamedTuple

from scopa.server.store import agenda
from scopa.server.store.agenda import Agenda
from scopa.server.store.database import Transaction

_OUTAGE_MS = 1500  # a longer gap between two ticks is not counted
_RECONNECT_MS = 3000  # how long clocks stay paused after a fault, while clients reconnect
_GIVE_UP_MS = 3000  # a replica that is overdue for this long is taken to be gone
_ANY_UNFINISHED = "EXISTS (SELECT 1 FROM matches WHERE check_at IS NOT NULL)"


class Replica(NamedTuple):
    house_bots: Collection[str] = ()
    # What it seals its messages with. None if it has no broker, and "" while it cannot reach its broker.
    broker_key: str | None = None


class Tick(NamedTuple):
    service_ms: int
    running: bool
    replicas: dict[str, Replica]  # by id, as they were before this tick
    overdue: set[str]  # those of them that have missed a tick
    agenda: Agenda


def tick(tx: Transaction, replica_id: str, replica: Replica, next_within_ms: int, pause: bool) -> Tick:
    """Every replica needs the row of `clock`, so it is never kept locked while waiting for the network."""
    advance = f"""UPDATE clock SET (service_at, wall_ms) = (
            SELECT service_at + CASE WHEN pause OR now < wall_ms THEN 0 ELSE now - wall_ms END,
                CASE WHEN pause AND {_ANY_UNFINISHED} THEN now + {_RECONNECT_MS}
                    WHEN pause OR now > wall_ms THEN now ELSE wall_ms END
            FROM (
                SELECT now, ? OR now - wall_ms NOT BETWEEN {-_RECONNECT_MS} AND ?
                    OR EXISTS (SELECT 1 FROM replicas WHERE due_ms < now) AS pause
                FROM (SELECT {tx.now_ms} AS now) AS wall
            ) AS reading
        ) RETURNING service_at, wall_ms <= {tx.now_ms}"""
    register = f"""INSERT INTO replicas VALUES (?, {tx.now_ms} + ?, ?, ?) ON CONFLICT (id) DO UPDATE
        SET due_ms = excluded.due_ms, house_bots = excluded.house_bots, broker_key = excluded.broker_key"""
    rows, [(service_ms, running)], _, [due] = tx.execute_alone(
        (f"SELECT id, {tx.now_ms} - due_ms, house_bots, broker_key FROM replicas",),
        (advance, pause, max(_OUTAGE_MS, next_within_ms)),
        (register, replica_id, next_within_ms, " ".join(replica.house_bots), replica.broker_key),
        (agenda.QUERY,),
    )
    if any(late_ms > _GIVE_UP_MS for _, late_ms, _, _ in rows):
        tx.execute_alone((f"DELETE FROM replicas WHERE {tx.now_ms} - due_ms > {_GIVE_UP_MS}",))
    replicas = {each: Replica(bots.split(), key) for each, _, bots, key in rows}
    overdue = {each for each, late_ms, _, _ in rows if late_ms > 0}
    return Tick(service_ms, bool(running), replicas, overdue, Agenda(*due))


def leave(tx: Transaction, replica_id: str) -> None:
    """Remove a replica that is stopping, and pause the clocks while its players reconnect."""
    tx.execute_alone(
        (f"UPDATE clock SET wall_ms = {tx.now_ms} + {_RECONNECT_MS} WHERE {_ANY_UNFINISHED}",),
        ("DELETE FROM replicas WHERE id = ?", replica_id),
    )


def deployment(tx: Transaction) -> str:
    """A random text that tells this database from others, though not from its own copies."""
    return str(tx.execute("SELECT id FROM deployment")[0][0])
