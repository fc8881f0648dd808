"""The Play stream: reads a player's commands, and replies to each."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from operator import methodcaller

from scopa.server import tracing
from scopa.server.api import requests
from scopa.server.api.call import Call, uninterrupted
from scopa.server.api.channel import Channel, ClientGone, Shortcut
from scopa.server.api.moves import observe_move
from scopa.server.api.streams import Stream
from scopa.server.api.usage import SMALL_REQUEST
from scopa.server.errors import Refusal
from scopa.server.matches.feed import Feed
from scopa.server.matches.frames import reply_frame
from scopa.server.matches.proposals import MOVE_WEIGHT, OTHER_WEIGHT, Done, Proposal
from scopa.server.pacing import Cost
from scopa.server.store import StoreError
from scopa.v1 import game_service_pb2 as pb

_FIRST_REQUEST_TIMEOUT = 10  # seconds
_PIECE = 128  # commands that are taken in at a time
_LARGE_REQUEST = 1 << 15  # bytes; larger ones run one at a time, as decoding can take ten times the memory
_kind_of = methodcaller("WhichOneof", "kind")


async def play(call: Call, channel: Channel, method: str = "Play") -> None:
    player = call.caller.require_player()
    with call.streams.open(call.caller, call.usage, method) as stream:
        call.core.presence.stream_opened(player)
        try:
            await _Session(call, player, stream, channel).run()
        finally:
            call.core.presence.stream_closed(player, lost=True)


async def watch_my_matches(call: Call, request: pb.WatchMyMatchesRequest, channel: Channel) -> None:
    """A Play stream with one request. The messages of the two RPCs have the same field numbers."""
    request.DiscardUnknownFields()  # or one could pass for a command
    await play(call, _OneRequest(request.SerializeToString(), channel), "WatchMyMatches")


class _OneRequest:
    def __init__(self, request: bytes, channel: Channel) -> None:
        self._request: bytes | None = request
        self._channel, self.write_now, self.write_cost = channel, channel.write_now, channel.write_cost

    async def read(self, shortcut: Shortcut | None = None) -> bytes | None:
        request, self._request = self._request, None
        return request

    async def write(self, response: bytes) -> None:
        await self._channel.write(response)


class _Session:
    def __init__(self, call: Call, player: str, stream: Stream, channel: Channel) -> None:
        self._core, self._usage, self._rate = call.core, call.usage, call.rates.requests
        self._player, self._stream, self._channel = player, stream, channel
        self._reading_ahead: asyncio.Task[tuple[bytes | None, float]] | None = None
        self._feed: Feed | None = None  # opened by the first request
        # Nothing is sent before a valid first request, not even a heartbeat. Only the reason for closing is.
        self._started: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        stream.on_close = self._start

    async def run(self) -> None:
        reader = asyncio.create_task(self._read())
        try:
            await self._started
            await self._stream.write_to(self._channel, self._core.settings.heartbeat)
        finally:
            reader.cancel()
            if self._reading_ahead:
                self._reading_ahead.cancel()
            self._stream.on_close = None  # it would make a reference cycle
            if self._feed is not None:
                self._core.feeds.close(self._feed)

    async def _read(self) -> None:
        """No variable here holds a request, so that an idle stream does not keep its last one in memory."""
        try:
            await self._take_request(await _first_request(self._channel) or b"", time.monotonic())
            while await self._take_request(*await self._next_request()):
                pass
        except ClientGone:
            pass  # the writer ends for the same reason
        except Exception as error:
            self._stream.close(error)
        finally:
            self._start()

    def _start(self) -> None:
        if not self._started.done():
            self._started.set_result(None)

    async def _next_request(self) -> tuple[bytes | None, float]:
        """The next request, and when it arrived."""
        reading, self._reading_ahead = self._reading_ahead, None
        # A trace is a context variable of this task, which the shortcut would not see.
        return await (reading or self._receive(None if tracing.tracer else self._take_at_once))

    async def _receive(self, shortcut: Shortcut | None = None) -> tuple[bytes | None, float]:
        return await self._channel.read(shortcut), time.monotonic()

    def _take_at_once(self, data: bytes) -> bool:
        """The shortcut for ordinary play. It declines any request for which `_take_request` might wait."""
        received, player = time.monotonic(), self._player
        if len(data) > SMALL_REQUEST or self._stream.closed or self._usage.too_many_unanswered:
            return False
        if not self._core.pacer.admit(player, Cost.MESSAGE + Cost.REQUEST_BYTE * len(data)):
            return False
        try:
            request = requests.decode(pb.PlayRequest, data)
            commands = request.commands[:]
            kinds = [*map(_kind_of, commands)]
            if len(commands) > _PIECE or "join_match" in kinds or request.resume:
                return False
            limited = self._rate.refusal(player)
            for command, kind in zip(commands, kinds, strict=True):
                self._propose(command, kind, received, limited)
        except Exception as error:
            self._stream.close(error)
        return True

    def _read_ahead(self) -> None:
        """Call it before waiting for the database, so that the next move is not charged for that wait."""
        if self._reading_ahead is None:
            self._reading_ahead = asyncio.create_task(self._receive())
            self._reading_ahead.add_done_callback(lambda task: task.cancelled() or task.exception())

    async def _take_request(self, data: bytes | None, received: float) -> bool:
        """Returns whether to go on reading."""
        if data is None:
            return False
        with self._usage.holding(data):
            if len(data) < _LARGE_REQUEST:
                await self._decode_and_run(data, received)
            else:
                async with self._core.pacer.at_most(1, (self._player, "large request")):
                    await self._decode_and_run(data, received)
        return not self._stream.closed

    async def _decode_and_run(self, data: bytes, received: float) -> None:
        pacer, player = self._core.pacer, self._player
        await pacer.wait(player, Cost.MESSAGE + Cost.REQUEST_BYTE * len(data))
        request = requests.decode(pb.PlayRequest, data)
        if self._feed is None:
            await self._open_feed(request)
        elif request.resume:
            raise requests.invalid("resume belongs in the first request of a stream")
        commands = request.commands
        for start in range(0, len(commands), _PIECE):
            piece = commands[start : start + _PIECE]
            if start:  # the first piece is paid for with its message, so that ordinary play never waits here
                await pacer.wait(player, Cost.COMMAND * len(piece))
            await self._usage.wait_for_answers()
            if self._stream.closed:
                return
            await self._run_commands(piece, received)

    async def _open_feed(self, request: pb.PlayRequest) -> None:
        paced = self._core.pacer.each(self._player, Cost.COMMAND, request.resume)
        cursors: dict[str, int | None] = {each.match_id: each.after_sequence async for each in paced}
        self._feed = self._core.feeds.open(self._player, self._stream, request.all_rules)
        self._start()
        self._read_ahead()
        await self._core.feeds.catch_up(self._feed, cursors)

    async def _run_commands(self, commands: Sequence[pb.Command], received: float) -> None:
        limited = self._rate.refusal(self._player)
        for kind, group in groupby(commands, _kind_of):
            if kind == "join_match":
                self._read_ahead()
                await self._join(list(group), limited)
            else:
                for command in group:
                    self._propose(command, kind, received, limited)

    def _propose(
        self, command: pb.Command, kind: str | None, received: float, limited: Refusal | None
    ) -> None:
        request = command.resign if kind == "resign" else command.make_move
        player, match_id = self._player, request.match_id[:64]
        answer = partial(self._answer, command.id, match_id, received if kind == "make_move" else None)
        self._usage.command_received()
        if limited or kind is None:
            answer(limited or requests.invalid("the command is of no kind that this server knows"))
            return
        try:
            if isinstance(request, pb.MakeMoveRequest):
                decide, weight = requests.move_decision(player, request), MOVE_WEIGHT
            else:
                decide, weight = requests.resign_decision(player, request), OTHER_WEIGHT
        except Refusal as refusal:
            answer(refusal)
        else:
            self._core.committer.propose(Proposal(player, received, match_id, decide, answer, weight))

    @uninterrupted
    async def _join(self, commands: list[pb.Command], limited: Refusal | None) -> None:
        seats = [requests.wanted_seat(command.join_match) for command in commands]
        results: Sequence[Done | BaseException]
        try:
            results = (
                [limited] * len(commands) if limited else await self._core.lobby.join(self._player, seats)
            )
        except Refusal as refusal:
            results = [refusal.with_traceback(None)] * len(commands)
        for command, (match_id, _), result in zip(commands, seats, results, strict=True):
            if isinstance(result, Done):
                self._stream.send(reply_frame(command.id, match_id, 0))
            else:
                self._refuse(command.id, match_id, result)

    def _answer(
        self, command_id: int, match_id: str, move_received: float | None, result: Done | Exception
    ) -> None:
        if move_received is not None:
            observe_move(self._player, match_id, move_received, result)
        if isinstance(result, Done):
            self._stream.send(reply_frame(command_id, match_id, result.sequence))
        else:
            self._refuse(command_id, match_id, result)
        self._usage.command_answered()

    def _refuse(self, command_id: int, match_id: str, error: BaseException) -> None:
        if isinstance(error, Refusal) and not isinstance(error, StoreError):
            self._rate.charge(self._player)
            self._core.pacer.admit(self._player, Cost.COMMAND)  # uses up their own share, if they have any
            self._stream.refuse(command_id, match_id, error)
        else:
            self._stream.close(error if isinstance(error, Exception) else None)


async def _first_request(channel: Channel) -> bytes | None:
    try:
        async with asyncio.timeout(_FIRST_REQUEST_TIMEOUT):
            return await channel.read()
    except TimeoutError:
        raise requests.invalid("on Play the client speaks first: send a request, even an empty one") from None
