"""Queues the calls of a caller who sends many at once."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator, Iterator

from scopa.server.api.channel import Channel
from scopa.server.api.requests import invalid
from scopa.server.errors import Reason, Refusal
from scopa.server.pacing import Pacer

MAX_WAITING = 10_000  # calls of one caller
READS_AT_ONCE = 32  # requests of one caller; until it is read, a request's size is not known
_READ_TIMEOUT = 10  # seconds
_FLOOD = 8  # with this many calls waiting, a caller is assumed to be sending more


class CallQueue:
    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer
        self._waiting: Counter[str] = Counter()  # by caller

    async def read_request(self, caller: str, channel: Channel) -> bytes:
        """The one request of a call. Flow control keeps most of it with the client until it is read."""
        request = None
        with self._counted(caller), contextlib.suppress(TimeoutError):
            async with self._pacer.at_most(READS_AT_ONCE, (caller, "read")), asyncio.timeout(_READ_TIMEOUT):
                request = await channel.read()
        if request is None:
            raise invalid(
                f"the call had no request, or it did not arrive whole within {_READ_TIMEOUT} seconds"
            )
        return request

    @contextlib.asynccontextmanager
    async def turn(self, caller: str, kind: str, at_once: int, cost: float) -> AsyncIterator[None]:
        """Run the block when the pacer allows it, and fewer than `at_once` of this kind are running."""
        async with contextlib.AsyncExitStack() as running:
            with self._counted(caller):
                await running.enter_async_context(self._pacer.at_most(at_once, (caller, kind)))
                await self._pacer.wait(caller, cost)
            yield

    async def wait(self, caller: str, cost: float) -> None:
        """Return when the pacer allows a call to start."""
        with self._counted(caller):
            await self._pacer.wait(caller, cost)

    @contextlib.contextmanager
    def _counted(self, caller: str) -> Iterator[None]:
        if self._waiting[caller] >= MAX_WAITING:
            raise Refusal(Reason.RATE_LIMITED, f"{MAX_WAITING} of your calls are waiting, which is the limit")
        if self._waiting[caller] >= _FLOOD:
            # gRPC hands over new calls one by one, in order of arrival. Accept the rest of the flood first,
            # so that it waits in this queue, and not in gRPC's queue ahead of other callers' calls.
            self._pacer.postpone_background()
        self._waiting[caller] += 1
        try:
            yield
        finally:
            self._waiting[caller] -= 1
            if not self._waiting[caller]:
                del self._waiting[caller]
