"""Duplicate pairs between players of known strength, to hold intervals and tests against the truth."""

import itertools
import random
from collections import Counter
from statistics import NormalDist, mean

from scopa.server.ladders.ratings import ELO, Tally, rate, win_chance
from scopa.server.ladders.sprt import Verdict

PAIR = (Tally(pairs_lost=1), Tally(pairs_split=1), Tally(pairs_won=1))


def pair_wins(rng, lead, luck):
    """The legs won of one pair, endlessly.

    `luck` is the share of the variance that lies in the decks, and so changes sides between the legs.
    Below 0 it is shared by the legs instead, as if decks suited a player.
    """
    bar = NormalDist().inv_cdf(win_chance(lead / ELO))
    shared, own = abs(luck) ** 0.5, (1 - abs(luck)) ** 0.5
    while True:
        decks = rng.gauss(0, shared)
        swapped = -decks if luck > 0 else decks
        yield (decks + rng.gauss(0, own) < bar) + (swapped + rng.gauss(0, own) < bar)


def play(rng, lead, pairs, luck):
    counts = Counter(itertools.islice(pair_wins(rng, lead, luck), pairs))
    return Tally(counts[2], counts[1], counts[0])


def coverage(elos, pairs, luck, ladders, gauntlet=False):
    """The share of intervals that hold the true rating."""
    rng = random.Random(1)
    pairings = [(a, b) for a, b in itertools.combinations(range(len(elos)), 2) if a == 0 or not gauntlet]
    truth = [elo - mean(elos) for elo in elos]
    hits = 0
    for _ in range(ladders):
        ratings = rate({(a, b): play(rng, elos[a] - elos[b], pairs, luck) for a, b in pairings})
        hits += sum(elo.low <= truth[player] <= elo.high for player, (elo, _) in ratings.items())
    return hits / ladders / len(elos)


def sprt_trials(test, lead, luck, trials):
    """The share of trials that accept H1, and the mean number of pairs."""
    pairs = pair_wins(random.Random(1), lead, luck)
    accepted = played = 0
    for _ in range(trials):
        tally = Tally()
        while (verdict := test.verdict(tally)) is Verdict.UNDECIDED:
            tally = tally.plus(PAIR[next(pairs)])
        accepted += verdict is Verdict.H1
        played += sum(tally)
    return accepted / trials, played / trials
