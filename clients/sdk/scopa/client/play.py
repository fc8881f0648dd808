"""All of a player's matches on one stream."""

import asyncio
import contextlib
import itertools
from collections import deque
from typing import Any, Self

from grpc import StatusCode

from scopa.client.connection import Connection
from scopa.client.errors import ScopaError, from_reply
from scopa.client.tracker import Tracker
from scopa.client.values import MatchLost, PlayerLeft, Update
from scopa.engine import Move
from scopa.v1 import game_service_pb2 as pb
from scopa.wire.cards import encode_move

MAX_DETAIL = 500
_WRITE_BYTES = 16_000  # well within any server's limit on a request
_RATE_LIMIT_PAUSE = 0.25


class Play:
    """A session from `Client.play`. Iterate over it for updates: a snapshot of each match, then its events.

    A command is sent at once, together with whatever else is queued, and again after a reconnection.
    It gives a future of the sequence number of the event that it caused (0 for a join), or of a ScopaError.
    """

    def __init__(self, connection: Connection, player: str, tracker: Tracker) -> None:
        self._connection, self._player = connection, player
        self._loop = asyncio.get_running_loop()
        self._tracker = tracker
        self._ids = itertools.count(1)
        self._unanswered: dict[int, tuple[pb.Command, asyncio.Future[int]]] = {}
        self._unsent: deque[int] = deque()
        self._updates: deque[Update] = deque()
        self._writable, self._readable, self._opened = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._failure: Exception | None = None

    def make_move(self, match_id: str, turn: int, move: Move) -> asyncio.Future[int]:
        """Play `move` on `turn`, taken from the view."""
        command = pb.Command()
        request = command.make_move
        request.match_id, request.turn = match_id, turn
        request.move.CopyFrom(encode_move(move))
        return self._send(command)

    def join_match(self, match_id: str) -> asyncio.Future[int]:
        return self._send(pb.Command(join_match=pb.JoinMatchRequest(match_id=match_id)))

    def resign(self, match_id: str, detail: str = "", *, seat: int | None = None) -> asyncio.Future[int]:
        request = pb.ResignRequest(match_id=match_id, detail=detail[:MAX_DETAIL], seat=seat)
        return self._send(pb.Command(resign=request))

    async def receive(self) -> list[Update]:
        """Wait for an update, and give all that have arrived. Cancelling this loses none."""
        await self._wait_for_update()
        updates = list(self._updates)
        self._updates.clear()
        return updates

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Update:
        await self._wait_for_update()
        return self._updates.popleft()

    async def _wait_for_update(self) -> None:
        while not self._updates:
            if self._failure:
                raise self._failure
            self._readable.clear()
            await self._readable.wait()

    async def _open(self) -> None:
        self._reader = asyncio.create_task(self._read())
        await self._opened.wait()
        if self._failure:
            raise self._failure

    async def _close(self) -> None:
        for _, future in self._unanswered.values():
            future.cancel()
        self._fail(ScopaError(StatusCode.CANCELLED, "", "the session is closed"))
        self._reader.cancel()
        await asyncio.wait([self._reader])

    def _send(self, command: pb.Command) -> asyncio.Future[int]:
        command.id = number = next(self._ids) & 0xFFFFFFFF
        future: asyncio.Future[int] = self._loop.create_future()
        self._unanswered[number] = command, future
        if self._failure:
            self._fail(self._failure)
        else:
            self._queue(number)
        return future

    def _queue(self, number: int) -> None:
        self._unsent.append(number)
        self._writable.set()

    async def _write(self, call: Any) -> None:
        self._unsent = deque(self._unanswered)
        self._tracker.resuming()
        cursors = self._tracker.cursors.items()
        await call.write(
            pb.PlayRequest(
                resume=[pb.Cursor(match_id=id, after_sequence=at.sequence) for id, at in cursors],
                all_rules=True,
            )
        )
        while True:
            while not self._unsent:
                self._writable.clear()
                await self._writable.wait()
            commands, size = [], 0
            while self._unsent and size < _WRITE_BYTES:
                if entry := self._unanswered.get(self._unsent.popleft()):
                    commands.append(entry[0])
                    size += entry[0].ByteSize()
            await call.write(pb.PlayRequest(commands=commands))

    async def _read(self) -> None:
        stream = self._connection.exchange("GameService/Play", self._write, pb.PlayResponse)
        try:
            async with contextlib.aclosing(stream):
                async for response in stream:
                    self._opened.set()
                    for reply in response.replies[:]:
                        self._handle_reply(reply)
                    self._deliver(self._tracker.read(response.updates[:]))
        except Exception as error:
            self._fail(error)

    def _deliver(self, updates: list[Update]) -> None:
        for match, _, event in updates:
            # Check the match's latest seats, because the player may have rejoined later in this batch.
            cursor = self._tracker.cursors.get(match.id) if type(event) is PlayerLeft else None
            if cursor and self._player not in cursor.match.players:
                del self._tracker.cursors[match.id]
        if updates:
            self._updates += updates
            self._readable.set()

    def _handle_reply(self, reply: pb.Reply) -> None:
        number = reply.command_id
        error = from_reply(reply.error) if reply.HasField("error") else None
        if error and not reply.HasField("command_id"):
            if cursor := self._tracker.cursors.pop(reply.match_id, None):
                self._deliver([Update(cursor.match, cursor.sequence, MatchLost(error))])
        elif error and error.reason == "RATE_LIMITED":
            self._loop.call_later(_RATE_LIMIT_PAUSE, self._queue, number)
        elif (entry := self._unanswered.pop(number, None)) and not (future := entry[1]).done():
            if error:
                future.set_exception(error)
            else:
                future.set_result(reply.sequence)

    def _fail(self, error: Exception) -> None:
        self._failure = self._failure or error
        for _, future in self._unanswered.values():
            if not future.done():
                future.set_exception(error)
                future.exception()  # reading updates raises it too, so asyncio need not warn if it is unread
        self._unanswered.clear()
        self._opened.set()
        self._readable.set()
