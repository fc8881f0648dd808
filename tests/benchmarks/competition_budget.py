"""A competition's budget against a round robin of as many matches, in seeded simulations.

python -m tests.benchmarks.competition_budget [TRIALS]
"""

import sys
from statistics import mean, stdev

from tests.competition.simulation import average, by_budget, round_robin, scores

# Bots, the standard deviation of their true ratings, and matches. Each makes whole round robins but the last.
CASES = [(20, 250, 1140), (20, 250, 3800), (20, 80, 1520), (20, 0, 1520), (8, 250, 1120), (40, 250, 1200)]

if __name__ == "__main__":
    trials = int(sys.argv[1]) if sys.argv[1:] else 300
    print("| bots | spread | matches | misordered | change | ratings held | leads held |")
    print("| --- " * 7 + "|")
    for case in CASES:
        even, chosen = scores(round_robin, *case, trials), scores(by_budget, *case, trials)
        before, after = average(even), average(chosen)
        order = "- | -"
        if before.misordered:
            changes = [
                (b.misordered - a.misordered) / before.misordered for a, b in zip(even, chosen, strict=True)
            ]
            margin = 1.96 * stdev(changes) / trials**0.5
            order = f"{before.misordered:.2f} → {after.misordered:.2f} | {mean(changes):+.0%} ± {margin:.0%}"
        held = [f"{a:.1%} → {b:.1%}" for a, b in zip(before[1:], after[1:], strict=True)]
        print("|", " | ".join([*map(str, case), order, *held]), "|", flush=True)
