"""How fast the expert's kernels are, in CPU time: the best of five rounds.

python -m tests.benchmarks.expert_speed
"""

from time import process_time

import numba
import numpy as np

from scopa.bot.expert import board
from scopa.bot.expert.jit import lowest
from scopa.bot.expert.move_search import MoveSearch
from scopa.engine import Match, Rules

DEALS = 100_000


@numba.njit
def _below(state, bound):
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    return (state[0] >> 32 & 0xFFFFFFFF) * bound >> 32


@numba.njit(_nrt=False, error_model="numpy")
def random_deals(game, deals, deck, moves, state):
    """Shuffle, list every legal move at every turn, play one at random, and score. For two seats."""
    points = 0
    for _ in range(deals):
        for index in range(39, 0, -1):
            other = _below(state, index + 1)
            deck[index], deck[other] = deck[other], deck[index]
        position = board.start(game, deck[36] | deck[37] | deck[38] | deck[39], 0, 7)
        for top in range(0, 36, 6):
            hand = deck[top] | deck[top + 1] | deck[top + 2]
            waiting = deck[top + 3] | deck[top + 4] | deck[top + 5]
            for _ in range(6):
                cards, size = hand & position.unplayed, np.int64(0)
                while cards:
                    size = board.add_moves(game, position, lowest(cards), moves, size, 64)
                    cards &= cards - 1
                position = board.play(game, position, moves[_below(state, size)])
                hand, waiting = waiting, hand
        for side in range(2):
            points += position.scored[side] + board.pile_points(game, position.piles, side)
    return points


def best_rate(work):
    rates = []
    for _ in range(6):  # the first compiles
        began = process_time()
        rates.append(work() / (process_time() - began))
    return max(rates[1:])


def deal():
    deck, moves, state = 1 << np.arange(40), np.zeros(256, np.int64), np.ones(1, np.int64)
    points = random_deals(board.game_of(Rules.of()), DEALS, deck, moves, state)
    assert 3.5 < points / DEALS < 5
    return DEALS


def search():
    work = 0
    for seed in range(10):
        match = Match.start(seed=seed)
        search = MoveSearch(match.view(match.to_move), seed)
        search.rank(match.legal_moves, 100_000)
        work += search.work
    return work


if __name__ == "__main__":
    print(f"{best_rate(deal):>12,.0f} random deals a second")
    print(f"{best_rate(search):>12,.0f} positions evaluated a second, in the search")
