"""How well the expert plays: the tables of docs/expert.md. Name some of them, or none for all.

python -m tests.benchmarks.expert_strength [TABLE...] [--scale 0.1]
"""

import argparse

from scopa.bot.arena import compare
from scopa.bot.baseline import Greedy, Random
from scopa.bot.expert import Expert, Hard, warm_up
from scopa.bot.support import EXPERT_PRESETS
from scopa.engine import PRESETS
from tests.benchmarks.expert_rivals import Sampler, Thumb, Wary
from tests.benchmarks.released_expert import ReleasedExpert

SEED = 5_000_000  # training and tuning use none of the decks from here on
PAIRS = {"cirulla": 150, "six": 250}  # luck counts for more in these
RELEASED = ReleasedExpert(2)

# A row is a label, the strategy, its opponent, the preset and the number of pairs.
TABLES = {
    "released": [("expert v released", Expert(1), RELEASED, "family", 1000)],
    "released-classic": [("expert v released", Expert(1), RELEASED, "classic", 1000)],
    "headline": [("expert v greedy", Expert(1), Greedy(2), "family", 1000)],
    "classic": [("expert v greedy", Expert(1), Greedy(2), "classic", 500)],
    "hard": [("hard v greedy", Hard(1), Greedy(2), "family", 1000)],
    "presets": [
        ("expert v greedy", Expert(1), Greedy(2), preset, PAIRS.get(preset, 50))
        for preset in EXPERT_PRESETS[2:]
    ],
    "rivals": [
        (f"expert v {kind.__name__.lower()}", Expert(1), kind(2), "family", pairs)
        for kind, pairs in ((Random, 25), (Thumb, 100), (Wary, 100), (Hard, 100), (Sampler, 100))
    ],
    "effort": [
        (f"effort {effort} v released", Expert(1, effort), RELEASED, "family", 1000)
        for effort in (0.02, 0.1, 0.25, 4)
    ],
    "yardsticks": [
        (f"{kind.__name__.lower()} v greedy", kind(1), Greedy(2), "family", 100)
        for kind in (Thumb, Wary, Sampler)
    ],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--scale", type=float, default=1.0, help="play this share of the usual matches")
    parser.add_argument("--seed", type=int, default=SEED)
    options = parser.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"unknown table {min(unknown)}: choose from {', '.join(TABLES)}")
    warm_up()
    for table in options.tables or TABLES:
        for label, strategy, opponent, preset, pairs in TABLES[table]:
            pairs = max(round(pairs * options.scale), 1)
            result = compare(strategy, opponent, PRESETS[preset], pairs=pairs, seed=options.seed)
            print(f"{preset:12} {label:22} {result}", flush=True)


if __name__ == "__main__":
    main()
