"""A bot for the HTTP port: python -m tests.cli.http_bot TRANSPORT Play|WatchMyMatches [FAULT]"""

import asyncio
import contextlib
import os
import sys

import grpc
from google.protobuf import json_format

from scopa.v1 import game_service_pb2 as pb
from tests.http_channel import HttpChannel

AUTH = [("authorization", f"Bearer {os.environ['SCOPA_TOKEN']}")]
METHODS = {"make_move": "MakeMove", "join_match": "JoinMatch"}


def start(channel, method, *request):
    call = channel.method(f"/scopa.v1.GameService/{method}", lambda each: each.SerializeToString())
    return call(*request, metadata=AUTH, timeout=1.5)  # three heartbeats


def commands(response):
    for update in response.updates:
        match_id = update.event.match_id or update.snapshot.match.id
        view = update.event.turn_started.view if update.HasField("event") else update.snapshot.view
        if update.snapshot.invited:
            yield pb.Command(join_match={"match_id": match_id})
        elif view.legal_moves:
            yield pb.Command(make_move={"match_id": match_id, "turn": view.turn, "move": view.legal_moves[0]})


async def play(channel, method):
    first = pb.PlayRequest(all_rules=True)
    call = start(channel, method) if method == "Play" else start(channel, method, first)
    try:
        if method == "Play":
            await call.write(first)
        async for data in call:
            for command in commands(pb.PlayResponse.FromString(data)):
                kind = command.WhichOneof("kind")
                if method == "Play":
                    await call.write(pb.PlayRequest(commands=[command]))
                else:
                    await start(channel, METHODS[kind], getattr(command, kind))
    finally:
        call.cancel()


async def main(transport, method, fault=None):
    channel = HttpChannel(os.environ["SCOPA_HTTP_SERVER"].removeprefix("http://"), transport)
    channel.skips_unknown = fault != "rejects-the-unknown"
    if fault == "misspells":
        json_format.MessageToJson = lambda *_, **__: '{"allRule": true}'
    while True:
        with contextlib.suppress(grpc.RpcError, OSError):
            await play(channel, method)
        await asyncio.sleep(0.1)


asyncio.run(main(*sys.argv[1:]))
