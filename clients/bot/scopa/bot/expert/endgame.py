"""The last hand of two players has no hidden cards, so alpha-beta solves it."""

from typing import Any

import numpy as np

from scopa.bot.expert.board import DIAMONDS, Game, Position, add_moves, pile_points, play
from scopa.bot.expert.jit import count, kernel, lowest, variable

EQUITY_POINTS = 64  # the most points of a side in a deal that a table of chances can have
POINT_WORTH = 0.002  # as a chance of winning, so that it plays for points once the match is decided
UNBOUNDED = 9.0  # more than any result is worth. Kernels are compiled without infinities

_CAPTURES_TRIED = 100  # for one card
_CACHE_BITS = 11
_MIXER = 0x2545F4914F6CDD1D  # multiplying by it spreads a number's bits upwards
_SPLITS = 20  # the ways to deal six cards into two hands

ENDGAME = np.dtype(
    [
        ("seat", "i8"),
        ("nodes", "i8"),
        ("most_nodes", "i8"),  # past this the solver gives up, and its results mean nothing
        ("moves", "i8", (6, 3 * _CAPTURES_TRIED)),
        # Two caches: the points of the final piles, by the leader's pile, and the results of all splits.
        ("piles", "i8", 1 << _CACHE_BITS),
        ("points", "i1", (1 << _CACHE_BITS, 2)),
        ("keys", "i8", 1 << _CACHE_BITS),
        ("results", "f8", (1 << _CACHE_BITS, 3)),
    ]
)

# For `endgame.seat`: the chance of winning the match, its points in the deal, and the other's.
Result = tuple[float, float, float]


@kernel
def _slot(key: int) -> int:
    return key >> 64 - _CACHE_BITS & (1 << _CACHE_BITS) - 1


@kernel
def _result(game: Game, position: Position, chances: Any, endgame: Any) -> Result:
    seat, slot = endgame.seat, _slot(position.piles[0] * _MIXER)
    points = endgame.points[slot]
    if endgame.piles[slot] != ~position.piles[0]:  # inverted, so that an unused slot matches no pile
        endgame.piles[slot] = ~position.piles[0]
        for side in range(2):
            points[side] = pile_points(game, position.piles, side)
    own, other = position.scored[seat] + points[seat], position.scored[1 - seat] + points[1 - seat]
    chance = chances[min(own, len(chances) - 1), min(other, len(chances) - 1)]
    if game.cappotto:
        for side in range(2):
            if position.piles[side] & DIAMONDS == DIAMONDS:
                chance = 1.0 if side == seat else 0.0
    return chance, float(own), float(other)


@kernel
def solve(
    game: Game, position: Position, hand: int, chances: Any, endgame: Any, alpha: float, beta: float
) -> Result:
    """The result of perfect play if `endgame.seat` holds `hand`. `chances` is by both sides' points."""
    endgame.nodes += 1
    if position.turn == game.turns:
        return _result(game, position, chances, endgame)
    if endgame.nodes > endgame.most_nodes:
        return 0.0, 0.0, 0.0
    own_turn = position.turn & 1 == endgame.seat
    cards, size = position.unplayed & (hand if own_turn else ~hand), variable(0)
    moves = endgame.moves[game.turns - 1 - position.turn]
    while cards:
        size = add_moves(game, position, lowest(cards), moves, size, _CAPTURES_TRIED)
        cards &= cards - 1
    best, best_value = (0.0, 0.0, 0.0), -UNBOUNDED
    for index in range(size):
        result = solve(game, play(game, position, moves[index]), hand, chances, endgame, alpha, beta)
        value = result[0] + POINT_WORTH * (result[1] - result[2])
        if own_turn:
            alpha = max(alpha, value)
        else:
            beta, value = min(beta, value), -value
        if value > best_value:
            best, best_value = result, value
        if alpha >= beta:
            break
    return best


@kernel
def solve_every_split(game: Game, position: Position, chances: Any, endgame: Any) -> Result:
    """Before the last hand is dealt: the mean result over all the ways to deal it."""
    taker = position.taker * (1 - game.last_player_takes)
    key = (position.scored[0] << 10 | position.scored[1] << 2 | taker) << 40
    for cards in position.piles[0], position.table, position.unplayed:  # a hash of 64 bits
        key = (key ^ cards) * _MIXER
        key ^= key >> 32 & 0xFFFFFFFF
    slot = _slot(key)
    mean = endgame.results[slot]
    if endgame.keys[slot] != key:
        endgame.keys[slot], mean[0], mean[1], mean[2] = key, 0, 0, 0
        hand = position.unplayed
        while hand:
            hand = hand - 1 & position.unplayed  # each subset in turn
            if count(hand) == 3:
                result = solve(game, position, hand, chances, endgame, -UNBOUNDED, UNBOUNDED)
                for index in range(3):
                    mean[index] += result[index] / _SPLITS
    return mean[0], mean[1], mean[2]
