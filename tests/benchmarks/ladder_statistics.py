"""How often the intervals hold the truth, and how often the SPRT errs, in simulated duplicate pairs.

python -m tests.benchmarks.ladder_statistics
"""

from scopa.server.ladders.sprt import Sprt
from tests.ladders.simulation import coverage, sprt_trials

TRIALS = 4000

if __name__ == "__main__":
    print("| true ratings | pairs | luck | intervals that hold the truth |\n| --- | --- | --- | --- |")
    for elos, pairs, luck in [
        ((0, 0), 20, 0.5),
        ((0, 0), 200, 0.0),
        ((0, 0), 200, 0.9),
        ((460, 0), 10, 0.5),
        ((460, 0), 500, 0.5),
        ((600, 460, 440, 0), 100, 0.5),
    ]:
        print(
            f"| {', '.join(map(str, elos))} | {pairs} | {luck} | {coverage(elos, pairs, luck, TRIALS):.1%} |"
        )

    print(
        "\n| `--sprt` | H1 accepted under H0 | H0 accepted under H1 | mean pairs |\n| --- | --- | --- | --- |"
    )
    for test in (Sprt(0, 20), Sprt(0, 50), Sprt(400, 500)):
        (wrong, short), (right, long) = (sprt_trials(test, lead, 0.5, TRIALS) for lead in test[:2])
        print(f"| {test.elo0} {test.elo1} | {wrong:.1%} | {1 - right:.1%} | {(short + long) / 2:.0f} |")
