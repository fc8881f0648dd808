"""The connection to NATS. Nothing waits for it, and what cannot be sent at once is dropped."""

import asyncio
import contextlib
import random
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import cycle
from typing import Any

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.errors import SlowConsumerError

from scopa.server import metrics
from scopa.server.broker.addresses import Address
from scopa.server.broker.messages import Messages
from scopa.server.logs import log
from scopa.server.store.notifications import Notification, Topic

_TIMEOUT = 2  # seconds for connecting and for the answer to a ping, and between pings
_RETRY_AFTER = 0.5  # seconds
_NO_ANSWER = f"no answer within {_TIMEOUT} s: is this the client port of a NATS server?"
_MAX_LOGGED = 20  # different problems in one outage
_MAX_UNSENT = 20_000  # notifications
_MAX_UNREAD = {"pending_msgs_limit": 256, "pending_bytes_limit": 1 << 16}  # for each subscription
_AT_ONCE = 200  # notifications or subscriptions; few enough that moves do not wait long behind them


class _Client(Client):
    async def _close(self, status: int, do_cbs: bool = True) -> None:
        """Drop what is unsent. Writing it to a lost connection would raise, and leave tasks running."""
        self._pending, self._pending_data_size = [], 0
        await super()._close(status, do_cbs)


class Broker:
    def __init__(
        self,
        addresses: Sequence[Address],
        messages: Messages,
        on_notification: Callable[[Notification], None],
        on_missed: Callable[[Topic], None],
    ) -> None:
        """`on_missed` is told of each topic that may have changed without a notification."""
        self.messages = messages
        self._addresses, self._on_notification, self._on_missed = addresses, on_notification, on_missed
        self._client: Client | None = None
        self._wanted: set[Topic] = set()
        self._changed: set[Topic] = set()  # to subscribe to if they are wanted, or else to unsubscribe from
        self._unsent: deque[Notification] = deque(maxlen=_MAX_UNSENT)
        self._has_changed, self._has_unsent = asyncio.Event(), asyncio.Event()
        self._error: Exception | None = None  # the client's latest
        self._logged: set[tuple[str, str | None, str]] = set()  # so that a lasting problem is logged once
        self._closing: set[asyncio.Task[None]] = set()
        metrics.BROKER_DOWN.set_function(lambda: not self.connected)
        metrics.BROKER_SUBSCRIPTIONS.set_function(lambda: len(self._wanted))

    @property
    def connected(self) -> bool:
        return self._client is not None

    def publish(self, notifications: Iterable[Notification]) -> None:
        if self._client:
            self._unsent += notifications
            self._has_unsent.set()

    def subscribe(self, topic: Topic) -> None:
        if topic not in self._wanted:
            self._wanted.add(topic)
            self._change([topic])

    def keep_only(self, is_needed: Callable[[Topic], object]) -> None:
        if unneeded := [topic for topic in self._wanted if not is_needed(topic)]:
            self._wanted.difference_update(unneeded)
            self._change(unneeded)

    async def run(self) -> None:
        """Until cancelled. Each connection has a client of its own, so none of them keeps a backlog."""
        for address in cycle(random.sample(self._addresses, len(self._addresses))):
            client, self._error = _Client(), None
            try:
                await self._use(client, address)
            except Exception as error:
                first = error.exceptions[0] if isinstance(error, ExceptionGroup) else error
                self._report("broker unavailable", self._error or client.last_error or first, address.url)
            finally:
                self._client = None
                self._unsent.clear()
                self._changed.clear()
                closing = asyncio.create_task(_close(client))  # it waits for a stalled broker
                self._closing.add(closing)
                closing.add_done_callback(self._closing.discard)
            await asyncio.sleep(_RETRY_AFTER / len(self._addresses))

    async def _use(self, client: Client, address: Address) -> None:
        """Returns only by raising, when the connection has failed."""
        closed = asyncio.Event()

        async def on_closed() -> None:
            closed.set()

        credentials: dict[str, Any] = address.credentials
        await client.connect(
            address.url,
            name="scopa",
            no_echo=True,
            allow_reconnect=False,
            max_reconnect_attempts=1,  # the least; it applies to the first connection too
            reconnect_time_wait=0,
            connect_timeout=_TIMEOUT,
            error_cb=self._on_error,
            closed_cb=on_closed,
            **credentials,
        )
        self._client, self._error, self._logged = client, None, set()
        log.info("broker connected", broker=address.url)
        self._change(self._wanted)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._send(client))
            tasks.create_task(self._update_subscriptions(client))
            while not closed.is_set():
                await client.flush(_TIMEOUT)
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(closed.wait(), _TIMEOUT)
            raise ConnectionError("the connection was closed")

    async def _send(self, client: Client) -> None:
        while await self._has_unsent.wait():
            batch = [self._unsent.popleft() for _ in range(min(len(self._unsent), _AT_ONCE))]
            for notification in batch:
                for subject, message in self.messages.encode(notification):
                    await client.publish(subject, message)
                    _stop_if_cancelled()
                    metrics.BROKER_SENT.inc()
            if self._unsent:
                await asyncio.sleep(0)
            else:
                self._has_unsent.clear()

    async def _update_subscriptions(self, client: Client) -> None:
        subscriptions: dict[Topic, Subscription] = {}
        limits: dict[str, Any] = _MAX_UNREAD
        while await self._has_changed.wait():
            topics = [self._changed.pop() for _ in range(min(len(self._changed), _AT_ONCE))]
            if not self._changed:
                self._has_changed.clear()
            for topic in topics:
                if topic in self._wanted and topic not in subscriptions:
                    subject, receive = self.messages.subject(topic), partial(self._receive, topic)
                    subscriptions[topic] = await client.subscribe(subject, cb=receive, **limits)
                elif topic in subscriptions and topic not in self._wanted:
                    await subscriptions.pop(topic).unsubscribe()
                _stop_if_cancelled()
            if new := self._wanted.intersection(topics):
                await client.flush(_TIMEOUT)  # what is sent from now on arrives; the rest has to be read
                for topic in new:
                    self._on_missed(topic)
            else:
                await asyncio.sleep(0)

    async def _receive(self, topic: Topic, message: Msg) -> None:
        metrics.BROKER_RECEIVED.inc()
        if notification := self.messages.decode(topic, message.subject, message.data):
            self._on_notification(notification)
        else:
            metrics.BROKER_UNTRUSTED.inc()
            self._on_missed(topic)

    def _change(self, topics: Iterable[Topic]) -> None:
        if self._client:
            self._changed.update(topics)
            self._has_changed.set()

    async def _on_error(self, error: Exception) -> None:
        if "permissions violation" in str(error):
            self._report("broker refused a subject", PermissionError("allow this user scopa.>"), None)
        elif not isinstance(error, SlowConsumerError):  # which means that a message was dropped
            self._error = error

    def _report(self, event: str, error: BaseException, url: str | None) -> None:
        cause = str(error) or (_NO_ANSWER if isinstance(error, TimeoutError) else type(error).__name__)
        if (event, url, cause) not in self._logged and len(self._logged) < _MAX_LOGGED:
            self._logged.add((event, url, cause))
            log.warning(event, broker=url, cause=cause)


def _stop_if_cancelled() -> None:
    """The client swallows a cancellation that comes while it waits for a stalled broker."""
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError


async def _close(client: Client) -> None:
    with contextlib.suppress(Exception):
        await client.close()
