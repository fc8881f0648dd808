"""The sending half of a stream: one writer, a bounded backlog, and heartbeats."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator

from scopa.server import metrics
from scopa.server.api.authentication import Caller
from scopa.server.api.channel import Channel
from scopa.server.api.usage import Usage
from scopa.server.errors import Reason, Refusal
from scopa.server.matches.frames import error_frame, heartbeat_frame
from scopa.server.pacing import Pacer
from scopa.server.players.grants import Revocations, expired
from scopa.server.settings import Settings
from scopa.v1.errors_pb2 import Error

_MAX_WRITE = 1 << 18  # bytes; well under the 4 MiB that clients accept by default
_COUNTING_STEP = 1 << 13  # bytes by which a backlog may grow before it is counted again
_BACKLOGS_PER_CALLER = 8  # a caller's streams together may hold this many times --max-stream-backlog-bytes
_SMALL_BACKLOG = (
    1 << 14
)  # bytes; a stream with less does not count towards that total, and is not ended for it


class Stream:
    """Takes frames, and sends all that are waiting as one message.

    Sending a message takes far more CPU than playing a move, so batching keeps a busy stream cheap.
    """

    __slots__ = (
        *("_backlog", "_check_above", "_counted", "_drained", "_error", "_frames", "_heartbeat", "_idle"),
        *("_loop", "_max_backlog", "_pacer", "_quiet", "_timer", "_usage", "_write_cost", "_write_now"),
        *("_writer_waits", "caller", "closed", "on_close", "spectator"),
    )

    def __init__(self, caller: Caller, usage: Usage, pacer: Pacer, max_backlog: int) -> None:
        self.caller, self._usage, self._pacer, self._max_backlog = caller, usage, pacer, max_backlog
        self.spectator = False  # a spectator's messages are sent as background work, after the players'
        self.closed = self._quiet = False
        self.on_close: Callable[[], object] | None = None
        self._frames: list[bytes] = []
        self._backlog = 0  # bytes in `_frames`, and in the message that is being written
        self._counted = 0  # how much of that is included in the caller's total
        self._check_above = min(_SMALL_BACKLOG, max_backlog)
        self._idle = False  # the writer waits for frames, and no write has been scheduled
        self._drained: asyncio.Event | None = None
        self._error: Exception | None = None

    def send(self, frame: bytes) -> None:
        if self.closed:
            return
        self._frames.append(frame)
        self._backlog += len(frame)
        if self._backlog > self._check_above:
            self._check_backlog()
        if self._idle:
            self._schedule_write()

    def refuse(self, command_id: int | None, match_id: str, refusal: Refusal) -> None:
        """On Play: answer a command or, with None, a cursor."""
        error = Error(code=refusal.reason.code, reason=refusal.reason.name, message=str(refusal))
        self.send(error_frame(command_id, match_id[:64], error))

    async def drained(self) -> None:
        """Wait until little is left to send."""
        while self._backlog > min(_MAX_WRITE, self._max_backlog // 4) and not self.closed:
            self._drained = self._drained or asyncio.Event()
            await self._drained.wait()

    def close(self, error: Exception | None = None) -> None:
        """End the stream, after what is waiting, with `error` or OK."""
        if not self.closed:
            self.closed, self._error = True, error
            if self._idle:
                self._schedule_write()
            self._release(0)
            if self.on_close:
                self.on_close()

    def discard(self) -> None:
        """The call is over, so nothing more will be sent."""
        self.close()
        self._frames.clear()
        self._release(self._backlog)

    async def write_to(self, channel: Channel, heartbeat: float) -> None:
        """Until the stream is closed or the client goes."""
        self._loop, self._write_now = asyncio.get_running_loop(), channel.write_now
        self._write_cost = channel.write_cost
        self._heartbeat, self._quiet = heartbeat_frame(heartbeat), True
        self._check_quiet(heartbeat / 2)
        try:
            while self._frames or not self.closed:
                if self._frames:
                    self._quiet = False
                    await channel.write(message := self._take(_MAX_WRITE))
                    self._release(len(message))
                    del message
                else:
                    self._writer_waits: asyncio.Future[None] = self._loop.create_future()
                    self._idle = True
                    await self._writer_waits
        finally:
            self._idle, self._write_now = False, None
            self._timer.cancel()
        if self._error:
            raise self._error

    def _schedule_write(self) -> None:
        """The write comes later, so that it also takes the frames that are about to follow."""
        self._idle = False
        cost = self._write_cost
        if self.spectator:
            self._pacer.enqueue((self.caller.key, "spectator"), cost, self._write)
        elif not self._pacer.admit(self.caller.key, cost):
            self._pacer.enqueue(self.caller.key, cost, self._write)
        elif self._write_now:
            self._loop.call_soon(self._write)
        else:
            self._write()

    def _write(self) -> bool:
        """Write the frames now if the channel can, or else wake the writer. False if the call is over."""
        if self._writer_waits.done():
            return False
        write_now, size = self._write_now, self._backlog
        if write_now and size <= _MAX_WRITE and not self.closed and write_now(b"".join(self._frames)):
            self._frames.clear()
            self._release(size)
            self._quiet, self._idle = False, True
        else:
            self._writer_waits.set_result(None)
        return True

    def _take(self, limit: int) -> bytes:
        """Remove the first frames, at least one and up to `limit` bytes, and return them joined."""
        frames, count = self._frames, len(self._frames)
        if self._backlog > limit:
            count, size = 1, len(frames[0])
            while count < len(frames) and (size := size + len(frames[count])) <= limit:
                count += 1
        message = b"".join(frames[:count])
        del frames[:count]
        return message

    def _release(self, size: int) -> None:
        self._backlog -= size
        if self._counted:
            self._count_backlog()
        if self._drained:
            self._drained.set()
            self._drained = None

    def _count_backlog(self) -> None:
        counted = self._backlog if self._backlog > _SMALL_BACKLOG else 0
        self._usage.backlog += counted - self._counted
        self._counted = counted
        self._check_above = min(max(counted + _COUNTING_STEP, _SMALL_BACKLOG), self._max_backlog)

    def _check_backlog(self) -> None:
        self._count_backlog()
        if (
            self._backlog > self._max_backlog
            or self._usage.backlog > _BACKLOGS_PER_CALLER * self._max_backlog
        ):
            self._end_slow_reader()

    def _end_slow_reader(self) -> None:
        kept = self._take(_SMALL_BACKLOG)  # so that every attempt to resume gets a little further
        self._release(sum(map(len, self._frames)))
        self._frames = [kept]
        metrics.SLOW_READERS.inc()
        self.close(Refusal(Reason.SLOW_READER, "you fell too far behind this stream: reconnect and resume"))

    def _check_quiet(self, period: float) -> None:
        """Send a heartbeat if nothing has been written since the last check."""
        if self._quiet:
            self.send(self._heartbeat)
        self._quiet = True
        self._timer: asyncio.TimerHandle = self._loop.call_later(period, self._check_quiet, period)


class Streams:
    """Every stream open on this server."""

    def __init__(self, settings: Settings, pacer: Pacer) -> None:
        self._limits, self._pacer = settings.limits, pacer
        self._open: set[Stream] = set()
        self._draining = False

    @contextlib.contextmanager
    def open(self, caller: Caller, usage: Usage, method: str) -> Iterator[Stream]:
        if self._draining:
            raise _draining()
        if usage.streams >= (limit := self._limits.max_streams_per_player):
            raise Refusal(Reason.TOO_MANY_STREAMS, f"you have {limit} streams open, which is the limit")
        stream = Stream(caller, usage, self._pacer, self._limits.max_stream_backlog_bytes)
        self._open.add(stream)
        usage.streams += 1
        expiry = None
        if caller.grant and caller.grant.expires:
            loop = asyncio.get_running_loop()
            expiry = loop.call_later(caller.grant.expires - time.time(), lambda: stream.close(expired()))
        try:
            with metrics.OPEN_STREAMS.labels(method).track_inprogress():
                yield stream
        finally:
            if expiry:
                expiry.cancel()
            stream.discard()
            self._open.remove(stream)
            usage.streams -= 1

    def end_revoked(self, revocations: Revocations) -> None:
        if revocations.token_hashes or revocations.sessions:
            for stream in self._open:
                if refusal := revocations.refusal(stream.caller.token_hash, stream.caller.grant):
                    stream.close(refusal)

    def drain(self) -> None:
        self._draining = True
        for stream in self._open:
            stream.close(_draining())


def _draining() -> Refusal:
    return Refusal(Reason.DRAINING, "this server is shutting down: reconnect and resume")
