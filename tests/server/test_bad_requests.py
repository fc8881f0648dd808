"""Malformed, out-of-turn and unauthorised requests, on every RPC."""

import random

import grpc
import pytest
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

from scopa.server.errors import Reason
from scopa.v1.game_service_pb2 import PlayRequest
from tests.harness import ADMIN_TOKEN
from tests.server.calls import METHODS, Caller, Table, refused, register

ODD_TEXT = [
    "",
    " ",
    "\0",
    "a\0b",
    "%s ? $1",
    "'; DROP TABLE matches; --",
    "<b>\x1b[2J",
    "ß\u202e😀",
    "x" * 20_000,
    "0" * 20,
    "f" * 64,
]
ODD_NUMBERS = [0, 1, 2, 3, 4, 7, 40, 41, 121, 2**31 - 1]


def fill(message, rng, words):
    """Set some fields at random: to odd values, and to real ones that get further."""
    for field in message.DESCRIPTOR.fields:
        for _ in range(rng.choice([0, 1, 2, 5]) if field.is_repeated else int(rng.random() < 0.75)):
            held = getattr(message, field.name)
            if field.message_type and field.message_type.GetOptions().map_entry:
                held[rng.choice(ODD_TEXT)] = rng.choice(ODD_TEXT)
                continue
            if field.type == FieldDescriptor.TYPE_MESSAGE:
                fill(held.add() if field.is_repeated else held, rng, words)
                continue
            if field.type == FieldDescriptor.TYPE_STRING:
                real = words.get(field.name)
                value = rng.choice(real if real and rng.random() < 0.8 else ODD_TEXT)
            elif field.type == FieldDescriptor.TYPE_BYTES:
                value = rng.randbytes(rng.choice([0, 1, 32]))
            elif field.type == FieldDescriptor.TYPE_BOOL:
                value = rng.random() < 0.5
            elif field.type in (FieldDescriptor.TYPE_DOUBLE, FieldDescriptor.TYPE_FLOAT):
                value = rng.choice([0, 0.05, 10, -1, 1e30, float("inf"), float("nan")])
            else:
                value = rng.choice([*ODD_NUMBERS, rng.randrange(41)])
            held.append(value) if field.is_repeated else setattr(message, field.name, value)
    return message


def outcome(caller, method, data):
    """The status code, having read enough of a stream to know that the request was taken in."""
    try:
        if method.client_streaming:
            last = PlayRequest(commands=[{"id": 12345, "resign": {"match_id": "last"}}]).SerializeToString()
            call = caller.send(method.name, iter([data, last]))
            next(reply for response in call for reply in response.replies if reply.command_id == 12345)
            call.cancel()
        elif method.server_streaming:
            call = caller.send(method.name, data)
            next(call, None)
            call.cancel()
        else:
            caller.send(method.name, data)
    except grpc.RpcError as error:
        reason = dict(error.trailing_metadata()).get("scopa-reason")
        assert reason and Reason[reason].code.name == error.code().name, (method.name, data[:300], error)
        assert len(error.details()) < 500
        return error.code()
    return grpc.StatusCode.OK


def spoil(data, rng):
    place = rng.randrange(len(data) + 1)
    return rng.choice(
        [rng.randbytes(rng.randrange(30)), data[:place], data[:place] + rng.randbytes(2) + data[place + 2 :]]
    )


def test_no_bad_request_is_an_internal_error_or_changes_a_match(start_server, database):
    server, rng = start_server(database=database), random.Random(4)
    anna, bruno, outsider = register(server), register(server), register(server)
    tables = [Table(anna, bruno), Table(anna, bruno, private=True), Table(anna, bruno)]
    for table in tables:
        table.play(2)
    anna.Resign(match_id=tables[2].id)
    waiting = anna.CreateMatch(invitees=[bruno.name]).snapshot.match.id
    ids = [*(table.id for table in tables), waiting]
    before = [anna.snapshot(each).sequence for each in ids]
    words = {
        "match_id": ids,
        "preset": ["", "family", "trio", "scientifico"],
        "request_id": ["", "a", "r" * 20],
        "seed": [""],
        "page_token": ["", waiting],
        "name": [outsider.name, "newcomer"],
        "invitees": [outsider.name, ""],
        "entrants": [outsider.name, anna.name, bruno.name],
        "ladder_id": [""],
    }
    strangers = [Caller(server), Caller(server, "wrong"), outsider, outsider, outsider]
    for name, method in METHODS.items():
        callers = list(strangers)
        if name == "MakeMove":
            callers += [tables[0].waiter] * 4
        elif name in ("CreatePlayer", "CreateToken", "GetMatch", "ListMatches", "Resign"):
            callers += [Caller(server, ADMIN_TOKEN)]
        elif name in ("GetPlayer", "ListPlayers", "SetDisplayName", "RestorePlayer"):
            callers += [Caller(server, ADMIN_TOKEN)] * 3
        codes = set()
        for _ in range(40):
            data = fill(GetMessageClass(method.input_type)(), rng, words).SerializeToString()
            codes.add(outcome(rng.choice(callers), method, spoil(data, rng) if rng.random() < 0.2 else data))
        assert codes - {grpc.StatusCode.OK}, f"nothing was refused on {name}"
        assert grpc.StatusCode.UNAVAILABLE not in codes, f"a request upset the database on {name}"
    assert [anna.snapshot(each).sequence for each in ids] == before
    assert [line for line in server.log() if line["level"] == "error"] == []


@pytest.mark.parametrize(
    "move",
    [
        {},
        {"card": 41},
        {"card": -1},
        {"card": 1, "captures": [0]},
        {"card": 9, "captures": [1, 1]},
        {"card": 1, "captures": [2] * 99},
    ],
)
def test_a_malformed_move_from_the_player_to_move_is_invalid(table, move):
    with refused("INVALID_REQUEST"):
        table.mover.MakeMove(**table.next_move() | {"move": move})
