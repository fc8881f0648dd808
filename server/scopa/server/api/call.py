"""What a handler is given beside its request."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

from scopa.server.api.authentication import Caller
from scopa.server.api.rates import RateLimits
from scopa.server.api.streams import Streams
from scopa.server.api.usage import Usage
from scopa.server.core import Core

_P = ParamSpec("_P")
_T = TypeVar("_T")

_running: set[asyncio.Task[Any]] = set()  # the event loop keeps only weak references to tasks


class Call(NamedTuple):
    caller: Caller
    received: float  # time.monotonic() when the call reached this server
    usage: Usage
    core: Core
    streams: Streams
    rates: RateLimits


def uninterrupted(handler: Callable[_P, Coroutine[Any, Any, _T]]) -> Callable[_P, Coroutine[Any, Any, _T]]:
    """Let a handler finish when its caller disconnects. Use it where something must follow a commit."""

    @wraps(handler)
    async def shielded(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        task = asyncio.create_task(handler(*args, **kwargs))
        _running.add(task)
        task.add_done_callback(_finished)
        try:
            await asyncio.wait([task])  # unlike `await task`, this does not pass a cancellation on
        except asyncio.CancelledError:
            await asyncio.wait([task])  # so that the call counts against its caller's limits until it is done
            raise
        return task.result()

    return shielded


def _finished(task: asyncio.Task[Any]) -> None:
    _running.discard(task)
    if not task.cancelled():
        task.exception()  # marks it as retrieved, in case the caller has gone
