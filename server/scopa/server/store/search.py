"""Finds matches by their labels, for the administrator."""

from collections.abc import Collection

from scopa.server.store.codec import to_json
from scopa.server.store.database import Transaction
from scopa.server.store.matches import LISTED_COLUMNS, ListedMatch
from scopa.server.store.specs import Labels, Status

_EXAMINED_AT_ONCE = 2000  # matches; this bounds the query when few of them meet the other conditions


def labelled(
    tx: Transaction, labels: Labels, player: str | None, statuses: Collection[Status], before: str, size: int
) -> tuple[list[ListedMatch], str]:
    """The newest matches with an id below `before` that have all these labels, and `player` if given.

    Also returns the id below which to go on, or "" if there are no more.
    """
    newest = "SELECT match_id FROM match_labels WHERE name = ? AND value = ? AND match_id < ?"
    newest += " ORDER BY match_id DESC LIMIT ?"
    candidates = [tx.execute(newest, *label, before, _EXAMINED_AT_ONCE) for label in labels]
    # Each list is complete down to its last id, so the intersection is complete down to the highest.
    examined_to = max((ids[-1][0] for ids in candidates if len(ids) == _EXAMINED_AT_ONCE), default="")
    ids = set(candidates[0]).intersection(*candidates[1:])
    seated = "AND EXISTS (SELECT 1 FROM seats WHERE match_id = matches.id AND player = ?)" if player else ""
    rows = tx.execute(
        f"""SELECT {LISTED_COLUMNS} FROM matches WHERE id IN (SELECT id FROM {tx.rows("id TEXT")})
        AND status IN ({", ".join(f"{status:d}" for status in statuses)}) {seated}
        ORDER BY id DESC LIMIT ?""",
        *(to_json(list(ids)), *([player] if player else []), size + 1),
    )
    found = [ListedMatch(*row) for row in rows[:size]]
    return found, found[-1].id if len(rows) > size else examined_to
