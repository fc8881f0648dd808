"""Competitions among bots of known strength, to hold a budget's ranking and intervals against the truth."""

import itertools
import random
from statistics import mean
from typing import NamedTuple

from scopa.server.ladders import budget
from scopa.server.ladders.ratings import ELO, Tally, rate, win_chance


class Score(NamedTuple):
    misordered: float  # how many twos of bots are ranked the wrong way round
    ratings_held: float  # the share of the ratings' intervals that contain the truth
    leads_held: float  # the same for each bot's lead over the next


def round_robin(pairings, pairs, ratings):
    return itertools.islice(budget.missing_pairs(pairings, {}, pairs), pairs)


def by_budget(pairings, pairs, ratings):
    return budget.spend(pairings, {}, pairs, ratings)


def compete(schedule, truth, matches, seed):
    """The tallies after `matches` on fresh decks. A seed gives a pairing the same luck in any schedule."""
    pairings, tallies = budget.in_rounds(list(truth)), {}
    luck = {pairing: random.Random(f"{seed}/{pairing}") for pairing in pairings}
    for a, b in schedule(pairings, matches // 2, lambda: rate(tallies)):
        chance = win_chance((truth[a] - truth[b]) / ELO)
        won = (luck[a, b].random() < chance) + (luck[a, b].random() < chance)
        tallies[a, b] = tallies.get((a, b), Tally()).plus(Tally(singles_won=won, singles_lost=2 - won))
    return tallies


def score(schedule, bots, spread, matches, seed):
    """One competition among `bots` whose true ratings are normal, with the standard deviation `spread`."""
    rng = random.Random(seed)
    elos = [rng.gauss(0, spread) for _ in range(bots)]
    truth = {f"bot{number}": elo - mean(elos) for number, elo in enumerate(elos)}
    ratings = rate(compete(schedule, truth, matches, seed))
    return Score(
        sum(truth[above] < truth[below] for above, below in itertools.combinations(ratings, 2)),
        mean(elo.low <= truth[bot] <= elo.high for bot, (elo, _) in ratings.items()),
        mean(
            ratings[above].lead.low <= truth[above] - truth[below] <= ratings[above].lead.high
            for above, below in itertools.pairwise(ratings)
        ),
    )


def scores(schedule, bots, spread, matches, trials):
    return [score(schedule, bots, spread, matches, seed) for seed in range(trials)]


def average(each):
    return Score(*map(mean, zip(*each, strict=True)))
