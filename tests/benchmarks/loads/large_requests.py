"""Requests of the largest size."""

from functools import partial

from scopa.v1 import game_service_pb2 as pb
from tests.benchmarks.caller import ANY_MOVE, PlayStream, flood
from tests.benchmarks.loads.registry import LOADS, Load, load

_REQUEST_BYTES = 2**20 - 1024


def _unknown_ids(bytes_each):
    return [f"{n:020}" for n in range(_REQUEST_BYTES // bytes_each)]


def _large_request_load(name, size, description, build):
    async def run(caller, size):
        request = pb.PlayRequest(**build())
        yield
        streams = [PlayStream(caller, resume=request.resume, commands=request.commands) for _ in range(size)]
        for stream in streams:
            await stream.until(lambda stream: stream.replies >= len(request.resume) + len(request.commands))
        yield

    description = f"{{}} Play streams that each send 1 MiB of {description}, and then stay idle"
    LOADS[name] = Load(run, size, description, long_matches=False, house_bots=False)


def _commands(kind, bytes_each, **fields):
    return {"commands": [{kind: {"match_id": each, **fields}} for each in _unknown_ids(bytes_each)]}


_large_request_load("large_moves", 4, "moves", partial(_commands, "make_move", 32, turn=1, move=ANY_MOVE))
_large_request_load("large_joins", 4, "joins", partial(_commands, "join_match", 26))
_large_request_load(
    "large_cursors", 2, "cursors", lambda: {"resume": [{"match_id": each} for each in _unknown_ids(24)]}
)
_large_request_load("large_empty", 1, "empty commands", lambda: {"commands": [{}] * (_REQUEST_BYTES // 2)})


@load(10)
async def large_fields(caller, size):
    """{} rounds of calls with 1 MiB in one field: a name, an id, a detail, a preset or a list"""
    [match_id], text, count = await caller.create_matches(1), "\ufdfa" * (_REQUEST_BYTES // 3), _REQUEST_BYTES
    requests = [
        ("Register", pb.RegisterRequest(name=text)),
        ("GetMatch", pb.GetMatchRequest(match_id=text)),
        ("Resign", pb.ResignRequest(match_id=match_id, detail=text)),
        ("CreateMatch", pb.CreateMatchRequest(rules={"preset": text})),
        ("CreateMatch", pb.CreateMatchRequest(invitees=[text])),
        ("CreateMatch", pb.CreateMatchRequest(invitees=[""] * (count // 2))),
        ("ListMatches", pb.ListMatchesRequest(statuses=[1] * count)),
        (
            "MakeMove",
            pb.MakeMoveRequest(match_id=match_id, turn=1, move={"card": 1, "captures": [2] * count}),
        ),
    ]

    async def send(number):
        with caller.counting_refusals():
            await caller.start(*requests[number % len(requests)])

    yield
    await flood(size * len(requests), send)
    yield
