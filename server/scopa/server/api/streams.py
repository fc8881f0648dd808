"""The sending half of a stream: one writer, a bounded backlog, and heartbeats."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Collection, Iterator

from scopa.server import metrics
from scopa.server.api.authentication import Caller
from scopa.server.api.channel import Channel
from scopa.server.errors import Reason, Refusal
from scopa.server.matches.frames import error_frame, heartbeat_frame
from scopa.server.settings import Settings
from scopa.v1.errors_pb2 import Error

_MAX_WRITE = 1 << 20  # well under the 4 MiB that clients accept by default


class Stream:
    """Takes serialized pieces of a response, and sends all that are waiting as one message.

    A gRPC message costs far more than a move, so this is what makes a busy stream cheap.
    """

    __slots__ = ("_beat", "_error", "_frames", "_quiet", "_room", "_timer", "_waiter", "caller", "closed")

    def __init__(self, caller: Caller, max_backlog: int) -> None:
        self.caller = caller
        self._frames: list[bytes] = []
        self._room = max_backlog
        self._waiter: asyncio.Future[None] | None = None
        self.closed = self._quiet = False
        self._error: Exception | None = None

    def send(self, frame: bytes) -> None:
        if self.closed:
            return
        self._frames.append(frame)
        self._room -= len(frame)
        if self._room < 0:
            self._frames = [self._take()]  # keep one write's worth, so that each resume gets further
            metrics.SLOW_READERS.inc()
            self.close(
                Refusal(Reason.SLOW_READER, "you fell too far behind this stream: reconnect and resume")
            )
        elif self._waiter:
            self._wake()

    def refuse(self, command_id: int | None, match_id: str, refusal: Refusal) -> None:
        """On Play: answer a command, or with None a cursor."""
        error = Error(code=refusal.reason.code, reason=refusal.reason.name, message=str(refusal))
        self.send(error_frame(command_id, match_id[:64], error))

    async def drained(self) -> None:
        """Wait until the writer has taken all that is waiting."""
        while self._frames and not self.closed:
            await asyncio.sleep(0.005)

    def close(self, error: Exception | None = None) -> None:
        """End the stream, after what is waiting, with `error` or OK."""
        if not self.closed:
            self.closed, self._error = True, error
            self._wake()

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)
        self._waiter = None

    async def write_to(self, channel: Channel, heartbeat: float) -> None:
        """Until the stream is closed or the client goes."""
        loop = asyncio.get_running_loop()
        self._beat = heartbeat_frame(heartbeat)
        self._quiet = True
        self._pulse(heartbeat / 2)
        try:
            while self._frames or not self.closed:
                if self._frames:
                    self._quiet = False
                    await channel.write(self._take())
                else:
                    self._waiter = loop.create_future()
                    await self._waiter
        finally:
            self._timer.cancel()
        if self._error:
            raise self._error

    def _take(self) -> bytes:
        frames = self._frames
        count = len(frames)
        while len(message := b"".join(frames[:count])) > _MAX_WRITE and count > 1:
            count //= 2
        del frames[:count]
        self._room += len(message)
        return message

    def _pulse(self, period: float) -> None:
        if self._quiet:
            self.send(self._beat)
        self._quiet = True
        self._timer: asyncio.TimerHandle = asyncio.get_running_loop().call_later(period, self._pulse, period)


class Streams:
    """Every stream open on this server."""

    def __init__(self, settings: Settings) -> None:
        self._limits = settings.limits
        self._open: set[Stream] = set()
        self._counts: Counter[str] = Counter()
        self._draining = False

    @contextlib.contextmanager
    def open(self, caller: Caller, method: str) -> Iterator[Stream]:
        if self._draining:
            raise _draining()
        if self._counts[caller.key] >= (limit := self._limits.max_streams_per_player):
            raise Refusal(Reason.TOO_MANY_STREAMS, f"you have {limit} streams open, which is the limit")
        stream = Stream(caller, self._limits.max_stream_backlog_bytes)
        self._open.add(stream)
        self._counts[caller.key] += 1
        try:
            with metrics.OPEN_STREAMS.labels(method).track_inprogress():
                yield stream
        finally:
            stream.close()
            self._open.remove(stream)
            self._counts[caller.key] -= 1
            if not self._counts[caller.key]:
                del self._counts[caller.key]

    def end_revoked(self, token_hashes: Collection[str]) -> None:
        if token_hashes:
            for stream in self._open:
                if stream.caller.token_hash in token_hashes:
                    stream.close(Refusal(Reason.TOKEN_INVALID, "the token has been revoked"))

    def drain(self) -> None:
        self._draining = True
        for stream in self._open:
            stream.close(_draining())


def _draining() -> Refusal:
    return Refusal(Reason.DRAINING, "this server is shutting down: reconnect and resume")
