"""What the tests of the client and of bots share: players, processes and a network that fails."""

import asyncio
import contextlib
import os
import subprocess
from asyncio.subprocess import PIPE

from scopa.bot import Greedy
from scopa.client import Snapshot, connect
from scopa.engine import TurnStarted
from tests.harness import SCOPA, unique


@contextlib.asynccontextmanager
async def player(address, name=None, **options):
    """A client for a new player, with the attributes `name` and `token` added."""
    async with connect(address, **options) as client:
        client.name = name or unique("client")
        client.token = await client.register(client.name)
        yield client


def turn_of(update):
    """The view that an update asks to be answered, if any."""
    view = update.event.view if isinstance(update.event, Snapshot | TurnStarted) else None
    return view if view and view.legal_moves else None


async def play_out(session, matches=1, on_update=None):
    """Play greedily until that many matches have ended, and give every update."""
    updates, replies = [], []
    while matches:
        updates.append(update := await anext(session))
        if on_update:
            await on_update(update)
        if view := turn_of(update):
            replies.append(session.make_move(update.match.id, view.turn, Greedy(1).choose(view)))
        matches -= update.match.outcome is not None
    await asyncio.gather(*replies, return_exceptions=True)
    return updates


def outcomes(updates):
    return {update.match.id: update.match.outcome for update in updates if update.match.outcome}


@contextlib.asynccontextmanager
async def bot_process(address, *args, env=None):
    """The real `scopa bot`, once it is ready."""
    process = await asyncio.create_subprocess_exec(
        *(SCOPA, "bot", "--server", address, "--log-level", "info", *map(str, args)),
        stdin=PIPE,
        stderr=PIPE,
        env={**os.environ, **(env or {}), "SCOPA_LIFELINE": "1"},
    )
    first = await process.stderr.readline()
    process.log = asyncio.create_task(process.stderr.read())
    try:
        assert b"bot ready" in first
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()
        await process.log


class Network:
    """A TCP relay to one server, whose connections can be cut or silenced."""

    def __init__(self, target):
        self.target = target  # where new connections go
        self._links = []
        self.connections = 0

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()

    def cut(self):
        for link in self._links:
            for writer in link["writers"]:
                writer.transport.abort()
        self._links.clear()

    def lose(self, *directions):
        """From now on, the open connections lose their "requests", their "answers" or both."""
        for link in self._links:
            link["lost"] = directions

    async def _relay(self, reader, writer):
        server_reader, server_writer = await asyncio.open_connection(*self.target.split(":"))
        link = {"writers": (writer, server_writer), "lost": ()}
        self._links.append(link)
        self.connections += 1

        async def copy(source, sink, direction):
            with contextlib.suppress(OSError):
                while data := await source.read(1 << 16):
                    if direction not in link["lost"]:
                        sink.write(data)
            sink.close()

        await asyncio.gather(copy(reader, server_writer, "requests"), copy(server_reader, writer, "answers"))


def certificate(folder, name, issuer=None, host="localhost"):
    """Writes NAME.pem and NAME.key, signed by `issuer` or else as an authority, and gives their paths."""
    pem, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = ["openssl", "req", "-x509", "-nodes", "-days", "2", "-subj", f"/CN={name}"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-out", pem, "-keyout", key]
    if issuer:
        command += ["-CA", issuer[0], "-CAkey", issuer[1], "-addext", f"subjectAltName=DNS:{host}"]
        command += ["-addext", "basicConstraints=CA:FALSE"]
    subprocess.run(command, check=True, capture_output=True)
    return pem, key
