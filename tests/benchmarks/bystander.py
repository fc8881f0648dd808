"""What one caller's load costs the other players: make bench ARGS="bystander [ROW...] [--scale 1 10]"

Each row has a new server on SQLite, alone on its core. Bystanders send 200 moves a second on a schedule,
and a move's time runs from when it was due until the opponent has it. The load comes from another process, at
the lowest priority. Above scale 1, the limits on counts are raised in step, and the limit on the rate is not.
"""

import argparse
import contextlib
import fnmatch
import math
import os
import sys
import time

import psutil

from tests.benchmarks import clocks, long_matches, rig
from tests.benchmarks.load import BYSTANDER_RATE
from tests.benchmarks.loads import HOUSE_BOTS, LOADS

_BYSTANDER_MATCHES = 20
_SHORTEST_WINDOW = 2  # seconds, so that a p99 has 400 moves behind it
_LIMITS = {"matches-per-player": 2000, "streams-per-player": 2000, "registrations-per-minute": 1000}
_COLUMNS = {"p99 ms": 8, "worst ms": 9, "load s": 8, "CPU s": 7, "+MiB": 7}
_SECONDS, _SECONDS_ALONE = 30, 300  # after which a load at scale 1 is given up


def measure_load(name, scale, mode):
    """`mode` is that of the bystanders' load, or None to have no bystanders."""
    load, limit = LOADS[name], scale * (_SECONDS if mode else _SECONDS_ALONE)
    flags = [f"--max-{limit}={math.ceil(value * max(1, scale))}" for limit, value in _LIMITS.items()]
    flags += [f"--bots={','.join(HOUSE_BOTS)}"] if load.house_bots else []
    with contextlib.ExitStack() as stack:
        database = stack.enter_context(rig.scratch()) / "scopa.db"
        if load.long_matches:
            long_matches.copy_to(database, long_matches.play_finished, math.ceil(200 * scale))
        server = stack.enter_context(rig.scopa_server(*flags, database=database, http=load.http))
        command = ("nice", "-n", 19, sys.executable, "-m", "tests.benchmarks.loads", name, scale, limit)
        if bystanders := mode and stack.enter_context(rig.scopa_load(mode, _BYSTANDER_MATCHES, server)):
            rig.counts(bystanders)  # first, because a load may use up what its address is allowed
        sender = stack.enter_context(
            rig.running(*rig.ON_LOAD_CORE, *command, server.address, server.http_address)
        )
        assert sender.stdout.readline(), f"the load {name} could not be prepared"
        _move_house_bots(server)
        return _measure(server, bystanders, sender)


def _measure(server, bystanders, sender):
    if bystanders:
        _wait_until_on_schedule(bystanders)
    process = psutil.Process(server.process.pid)
    memory, cpu, started = rig.anonymous_mib(server), sum(process.cpu_times()[:2]), time.perf_counter()
    report = rig.counts(sender)
    cpu, memory_at_end = sum(process.cpu_times()[:2]) - cpu, rig.anonymous_mib(server)
    time.sleep(max(0, started + _SHORTEST_WINDOW - time.perf_counter()))
    return (_delays(bystanders, time.perf_counter() - started) if bystanders else {}) | {
        "load s": round(report["seconds"], 2) if report["finished"] else f">{report['seconds']:.0f}",
        "CPU s": round(cpu, 2),
        "+MiB": round(max(memory_at_end, rig.anonymous_mib(server)) - memory, 1),
        "refusals": report["refusals"],
    }


def _delays(bystanders, seconds):
    due = int(seconds * BYSTANDER_RATE)
    latencies, deadline = [], time.perf_counter() + 60
    while len(latencies := latencies + rig.counts(bystanders)["latencies"]) < due:
        assert time.perf_counter() < deadline, "the bystanders' moves did not arrive"
        time.sleep(0.05)
    latencies.sort()
    return {
        "p99 ms": round(1000 * latencies[int(0.99 * len(latencies))], 1),
        "worst ms": round(1000 * latencies[-1], 1),
    }


def _wait_until_on_schedule(bystanders):
    """Preparing a load may have put them behind. Under a load that never pauses, they may stay so."""
    for _ in range(50):
        time.sleep(0.2)
        if min(rig.counts(bystanders)["latencies"][-20:], default=1) < 0.02:
            return


def _move_house_bots(server):
    """They start on the server's core, and belong with the load."""
    for child in psutil.Process(server.process.pid).children(recursive=True):
        for thread in child.threads():
            with contextlib.suppress(ProcessLookupError):
                os.sched_setaffinity(thread.id, {int(rig.ON_LOAD_CORE[-1])})
                os.setpriority(os.PRIO_PROCESS, thread.id, 19)


def measure(arguments=()):
    """Prints each row as it is measured, and gives them all."""
    descriptions = {name: load.description.format(f"{load.size:,}") for name, load in LOADS.items()}
    descriptions |= {name: f"time charged for {case.__doc__}" for name, case in clocks.CASES.items()}
    parser = argparse.ArgumentParser(
        "bystander",
        description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name:25}{text}" for name, text in descriptions.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", default=["*"], help="names, or patterns such as 'old_*'")
    parser.add_argument("--scale", nargs="+", type=float, default=[1], help="multiples of each load's size")
    parser.add_argument("--unary", action="store_true", help="bystanders move by MakeMove, not on Play")
    parser.add_argument("--alone", action="store_true", help="no bystanders: the load's own time and memory")
    options = parser.parse_args(arguments)
    mode = None if options.alone else "unary_bystander" if options.unary else "bystander"
    if unknown := [each for each in options.rows if not fnmatch.filter(descriptions, each)]:
        parser.error(f"no row is called {unknown[0]}: choose from {', '.join(descriptions)}")
    names = dict.fromkeys(name for each in options.rows for name in fnmatch.filter(descriptions, each))
    print(f"{'':30}", *(f"{title:>{width}}" for title, width in _COLUMNS.items()), " refusals")
    rows = {}
    os.environ["GRPC_VERBOSITY"] = "NONE"  # or gRPC reports each process that is started
    for name in names:
        for scale in options.scale:
            title = name if scale == 1 else f"{name} x{scale:g}"
            if name in LOADS:
                row = rows[title] = measure_load(name, scale, mode)
                cells = [f"{row.get(column, ''):>{width}}" for column, width in _COLUMNS.items()]
                cells += [f" {count:,} {reason}" for reason, count in row["refusals"].items()]
            else:
                row = rows[title] = clocks.CASES[name](scale)
                cells = [f" charged: mean {row['mean ms']:,} ms, most {row['most ms']:,} ms"]
            print(f"{title:30}", *cells, flush=True)
    return rows
