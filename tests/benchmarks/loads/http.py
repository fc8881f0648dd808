"""Loads on the HTTP port."""

import asyncio
import contextlib
import gzip
import json
import re

import aiohttp

from tests.benchmarks.caller import flood
from tests.benchmarks.loads.registry import load

_GAME = "/scopa.v1.GameService/"
_UPGRADE = (
    "connection: upgrade\r\nupgrade: websocket\r\nsec-websocket-version: 13\r\n"
    "sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\nsec-websocket-protocol: scopa.v1.json"
)


def _session(caller):
    headers = {"authorization": f"Bearer {caller.token}", "content-type": "application/json"}
    connector = aiohttp.TCPConnector(limit=0)
    return aiohttp.ClientSession(f"http://{caller.http_address}", headers=headers, connector=connector)


@contextlib.contextmanager
def _counting_breaks(caller):
    try:
        yield
    except (OSError, aiohttp.ClientError):
        caller.refusals["broken connection"] += 1


async def _post_all(caller, count, requests, at_once=50, headers=None):
    async def post(number):
        method, body = requests[number % len(requests)]
        with _counting_breaks(caller):
            async with session.post(_GAME + method, data=body, headers=headers) as response:
                await response.read()
                if not response.ok:
                    caller.refusals[response.headers.get("scopa-reason", f"HTTP {response.status}")] += 1

    async with _session(caller) as session:
        await flood(count, post, at_once)


def _head(caller, verb, method, headers):
    start = f"{verb} {_GAME}{method} HTTP/1.1\r\nhost: scopa\r\ncontent-type: application/json"
    return f"{start}\r\nauthorization: Bearer {caller.token}\r\n{headers}\r\n\r\n".encode()


async def _send_raw(caller, data):
    """Send bytes on a new connection, and read until the server closes it."""
    with _counting_breaks(caller):
        reader, writer = await asyncio.open_connection(*caller.http_address.split(":"))
        with contextlib.closing(writer):
            writer.write(data)
            while await reader.read(1 << 16):
                pass


@load(5000, http=True)
async def http_calls(caller, size):
    """{} JSON calls, on 500 connections"""
    yield
    await _post_all(caller, size, [("GetMatch", b'{"matchId": "none"}')], at_once=500)
    yield


@load(40, http=True)
async def http_large_json(caller, size):
    """{} JSON calls with 32,000 values, with 1 MiB of text, or nested 30,000 deep"""
    requests = [
        ("ListMatches", json.dumps({"statuses": ["MATCH_STATUS_PLAYING"] * 32_000}).encode()),
        ("ListMatches", json.dumps({"statuses": [{}] * 16_000}).encode()),
        ("GetMatch", json.dumps({"matchId": "\ufdfa" * 170_000}).encode()),
        ("GetMatch", b"[" * 30_000),
    ]
    yield
    await _post_all(caller, size, requests)
    yield


@load(20, http=True)
async def http_json_lists(caller, size):
    """{} lists of 500 matches, in JSON"""
    await caller.create_matches(500)
    yield
    await _post_all(caller, size, [("ListMatches", b'{"mine": true, "pageSize": 500}')])
    yield


@load(500, http=True)
async def http_compressed(caller, size):
    """{} gzipped calls that inflate to 1 MiB or to 64 MiB"""
    requests = [("GetCaller", gzip.compress(b"{}" + b" " * spaces)) for spaces in (2**20 - 2, 2**26)]
    yield
    await _post_all(caller, size, requests, headers={"content-encoding": "gzip"})
    yield


@load(12, http=True)
async def http_tiny_pieces(caller, size):
    """{} connections that each send 50,000 one-byte chunks, WebSocket pings or empty fragments"""
    chunks = _head(caller, "POST", "GetCaller", "transfer-encoding: chunked\r\nconnection: close")
    socket, close = _head(caller, "GET", "Play", _UPGRADE) + b"\x81\x82\0\0\0\0{}", b"\x88\x80mask"
    kinds = [
        chunks + b"1\r\n \r\n" * 50_000 + b"0\r\n\r\n",
        socket + b"\x89\x80mask" * 50_000 + close,
        socket + b"\x01\x80mask" + b"\x00\x80mask" * 50_000 + close,
    ]
    yield
    await flood(size, lambda number: _send_raw(caller, kinds[number % len(kinds)]))
    yield


@load(1000, http=True)
async def http_slow_senders(caller, size):
    """{} connections that stop in the middle of a request's headers or body"""
    request = _head(caller, "POST", "GetCaller", "content-length: 100000")
    yield
    await flood(
        size, lambda number: _send_raw(caller, request + bytes(50_000) if number % 2 else request[:60]), size
    )
    yield


@load(5000, http=True)
async def web_files(caller, size):
    """{} downloads of the web client's script, uncompressed, on 500 connections"""

    async def get(path):
        with _counting_breaks(caller):
            async with session.get(path, headers={"accept-encoding": "identity"}) as response:
                return await response.read()

    async with _session(caller) as session:
        script = re.search(rb'src="([^"]+\.js)"', await get("/"))[1].decode()

        async def download(_):
            await get(f"/{script}")

        yield
        await flood(size, download)
    yield


@load(8, http=True)
async def websocket_json(caller, size):
    """{} WebSockets that each send 16,000 empty commands in JSON, and read the replies"""
    request = json.dumps({"commands": [{}] * 16_000})

    async def send(_):
        with _counting_breaks(caller):
            async with session.ws_connect(f"{_GAME}Play", protocols=["scopa.v1.json"]) as socket:
                await socket.send_str(request)
                replies = 0
                async for message in socket:
                    if (replies := replies + message.data.count('"commandId"')) == 16_000:
                        break

    async with _session(caller) as session:
        yield
        await flood(size, send)
    yield
