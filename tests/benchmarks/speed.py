"""Moves a CPU-second, and how long a move takes."""

import contextlib
import statistics
import sys
import time

from tests.benchmarks import rig
from tests.harness import scopa

MATCHES, ROUNDS = 200, 5
WARM_UP, SECONDS = 5, 4
MODES, PEERS = ("unary", "stream", "websocket", "multiplexed"), ("boardgame_io", "colyseus")


def one_round(name, warm_up=WARM_UP):
    if name in PEERS:
        with rig.peer(name) as (server, load):
            return rig.measure(load, [server.pid], warm_up, SECONDS)
    http = name.startswith("websocket")
    with rig.scopa_server(http=http) as server, rig.scopa_load(name, MATCHES, server) as load:
        return rig.measure(load, [server.process.pid], warm_up, SECONDS)


def throughput():
    windows = {name: [] for name in (*MODES, *PEERS)}
    for name in list(windows) * ROUNDS:
        windows[name].append(one_round(name))
        print(f"  {name}: {windows[name][-1].per_cpu_second:,.0f}", file=sys.stderr)

    def medians(figure):
        return {name: round(statistics.median(map(figure, each))) for name, each in windows.items()}

    rates = medians(lambda window: window.per_cpu_second)
    return {
        "moves_per_cpu_second": rates,
        "times_boardgame_io": {name: round(rate / rates["boardgame_io"], 2) for name, rate in rates.items()},
        "moves_per_second": medians(lambda window: window.moves / window.seconds),
    }


def websocket(rounds=3):
    """Each round measures a gRPC stream, a binary WebSocket and a JSON one, and gives their ratios."""
    names = "stream", "websocket", "websocket_json"
    rates = [{name: one_round(name, warm_up=3).per_cpu_second for name in names} for _ in range(rounds)]
    for each in rates:
        print("  " + ", ".join(f"{name}: {rate:,.0f}" for name, rate in each.items()), file=sys.stderr)
    ratios = {name: [each[name] / each["stream"] for each in rates] for name in names[1:]}
    return {"times_a_grpc_stream": {name: round(statistics.median(each), 2) for name, each in ratios.items()}}


def latency():
    with rig.scopa_server() as server, rig.scopa_load("paced", MATCHES, server) as load:
        windows = [rig.measure(load, [server.process.pid], 1, 6) for _ in range(ROUNDS)]
    return {"latency": _latency(windows)}


def _latency(windows):
    return {
        "moves_per_second": round(statistics.median(each.moves / each.seconds for each in windows)),
        "cpu_ms_per_move": round(statistics.median(1000 / each.per_cpu_second for each in windows), 2),
        "p50_ms": round(statistics.median(each.percentile_ms(0.5) for each in windows), 1),
        "p99_ms": round(statistics.median(each.percentile_ms(0.99) for each in windows), 1),
    }


def spectators():
    with rig.scopa_server() as server, rig.scopa_load("watched", 1, server) as load:
        window = rig.measure(load, [server.process.pid], 1, 25)
        return {"with_1000_spectators": _latency([window]) | {"mib": round(rig.resident_mib(server))}}


def postgres():
    """The replicas share the server's core. PostgreSQL is counted apart."""
    results = {}
    with rig.postgres() as (cluster, postmaster):
        for count in (1, 2):
            figures = results[f"postgres_with_{count}_replica{'s' * (count - 1)}"] = {}
            for mode in ("stream", "multiplexed", "paced"):
                with contextlib.ExitStack() as stack:
                    url = cluster.new_database()
                    servers = [stack.enter_context(rig.scopa_server(database=url)) for _ in range(count)]
                    load = stack.enter_context(rig.scopa_load(mode, MATCHES, *servers))
                    ours = rig.measure(load, [each.process.pid for each in servers], WARM_UP, 2 * SECONDS)
                    if mode == "paced":
                        figures |= {f"paced_{name}": value for name, value in _latency([ours]).items()}
                    else:
                        theirs = rig.measure(load, [postmaster], 0, SECONDS)
                        figures[f"{mode}_moves_per_cpu_second"] = round(ours.per_cpu_second)
                        figures[f"{mode}_moves_per_database_cpu_second"] = round(theirs.per_cpu_second)
    return results


def help_time():
    seconds = []
    for _ in range(11):
        start = time.perf_counter()
        assert scopa("--help").returncode == 0
        seconds.append(time.perf_counter() - start)
    return {"help": {"seconds": round(statistics.median(seconds), 3)}}
