"""The example backend, killed again and again while its users play. `make examples` builds it first."""

import asyncio
import contextlib
import http.client
import json
import os
import random
import subprocess
from urllib.parse import urlencode

from scopa.client import MatchStatus, connect
from scopa.testing import local_server
from tests.client.support import play_out
from tests.harness import ROOT, eventually, free_port, missing
from tests.server.calls import Caller

FOLDER = ROOT / "clients/examples/backend"
USERS = {"auth0|5f7c": "Kovács Éva", "42": "D'Angelo", "greedy": "Anna", "__proto__": "Anna"}
ROUNDS = 3


class Backend:
    def __init__(self, state_file):
        self.port, self.state_file, self.kills = free_port(), state_file, 0

    def start(self, server):
        env = {
            "SCOPA_SERVER": server.address,
            "SCOPA_ADMIN_TOKEN": server.admin_token,
            "PORT": str(self.port),
        }
        command = ["node", FOLDER / "backend.js", self.state_file]
        self.process = subprocess.Popen(command, env={**os.environ, "no_grpc_proxy": "127.0.0.1", **env})

    def kill(self):
        assert self.process.poll() is None
        self.process.kill()
        self.process.wait()
        self.kills += 1

    async def ask(self, method, path, token=""):
        """The status and the JSON of its answer, once it is up."""

        def attempt():
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
            with (
                contextlib.suppress(ConnectionError, http.client.HTTPException),
                contextlib.closing(connection),
            ):
                connection.request(method, path, headers={"authorization": f"Bearer {token}"})
                response = connection.getresponse()
                return response.status, json.load(response)

        return await eventually(lambda: asyncio.to_thread(attempt))


async def play_one_match(backend, client, token):
    async def seated():
        assert await backend.ask("POST", "/queue", token) == (202, {})
        return await anext(client.list_matches(mine=True, statuses=[MatchStatus.PLAYING]), None)

    async with client.play(turns_only=True) as session:
        await eventually(seated, 60)
        await play_out(session)


async def keep_killing(backend, server):
    """Each time just after it has saved something: a user who waits, a pairing, a start or a result."""
    chance = random.Random(1)
    while True:
        for _ in range(chance.randint(1, 3)):
            before = backend.state_file.read_text()
            while backend.state_file.read_text() == before:
                await asyncio.sleep(0.001)
        backend.kill()
        backend.start(server)


async def test_its_totals_equal_the_servers_although_it_is_killed(tmp_path):
    if not (FOLDER / "node_modules").exists():
        missing("the example backend, which `make examples` builds,")
    backend = Backend(tmp_path / "state.json")
    jwt = "--jwt-issuer=example-backend", "--jwt-audience=scopa"
    keys = f"--jwt-keys=http://127.0.0.1:{backend.port}/jwks.json"
    async with contextlib.AsyncExitStack() as stack:
        server = stack.enter_context(local_server(keys, *jwt, bots=["greedy"]))
        backend.start(server)
        stack.callback(backend.kill)
        assert (await backend.ask("POST", "/queue", "not-a-token"))[0] == 401
        users = []
        for user, name in USERS.items():
            _, login = await backend.ask("POST", f"/login?{urlencode({'user': user, 'name': name})}")
            users.append((await stack.enter_async_context(connect(server.address, **login)), login["token"]))
        await users[0][0].whoami()  # the server fetches the keys

        async with asyncio.TaskGroup() as tasks:
            killer = tasks.create_task(keep_killing(backend, server))
            for _ in range(ROUNDS):
                await asyncio.gather(*(play_one_match(backend, *user) for user in users))
            killer.cancel()
        await eventually(lambda: not json.loads(backend.state_file.read_text())["pairings"])

        admin = Caller(server, server.admin_token)
        assert len(admin.ListMatches().matches) == ROUNDS * len(USERS) // 2 and backend.kills >= ROUNDS
        _, totals = await backend.ask("GET", "/totals")
        assert {each["user"]: each["matches"] for each in totals} == dict.fromkeys(USERS, ROUNDS)
        for each in totals:
            player = admin.GetPlayer(name=f"id:{each['user']}").player
            [classic] = player.totals
            assert (classic.matches, classic.wins, classic.points) == (ROUNDS, each["wins"], each["points"])
            assert player.display_name == USERS[each["user"]]
