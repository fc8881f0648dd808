"""A player's feed of all their matches, which is what a Play stream carries."""

import asyncio
import time
from collections.abc import Callable
from itertools import islice
from typing import Protocol

from scopa.server.errors import Reason, Refusal
from scopa.server.matches import decisions
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.committer import Committer
from scopa.server.matches.loaded import Follower, LoadedMatch
from scopa.server.matches.proposals import MOVE_WEIGHT, Done
from scopa.server.matches.state import State
from scopa.server.pacing import Cost, Pacer
from scopa.server.store import StoreError
from scopa.wire.rules import is_basic

_LOADED_AT_ONCE = 32
_MAX_HIDDEN = 10_000
_REMEMBER_ENDED = 30  # seconds; longer than a notification or a poll that names the match can take


class Sink(Protocol):
    """Where a feed sends its frames."""

    closed: bool

    def send(self, frame: bytes) -> None: ...

    def refuse(self, command_id: int | None, match_id: str, refusal: Refusal) -> None: ...

    async def drained(self) -> None: ...

    def close(self, error: Exception | None = None) -> None: ...


class Feed:
    def __init__(
        self,
        player: str,
        sink: Sink,
        all_rules: bool,
        committer: Committer,
        clock: ServiceClock,
        pacer: Pacer,
    ) -> None:
        self.player, self.sink, self._all_rules = player, sink, all_rules
        self._committer, self._clock, self._pacer = committer, clock, pacer
        self._follower = Follower(player, player, sink.send, self._on_change)
        self._pending: dict[str, int | None] = {}  # the matches still to be sent, with where to resume each
        self._followed: dict[str, LoadedMatch] = {}
        self._ended: dict[str, float] = {}  # so that a late notification does not send a match twice
        self._hidden: set[str] = set()  # invitations that were not sent, so that no poll loads them again
        self._sender: asyncio.Task[None] | None = None  # runs while there are pending matches

    def __len__(self) -> int:
        return len(self._followed) + len(self._pending)

    def add(self, match_id: str, joined: bool = True) -> None:
        """Follow a match from a snapshot, unless this feed does already."""
        if self.sink.closed or match_id in self._followed or match_id in self._ended:
            return
        if match_id in self._hidden and not joined:
            return
        self._pending.setdefault(match_id, None)
        self._sender = self._sender or asyncio.create_task(self._send_pending())

    def resume(self, cursors: dict[str, int | None]) -> None:
        """On a new feed: follow these matches, each from the event after a sequence."""
        self._pending = cursors
        self._sender = asyncio.create_task(self._send_pending()) if cursors else None

    async def sent(self, timeout: float) -> None:
        """Wait until the matches that were added have been sent."""
        if self._sender:
            await asyncio.wait([self._sender], timeout=timeout)

    def keep_only(self, wanted: Callable[[str], bool], cause: Refusal) -> None:
        """Stop following the matches that are not `wanted`, and tell the client so."""
        for match_id in [each for each in self._followed if not wanted(each)]:
            self._unfollow(match_id)
            self.sink.refuse(None, match_id, cause)

    def close(self) -> None:
        if self._sender:
            self._sender.cancel()
        for match_id in list(self._followed):
            self._unfollow(match_id)

    async def _send_pending(self) -> None:
        try:
            while self._pending and not self.sink.closed:
                batch = list(islice(self._pending, _LOADED_AT_ONCE))
                await self._pacer.wait(self.player, Cost.ROW * len(batch))
                loads = (self._committer.submit(self.player, each, weight=MOVE_WEIGHT) for each in batch)
                results = await asyncio.gather(*loads, return_exceptions=True)
                await self.sink.drained()
                for match_id, result in zip(batch, results, strict=True):
                    await self._send(match_id, result)
                    del self._pending[match_id]
        except Exception as error:
            self.sink.close(error)
        self._pending, self._sender = {}, None  # a new dict, because one that was large stays large

    async def _send(self, match_id: str, result: Done | BaseException) -> None:
        after = self._pending[match_id]
        try:
            if not isinstance(result, Done):
                raise result
            loaded = result.loaded
            decisions.require_seated(self.player, loaded.state)
            if self._hides(loaded.state):
                if len(self._hidden) >= _MAX_HIDDEN:
                    self._hidden.clear()
                self._hidden.add(match_id)
            else:
                if after is not None:
                    await self.sink.drained()  # a history can be long
                await loaded.follow(self._follower, after, self._pacer, self._clock.now)
        except StoreError:
            raise
        except Refusal as refusal:
            refusal.with_traceback(None)  # it refers to this frame, which would make a reference cycle
            if after is not None:
                self.sink.refuse(None, match_id, refusal)
            if refusal.reason is Reason.CURSOR_AHEAD:
                self._pending[match_id] = None
                await self._send(match_id, result)

    def _hides(self, state: State) -> bool:
        """Whether this is an invitation to rules that the client has not said it can show."""
        return not (self._all_rules or state.has_joined(self.player) or is_basic(state.spec.rules))

    def _on_change(self, loaded: LoadedMatch) -> None:
        state = loaded.state
        self._followed[loaded.id] = loaded
        if state.outcome or loaded.lost or self.player not in state.players:
            self._unfollow(loaded.id)
        if loaded.lost:
            self.sink.refuse(None, loaded.id, loaded.lost)
        elif state.outcome:
            now = self._ended[loaded.id] = time.monotonic()
            while self._ended[oldest := next(iter(self._ended))] < now - _REMEMBER_ENDED:
                del self._ended[oldest]

    def _unfollow(self, match_id: str) -> None:
        self._followed.pop(match_id).followers.discard(self._follower)
