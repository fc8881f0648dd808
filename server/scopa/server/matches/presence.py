"""Which players are away, on any replica. This is not part of a match's log.

A player goes away when their last stream is lost and, within a short grace period, they neither open another
nor make a call. A player who only makes calls has no stream to lose. Only if the policy sets a limit on
silence do they go away by not calling. A player whom the backend seats is away if they do not arrive soon.

Streams and calls only change dictionaries here. Twice a second, `update` stores each player's net change and
reads those of the other replicas. So a player who reconnects in a loop costs one row each time at most, and
the other players in their matches are not notified.

With a broker, a replica is notified of the changes in its own matches and reads just those. It still reads
all changes, but less often, in case a notification was lost.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from scopa.server.matches.cache import MatchCache
from scopa.server.matches.clock import ServiceClock
from scopa.server.pacing import Cost, Pacer
from scopa.server.store import Database, Transaction, matches
from scopa.server.store import presence as stored
from scopa.server.store.presence import BATCH, Mark, Waiter

PERIOD = 0.5  # seconds between updates
_READ_ALL_EVERY = 4  # updates, while a broker carries notifications
_GRACE_MS = 2000  # of service time, so an outage makes nobody away
_GRACE_AFTER_REPLICA_MS = 500  # clocks have paused already for a lost replica's players to reconnect
_ARRIVAL_MS = 10_000  # for a player who was seated without asking, to open a stream or make a call
_OVERLAP_MS = 10_000  # longer than a transaction can take, so that no change is missed
_RELOAD_AFTER_MS = 30_000  # without a read for this long, rows with changes may have been deleted
_LONGEST_WAIT = 3  # seconds that a join waits to see whether a player reconnects


class Presence:
    def __init__(
        self, database: Database, cache: MatchCache, clock: ServiceClock, pacer: Pacer, silence: float | None
    ) -> None:
        self._database, self._cache, self._clock, self._pacer = database, cache, clock, pacer
        self._silence_ms = None if silence is None else round(silence * 1000)
        self._streams: Counter[str] = Counter()  # open on this replica, by player
        # What is still to be stored, by player, with its service time.
        self._changed: dict[str, int] = {}  # their first stream here has opened, or their last has closed
        self._lost: dict[str, int] = {}
        self._called: dict[str, int] = {}
        self._read_at: int | None = None
        self._replicas: Collection[str] = ()  # as of the last search for replicas that are gone
        self._registrations = 0
        self.is_notified = False  # whether `refresh` is called for the changes that other replicas store
        self._stale: set[str] = set()  # players who may have gone away or come back
        self._updates = 0

    def refresh(self, player: str) -> None:
        self._stale.add(player)

    def stream_opened(self, player: str) -> None:
        self._streams[player] += 1
        if self._streams[player] == 1:
            self._changed[player] = self._clock.now()
            self._lost.pop(player, None)
            self._called.pop(player, None)

    def stream_closed(self, player: str, lost: bool) -> None:
        """A stream is `lost` unless it had nothing more to send."""
        self._streams[player] -= 1
        if not self._streams[player]:
            del self._streams[player]
            self._called.pop(player, None)
            self._changed[player] = (self._lost if lost else self._called)[player] = self._clock.now()

    def called(self, player: str) -> None:
        if player not in self._streams:
            self._called[player] = self._clock.now()
            self._lost.pop(player, None)

    def expect(self, tx: Transaction, players: Collection[str]) -> None:
        """Call this in the transaction that seats players who have made no call to be seated."""
        if players:
            stored.mark_expected(tx, players, self._clock.now() + _ARRIVAL_MS)

    async def gone_from(self, match_ids: Collection[str], newcomer: str, may_wait: bool) -> list[Waiter]:
        """The players who went away while waiting in these matches.

        With `may_wait`, it first waits for any who have just lost their stream to come back or go away.
        """
        deadline = time.monotonic() + _LONGEST_WAIT * may_wait
        while True:
            waiters = await self._database.read(stored.waiters, match_ids)
            away_at = {each: self._away_at(each) for each in waiters if each.player != newcomer}
            gone = [each for each, at in away_at.items() if at is not None and at <= self._clock.now()]
            if len(gone) == sum(at is not None for at in away_at.values()) or time.monotonic() >= deadline:
                return gone
            await asyncio.sleep(PERIOD / 2)

    def _away_at(self, waiter: Waiter) -> int | None:
        """When the player counts as away, or None if they are here."""
        player = waiter.player
        if player in self._streams or player in self._called:
            return None
        if player in self._lost:  # the database does not know yet whether they have another stream
            return self._clock.now() + _GRACE_MS if self._lost[player] >= waiter.joined_at else None
        if waiter.connected or waiter.since_at is None or waiter.since_at < waiter.joined_at:
            return None
        return 0 if waiter.mark == Mark.AWAY else waiter.due_at if waiter.mark == Mark.LOST else None

    async def update(self) -> None:
        agenda, now = self._clock.agenda, self._clock.now()  # the agenda is from just before now
        wrote = bool(self._changed or self._lost or self._called)
        await self._store_own_changes()
        if (replicas := self._clock.replicas.keys() | {self._clock.replica}) != self._replicas:
            while await self._database.write(stored.disconnect_gone_replicas, now, _GRACE_AFTER_REPLICA_MS):
                pass
            self._replicas = replicas
        if not agenda or agenda.presence_due:
            while await self._database.read(stored.any_due, now):
                await self._database.write(stored.settle, now)
                wrote = True
        self._updates += 1
        stale, self._stale = self._stale, set()
        if self._read_at is None or not self.is_notified or self._updates % _READ_ALL_EVERY == 0:
            if wrote or stale or not agenda or self._may_have_missed(agenda.presence_changed_at, now):
                await self._tell_tables(await self._database.read(self._read_changes, now))
            self._read_at = now
        elif stale:
            await self._tell_tables(await self._database.read(stored.away_among, stale))

    def _may_have_missed(self, changed_at: int | None, now: int) -> bool:
        if self._read_at is None or now - self._read_at >= _RELOAD_AFTER_MS:
            return True
        return changed_at is not None and changed_at >= self._read_at - _OVERLAP_MS

    async def _store_own_changes(self) -> None:
        if self._registrations != self._clock.registrations:  # the others took this replica to be gone
            self._registrations = self._clock.registrations
            self._changed |= dict.fromkeys(self._streams, self._clock.now())
        pending = self._changed, self._lost, self._called
        for _ in range(0, max(map(len, pending)), BATCH):
            changed, lost, called = batches = [dict(islice(each.items(), BATCH)) for each in pending]
            connected = {player: at for player, at in changed.items() if player in self._streams}
            closed = {player: at for player, at in changed.items() if player not in self._streams}
            await self._database.write(self._write, connected, closed, lost, called)
            for queue, batch in zip(pending, batches, strict=True):
                for player, at in batch.items():
                    if queue.get(player) == at:
                        del queue[player]
            for player, at in changed.items():  # service time may be paused, so `at` can miss a change
                if (player in self._streams) != (player in connected):
                    self._changed.setdefault(player, at)

    def _write(self, tx: Transaction, *changes: Mapping[str, int]) -> None:
        connected, closed, lost, called = changes
        if connected:
            stored.connect(tx, self._clock.replica, connected)
        if closed:
            stored.disconnect(tx, self._clock.replica, closed)
        if lost:
            stored.mark_lost(tx, lost, _GRACE_MS)
        if called:
            stored.mark_called(tx, called, self._silence_ms)

    def _read_changes(self, tx: Transaction, now: int) -> dict[str, bool]:
        """Who is away among the players who may have changed."""
        if self._read_at is not None and now - self._read_at < _RELOAD_AFTER_MS:
            return stored.changes(tx, self._read_at - _OVERLAP_MS)
        return dict.fromkeys(self._cache.away_players, False) | dict.fromkeys(stored.all_away(tx), True)

    async def _tell_tables(self, changes: Mapping[str, bool]) -> None:
        away = self._cache.away_players
        players = [player for player, is_away in changes.items() if is_away != (player in away)]
        for start in range(0, len(players), BATCH):
            by_player: dict[str, list[str]] = {player: [] for player in players[start : start + BATCH]}
            for player, match_id, _ in await self._database.read(matches.unfinished, list(by_player)):
                by_player[player].append(match_id)
            away.symmetric_difference_update(by_player)
            await asyncio.gather(*(self._tell(*each) for each in by_player.items()))

    async def _tell(self, player: str, match_ids: Iterable[str]) -> None:
        loaded = [each for each in map(self._cache.get, match_ids) if each and each.followers]
        async for each in self._pacer.each(player, Cost.ROW, loaded):
            each.send_presence(player)
