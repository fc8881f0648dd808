"""One client's socket. It paces what the client sends, and drops a client that has stopped reading."""

import asyncio
import socket
import time
from collections.abc import Callable, Hashable
from typing import Protocol, cast

from scopa.server.pacing import Cost
from scopa.server.transport.http.site import Site, plain_address

STALL_TIMEOUT = 30  # seconds between checks that the client has taken some of what waits for it


class Receiver(Protocol):
    """What speaks on the connection: HTTP at first, and perhaps a WebSocket after it."""

    piece_size: int  # bytes that take well under a millisecond to parse, whatever they hold

    def data_received(self, data: bytes) -> None: ...
    def connection_lost(self, exc: Exception | None) -> None: ...
    def pause_writing(self) -> None: ...
    def resume_writing(self) -> None: ...

    def shutdown(self) -> None:
        """Close the connection once the current call is over."""


class Connection(asyncio.Protocol):
    """One read can bring 256 KiB of tiny frames or chunks, so a large read is passed on in paced pieces."""

    def __init__(
        self, site: Site, all_open: set["Connection"], first_receiver: Callable[["Connection"], Receiver]
    ) -> None:
        self.site, self._all_open, self._first_receiver = site, all_open, first_receiver
        self._unread = bytearray()
        self._passing: asyncio.Task[None] | None = None
        self._paused = False  # by the receiver

    @property
    def held_back(self) -> bool:
        """Whether the server, and not the client, is why nothing arrives."""
        return self._paused or bool(self._unread)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.peer = plain_address((transport.get_extra_info("peername") or ["unknown"])[0])
        self.pacing_key: Hashable = self.site.pacing_key({}, self.peer)
        self.receiver = self._first_receiver(self)
        self._all_open.add(self)
        self._check_progress(0)
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux then does the same for what waits in its own buffer
            option = socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT
            transport.get_extra_info("socket").setsockopt(*option, 1000 * STALL_TIMEOUT)

    def connection_lost(self, exc: Exception | None) -> None:
        self._all_open.discard(self)
        self._progress_timer.cancel()
        self._unread.clear()
        self.receiver.connection_lost(exc)
        del self.receiver  # it refers back to this, and a cycle would wait long for the garbage collector

    def data_received(self, data: bytes) -> None:
        if len(data) <= self.receiver.piece_size and not (self._paused or self._unread):
            self.receiver.data_received(data)
        else:
            self._unread += data
            self.transport.pause_reading()
            self._start_passing()

    def hand_over(self, receiver: Receiver, rest: bytes) -> None:
        """Change the receiver. `rest` is what the old one was given and did not use."""
        self.receiver = receiver
        if rest:
            self._unread[:0] = rest
            self._start_passing()

    def pause_writing(self) -> None:
        self.receiver.pause_writing()

    def resume_writing(self) -> None:
        self.receiver.resume_writing()

    def pause_reading(self) -> None:
        """The socket is read once more, so that a client who sends no more is still seen to hang up."""
        self._paused = True

    def resume_reading(self) -> None:
        self._paused = False
        if self._unread:
            self._start_passing()

    def _start_passing(self) -> None:
        if not (self._passing or self._paused):
            self._passing = asyncio.create_task(self._pass_on())

    async def _pass_on(self) -> None:
        cost = Cost.CALL  # each later piece is charged what the one before it took
        try:
            while self._unread and not self._paused:
                await self.site.pacer.wait(self.pacing_key, cost)
                if self.transport.is_closing():
                    return
                size, started = self.receiver.piece_size, time.perf_counter()
                piece = bytes(self._unread[:size])
                del self._unread[:size]
                self.receiver.data_received(piece)
                cost = time.perf_counter() - started
        finally:
            self._passing = None
        if not (self._unread or self.transport.is_closing()):
            self.transport.resume_reading()

    def _check_progress(self, unsent_before: int) -> None:
        unsent = self.transport.get_write_buffer_size()
        if unsent and unsent == unsent_before:
            self.transport.abort()
        else:
            loop = asyncio.get_running_loop()
            self._progress_timer = loop.call_later(STALL_TIMEOUT, self._check_progress, unsent)
