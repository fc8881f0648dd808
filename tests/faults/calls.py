"""Calls without the Python client, which would hide a failure by retrying."""

import contextlib

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from scopa.v1 import game_service_pb2 as pb
from scopa.v1.game_service_pb2_grpc import GameServiceStub
from tests.harness import unique

_OWN_CONNECTION = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]


def channel_to(address, *options):
    return grpc.insecure_channel(address, [*_OWN_CONNECTION, *options])


def health(address, service=""):
    with channel_to(address) as channel:
        answer = health_pb2_grpc.HealthStub(channel).Check(
            health_pb2.HealthCheckRequest(service=service), timeout=30
        )
    return health_pb2.HealthCheckResponse.ServingStatus.Name(answer.status)


class Soloist:
    """A player who takes both seats."""

    def __init__(self, channel):
        self.stub, self.name = GameServiceStub(channel), unique()
        token = self.stub.Register(pb.RegisterRequest(name=self.name)).token
        self.options = {"metadata": [("authorization", f"Bearer {token}")], "timeout": 60}

    def create(self, **fields):
        request = pb.CreateMatchRequest(invitees=[self.name], **fields)
        return self.stub.CreateMatch(request, **self.options).snapshot.match.id

    def look(self, match_id):
        return self.stub.GetMatch(pb.GetMatchRequest(match_id=match_id), **self.options).snapshot

    def next_move(self, match_id):
        view = self.look(match_id).view
        return pb.MakeMoveRequest(match_id=match_id, turn=view.turn, move=view.legal_moves[0])

    def send(self, move):
        return self.stub.MakeMove(move, **self.options).sequence

    def play(self, match_id, moves):
        for _ in range(moves):
            self.send(self.next_move(match_id))

    def watch(self, match_id, **fields):
        return self.stub.WatchMatch(pb.WatchMatchRequest(match_id=match_id, **fields), **self.options)


@contextlib.contextmanager
def soloist(address, *options):
    with channel_to(address, *options) as channel:
        yield Soloist(channel)
