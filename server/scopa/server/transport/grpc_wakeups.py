"""Lets the event loop take many of gRPC's events in one iteration.

gRPC's own thread queues each event, and wakes the loop by writing a byte to a socket. The loop's callback
then handles all the queued events, but reads only one byte. So a busy server runs an empty iteration for
nearly every event, and gRPC's thread stalls whenever the socket is full.
"""

import asyncio
import contextlib
import socket
from collections.abc import Callable, Iterator
from typing import Any

_MOST = 4096  # bytes; more than the socket holds


@contextlib.contextmanager
def batched_wakeups() -> Iterator[None]:
    """Create the loop's first gRPC server inside this block, which is when gRPC adds its callback."""
    loop: Any = asyncio.get_running_loop()
    add_reader = loop.add_reader

    def add_batching_reader(wakeups: object, callback: Callable[..., object], *args: object) -> None:
        def on_readable(wakeups: socket.socket) -> None:
            with contextlib.suppress(BlockingIOError):  # another thread's loop has read them
                if (waiting := len(wakeups.recv(_MOST, socket.MSG_PEEK))) > 1:
                    wakeups.recv(waiting - 1)  # the callback reads the last one
            callback(*args)

        if isinstance(wakeups, socket.socket):
            add_reader(wakeups, on_readable, wakeups)
        else:
            add_reader(wakeups, callback, *args)

    loop.add_reader = add_batching_reader
    try:
        yield
    finally:
        del loop.add_reader
