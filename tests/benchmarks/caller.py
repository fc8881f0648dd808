"""A client on the bare protocol that counts refusals and never retries. The loads are written with it."""

import asyncio
import contextlib
import random
import uuid
from collections import Counter

import grpc
from google.protobuf.message_factory import GetMessageClass

from scopa.v1 import admin_service_pb2, ladder_service_pb2
from scopa.v1 import game_service_pb2 as pb

_METHODS = {
    method.name: method
    for module in (pb, admin_service_pb2, ladder_service_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
_CHANNEL_OPTIONS = [
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_receive_message_length", -1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 100),
]
_CALLS_AT_ONCE = 500
_COMMANDS_AT_ONCE = 5000  # well within the limit on a request's size
ANY_MOVE = {"card": 1}
# Channel options with which unread responses soon wait in the server, and not in this process.
SMALL_WINDOW = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
LAST_TURN = 10**9  # for a stream that plays its matches to the end
# grpc.aio fails noisily once a loop that it has used is closed, so a process keeps to one.
run_async = asyncio.Runner().run


class Caller:
    """One connection. `await caller.GetMatch(match_id=...)` gives the response, or None if it is refused."""

    def __init__(self, address, name="", token="", refusals=None, options=()):
        self.address, self.name, self.token = address, name, token
        self.refusals = Counter() if refusals is None else refusals  # by reason
        self.channel = grpc.aio.insecure_channel(address, [*_CHANNEL_OPTIONS, *options])

    def __getattr__(self, method):
        request_type = GetMessageClass(_METHODS[method].input_type)

        async def call(**fields):
            with self.counting_refusals():
                return await self.start(method, request_type(**fields))

        return call

    def start(self, name, *request, **options):
        """Start a call of any kind."""
        method = _METHODS[name]
        kinds = ("stream" if many else "unary" for many in (method.client_streaming, method.server_streaming))
        return getattr(self.channel, "_".join(kinds))(
            f"/{method.containing_service.full_name}/{name}",
            request_serializer=lambda message: message.SerializeToString(),
            response_deserializer=GetMessageClass(method.output_type).FromString,
        )(*request, metadata=[("authorization", f"Bearer {self.token}")] if self.token else [], **options)

    @contextlib.contextmanager
    def counting_refusals(self):
        try:
            yield
        except grpc.aio.AioRpcError as error:
            self.refusals[dict(tuple(error.trailing_metadata())).get("scopa-reason", error.code().name)] += 1

    def connect(self, token=None, options=()):
        """A new connection, with this caller's token or another. "" is no token."""
        return Caller(self.address, self.name, self.token if token is None else token, self.refusals, options)

    async def register(self, name=None):
        """A player on a new connection. The same name gives the same player again."""
        name = name or f"load-{uuid.uuid4().hex[:16]}"
        request = pb.RegisterRequest(name=name, request_id=f"the token of {name}")
        answer = await self.start("Register", request)
        return Caller(self.address, name, answer.token, self.refusals)

    async def create_matches(self, count, **fields):
        """Gives their ids. By default the caller takes both seats, so they start at once."""
        fields = {"invitees": [self.name], "rules": {"target": 121}} | fields
        answers = await flood(count, lambda _: self.CreateMatch(**fields))
        return [answer.snapshot.match.id for answer in answers if answer]

    async def finished_matches(self, count):
        """The ids of `count` of this player's finished matches, repeated if there are fewer."""
        ids, token = [], ""
        while len(ids) < count:
            page = await self.ListMatches(
                mine=True, statuses=["MATCH_STATUS_FINISHED"], page_size=500, page_token=token
            )
            ids += [match.id for match in page.matches]
            assert ids, f"{self.name} has no finished match"
            token = page.next_page_token
        return ids[:count]

    async def watch(self, match_id, on_response=lambda response: None, **fields):
        """Read a WatchMatch stream to its end."""
        with self.counting_refusals():
            async for response in self.start("WatchMatch", pb.WatchMatchRequest(match_id=match_id, **fields)):
                on_response(response)


class PlayStream:
    """Reads all that comes, and answers each turn up to `last_turn` at once, with a random move."""

    def __init__(self, caller, last_turn=0, on_turn=None, **first_request):
        self.caller, self.last_turn, self.on_turn = caller, last_turn, on_turn or self.move
        self.responses = self.replies = 0
        self.seen, self.ended = set(), set()  # match ids
        self.waiting = {}  # by match id: the view of a turn after `last_turn`
        self._commands, self._has_commands = [], asyncio.Event()
        self._call = caller.start("Play", wait_for_ready=True)
        self._changed = asyncio.Event()
        self._reader = asyncio.create_task(self._read(pb.PlayRequest(**first_request)))
        self._reader.add_done_callback(lambda _: self._changed.set())

    def send(self, **command):
        self._commands.append(pb.Command(**command))
        self._has_commands.set()

    def move(self, match_id, view):
        self.send(
            make_move={"match_id": match_id, "turn": view.turn, "move": random.choice(view.legal_moves)}
        )

    def play_until(self, last_turn):
        self.last_turn, turns, self.waiting = last_turn, self.waiting, {}
        for match_id, view in turns.items():
            self._take_turn(match_id, view)

    async def until(self, condition):
        """Wait until `condition(self)` holds, or the server has ended the stream."""
        while not condition(self):
            if self._reader.done():
                return self._reader.result()
            self._changed.clear()
            await self._changed.wait()
        return None

    def close(self):
        self._reader.cancel()
        self._call.cancel()

    async def _read(self, first_request):
        writer = asyncio.create_task(self._write(first_request))
        try:
            with self.caller.counting_refusals():
                async for response in self._call:
                    self._take(response)
                    self._changed.set()
        finally:
            writer.cancel()

    async def _write(self, request):
        with contextlib.suppress(grpc.RpcError, asyncio.InvalidStateError):  # the reader counts the error
            while True:
                await self._call.write(request)
                if not self._commands:
                    self._has_commands.clear()
                    await self._has_commands.wait()
                request = pb.PlayRequest(commands=self._commands[:_COMMANDS_AT_ONCE])
                del self._commands[:_COMMANDS_AT_ONCE]

    def _take(self, response):
        self.responses += 1
        self.replies += len(response.replies)
        self.caller.refusals.update(each.error.reason for each in response.replies if each.HasField("error"))
        for update in response.updates:
            if update.HasField("event"):
                event = update.event
                match_id, view, over = event.match_id, event.turn_started.view, event.HasField("match_ended")
            else:
                match, view = update.snapshot.match, update.snapshot.view
                match_id, over = match.id, match.HasField("outcome")
                if update.snapshot.invited:
                    self.send(join_match={"match_id": match_id})
            self.seen.add(match_id)
            if over:
                self.ended.add(match_id)
            elif view.legal_moves:
                self._take_turn(match_id, view)

    def _take_turn(self, match_id, view):
        if view.turn <= self.last_turn:
            self.on_turn(match_id, view)
        else:
            self.waiting[match_id] = view


async def flood(count, call, at_once=_CALLS_AT_ONCE):
    """Await `call(n)` for each n below `count`, many at a time. Gives the results."""
    numbers, results = iter(range(count)), []

    async def work():
        for number in numbers:
            results.append(await call(number))

    await asyncio.gather(*(work() for _ in range(min(count, at_once))))
    return results
