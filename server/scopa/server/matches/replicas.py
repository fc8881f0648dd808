"""How this replica learns what the others have committed: from their notifications, and by polling."""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from scopa.server.broker import addresses
from scopa.server.errors import StartupError
from scopa.server.logs import log
from scopa.server.matches.clock import TICK, ServiceClock
from scopa.server.matches.committer import Committer
from scopa.server.matches.feeds import Feeds
from scopa.server.matches.presence import Presence
from scopa.server.matches.steps import last_entry
from scopa.server.store import Database, StoreError
from scopa.server.store import clock as stored_clock
from scopa.server.store import matches as stored
from scopa.server.store.notifications import Changed, Moved, Notification, PresenceChanged, Topic

if TYPE_CHECKING:
    from scopa.server.broker.connection import Broker

_POLL_PERIOD = 2  # seconds
_POLL_SHARE = 0.1  # of the time, that more frequent polls may take while notifications cannot arrive
_POLLED_AT_ONCE = 500  # few enough that moves do not wait long behind them
_CATCH_UP_PAUSE = 0.01  # seconds between reads for missed notifications, which bounds a flood of them


class Replicas:
    def __init__(
        self, database: Database, committer: Committer, feeds: Feeds, presence: Presence, clock: ServiceClock
    ) -> None:
        self._database, self._committer, self._feeds = database, committer, feeds
        self._presence, self._clock = presence, clock
        self._broker: Broker | None = None
        self._missed: set[Topic] = set()
        self._has_missed = asyncio.Event()
        self._polled_at, self._next_poll = time.monotonic(), 0.0
        self._failures_seen = 0

    async def use_broker(self, urls: str) -> None:
        """Call it before `run`. Raises StartupError."""
        try:
            from scopa.server.broker.connection import Broker
        except ImportError:
            raise StartupError(
                "--broker needs an extra: run pip install -e '.[nats]' in the checkout"
            ) from None
        from scopa.server.broker.messages import Messages

        deployment = await self._database.read(stored_clock.deployment)
        messages = Messages(deployment, self._clock.replica, self._clock.now)
        broker = self._broker = Broker(addresses.parse(urls), messages, self._take, self._note_missed)
        self._database.publish_through(partial(self._publish, broker))
        self._committer.cache.on_added = lambda match_id: broker.subscribe(Topic("match", match_id))
        self._feeds.on_connected = lambda player: broker.subscribe(Topic("player", player))

    @property
    def broker_key(self) -> str | None:
        """See `store.clock.Replica`."""
        if self._broker is None:
            return None
        return self._broker.messages.key if self._broker.connected else ""

    def on_tick(self) -> None:
        if self._broker:
            self._broker.messages.keys = self._clock.broker_keys
            self._presence.is_notified = self._hears_all()

    async def run(self) -> None:
        """Until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._database.listen(None if self._broker else self._take))
            if self._broker:
                tasks.create_task(self._broker.run())
                tasks.create_task(self._read_missed())

    async def poll(self) -> None:
        """Find what no notification has told, or a commit of this replica that only seemed to fail."""
        started = time.monotonic()
        due = self._polled_at + _POLL_PERIOD - TICK / 2
        if started < (due if self._hears_all() else min(due, self._next_poll)):
            return
        self._polled_at, failures = started, self._database.failures
        if self._broker:
            self._broker.keep_only(self._is_served)
        if self._database.shared or failures != self._failures_seen:
            await self._read(self._committer.cache.ids(), list(self._feeds.connected))
            self._failures_seen = failures
        self._next_poll = started + (time.monotonic() - started) / _POLL_SHARE

    def _hears_all(self) -> bool:
        """False while a replica cannot reach the broker, or only some replicas have one."""
        own = self.broker_key
        others = (each.broker_key for key, each in self._clock.replicas.items() if key != self._clock.replica)
        return all((own and other) or (own is None and other is None) for other in others)

    def _is_served(self, topic: Topic) -> bool:
        if topic.kind == "match":
            return self._committer.cache.get(topic.name) is not None
        return topic.name in self._feeds.connected

    def _publish(self, broker: "Broker", notifications: Sequence[Notification]) -> None:
        broker.publish(notifications)
        for each in notifications:
            if isinstance(each, PresenceChanged):  # the broker does not echo it
                self._presence.refresh(each.player)

    def _take(self, notification: Notification) -> None:
        if isinstance(notification, Moved):
            self._committer.take_move(notification)
        elif isinstance(notification, Changed):
            self._committer.refresh([notification.match_id])
            self._feeds.announce(notification.match_id, notification.new_players)
        else:
            self._presence.refresh(notification.player)

    def _note_missed(self, topic: Topic) -> None:
        self._missed.add(topic)
        self._has_missed.set()

    async def _read_missed(self) -> None:
        while await self._has_missed.wait():
            self._has_missed.clear()
            missed, self._missed = self._missed, set()
            try:
                with contextlib.suppress(StoreError):  # a later poll reads them
                    await self._read(
                        [name for kind, name in missed if kind == "match"],
                        [name for kind, name in missed if kind == "player"],
                    )
            except Exception:
                log.exception("missed notifications could not be read")
            await asyncio.sleep(_CATCH_UP_PAUSE)

    async def _read(self, match_ids: Sequence[str], players: Sequence[str]) -> None:
        """Catch up with these matches, and find these players' new ones."""
        for start in range(0, max(len(match_ids), len(players)), _POLLED_AT_ONCE):
            some = slice(start, start + _POLLED_AT_ONCE)
            known = [last_entry(each) for each in map(self._committer.cache.get, match_ids[some]) if each]
            changed, seats = await self._database.read(stored.poll, known, players[some])
            self._committer.refresh(changed)
            for player, match_id, joined in seats:
                self._feeds.announce(match_id, [player], bool(joined))
