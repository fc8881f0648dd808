"""How long `scopa ladder` takes for 2,000 matches of greedy against random, start-up included."""

import json
import os
import time

from tests.benchmarks.rig import scratch
from tests.harness import scopa


def measure(pairs=1000):
    with scratch() as state:
        before, start = os.times(), time.perf_counter()
        terms = ("greedy", "random", "--pairs", pairs, "--seed", 1, "--json")
        done = scopa("ladder", *terms, env={"XDG_STATE_HOME": str(state)}, timeout=1800)
        seconds, after = time.perf_counter() - start, os.times()
    assert done.returncode == 0, done.stderr
    greedy, random = json.loads(done.stdout)["standings"]
    return {
        "matches": greedy["matches"],
        "seconds": round(seconds, 1),
        "cpu_seconds": round(sum(after[2:4]) - sum(before[2:4]), 1),  # of the runner, server and bots
        "greedy_share": greedy["wins"] / greedy["matches"],
        "forfeits": greedy["forfeits"] + random["forfeits"],
    }
