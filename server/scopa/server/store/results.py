"""Queries on the results feed: every finished match, numbered 1, 2, 3 and so on.

Replicas' transactions commit in any order, so a number that is drawn while a match ends could become visible
after a higher one, and a reader would skip it. Numbering is therefore a step of its own. A trigger (see
schema.py) adds each ending to `pending_results` in the ending's transaction, even on a replica of version
1.0. `add_pending` numbers committed endings while it holds a lock, so numbers become visible in order, and
no move waits for that lock.

The one row of `result_feed` is the lock, and holds:
    newest       the highest number given
    pruned       the highest number whose match has been deleted, kept by a second trigger
    backfill_ms  how far the matches that ended before the triggers existed are numbered; NULL once all are
"""

from typing import NamedTuple

from scopa.server.store.codec import to_json
from scopa.server.store.database import Transaction
from scopa.server.store.matches import LISTED_COLUMNS, ListedMatch

_NOT_NUMBERED = "(SELECT position FROM results WHERE match_id = matches.id) IS NULL"


class Progress(NamedTuple):
    newest: int
    pending: bool  # whether a finished match may still lack its number


class Page(NamedTuple):
    newest: int
    pruned: int
    results: list[tuple[int, ListedMatch]]


def progress(tx: Transaction) -> Progress:
    pending = "backfill_ms IS NOT NULL OR EXISTS (SELECT 1 FROM pending_results)"
    [(newest, is_pending)] = tx.execute(f"SELECT newest, {pending} FROM result_feed")
    return Progress(newest, bool(is_pending))


def lock(tx: Transaction) -> tuple[int, int | None]:
    """Keep other transactions from numbering results until this one ends. Gives newest and backfill_ms."""
    [(newest, backfill_ms)] = tx.execute(
        "UPDATE result_feed SET newest = newest RETURNING newest, backfill_ms"
    )
    return newest, backfill_ms


def add_pending(tx: Transaction, limit: int) -> tuple[list[ListedMatch], bool]:
    """Number up to `limit` finished matches, oldest first. Returns them, and whether more may be waiting."""
    newest, backfill_ms = lock(tx)
    unnumbered = f"SELECT {LISTED_COLUMNS} FROM matches WHERE {_NOT_NUMBERED}"
    if backfill_ms is None:
        oldest = "SELECT match_id FROM pending_results ORDER BY ended_ms, match_id LIMIT ?"
        ids = tx.execute(
            f"DELETE FROM pending_results WHERE match_id IN ({oldest}) RETURNING match_id", limit
        )
        given = f"SELECT id FROM {tx.rows('id TEXT')}"
        rows = tx.execute(f"{unnumbered} AND id IN ({given}) ORDER BY ended_ms, id", to_json(ids))
        matches, more = [ListedMatch(*row) for row in rows], len(ids) == limit
    else:
        rows = tx.execute(f"{unnumbered} AND ended_ms >= ? ORDER BY ended_ms LIMIT ?", backfill_ms, limit)
        matches, more = [ListedMatch(*row) for row in rows], True
        backfill_ms = matches[-1].ended_ms if len(matches) == limit else None
    numbered = [(position, match.id) for position, match in enumerate(matches, newest + 1)]
    tx.execute(f"INSERT INTO results SELECT * FROM {tx.rows('n BIGINT', 'id TEXT')}", to_json(numbered))
    tx.execute("UPDATE result_feed SET newest = ?, backfill_ms = ?", newest + len(matches), backfill_ms)
    return matches, more


def page(tx: Transaction, first: int | None, size: int) -> Page:
    """The results from number `first` on or, with None, from the first after those that were pruned."""
    # One statement, so that `pruned` and the rows come from the same moment.
    rows = tx.execute(
        f"""SELECT newest, pruned, page.* FROM result_feed LEFT JOIN (
            SELECT position, {LISTED_COLUMNS} FROM results CROSS JOIN matches
            WHERE id = match_id AND position >= coalesce(?, (SELECT pruned + 1 FROM result_feed))
            ORDER BY position LIMIT ?
        ) AS page ON true ORDER BY position""",
        *(first, size),
    )
    results = [(position, ListedMatch(*columns)) for _, _, position, *columns in rows if position]
    return Page(rows[0][0], rows[0][1], results)
