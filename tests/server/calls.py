"""The bare protocol, without the SDK's retries, so that tests see exactly what the server does."""

import contextlib
import queue

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2
from grpc_status import rpc_status

from scopa.engine import PRESETS, Match, Move
from scopa.engine.shuffle import new_seed
from scopa.v1 import admin_service_pb2, game_service_pb2, ladder_service_pb2
from scopa.wire.cards import encode_move
from tests.harness import unique

METHODS = {
    method.name: method
    for module in (game_service_pb2, admin_service_pb2, ladder_service_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}


class Caller:
    """`caller.GetMatch(match_id=...)` calls the RPC of that name with those fields."""

    transport = "grpc"  # the fixture of that name sets it

    def __init__(self, server, token=None, name=None, options=(), metadata=()):
        if self.transport == "grpc":
            options = [("grpc.use_local_subchannel_pool", 1), *options]
            self.channel = grpc.insecure_channel(server.address, options)
        else:
            from tests.http_channel import BlockingHttpChannel  # slow to import

            self.channel = BlockingHttpChannel(server.http_address, self.transport)
        self.token, self.name, self._metadata = token, name, list(metadata)

    def __getattr__(self, name):
        request_type = GetMessageClass(METHODS[name].input_type)
        return lambda **fields: self.send(name, request_type(**fields).SerializeToString())

    def send(self, name, request, timeout=60):
        method = METHODS[name]
        kind = "_".join(
            "stream" if many else "unary" for many in (method.client_streaming, method.server_streaming)
        )
        call = getattr(self.channel, kind)(
            f"/{method.containing_service.full_name}/{name}",
            response_deserializer=GetMessageClass(method.output_type).FromString,
        )
        auth = [("authorization", f"Bearer {self.token}")] if self.token else []
        return call(request, metadata=auth + self._metadata, timeout=timeout)

    def on(self, server, **options):
        """The same player on a new connection."""
        return Caller(server, self.token, self.name, **options)

    def snapshot(self, match_id):
        return self.GetMatch(match_id=match_id).snapshot

    def move(self, match_id, turn, move):
        move = Move.parse(move) if isinstance(move, str) else move
        return self.MakeMove(match_id=match_id, turn=turn, move=encode_move(move)).sequence

    def events(self, match_id, after=0):
        """Those of a finished match."""
        return [update.event for update in updates(self.WatchMatch(match_id=match_id, after_sequence=after))]


class PlayStream:
    def __init__(self, caller, **first):
        self._requests = queue.SimpleQueue()
        self.call = caller.send("Play", iter(self._requests.get, None))
        self.updates, self.replies = [], []
        self.send(**first)
        self.until(lambda: True, at_least_one=True)

    def send(self, **fields):
        self._requests.put(game_service_pb2.PlayRequest(**fields).SerializeToString())

    def until(self, condition, at_least_one=False):
        while at_least_one or not condition():
            response, at_least_one = next(self.call), False
            self.updates += response.updates
            self.replies += response.replies

    def command(self, **kind):
        count = len(self.replies)
        self.send(commands=[{"id": count + 1, **kind}])
        self.until(lambda: len(self.replies) > count)
        assert self.replies[count].command_id == count + 1
        return self.replies[count]

    def has(self, kind):
        return any(update.event.HasField(kind) for update in self.updates)

    def half_close(self):
        self._requests.put(None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.half_close()
        self.call.cancel()


def updates(stream):
    return (update for response in stream for update in response.updates)


def register(server, name=None):
    answer = Caller(server).Register(name=name or unique())
    return Caller(server, answer.token, answer.name)


def play_turns(match_id, players, turns):
    """Play first legal moves in a match whose seed is secret."""
    for _ in range(turns):
        views = ((player, player.snapshot(match_id).view) for player in players)
        player, view = next((player, view) for player, view in views if view.legal_moves)
        player.MakeMove(match_id=match_id, turn=view.turn, move=view.legal_moves[0])


class Table:
    """A started match with a chosen seed, and the engine's own copy of it."""

    def __init__(self, *players, seed=1, rules=PRESETS["family"], **fields):
        self.players, self.game = list(players), Match.start(rules, seed)
        self.id = (
            players[0]
            .CreateMatch(
                invitees=[player.name for player in players[1:]],
                rules={"preset": rules.preset, "target": rules.target},
                seed=new_seed(seed).hex(),
                **fields,
            )
            .snapshot.match.id
        )
        for player in players[1:]:
            player.JoinMatch(match_id=self.id)

    @property
    def mover(self):
        return self.players[self.game.to_move]

    @property
    def waiter(self):
        return self.players[self.game.to_move - 1]

    def next_move(self):
        """The fields of a MakeMoveRequest."""
        return {"match_id": self.id, "turn": self.game.turn, "move": encode_move(self.game.legal_moves[0])}

    def play(self, turns=10_000):
        """Play first legal moves. Gives the sequence of the last."""
        sequence = None
        while turns and not self.game.outcome:
            sequence = self.mover.MakeMove(**self.next_move()).sequence
            self.game, turns = self.game.play(self.game.legal_moves[0]), turns - 1
        return sequence


@contextlib.contextmanager
def refused(reason, saying=""):
    """The block fails with this reason, in each place where errors.proto promises it."""
    with pytest.raises(grpc.RpcError) as caught:
        yield
    error, info = caught.value, error_details_pb2.ErrorInfo()
    assert dict(error.trailing_metadata()).get("scopa-reason") == reason, error
    assert rpc_status.from_call(error).details[0].Unpack(info)
    assert (info.reason, info.domain) == (reason, "scopa.v1")
    assert saying in error.details()
