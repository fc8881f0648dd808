"""200 matches behind nginx, while servers are killed and PostgreSQL is restarted.

FAULTS=50 makes it the long run. FAULT_SEED chooses the cards, the moves, the faults and when they strike.
"""

import asyncio
import itertools
import os
import random
import signal
import time
from collections import Counter

import pytest

from scopa.engine import Rules
from tests.deploy.programs import Nginx
from tests.faults.checker import discrepancies
from tests.faults.crowd import Crowd
from tests.faults.outages import postmaster, start_again

MATCHES = 200
FAULTS = int(os.environ.get("FAULTS", 3))
SEED = int(os.environ.get("FAULT_SEED", 1))
# The faults are spread over the deals that every match is all but sure to reach.
RULES, SURE_DEALS = (Rules.of("family", target=21), 4) if FAULTS > 10 else (Rules.of("family", target=1), 1)
REQUESTS_PER_FAULT = MATCHES * SURE_DEALS * RULES.turns // FAULTS

pytestmark = pytest.mark.timeout(180 + 30 * FAULTS)


class ServerFault:
    def __init__(self, name, how, choose):
        self.name, self._how, self._choose = name, how, choose

    def strike(self):
        self._victims = self._choose()
        for server in self._victims:
            server.process.send_signal(self._how)

    def mend(self):
        for server in self._victims:
            server.process.wait(60)
            assert server.stop() == (0 if self._how == signal.SIGTERM else -self._how)
            server.start()


class PostgresFault:
    def __init__(self, name, how, cluster):
        self.name, self._how, self._cluster = name, how, cluster

    def strike(self):
        os.kill(postmaster(self._cluster), self._how)

    def mend(self):
        start_again(self._cluster)


async def test_two_replicas_on_postgresql_lose_nothing(start_server, postgres, tmp_path):
    database, chance = postgres.new_database(), random.Random(SEED)
    servers = [start_server("--trust-proxy", database=database) for _ in range(2)]
    faults = [
        ServerFault("kill -9 of both replicas", signal.SIGKILL, lambda: servers),
        PostgresFault("PostgreSQL crash", signal.SIGQUIT, postgres),
        ServerFault("kill -9 of a replica", signal.SIGKILL, lambda: [chance.choice(servers)]),
        PostgresFault("PostgreSQL restart", signal.SIGINT, postgres),
        ServerFault("SIGTERM to a replica", signal.SIGTERM, lambda: [chance.choice(servers)]),
    ]
    await weather(servers, faults, chance, tmp_path)


async def test_one_server_on_sqlite_loses_nothing(start_server, tmp_path):
    servers = [start_server("--trust-proxy")]
    kill = ServerFault("kill -9", signal.SIGKILL, lambda: servers)
    faults = [kill] * 4 + [ServerFault("SIGTERM", signal.SIGTERM, lambda: servers)]
    await weather(servers, faults, random.Random(SEED), tmp_path)


async def weather(servers, kinds, chance, directory):
    started = time.monotonic()
    faults = list(itertools.islice(itertools.cycle(kinds), FAULTS))
    faults[1:] = chance.sample(faults[1:], FAULTS - 1)
    with Nginx(directory, servers) as nginx:
        crowd = Crowd(nginx.address, MATCHES, RULES, SEED)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(crowd.play())
            storm = tasks.create_task(inflict(faults, crowd, chance))
    in_flight, unfinished = zip(*storm.result(), strict=True)

    assert discrepancies(servers[0].database, crowd.evidence, RULES) == []
    assert len(crowd.evidence.created) == MATCHES
    assert min(unfinished) >= MATCHES * 0.75
    assert crowd.reconnections >= FAULTS
    errors = {line["event"] for server in servers for line in server.log() if line["level"] == "error"}
    assert errors <= {"database unavailable"}
    print(
        f"\nseed {SEED}: {dict(Counter(fault.name for fault in faults))}",
        f"at a fault: {min(in_flight)} to {max(in_flight)} requests in flight,"
        f" {min(unfinished)} or more matches unfinished",
        f"{len(crowd.evidence.acknowledged)} moves acknowledged, {crowd.reconnections} reconnections,"
        f" {sum(map(len, crowd.evidence.streams.values()))} updates, {time.monotonic() - started:.0f} s",
        sep="\n",
    )


async def inflict(faults, crowd, chance):
    """Gives the requests in flight and the unfinished matches at each fault."""
    moments = []
    for fault in faults:

        def strike(fault=fault):
            fault.strike()
            return crowd.in_flight, crowd.unfinished

        # The first strikes while matches are being created.
        answers = chance.uniform(0.1, 0.6) * (REQUESTS_PER_FAULT if moments else MATCHES)
        struck = crowd.after(answers, strike)
        crowd.permit(REQUESTS_PER_FAULT)
        moments.append(await asyncio.wait_for(struck, 90))
        await asyncio.to_thread(fault.mend)
    crowd.permit(MATCHES * RULES.turns * 30)
    return moments
