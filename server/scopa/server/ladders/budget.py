"""Which pairs of matches a competition still has to play: those of a round robin, or of a budget.

A budget is shared among the pairings by weight. Always playing the least sure pairing would rank a little
better, but bots that an early run of luck has parted would not meet again, and the 95% intervals would hold
the truth far less often. So the weight is nearly flat until a gap is clearly more than luck.
tests/benchmarks/competition_budget.py measures both the ranking and the intervals.
"""

import heapq
import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from scopa.server.ladders.ratings import Rating

Pairing = tuple[str, str]

_HALF_WEIGHT_GAP = 2.2  # in 95% margins of the gap, which makes 4.3 standard errors


def in_rounds(bots: Sequence[str]) -> list[Pairing]:
    """Every pairing, in rounds in which no bot plays twice, so that any first part is fair to all bots."""
    # Rounds in their natural order would join the bots in a long chain, whose ends are hard to compare.
    rounds = random.Random(0).sample(range(len(bots)), len(bots))
    places = sorted(itertools.combinations(range(len(bots)), 2), key=lambda two: rounds[sum(two) % len(bots)])
    return [(bots[a], bots[b]) for a, b in places]


def missing_pairs(
    pairings: Sequence[Pairing], played: Mapping[Pairing, int], pairs: int
) -> Iterator[Pairing]:
    """What brings each pairing to `pairs`. `played` is the number of pairs that each has already."""
    for cycle in range(pairs):
        yield from (pairing for pairing in pairings if played.get(pairing, 0) <= cycle)


def spend(
    pairings: Sequence[Pairing],
    played: Mapping[Pairing, int],
    budget: int,
    ratings: Callable[[], Mapping[str, Rating]],
    can_play: Callable[[Pairing], bool] = lambda pairing: True,
) -> Iterator[Pairing]:
    """The next pairs, until there are `budget` with those `played`. `ratings` gives the current ones.

    Each bot gets at least half of an even share. Only for that, as when a bot is added after the budget
    is spent, are there more than `budget`.
    """
    counts = Counter(played)
    bots = {bot for pairing in pairings for bot in pairing}
    owed = Counter(dict.fromkeys(bots, budget // len(bots)))
    for pairing, count in counts.items():
        owed -= Counter(dict.fromkeys(pairing, count))
    left, chosen = budget - counts.total(), 0

    while True:
        current = ratings()
        playable = [pairing for pairing in pairings if can_play(pairing)]
        owed = Counter({bot: owed[bot] for pairing in playable for bot in pairing if bot in owed})
        # A pairing's n-th pair is due at time n / weight. The offsets spread the pairings over each cycle.
        queue = []
        for place, pairing in enumerate(playable):
            interval = 1 / _weight(current.get(pairing[0]), current.get(pairing[1]))
            queue.append(((counts[pairing] + (place + 0.5) / len(playable)) * interval, interval, pairing))
        heapq.heapify(queue)

        before = chosen
        while queue and chosen - before < max(len(bots), before // 8):  # rating is slow, so not every time
            due, interval, pairing = heapq.heappop(queue)
            if can_play(pairing) and (left > owed.total() or not owed.keys().isdisjoint(pairing)):
                heapq.heappush(queue, (due + interval, interval, pairing))
                counts[pairing] += 1
                owed -= Counter(pairing)
                left, chosen = left - 1, chosen + 1
                yield pairing
        if chosen == before:
            return


def _weight(one: Rating | None, other: Rating | None) -> float:
    """Near 1 while the order of two bots is in doubt, and near 0 once it is sure."""
    if not (one and other):
        return 1.0
    margin = math.hypot(one.elo.high - one.elo.value, other.elo.high - other.elo.value)
    return 1 / (1 + ((one.elo.value - other.elo.value) / (_HALF_WEIGHT_GAP * margin)) ** 4)
