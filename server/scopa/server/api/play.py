"""The Play stream: reads a player's commands, and replies to each."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from operator import methodcaller

from scopa.server.api import requests
from scopa.server.api.call import Call, uninterrupted
from scopa.server.api.channel import Channel, ClientGone
from scopa.server.api.moves import observe_move
from scopa.server.api.rates import RateLimit
from scopa.server.api.streams import Stream
from scopa.server.core import Core
from scopa.server.errors import Refusal
from scopa.server.matches.committer import Done, Proposal
from scopa.server.matches.feeds import Feed
from scopa.server.matches.frames import reply_frame
from scopa.server.store import StoreError
from scopa.v1 import game_service_pb2 as pb

_FIRST_REQUEST_TIMEOUT = 10  # seconds
_AT_ONCE = 256  # commands taken in before other streams get a turn
_MAX_UNANSWERED = 2048  # past this, reading waits, and flow control holds the client back
_kind_of = methodcaller("WhichOneof", "kind")


async def play(call: Call, channel: Channel) -> None:
    player = call.caller.require_player()
    with call.streams.open(call.caller, "Play") as stream:
        await _Session(call.core, player, stream, call.rates.requests).run(channel)


class _Session:
    def __init__(self, core: Core, player: str, stream: Stream, rate: RateLimit) -> None:
        self._core, self._player, self._stream, self._rate = core, player, stream, rate
        self._unanswered = 0
        self._caught_up: asyncio.Event | None = None

    async def run(self, channel: Channel) -> None:
        first = await self._first_request(channel)
        feed = self._core.feeds.open(self._player, self._stream)
        feed.all_rules = first.all_rules
        feed.cursors = {cursor.match_id: cursor.after_sequence for cursor in first.resume}
        reader = asyncio.create_task(self._read(channel, feed, first))
        try:
            await self._stream.write_to(channel, self._core.settings.heartbeat)
        finally:
            reader.cancel()
            self._core.feeds.close(feed)

    async def _first_request(self, channel: Channel) -> pb.PlayRequest:
        try:
            async with asyncio.timeout(_FIRST_REQUEST_TIMEOUT):
                data = await channel.read()
        except TimeoutError:
            raise requests.invalid(
                "on Play the client speaks first: send a request, even an empty one"
            ) from None
        return pb.PlayRequest() if data is None else requests.decode(pb.PlayRequest, data)

    async def _read(self, channel: Channel, feed: Feed, request: pb.PlayRequest) -> None:
        try:
            await self._core.feeds.catch_up(feed)
            while True:
                await self._carry_out(request.commands)
                data = await channel.read()
                if data is None:
                    return
                request = requests.decode(pb.PlayRequest, data)
                if request.resume:
                    raise requests.invalid("resume belongs in the first request of a stream")
        except ClientGone:
            pass  # the writer ends for the same reason
        except Exception as error:
            self._stream.close(error)

    async def _carry_out(self, commands: Sequence[pb.Command]) -> None:
        received = time.perf_counter()
        for start in range(0, len(commands), _AT_ONCE):
            if start:
                await asyncio.sleep(0)
            if self._unanswered >= _MAX_UNANSWERED:
                self._caught_up = asyncio.Event()
                await self._caught_up.wait()
            if self._stream.closed:
                return
            limited = self._rate.refusal(self._player)
            for kind, group in groupby(commands[start : start + _AT_ONCE], _kind_of):
                if kind == "join_match":
                    await self._join(list(group), limited)
                else:
                    for command in group:
                        self._propose(command, kind, received, limited)

    def _propose(
        self, command: pb.Command, kind: str | None, received: float, limited: Refusal | None
    ) -> None:
        request = command.resign if kind == "resign" else command.make_move
        match_id = request.match_id
        answer = partial(self._answer, command.id, match_id, received if kind == "make_move" else None)
        self._unanswered += 1
        if limited or kind is None:
            answer(limited or requests.invalid("the command is of no kind that this server knows"))
            return
        try:
            if isinstance(request, pb.MakeMoveRequest):
                decide = requests.move_decision(self._player, request)
            else:
                decide = requests.resign_decision(self._player, request)
        except Refusal as refusal:
            answer(refusal)
        else:
            self._core.committer.propose(Proposal(match_id, decide, answer))

    @uninterrupted
    async def _join(self, commands: list[pb.Command], limited: Refusal | None) -> None:
        match_ids = [command.join_match.match_id for command in commands]
        try:
            if limited:
                raise limited
            results = await self._core.lobby.join(self._player, match_ids)
        except Refusal as refusal:
            results = [refusal] * len(commands)
        for command, match_id, result in zip(commands, match_ids, results, strict=True):
            self._reply(command.id, match_id, Done(result.loaded, 0) if isinstance(result, Done) else result)

    def _answer(
        self, command_id: int, match_id: str, move_received: float | None, result: Done | Exception
    ) -> None:
        if move_received is not None:
            observe_move(self._player, match_id, move_received, result)
        self._reply(command_id, match_id, result)
        self._unanswered -= 1
        if self._caught_up and not self._unanswered:
            self._caught_up.set()

    def _reply(self, command_id: int, match_id: str, result: Done | BaseException) -> None:
        if isinstance(result, Done):
            self._stream.send(reply_frame(command_id, match_id, result.sequence))
        elif isinstance(result, Refusal) and not isinstance(result, StoreError):
            self._rate.charge(self._player)
            self._stream.refuse(command_id, match_id, result)
        else:
            self._stream.close(result if isinstance(result, Exception) else None)
