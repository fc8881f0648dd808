"""Queues the calls of a caller who sends many at once."""

import contextlib
from collections import Counter
from collections.abc import AsyncIterator

from scopa.server.errors import Reason, Refusal
from scopa.server.pacing import Pacer

MAX_WAITING = 10_000  # calls of one caller
_FLOOD = 8  # with this many calls waiting, a caller is assumed to be sending more


class CallQueue:
    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer
        self._waiting: Counter[str] = Counter()  # by caller

    @contextlib.asynccontextmanager
    async def turn(self, caller: str, kind: str, at_once: int | None, cost: float) -> AsyncIterator[None]:
        """Run the block when the pacer allows it, and fewer than `at_once` of this kind are running."""
        if self._waiting[caller] >= MAX_WAITING:
            raise Refusal(Reason.RATE_LIMITED, f"{MAX_WAITING} of your calls are waiting, which is the limit")
        if self._waiting[caller] >= _FLOOD:
            # gRPC hands over new calls one by one, in order of arrival. Accept the rest of the flood first,
            # so that it waits in this queue, and not in gRPC's queue ahead of other callers' calls.
            self._pacer.postpone_background()
        async with contextlib.AsyncExitStack() as running:
            self._waiting[caller] += 1
            try:
                if at_once:
                    await running.enter_async_context(self._pacer.at_most(at_once, (caller, kind)))
                await self._pacer.wait(caller, cost)
            finally:
                self._waiting[caller] -= 1
                if not self._waiting[caller]:
                    del self._waiting[caller]
            yield
