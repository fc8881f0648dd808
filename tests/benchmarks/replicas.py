"""What a move costs on 2 and on 8 replicas, with NATS and with NOTIFY, and how long it takes between them.

The replicas, PostgreSQL and NATS run on whichever core they like. Each player has a WebSocket to a replica
that is drawn at random, and moves are sent on a fixed schedule, 500 a second.
"""

import contextlib
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks import rig
from tests.faults.nats import Nats
from tests.harness import Server

FEW, MANY = 2, 8
ROUNDS = 3
MATCHES = 100
# About a whole match is measured at each table, so that matches' ends and starts are included.
WARM_UP, MOVES = 2000, 14_000
_SETTLE, _IDLE = 1, 5  # seconds


@contextlib.contextmanager
def service(count, with_nats):
    """Gives the replicas, and the ids of the processes of each kind."""
    with contextlib.ExitStack() as stack:
        directory = stack.enter_context(rig.scratch())
        cluster, postgres_pid = stack.enter_context(rig.postgres())
        nats = stack.enter_context(Nats(directory)) if with_nats else None
        flags, database = ("--broker", nats.url) if nats else (), cluster.new_database()
        servers = [Server(directory, *flags, database=database, http=True) for _ in range(count)]
        stack.callback(lambda: [server.kill() for server in servers if server.process])
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(Server.start, servers))
        pids = {"replicas": [server.process.pid for server in servers], "PostgreSQL": [postgres_pid]}
        yield servers, pids | ({"NATS": [nats.process.pid]} if nats else {})


@contextlib.contextmanager
def cpu_by_kind(pids):
    """Gives a dictionary, which has the CPU seconds of each kind of process and of all after the block."""
    used, before = {}, {kind: rig.cpu_seconds(each) for kind, each in pids.items()}
    yield used
    used |= {kind: rig.cpu_seconds(each) - before[kind] for kind, each in pids.items()}
    used["all"] = sum(used.values())


def one_run(count, with_nats, moves=MOVES):
    with service(count, with_nats) as (servers, pids):
        time.sleep(_SETTLE)
        with cpu_by_kind(pids) as idle:
            time.sleep(_IDLE)
        with rig.scopa_load("spread", MATCHES, *servers, transport="websocket") as load:
            before = rig.counts(load, rig.counts(load)["moves"] + WARM_UP)
            with cpu_by_kind(pids) as busy:
                started = time.perf_counter()
                after = rig.counts(load, before["moves"] + moves)
                seconds = time.perf_counter() - started
    moves = after["moves"] - before["moves"]
    figures = {"moves a second": moves / seconds}
    figures |= {f"CPU µs a move, {kind}": 1e6 * used / moves for kind, used in busy.items()}
    figures |= {f"idle CPU ms a second, {kind}": 1000 * used / _IDLE for kind, used in idle.items()}
    for name, share in ("p50", 0.5), ("p99", 0.99):
        same = figures[f"{name} ms, same replica"] = rig.percentile_ms(after["latencies"], share)
        other = rig.percentile_ms(after["latencies_between_replicas"], share)
        figures |= {f"{name} ms, another replica": other, f"{name}, another against the same": other / same}
    return figures


def measure(rounds=ROUNDS, carriers=("nats", "notify")):
    """Each figure's median and range over the rounds. A ratio is taken within each round."""
    tables = defaultdict(lambda: defaultdict(list))
    for number in range(rounds):
        for carrier in carriers:
            cost = {}
            for count in (MANY, FEW) if number % 2 else (FEW, MANY):
                print(f"round {number + 1}: {count} replicas with {carrier}", file=sys.stderr)
                figures = one_run(count, carrier == "nats")
                cost[count] = figures["CPU µs a move, all"]
                for name, value in figures.items():
                    tables[f"{count}_replicas_with_{carrier}"][name].append(value)
            tables[f"cpu_a_move_on_{MANY}_replicas_against_{FEW}"][carrier].append(cost[MANY] / cost[FEW])
    return {
        title: {name: rig.median_and_range(each, 0 if min(each) > 100 else 2) for name, each in table.items()}
        for title, table in tables.items()
    }
