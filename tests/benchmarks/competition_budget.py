"""A competition's budget against a round robin of as many matches, in seeded simulations.

python -m tests.benchmarks.competition_budget
"""

from statistics import mean, stdev

from tests.competition.simulation import average, by_budget, round_robin, scores

TRIALS = 300
# Bots, the standard deviation of their true ratings, and matches. All but the last are whole round robins.
CASES = [(20, 250, 1140), (20, 250, 3800), (8, 250, 1120), (20, 80, 1520), (20, 0, 1520), (40, 250, 1200)]


def row(bots, spread, matches):
    even, chosen = (scores(each, bots, spread, matches, TRIALS) for each in (round_robin, by_budget))
    before, after = average(even), average(chosen)
    order = ["-", "-"]
    if spread:
        changes = [
            (b.misordered - a.misordered) / before.misordered for a, b in zip(even, chosen, strict=True)
        ]
        margin = 1.96 * stdev(changes) / TRIALS**0.5
        order = [f"{before.misordered:.2f} → {after.misordered:.2f}", f"{mean(changes):+.0%} ± {margin:.0%}"]
    held = [f"{a:.1%} → {b:.1%}" for a, b in zip(before[1:], after[1:], strict=True)]
    return f"| {bots} | {spread} | {matches:,} | {' | '.join(order + held)} |"


if __name__ == "__main__":
    print("| bots | spread | matches | wrong orders | change | ratings held | leads held |")
    print("| --- " * 7 + "|")
    for case in CASES:
        print(row(*case), flush=True)
