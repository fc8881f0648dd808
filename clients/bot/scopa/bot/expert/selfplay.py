"""The kernels of training: the network plays a deal against itself, and learns from the result."""

from typing import Any

import numpy as np

from scopa.bot.expert.board import Game, Position, add_moves, declare, play, start
from scopa.bot.expert.descent import add_gradient
from scopa.bot.expert.jit import entry, kernel, lowest, variable
from scopa.bot.expert.network import ACTIVATIONS, expected_points, forward, lead

_CAPTURES_TRIED = 8  # for one card
_TRACE = 0.6  # TD(λ), from one move of a seat to its next

DEAL_LOG = np.dtype(
    [
        ("activations", ACTIVATIONS),
        ("choices", "i8", 10 * _CAPTURES_TRIED),
        # By turn: the move, the hand that it left, whether it was a random one, and the best move's points.
        ("moves", "i8", 40),
        ("hands", "i8", 40),
        ("explored", "i8", 40),
        ("estimates", "f8", (40, 3)),
        ("targets", "f8", (40, 3)),
    ]
)


@kernel
def _after_dealing(game: Game, position: Position, dealt: Any) -> Position:
    """`position`, with the declarations of any hands that are dealt just before its next move."""
    if position.turn % (game.seats * game.hand_size) == 0:
        for seat in range(game.seats):
            index = position.turn // game.hand_size + seat
            points, wild = dealt.declared[index, 0], dealt.declared[index, 1]
            if points:
                position = declare(position, seat % game.sides, dealt.hands[index], points, wild)
    return position


@kernel
def _play_deal(game: Game, dealt: Any, exploration: float, network: Any, deal_log: Any) -> Position:
    position, draws = start(game, dealt.table, dealt.opening_sweeps, variable(7)), dealt.draws
    for turn in range(game.turns):
        position = _after_dealing(game, position, dealt)
        index = turn // (game.seats * game.hand_size) * game.seats + turn % game.seats
        hand = left = dealt.hands[index] & position.unplayed
        size = variable(0)
        while left:
            size = add_moves(game, position, lowest(left), deal_log.choices, size, _CAPTURES_TRIED)
            left &= left - 1
        best, chosen = -1e9, 0
        for move in deal_log.choices[:size]:
            after = play(game, position, move)
            points = expected_points(game, after, hand & after.unplayed, network, deal_log.activations)
            score = lead(game, points, turn % game.sides)
            if score > best:
                best, chosen = score, move
                for side in range(3):
                    deal_log.estimates[turn, side] = points[side]
        move = (
            deal_log.choices[int(draws[turn] / exploration * size)] if draws[turn] < exploration else chosen
        )
        position = play(game, position, move)
        deal_log.moves[turn], deal_log.hands[turn] = move, hand & position.unplayed
        deal_log.explored[turn] = move != chosen
    return position


@entry
def learn(
    game: Game, deals: Any, exploration: float, network: Any, gradient: Any, deal_log: Any, results: Any
) -> float:
    """Play each deal, add to `gradient`, put each deal's points in `results`, and return the mean loss."""
    loss, activations, targets = 0.0, deal_log.activations, deal_log.targets
    errors = activations.third_errors
    for deal, dealt in enumerate(deals):
        end = _play_deal(game, dealt, exploration, network, deal_log)
        points = expected_points(game, end, end.unplayed, network, activations)
        for side in range(game.sides):
            results[deal, side] = points[side]
            # A seat learns from its own next move, since another seat's estimates depend on a different hand.
            for turn in range(game.turns - 1, -1, -1):
                later = turn + game.seats
                if later >= game.turns:
                    targets[turn, side] = points[side]
                else:
                    trace = 0.0 if deal_log.explored[later] else _TRACE
                    targets[turn, side] = (
                        trace * targets[later, side] + (1 - trace) * deal_log.estimates[later, side]
                    )

        position = start(game, dealt.table, dealt.opening_sweeps, variable(7))
        for turn in range(game.turns - 1):
            position = play(game, _after_dealing(game, position, dealt), deal_log.moves[turn])
            # Sometimes without the hand: the search needs that to guess what another seat would play.
            hand = deal_log.hands[turn] if (deal + turn // game.seats) % 3 else 0
            forward(game, position, hand, network, activations)
            errors[2] = 0  # with two sides, nothing is learnt of a third
            for other in range(game.sides):
                side = (turn + other) % game.sides
                errors[other] = activations.third[other] + position.scored[side] - targets[turn, side]
                loss += errors[other] ** 2
            add_gradient(network, activations, gradient)
    return loss / (len(deals) * game.turns * game.sides)
