"""How long `scopa ladder` takes for 2,000 matches of greedy against random, beside the last release.

Each figure is for the whole command, start-up included. The release runs in the middle, and today's commands
run before and after it, so that a change in the machine's load affects both alike.
"""

import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean

from tests.benchmarks.rig import scratch
from tests.harness import SCOPA
from tests.upgrade.release import Release

STDIO_BOT = shlex.join([sys.executable, str(Path(__file__).with_name("ladder_stdio_bot.py"))])
BUILT_IN = ("greedy", "random")
STDIO = tuple(f"{name}=stdio:{STDIO_BOT} {name}" for name in BUILT_IN)
LADDERS = {
    "built_in": (*BUILT_IN, "--seed=1"),
    "stdio": (*STDIO, "--seed=1"),
    "untrusted": (*STDIO, "--untrusted"),
}


def run(program, terms, pairs, folder):
    """Gives the seconds, the CPU seconds of all its processes, and the standings."""
    command = [*program, "ladder", *terms, f"--pairs={pairs}", "--json"]
    before, start = os.times(), time.perf_counter()
    done = subprocess.run(command, env={**os.environ, "XDG_STATE_HOME": str(folder)}, capture_output=True)
    seconds, after = time.perf_counter() - start, os.times()
    assert done.returncode == 0, done.stderr.decode()
    standings = json.loads(done.stdout)["standings"]
    assert [(each["matches"], each["forfeits"]) for each in standings] == [(2 * pairs, 0)] * 2, standings
    return seconds, sum(after[2:4]) - sum(before[2:4]), standings


def measure(pairs=1000):
    with scratch() as folder:
        release = Release(folder).command()
        for program in (release, [SCOPA]):  # so that Python has compiled both
            run(program, BUILT_IN, 1, folder)
        first = {name: run([SCOPA], terms, pairs, folder) for name, terms in LADDERS.items()}
        released = run(release, LADDERS["built_in"], pairs, folder)
        second = {name: run([SCOPA], terms, pairs, folder) for name, terms in LADDERS.items()}
    assert released[2][0]["wins"] == first["built_in"][2][0]["wins"]  # one seed, so the same matches
    figures = {"release_seconds": round(released[0], 1), "release_cpu_seconds": round(released[1], 1)}
    for name in LADDERS:
        seconds, cpu_seconds = (mean(each[name][figure] for each in (first, second)) for figure in (0, 1))
        figures[f"{name}_seconds"] = round(seconds, 2)
        figures[f"{name}_cpu_seconds"] = round(cpu_seconds, 2)
        figures[f"{name}_times_faster"] = round(released[0] / seconds, 1)
        figures[f"{name}_times_less_cpu"] = round(released[1] / cpu_seconds, 1)
    return {**figures, "greedy_share": released[2][0]["wins"] / (2 * pairs)}
