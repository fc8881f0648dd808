"""Service time: milliseconds that pass only while players can reach their matches.

Every replica advances the one row of `clock`, and notes in `replicas` when its next tick is due. Service
time skips a long gap between ticks, and pauses while a replica is overdue, because that replica's players
have to find another. A pause is stored as a `wall_ms` in the future.
"""

from collections.abc import Collection
from typing import NamedTuple

from scopa.server.store.database import Transaction

_OUTAGE_MS = 1500  # a longer gap between two ticks is not counted
_RECONNECT_MS = 3000  # how long clocks stay paused after a fault, while clients reconnect
_GIVE_UP_MS = 3000  # a replica that is overdue for this long is taken to be gone


class Tick(NamedTuple):
    service_ms: int
    running: bool
    house_bots_by_replica: dict[str, list[str]]


def tick(
    tx: Transaction, replica: str, next_within_ms: int, house_bots: Collection[str], pause: bool
) -> Tick:
    replicas = tx.execute(f"SELECT id, {tx.now_ms} - due_ms, house_bots FROM replicas")
    for each, late_ms, _ in replicas:
        if late_ms > _GIVE_UP_MS:
            _remove(tx, each)
    tx.execute(
        f"""INSERT INTO replicas VALUES (?, {tx.now_ms} + ?, ?)
        ON CONFLICT (id) DO UPDATE SET due_ms = excluded.due_ms, house_bots = excluded.house_bots""",
        *(replica, next_within_ms, " ".join(house_bots)),
    )
    pause = pause or any(late_ms > 0 for _, late_ms, _ in replicas)

    # This locks the row that every replica needs, so it comes last.
    [(service, last, now)] = tx.execute(
        f"UPDATE clock SET service_at = service_at RETURNING service_at, wall_ms, {tx.now_ms}"
    )
    if pause or not -_RECONNECT_MS <= now - last <= max(_OUTAGE_MS, next_within_ms):
        last = now + _RECONNECT_MS if _any_unfinished(tx) else now
    elif now > last:
        service, last = service + now - last, now
    tx.execute("UPDATE clock SET service_at = ?, wall_ms = ?", service, last)
    return Tick(service, last <= now, {each: bots.split() for each, _, bots in replicas})


def leave(tx: Transaction, replica: str) -> None:
    """Remove a replica that is stopping, and pause the clocks while its players reconnect."""
    _remove(tx, replica)
    if _any_unfinished(tx):
        tx.execute(f"UPDATE clock SET wall_ms = {tx.now_ms} + {_RECONNECT_MS}")


def _any_unfinished(tx: Transaction) -> bool:
    return bool(tx.execute("SELECT 1 FROM matches WHERE check_at IS NOT NULL LIMIT 1"))


def _remove(tx: Transaction, replica: str) -> None:
    tx.execute("DELETE FROM replicas WHERE id = ?", replica)
