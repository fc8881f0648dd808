"""Moves a CPU-second, and how long a move takes."""

import contextlib
import statistics
import sys
import time

from tests.benchmarks import rig
from tests.harness import scopa

MATCHES, ROUNDS = 200, 5
# In moves. A match has about 180, so the measured moves include the start and the end of each match.
WARM_UP, MOVES = 7_200, 36_000
SHARES = {
    "unary": 0.25,
    "websocket_json": 0.25,
    "colyseus": 3,
}  # of those counts, for the slowest and fastest
PEERS = "boardgame_io", "colyseus"
RELEASED = "stream", "multiplexed"  # these are also measured on the last release
# By name: the load's mode, and its transport.
LOADS = {
    "unary": ("unary", "grpc"),
    "stream": ("stream", "grpc"),
    "websocket": ("stream", "websocket"),
    "websocket_json": ("stream", "websocket_json"),
    "multiplexed": ("multiplexed", "grpc"),
}


def one_round(name, release=None):
    counts = [round(each * SHARES.get(name, 1)) for each in (WARM_UP, MOVES)]
    if name in PEERS:
        with rig.peer(name) as (server, load):
            window = rig.measure(load, [server.pid], *counts)
    else:
        mode, transport = LOADS[name]
        with (
            rig.scopa_server(http=transport != "grpc", release=release) as server,
            rig.scopa_load(mode, MATCHES, server, transport=transport) as load,
        ):
            window = rig.measure(load, [server.process.pid], *counts)
    print(f"  {name}{' (release)' * bool(release)}: {window.per_cpu_second:,.0f}", file=sys.stderr)
    return window


def _ratios(windows, others):
    """Of moves per CPU-second, round by round."""
    return [ours.per_cpu_second / theirs.per_cpu_second for ours, theirs in zip(windows, others, strict=True)]


def throughput():
    windows = {name: [] for name in ("unary", "stream", "websocket", "multiplexed", *PEERS)}
    released = {name: [] for name in RELEASED}
    with rig.last_release() as release:
        for name in list(windows) * ROUNDS:
            windows[name].append(one_round(name))
            if name in released:
                released[name].append(one_round(name, release))

    def medians(figure):
        return {name: round(statistics.median(map(figure, each))) for name, each in windows.items()}

    def against(peer):
        return {name: rig.median_and_range(_ratios(each, windows[peer])) for name, each in windows.items()}

    rates = medians(lambda window: window.per_cpu_second)
    return {
        "moves_per_cpu_second": rates,
        "times_boardgame_io": {name: round(rate / rates["boardgame_io"], 2) for name, rate in rates.items()},
        "moves_per_second": medians(lambda window: window.moves / window.seconds),
        "times_boardgame_io_by_round": against("boardgame_io"),
        "times_colyseus_by_round": against("colyseus"),
        "times_the_release_by_round": {
            name: rig.median_and_range(_ratios(windows[name], each)) for name, each in released.items()
        },
    }


def websocket(rounds=3):
    """Each round measures a gRPC stream, a binary WebSocket and a JSON one, and gives their ratios."""
    windows = {name: [] for name in ("stream", "websocket", "websocket_json")}
    for name in list(windows) * rounds:
        windows[name].append(one_round(name))
    ratios = {name: _ratios(windows[name], windows["stream"]) for name in ("websocket", "websocket_json")}
    return {
        "times_a_grpc_stream": {name: round(statistics.median(each), 2) for name, each in ratios.items()},
        "times_a_grpc_stream_by_round": {name: rig.median_and_range(each) for name, each in ratios.items()},
    }


def latency():
    with rig.scopa_server() as server, rig.scopa_load("paced", MATCHES, server) as load:
        windows = [rig.measure(load, [server.process.pid], 500, 3000) for _ in range(ROUNDS)]
    return {"latency": _latency(windows)}


def _latency(windows):
    return {
        "moves_per_second": round(statistics.median(each.moves / each.seconds for each in windows)),
        "cpu_ms_per_move": round(statistics.median(1000 / each.per_cpu_second for each in windows), 2),
        "p50_ms": round(statistics.median(each.percentile_ms(0.5) for each in windows), 1),
        "p99_ms": round(statistics.median(each.percentile_ms(0.99) for each in windows), 1),
    }


def spectators(rounds=3):
    """Each round measures gRPC, WebSockets, and the last release by gRPC."""
    windows, memory = {"grpc": [], "websocket": [], "release": []}, {}
    with rig.last_release() as release:
        for name in list(windows) * rounds:
            transport = "websocket" if name == "websocket" else "grpc"
            with (
                rig.scopa_server(http=name == "websocket", release=name == "release" and release) as server,
                rig.scopa_load("watched", 1, server, transport=transport) as load,
            ):
                windows[name].append(rig.measure(load, [server.process.pid], 4, 30))
                memory[name] = {"mib": round(rig.resident_mib(server))}
    shares = {name: _ratios(windows["release"], windows[name]) for name in ("grpc", "websocket")}
    return {
        "with_1000_spectators": _latency(windows["grpc"]) | memory["grpc"],
        "with_1000_spectators_by_websocket": _latency(windows["websocket"]) | memory["websocket"],
        "with_1000_spectators_on_the_release": _latency(windows["release"]) | memory["release"],
        "spectators_cpu_times_the_release": {
            name: rig.median_and_range(each, 3) for name, each in shares.items()
        },
    }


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
                    counts = (1000, 4000) if mode == "paced" else (WARM_UP, MOVES // 2)
                    ours = rig.measure(load, [each.process.pid for each in servers], *counts)
                    if mode == "paced":
                        figures |= {f"paced_{name}": value for name, value in _latency([ours]).items()}
                    else:
                        theirs = rig.measure(load, [postmaster], 0, MOVES // 2)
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
