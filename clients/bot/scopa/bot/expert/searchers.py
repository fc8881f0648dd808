"""The learnt styles of the plain two-player game: how a searcher (a player who looks ahead) chooses.

Unlike the fixed styles, these take account of the rest of the player's hand. The move network gives a move's
odds. One style also draws conclusions from the expert's moves in this hand, and the other does not.
"""

from math import exp
from typing import Any

import numpy as np

from scopa.bot.expert.board import Game, Position, play, start
from scopa.bot.expert.jit import entry, kernel, lowest, variable
from scopa.bot.expert.move_features import MOVE_ROWS, OUTLOOK, describe_kept, describe_move
from scopa.bot.expert.network import record_types
from scopa.bot.expert.styles import MOST_MOVES, list_moves
from scopa.bot.expert.suspicion import SUSPICION
from scopa.bot.expert.vectors import add_rows, multiply, sum_rows

_WIDTH = 128
MOVE_NETWORK, MOVE_ACTIVATIONS = record_types(MOVE_ROWS, _WIDTH, 32, 4)

# Each style has an output of the network, in points. A move's odds are `exp(scale * points)`.
SEARCHERS = 2
INFERRING = 0  # the style that draws conclusions
SCALES = (12.0, 6.0)
_SHARPER = 1.2  # than in training, where the search has so little time that many choices are noise
SEARCHER_PRIOR = np.array([0.35, 0.1])  # the fixed styles share the rest

_MISTAKE_CHANCE = 0.02  # of a random move

# Work, in evaluations of the value network.
_WORK_A_MOVE, _WORK_A_HAND = 2.0, 0.4

SEARCHER = np.dtype(
    [
        ("sums", "f4", (MOST_MOVES, _WIDTH)),  # by move: the first layer, without the cards kept
        ("activations", MOVE_ACTIVATIONS),
        ("outlooks", OUTLOOK, MOST_MOVES),
        ("suspicion", SUSPICION),
        ("work", "f8"),
        # The moves of one hand, as indexes of the choices, and their chances.
        ("picks", "i8", MOST_MOVES),
        ("chances", "f8", MOST_MOVES),
    ]
)


@kernel
def prepare(
    game: Game, position: Position, cards: int, style: int, network: Any, searcher: Any, choices: Any
) -> None:
    """Do the part of the work that no hand changes, for the listed moves of `cards`."""
    # Nothing has been revealed at the first turn, so that row serves the style that infers nothing.
    active, suspicion = searcher.activations, searcher.suspicion.cards[position.turn * (style == INFERRING)]
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        for index in range(choices.firsts[card], choices.ends[card]):
            after = play(game, position, choices.moves[index])
            size = describe_move(game, after, suspicion, searcher.outlooks[index], active)
            sum_rows(network.first, active.rows, active.scales, size, searcher.sums[index])
            searcher.work += _WORK_A_MOVE


@kernel
def weigh_hand(
    game: Game, position: Position, hand: int, style: int, network: Any, searcher: Any, choices: Any
) -> int:
    """Fill `searcher.picks` and `searcher.chances` with the prepared moves of a hand, and say how many."""
    active, side = searcher.activations, position.turn & 1
    cards, size, best = hand, 0, -1e9
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        for index in range(choices.firsts[card], choices.ends[card]):
            after = play(game, position, choices.moves[index])
            rows = describe_kept(after, hand ^ 1 << card, searcher.outlooks[index], active, variable(0))
            add_rows(network.first, active.rows, active.scales, rows, searcher.sums[index], active.first)
            multiply(network.second, active.first, active.second)
            multiply(network.third, active.second, active.third)
            searcher.picks[size], searcher.chances[size] = index, active.third[style] + after.scored[side]
            best = max(best, searcher.chances[size])
            size += 1
    searcher.work += size * _WORK_A_HAND
    total = 0.0
    for index in range(size):
        searcher.chances[index] = exp(_SHARPER * SCALES[style] * (searcher.chances[index] - best))
        total += searcher.chances[index]
    for index in range(size):
        searcher.chances[index] /= total
    return size


@kernel
def _chance_of(move: int, size: int, searcher: Any, choices: Any) -> float:
    """From the hand that was weighed last, which has `size` moves."""
    chance = _MISTAKE_CHANCE / size
    for index in range(size):
        if choices.moves[searcher.picks[index]] == move:
            chance += (1 - _MISTAKE_CHANCE) * searcher.chances[index]
    return chance


@entry
def review_searchers(
    game: Game,
    table: int,
    plays: Any,
    held: Any,
    guesses: Any,
    network: Any,
    searcher: Any,
    choices: Any,
    out: Any,
) -> None:
    """Replay a deal, and multiply `out[guess, style]` by the chance of each move where `held` has cards.

    Those are the cards that the player was later seen to play. In the current hand they also held a guess.
    """
    position = start(game, table, variable(0), variable(7))
    for turn, move in enumerate(plays):
        current, cards = turn // 6 == len(plays) // 6, held[turn]
        if cards:
            for guess in guesses:
                cards |= guess * current
            list_moves(game, position, cards, choices)
            for style in range(SEARCHERS):
                prepare(game, position, cards, style, network, searcher, choices)
                chance = 0.0
                for number, guess in enumerate(guesses):
                    if current or number == 0:  # an earlier hand is the same for every guess
                        hand = held[turn] | guess * current
                        size = weigh_hand(game, position, hand, style, network, searcher, choices)
                        chance = _chance_of(move, size, searcher, choices)
                    out[number, style] *= chance
        position = play(game, position, move)
