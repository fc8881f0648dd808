"""Random deals a CPU-second, through the engine's public API: shuffle, deal, 36 moves and the score."""

import random
import statistics
import time

from scopa.engine import PRESETS, Deal
from scopa.engine.shuffle import deck_for, new_seed


def deals_per_cpu_second(count=10_000):
    rules, seed, chance = PRESETS["family"], new_seed(), random.random
    start = time.process_time()
    for number in range(count):
        deal = Deal.start(rules, deck_for(rules, seed, number), number % 2)
        while moves := deal.legal_moves:
            deal = deal.play(moves[int(chance() * len(moves))])
        deal.score()
    return count / (time.process_time() - start)


def measure():
    rounds = [deals_per_cpu_second() for _ in range(5)]
    return {"engine": {"deals_per_cpu_second": round(statistics.median(rounds))}}
