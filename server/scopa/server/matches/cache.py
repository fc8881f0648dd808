"""The unfinished matches in memory. Any of them can be loaded again from its log."""

import time
from collections.abc import Callable
from weakref import WeakValueDictionary

from scopa.server.matches.loaded import LoadedMatch


class MatchCache:
    """A match stays while it was used lately, and also while anything else refers to it.

    So a stream or a request can never be left with a copy that no longer gets the match's entries.
    """

    def __init__(self) -> None:
        self._recent: dict[str, LoadedMatch] = {}
        self._all: WeakValueDictionary[str, LoadedMatch] = WeakValueDictionary()
        self.away_players: set[str] = set()  # `Presence` keeps it up to date, and every match here shares it
        self.on_added: Callable[[str], None] | None = None  # takes the match's id

    def __len__(self) -> int:
        return len(self._all)

    def ids(self) -> list[str]:
        return list(self._all)

    def get(self, match_id: str) -> LoadedMatch | None:
        return self._recent.get(match_id) or self._all.get(match_id)

    def add(self, loaded: LoadedMatch) -> LoadedMatch:
        """Returns the copy to use, which is another one if the cache has the match already."""
        kept = self._recent[loaded.id] = self._all.setdefault(loaded.id, loaded)
        kept.away_players = self.away_players
        if self.on_added:
            self.on_added(kept.id)
        return kept

    def remove(self, match_id: str) -> None:
        self._recent.pop(match_id, None)
        self._all.pop(match_id, None)

    def evict_idle(self, seconds: float) -> None:
        oldest = time.monotonic() - seconds
        self._recent = {key: each for key, each in self._all.items() if each.last_used >= oldest}
