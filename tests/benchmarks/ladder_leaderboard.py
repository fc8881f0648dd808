"""How long a leaderboard takes to read and rate, uncached, after 10,000 and after 100,000 results."""

import contextlib
import random
import statistics
import time

from scopa.server.ladders import permanent, transaction
from scopa.server.ladders.ratings import rate
from scopa.server.ladders.state import Fixture, Result
from scopa.server.store import open_database
from tests.benchmarks.rig import scratch

LADDER = permanent.id_for("family")
PLAYERS = [f"bot{number}" for number in range(20)]


def add_results(tx, count):
    rng = random.Random(count)
    with transaction.ladder_transaction(tx, LADDER) as ladder:
        for player in PLAYERS:
            permanent.admit(ladder, player, [], now=0)
        for number in range(count):
            result = Result(rng.randrange(2), f"match{number}", "score")
            ladder.fixtures.append(Fixture(number, rng.sample(PLAYERS, 2), result=result))


async def measure():
    """Median CPU milliseconds, of rounds that take turns."""
    with scratch() as folder, contextlib.ExitStack() as stack:
        databases, times = {}, {10_000: [], 100_000: []}
        for count in times:
            databases[count] = stack.enter_context(contextlib.closing(open_database(f"{folder}/{count}.db")))
            await databases[count].write(add_results, count)
        for count in list(times) * 50:
            start = time.process_time()
            ladder, tallies = await databases[count].read(transaction.read_with_tallies, LADDER)
            assert ladder.settled == count and len(rate(tallies)) == len(PLAYERS)
            times[count].append(1000 * (time.process_time() - start))
    return {count: round(statistics.median(each), 1) for count, each in times.items()}
