"""A player's feed of all their matches, which is what a Play stream carries."""

import asyncio
import contextlib
import time
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Protocol

from scopa.server.errors import Reason, Refusal
from scopa.server.matches import decisions
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.committer import Committer, Done, Proposal
from scopa.server.matches.loaded import Follower, LoadedMatch
from scopa.server.matches.state import State
from scopa.server.store import Database, StoreError
from scopa.server.store import matches as stored
from scopa.wire.rules import is_basic

_AT_ONCE = 16
_REMEMBER_ENDED = 30  # seconds; longer than any notification or poll that names a match can be under way


class Sink(Protocol):
    closed: bool

    def send(self, frame: bytes) -> None: ...

    def refuse(self, command_id: int | None, match_id: str, refusal: Refusal) -> None: ...

    async def drained(self) -> None: ...

    def close(self, error: Exception | None = None) -> None: ...


class Feed:
    def __init__(self, player: str, sink: Sink, committer: Committer, clock: ServiceClock) -> None:
        self.player, self._sink, self._committer, self._clock = player, sink, committer, clock
        self._follower = Follower(player, sink.send, self._on_change)
        self._matches: dict[str, LoadedMatch | None] = {}  # None while it loads
        self._ended: dict[str, float] = {}  # so that a late notification does not send a match twice
        self.cursors: dict[str, int] = {}  # where to resume the matches that are still to be added
        self.all_rules = False  # see PlayRequest.all_rules

    async def take_up(self, match_ids: Sequence[str]) -> None:
        """Add many matches, a few at a time: replaying them takes a while, and the client must keep up."""
        for start in range(0, len(match_ids), _AT_ONCE):
            await self._sink.drained()
            if self._sink.closed:
                return
            for match_id in match_ids[start : start + _AT_ONCE]:
                self.add(match_id)
            with contextlib.suppress(Refusal):  # only to wait for the round; `_loaded` deals with errors
                await self._committer.submit(match_id, decisions.no_change)
            await asyncio.sleep(0)

    def add(self, match_id: str) -> None:
        """Follow a match, unless this feed does already."""
        if match_id not in self._matches and match_id not in self._ended:
            self._matches[match_id] = None
            self._committer.propose(Proposal(match_id, decisions.no_change, partial(self._loaded, match_id)))

    def _loaded(self, match_id: str, result: Done | Exception) -> None:
        if match_id not in self._matches:  # the feed has closed
            return
        after = self.cursors.pop(match_id, None)
        try:
            if isinstance(result, Exception):
                raise result
            loaded = self._matches[match_id] = result.loaded
            decisions.require_seated(self.player, loaded.state)
            if self._hides(loaded.state):
                del self._matches[match_id]
                return
            loaded.follow(self._follower, after, self._clock.now())
        except Exception as error:
            if isinstance(error, StoreError) or not isinstance(error, Refusal):
                self._sink.close(error)
                return
            if after is not None:
                self._sink.refuse(None, match_id, error)
            if error.reason is Reason.CURSOR_AHEAD:
                self._loaded(match_id, result)
            else:
                del self._matches[match_id]

    def _hides(self, state: State) -> bool:
        """Whether this is an invitation to rules that the client has not said it can show."""
        joined = state.joined[state.players.index(self.player)]
        return not (self.all_rules or joined or is_basic(state.spec.rules))

    def _on_change(self, loaded: LoadedMatch) -> None:
        state = loaded.state
        if state.outcome or self.player not in state.players:
            loaded.followers.discard(self._follower)
            del self._matches[state.spec.id]
        if state.outcome:
            now = self._ended[state.spec.id] = time.monotonic()
            while self._ended[oldest := next(iter(self._ended))] < now - _REMEMBER_ENDED:
                del self._ended[oldest]

    def close(self) -> None:
        for loaded in filter(None, self._matches.values()):
            loaded.followers.discard(self._follower)
        self._matches.clear()


class Feeds:
    """The feeds open on this replica, and how they learn of new matches."""

    def __init__(self, database: Database, committer: Committer, clock: ServiceClock) -> None:
        self._database, self._committer, self._clock = database, committer, clock
        self._by_player: dict[str, list[Feed]] = {}

    @property
    def connected(self) -> Mapping[str, object]:
        """The players with a feed on this replica."""
        return self._by_player

    def open(self, player: str, sink: Sink) -> Feed:
        feed = Feed(player, sink, self._committer, self._clock)
        self._by_player.setdefault(player, []).append(feed)
        return feed

    def close(self, feed: Feed) -> None:
        feed.close()
        self._by_player[feed.player].remove(feed)
        if not self._by_player[feed.player]:
            del self._by_player[feed.player]

    def announce(self, match_id: str, players: Iterable[str]) -> None:
        for player in players:
            for feed in self._by_player.get(player, ()):
                feed.add(match_id)

    async def catch_up(self, feed: Feed) -> None:
        """Give a new feed the matches of its cursors, and its player's other unfinished ones."""
        unfinished = await self._database.read(stored.unfinished, [feed.player])
        await feed.take_up(list(dict.fromkeys([*feed.cursors, *(match_id for _, match_id in unfinished)])))

    async def discover(self, players: Iterable[str]) -> None:
        """Add the unfinished matches that the store has for these players."""
        for player, match_id in await self._database.read(stored.unfinished, list(players)):
            self.announce(match_id, [player])

    def take_notifications(self, lines: list[str]) -> None:
        """Each is a match that has changed, followed by any players who are new to it."""
        notifications = [line.split() for line in lines if line.strip()]
        self._committer.refresh([match_id for match_id, *_ in notifications])
        for match_id, *players in notifications:
            self.announce(match_id, players)
