"""Matches behind nginx, while servers, links, PostgreSQL and NATS fail and one caller sends heavy loads.

FAULTS sets the number of faults in the slow tests. FAULT_SEED chooses the cards, the moves, the faults
and when they strike.
"""

import contextlib
import os
import random
import signal
import subprocess
from functools import partial

import pytest

from tests.faults.kinds import BadLink, BrokerSignal, Failover, Load, PostgresSignal, ServerSignal
from tests.faults.nats import Nats
from tests.faults.pooler import PgBouncer
from tests.faults.relay import Relay
from tests.faults.standby import PrimaryAndStandby
from tests.faults.storm import ClockedStorm, Storm
from tests.harness import SERVER_PROGRAM, Postgres, missing

FAULTS = int(os.environ.get("FAULTS", 0))
FLAGS = ("--trust-proxy", "--max-registrations-per-minute=100000")  # the loads all come from one address
TIME_LIMIT = pytest.mark.timeout(400 + 30 * FAULTS)


@pytest.fixture
def start_server(start_server):
    return partial(start_server, http=True)


@pytest.fixture
def chance():
    return random.Random(int(os.environ.get("FAULT_SEED", 1)))


def replica_faults(servers, primary, chance):
    return [
        ServerSignal("kill -9 of both replicas", signal.SIGKILL, lambda: servers),
        PostgresSignal("PostgreSQL crash", signal.SIGQUIT, primary),
        ServerSignal("kill -9 of a replica", signal.SIGKILL, lambda: [chance.choice(servers)]),
        PostgresSignal("PostgreSQL restart", signal.SIGINT, primary),
        ServerSignal("SIGTERM to a replica", signal.SIGTERM, lambda: [chance.choice(servers)]),
    ]


def lone_server_faults(server):
    kill = ServerSignal("kill -9", signal.SIGKILL, lambda: [server])
    return [kill, kill, kill, ServerSignal("SIGTERM", signal.SIGTERM, lambda: [server])]


async def test_two_replicas_on_postgresql_lose_nothing(start_server, postgres, chance, tmp_path):
    database = postgres.new_database()
    servers = [start_server(*FLAGS, database=database) for _ in range(2)]
    kinds = replica_faults(servers, lambda: postgres, chance)
    await Storm(servers, database, kinds, 3, chance).run(tmp_path)


async def test_two_replicas_on_nats_behind_a_pooler_lose_nothing(start_server, postgres, chance, tmp_path):
    database = postgres.new_database()
    with Nats(tmp_path) as broker, PgBouncer(postgres, "transaction") as pooler:
        servers = [
            start_server(*FLAGS, "--broker", broker.url, database=pooler.url(database)) for _ in range(2)
        ]
        kinds = [
            ServerSignal("kill -9 of a replica", signal.SIGKILL, lambda: [chance.choice(servers)]),
            *[BrokerSignal("kill -9 of NATS", signal.SIGKILL, broker, servers)] * 2,
        ]
        await Storm(servers, database, kinds, 3, chance).run(tmp_path)


async def test_one_server_on_sqlite_loses_nothing(start_server, chance, tmp_path):
    server = start_server(*FLAGS)
    await Storm([server], server.database, lone_server_faults(server), 3, chance).run(tmp_path)


@pytest.mark.slow
@TIME_LIMIT
@pytest.mark.parametrize("carrier", ["notify", "nats"])
async def test_every_kind_of_fault_on_postgresql(carrier, start_server, chance, tmp_path):
    if not Postgres.programs():
        missing("PostgreSQL")
    # As in deploy/. Version 1.0, which SERVER_PROGRAM may name, does not have the flag.
    known = subprocess.check_output([SERVER_PROGRAM, "serve", "--help"], text=True, env={"COLUMNS": "200"})
    flags = [*FLAGS, *["--close-when-unready"] * ("--close-when-unready" in known)]
    with contextlib.ExitStack() as stack:
        pair = stack.enter_context(PrimaryAndStandby())
        links = [[stack.enter_context(Relay(cluster.port)) for cluster in pair.clusters] for _ in range(2)]
        urls = [
            f"{pair.url([relay.port for relay in link])}?target_session_attrs=read-write" for link in links
        ]
        broker = stack.enter_context(Nats(tmp_path)) if carrier == "nats" else None
        env = {"SCOPA_BROKER": broker.url} if broker else {}
        servers = [start_server(*flags, database=url, env=env) for url in urls]
        load = Load("load", servers[0], chance)
        kinds = [
            *replica_faults(servers, lambda: pair.primary, chance),
            BadLink("silent cut", Relay.cut_silently, lambda: chance.choice(links)),
            BadLink("cut by reset", Relay.cut_by_reset, lambda: chance.choice(links)),
            BadLink(
                "slow link",
                lambda relay: relay.slow_down(0.06),
                lambda: chance.choice([*links, links[0] + links[1]]),
            ),
            Failover("failover", pair),
            *(load, load),
        ]
        if broker:
            kinds.append(BrokerSignal("kill -9 of NATS", signal.SIGKILL, broker, servers))
            kinds.append(BrokerSignal("frozen NATS", signal.SIGSTOP, broker, servers))
        database = f"{pair.url()}?target_session_attrs=read-write"
        await ClockedStorm(servers, database, kinds, FAULTS or len(kinds), chance).run(tmp_path)


@pytest.mark.slow
@TIME_LIMIT
async def test_every_kind_of_fault_on_sqlite(start_server, chance, tmp_path):
    server = start_server(*FLAGS)
    kinds = [*lone_server_faults(server), Load("load", server, chance)]
    await ClockedStorm([server], server.database, kinds, FAULTS or len(kinds), chance).run(tmp_path)
