"""Service time: milliseconds that pass only while some replica is up and can write.

Every replica ticks this one row. A long gap between ticks was an outage, and is left out.
"""

from scopa.server.store.database import Transaction

_OUTAGE_MS = 1500
_RECONNECT_MS = 3000  # clocks stay stopped this long after an outage, while clients come back


def tick(tx: Transaction, after_outage: bool) -> tuple[int, bool]:
    """Bring service time up to date. Gives it, and whether it is running."""
    [(service, last, now)] = tx.execute(
        f"UPDATE clock SET service_at = service_at RETURNING service_at, wall_ms, {tx.now_ms}"
    )
    if after_outage or not -_RECONNECT_MS <= now - last <= _OUTAGE_MS:
        waiting = tx.execute("SELECT 1 FROM matches WHERE check_at IS NOT NULL LIMIT 1")
        last = now + _RECONNECT_MS if waiting else now
    elif now > last:
        service, last = service + now - last, now
    tx.execute("UPDATE clock SET service_at = ?, wall_ms = ?", service, last)
    return service, last <= now
