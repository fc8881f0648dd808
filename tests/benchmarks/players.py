"""Players that move at random, written on the bare messages so that the load is cheap."""

import asyncio
import random
import time
import uuid
from typing import NamedTuple

import aiohttp
import grpc

from scopa.v1 import game_service_pb2 as pb
from scopa.v1.game_service_pb2_grpc import GameServiceStub
from tests.http_channel import HttpChannel


class Tally:
    """Counts a move when both of its players have been told of it."""

    def __init__(self):
        self.moves = self.matches = 0
        self.sent = {}  # (match id, turn): (when, by whom), for the moves that are timed
        self.latencies, self.latencies_between_replicas = [], []
        self._told_once = set()

    def told(self, player, match_id, turn):
        key = match_id, turn
        if key in self.sent and self.sent[key][1] is not player:
            due, mover = self.sent.pop(key)
            latencies = self.latencies if mover.address == player.address else self.latencies_between_replicas
            latencies.append(time.perf_counter() - due)
        if key in self._told_once:
            self._told_once.remove(key)
            self.moves += 1
        else:
            self._told_once.add(key)

    def report(self):
        """The counts so far, and the latencies since the last report."""
        names = "moves", "matches", "latencies", "latencies_between_replicas"
        report = {name: getattr(self, name) for name in names}
        self.latencies, self.latencies_between_replicas = [], []
        return report


class _WebSocket(NamedTuple):
    """A call on a binary WebSocket. It skips HttpChannel's time limits, which cost more than the message."""

    socket: aiohttp.ClientWebSocketResponse
    response: type

    @classmethod
    async def open(cls, channel, method, response, headers=()):
        url = f"{channel.url}/scopa.v1.GameService/{method}"
        return cls(
            await channel.session.ws_connect(url, protocols=["scopa.v1.proto"], headers=headers), response
        )

    def write(self, request):
        return self.socket.send_bytes(request.SerializeToString())

    async def __aiter__(self):
        async for message in self.socket:
            yield self.response.FromString(message.data)


class Player:
    """One player on a connection of their own. Given a `pace`, it hands its turns to that."""

    def __init__(self, address, tally, pace=None, transport="grpc"):
        if transport == "grpc":
            self.channel = grpc.aio.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)])
        else:
            self.channel = HttpChannel(
                address, "connect-json" if transport == "websocket_json" else "connect"
            )
        self.stub, self.tally, self.pace = GameServiceStub(self.channel), tally, pace
        self.address, self.transport = address, transport
        self._endings = {}
        self._outgoing, self._wake = pb.PlayRequest(), asyncio.Event()

    async def register(self):
        self.name = uuid.uuid4().hex[:16]
        answer = await self.stub.Register(pb.RegisterRequest(name=self.name))
        self.auth = [("authorization", f"Bearer {answer.token}")]
        return self

    async def challenge(self, opponent):
        request = pb.CreateMatchRequest(request_id=uuid.uuid4().hex, invitees=[opponent.name])
        return (await self.stub.CreateMatch(request, metadata=self.auth)).snapshot.match.id

    async def play_by_calls(self, match_id):
        """One match, with a call for each move and a stream to watch."""
        request = pb.WatchMatchRequest(match_id=match_id, after_sequence=0)
        async for response in self.stub.WatchMatch(request, metadata=self.auth):
            for update in response.updates:
                if view := self._read(update.event):
                    await self.move_by_call(match_id, view)

    async def move_by_call(self, match_id, view):
        move = pb.MakeMoveRequest(match_id=match_id, turn=view.turn, move=random.choice(view.legal_moves))
        await self.stub.MakeMove(move, metadata=self.auth)

    async def play_by_stream(self):
        """Every match, on one Play stream, until cancelled."""
        if self.transport == "websocket":
            call = await _WebSocket.open(self.channel, "Play", pb.PlayResponse, self.auth)
        else:
            call = self.stub.Play(metadata=self.auth)
        self._wake.set()
        writer = asyncio.create_task(self._write(call))
        try:
            async for response in call:
                for reply in response.replies:
                    assert not reply.HasField("error"), reply
                for update in response.updates:
                    self._on_update(update)
        finally:
            writer.cancel()

    async def watch(self, match_id):
        """The responses that a spectator gets."""
        request = pb.WatchMatchRequest(match_id=match_id)
        if self.transport == "websocket":
            call = await _WebSocket.open(self.channel, "WatchMatch", pb.WatchMatchResponse)
            await call.write(request)
        else:
            call = self.stub.WatchMatch(request)
        async for response in call:
            yield response

    def ending(self, match_id):
        """A future for the end of a match on the Play stream."""
        return self._endings.setdefault(match_id, asyncio.get_running_loop().create_future())

    def _on_update(self, update):
        if update.HasField("event"):
            match_id, view = update.event.match_id, self._read(update.event)
        else:
            match_id, view = update.snapshot.match.id, update.snapshot.view
            if update.snapshot.invited:
                self._outgoing.commands.add().join_match.match_id = match_id
                self._wake.set()
        if view and view.legal_moves:
            if self.pace:
                self.pace(self, match_id, view)
            else:
                self.move(match_id, view)

    def move(self, match_id, view):
        request = self._outgoing.commands.add().make_move
        request.match_id, request.turn = match_id, view.turn
        request.move.CopyFrom(random.choice(view.legal_moves))
        self._wake.set()

    def _read(self, event):
        """Gives the view, if it is this player's turn."""
        kind = event.WhichOneof("kind")
        if kind == "turn_started":
            view = event.turn_started.view
            return view if view.legal_moves else None
        if kind == "move_played":
            self.tally.told(self, event.match_id, event.move_played.turn)
        elif kind == "match_ended" and event.match_id in self._endings:
            self._endings.pop(event.match_id).set_result(None)
        return None

    async def _write(self, call):
        while await self._wake.wait():
            self._wake.clear()
            request, self._outgoing = self._outgoing, pb.PlayRequest()
            await call.write(request)
