"""python -m tests.benchmarks [NAME...|all]: prints tables, and writes the figures to build/bench.json.

docs/performance.md gives the method of each. `bystander` takes arguments of its own: see `bystander --help`.
"""

import asyncio
import json
import os
import platform
import sys

from rich.console import Console
from rich.table import Table

from tests.benchmarks import bystander, engine, ladder_leaderboard, ladder_speed, replicas, scale, speed
from tests.benchmarks.rig import BUILD

QUICK = {
    "throughput": speed.throughput,
    "latency": speed.latency,
    "engine": engine.measure,
    "help": speed.help_time,
}
SLOW = {
    "websocket": speed.websocket,
    "postgres": speed.postgres,
    "replicas": replicas.measure,
    "spectators": speed.spectators,
    "ladder": lambda: {"ladder": ladder_speed.measure()},
    "connected": scale.connected,
    "connected_by_websocket": scale.connected_by_websocket,
    "connected_on_postgres": scale.connected_on_postgres,
    "growth": scale.growth,
    "stored": scale.stored,
    "leaderboard": lambda: {"leaderboard_ms": asyncio.run(ladder_leaderboard.measure())},
}


def show(title, figures):
    table = Table(title.replace("_", " "), "")
    table.columns[1].justify = "right"
    for name, value in figures.items():
        table.add_row(str(name), f"{value:,}" if isinstance(value, int | float) else str(value))
    Console(markup=False).print(table)


def main(names):
    known, arguments = QUICK | SLOW | {"bystander": None}, []
    if names[:1] in (["-h"], ["--help"]):
        print(f"{__doc__}\nThe names: {', '.join(known)}")
        return
    if "bystander" in names:
        end = names.index("bystander") + 1
        names, arguments = names[:end], names[end:]
    names = list(known) if names == ["all"] else names or list(QUICK)
    if unknown := set(names) - set(known):
        sys.exit(f"no benchmark is called {min(unknown)}: choose from all, {', '.join(known)}")
    results = {"machine": {"python": platform.python_version(), "cores": os.cpu_count()}}
    for name in names:
        print(f"measuring {name}", file=sys.stderr)
        if name == "bystander":
            results[name] = bystander.measure(arguments)
        else:
            for title, figures in known[name]().items():
                results[title] = figures
                show(title, figures)
        BUILD.mkdir(exist_ok=True)
        (BUILD / "bench.json").write_text(json.dumps(results, indent=2) + "\n")


main(sys.argv[1:])
