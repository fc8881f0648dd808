"""Keeps docs/protocol.md true."""

import asyncio
import json
import re
import shlex
import subprocess
import sys
from string import Template

import grpc
from google.protobuf import json_format

from scopa.cli.check.checks import CHECKS
from scopa.server.errors import Reason
from scopa.v1 import errors_pb2
from scopa.v1 import game_service_pb2 as pb
from scopa.v1.game_service_pb2_grpc import GameServiceStub
from tests.harness import ROOT, scopa

GUIDE = (ROOT / "docs" / "protocol.md").read_text()


def rows(heading):
    section = GUIDE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("| `")]
    return [[cell.strip().strip("`") for cell in line.strip("|").split("|")] for line in lines]


def exchanges():
    """Each as its sender, method, request and the text of its answer."""
    for block in re.findall(r"```text\n(.*?)\n```", GUIDE, re.DOTALL):
        for text in block.split("\n\n"):
            sender, method, rest = re.fullmatch(r"(\w*)> (\w+) (.*)", text, re.DOTALL).groups()
            _, end = json.JSONDecoder().raw_decode(rest)
            yield sender, method, rest[:end], rest[end:].strip()


def as_json(message):
    return json_format.MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )


def assert_shows(shown, real, names):
    """Fields may be left out, and a $NAME is whatever it first stood for."""
    if isinstance(shown, dict):
        for key, value in shown.items():
            assert_shows(value, real[key], names)
    elif isinstance(shown, list):
        for pair in zip(shown, real, strict=True):
            assert_shows(*pair, names)
    else:
        assert (names.setdefault(shown[1:], real) if str(shown).startswith("$") else shown) == real


async def read(stream, shown):
    """The stream's next messages as one, up to as many updates and replies as are shown."""
    merged = await stream.read()
    while any(len(getattr(merged, name)) < len(shown[name]) for name in shown.keys() - {"heartbeat"}):
        merged.MergeFrom(await stream.read())
    return merged


async def test_the_messages_are_those_of_a_real_server(start_server):
    names, play, replayed = {}, None, 0
    async with grpc.aio.insecure_channel(start_server().address) as channel, asyncio.timeout(30):
        stub = GameServiceStub(channel)
        for sender, method, text, answer in exchanges():
            request = json_format.Parse(Template(text).substitute(names), getattr(pb, f"{method}Request")())
            metadata = [("authorization", f"Bearer {names[sender.upper()]}")] if sender else []
            if method == "Play":
                play = play or stub.Play(metadata=metadata)
                await play.write(request)
            call = play if method == "Play" else getattr(stub, method)(request, metadata=metadata)
            if answer.startswith("{"):
                shown = json.loads(answer)
                response = await (read(call, shown) if hasattr(call, "read") else call)
                assert_shows(shown, as_json(response), names)
            else:
                reason = (await call.trailing_metadata())["scopa-reason"]
                assert f"{(await call.code()).name} {reason}: {await call.details()}" == answer
            replayed += 1
    assert replayed == len(re.findall(r"(?m)^\w*> ", GUIDE)) > 10


def test_every_reason_is_listed_with_its_code():
    listed = {reason: code for reason, code, _ in rows("Errors")}
    assert listed == {reason.name: reason.code.name for reason in Reason}
    defined = {value.name.removeprefix("ERROR_REASON_") for value in errors_pb2.ErrorReason.DESCRIPTOR.values}
    assert listed.keys() == defined - {"UNSPECIFIED"}


def test_the_limits_are_a_servers_defaults(start_server):
    with grpc.insecure_channel(start_server().address) as channel:
        limits = GameServiceStub(channel).GetServerInfo(pb.GetServerInfoRequest()).limits
    assert {name: int(value.replace(",", "")) for name, value, _ in rows("Limits")} == as_json(limits)


def test_the_checks_are_those_of_the_checker():
    assert dict(rows("Checking a client")) == {name: check.__doc__ for name, check in CHECKS.items()}


def test_python_stubs_are_generated_as_shown(tmp_path):
    assert "\nscopa protos proto\n" in GUIDE
    scopa("protos", "proto", cwd=tmp_path)
    command = re.search(r"(?m)^python( -m grpc_tools.*)", GUIDE)[1]
    subprocess.run(shlex.quote(sys.executable) + command, shell=True, cwd=tmp_path, check=True)
    assert (tmp_path / "scopa" / "v1" / "game_service_pb2_grpc.py").exists()
