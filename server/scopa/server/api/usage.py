"""What each caller is holding of the server's memory just now."""

import asyncio
import contextlib
from collections.abc import Iterator
from weakref import WeakValueDictionary

from scopa.server.errors import Reason, Refusal
from scopa.server.settings import Limits

_LARGEST_REQUESTS_AT_ONCE = 16  # times --max-request-bytes
SMALL_REQUEST = 4096  # bytes; never refused for lack of room, and not counted
_MAX_UNANSWERED = 2048  # past this, the server stops reading the caller's Play streams until it catches up


class Usage:
    """The memory that one caller holds, over all their calls and streams."""

    __slots__ = (
        "__weakref__",
        "_caught_up",
        "_limits",
        "_request_bytes",
        "_unanswered",
        "backlog",
        "streams",
    )

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.streams = 0
        self.backlog = 0  # bytes that wait to be sent
        self._request_bytes = 0
        self._unanswered = 0
        self._caught_up: asyncio.Event | None = None

    def holding(self, request: bytes) -> contextlib.AbstractContextManager[None]:
        """Count a request while it waits or is worked on. Raises Refusal if the caller has too many."""
        return self._holding(len(request)) if len(request) > SMALL_REQUEST else _NOT_COUNTED

    @contextlib.contextmanager
    def _holding(self, size: int) -> Iterator[None]:
        limit = _LARGEST_REQUESTS_AT_ONCE * max(self._limits.max_request_bytes, Limits.max_request_bytes)
        if self._request_bytes + size > limit:
            message = f"your unanswered requests may add up to {limit} bytes: wait for their answers"
            raise Refusal(Reason.RATE_LIMITED, message)
        self._request_bytes += size
        try:
            yield
        finally:
            self._request_bytes -= size

    @property
    def too_many_unanswered(self) -> bool:
        return self._unanswered >= _MAX_UNANSWERED

    async def wait_for_answers(self) -> None:
        while self.too_many_unanswered:
            self._caught_up = self._caught_up or asyncio.Event()
            await self._caught_up.wait()

    def command_received(self) -> None:
        self._unanswered += 1

    def command_answered(self) -> None:
        self._unanswered -= 1
        if self._caught_up and self._unanswered < _MAX_UNANSWERED // 2:
            self._caught_up.set()
            self._caught_up = None


_NOT_COUNTED = contextlib.nullcontext()


class Usages:
    """A caller's Usage exists for as long as one of their calls refers to it."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._by_caller: WeakValueDictionary[str, Usage] = WeakValueDictionary()

    def of(self, caller: str) -> Usage:
        usage = self._by_caller.get(caller)
        if usage is None:
            usage = self._by_caller[caller] = Usage(self._limits)
        return usage
