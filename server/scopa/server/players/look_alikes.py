"""Finds a taken name that looks like a new one, by the confusable characters of Unicode's UTS #39.

Two names look alike if they share a skeleton: the name with each character replaced by the one that stands
for all those confusable with it. Skeletons are stored in indexed columns of `players`. A new row has none.
A server whose policy needs them fills in those that are missing when it starts, and before each search.
"""

import functools
import unicodedata

from scopa.server.store import Transaction
from scopa.server.store.codec import to_json

_BATCH = 1000


def find(tx: Transaction, name: str) -> str | None:
    """A taken name that looks like this one. If there is none, no other is added before the commit."""
    while add_skeletons(tx):
        pass
    sql = "SELECT name FROM players WHERE skeleton IN (?, ?) OR folded_skeleton IN (?, ?) LIMIT 1"
    return next((taken for (taken,) in tx.execute(sql, *skeletons(name) * 2)), None)


def add_skeletons(tx: Transaction) -> bool:
    """Fill in a batch of the missing skeletons. Returns whether there may be more."""
    # A lock until the commit, or two replicas could each accept one of two names that look alike.
    tx.execute("UPDATE scopa_schema SET version = version")
    names = tx.execute("SELECT name_key, name FROM players WHERE skeleton IS NULL LIMIT ?", _BATCH)
    tx.execute(
        f"""UPDATE players SET skeleton = given.written, folded_skeleton = given.folded
        FROM {tx.rows("id TEXT", "written TEXT", "folded TEXT")} WHERE name_key = given.id""",
        to_json([(key, *skeletons(name)) for key, name in names]),
    )
    return len(names) == _BATCH


def skeletons(name: str) -> tuple[str, str]:
    """Of the name as it is written, and in lower case, in which others may type it.

    Both are needed, because a capital can look like another letter than its lower case does: `Ian` looks
    like `lan`, and `ian` like a name that starts with a Cyrillic `і`.
    """
    return _skeleton(_skeleton(name).casefold()), _skeleton(_skeleton(name.casefold()).casefold())


def _skeleton(text: str) -> str:
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", text).translate(_prototypes()))


@functools.cache
def _prototypes() -> dict[int, str]:
    """The library lists each pair both ways, so a prototype is the side with more look-alikes."""
    from confusable_homoglyphs.confusables import confusables_data  # slow to load, and seldom needed

    alike: dict[str, set[str]] = {}
    for text, others in confusables_data.items():  # right-to-left characters come between direction marks
        alike.setdefault(text.strip("\u200e"), set()).update(each["c"].strip("\u200e") for each in others)
    return {
        ord(text): max(text, *others, key=lambda each: (len(alike[each]), len(each), -ord(each[0])))
        for text, others in alike.items()
        if len(text) == 1
    }
