"""The form that all the networks have, and the value network: the points that each side can expect."""

from typing import Any

import numpy as np

from scopa.bot.expert.board import Game, Position, pile_points
from scopa.bot.expert.features import MOST_ACTIVE, ROWS, describe
from scopa.bot.expert.jit import kernel
from scopa.bot.expert.vectors import multiply, sum_rows

LAYERS = ("first", "second", "third")


def record_types(rows: int, *widths: int) -> tuple[np.dtype[Any], np.dtype[Any]]:
    """Those of a network's weights and of its activations. Widths are powers of two, or LLVM splits vectors.

    No layer has a bias: exactly one row of several groups is always active, which has the same effect.
    """
    shapes = zip((rows, *widths), widths, strict=False)
    weights = [(layer, "f4", shape) for layer, shape in zip(LAYERS, shapes, strict=True)]
    # Each layer's sums before they are rectified, which training reads back, and its errors in training.
    sums = [(layer, "f4", width) for layer, width in zip(LAYERS, widths, strict=True)]
    errors = [(f"{layer}_errors", "f4", width) for layer, _, width in sums]
    inputs = [("scales", "f4", MOST_ACTIVE), ("rows", "i4", MOST_ACTIVE)]
    return np.dtype(weights), np.dtype([*inputs, *sums, *errors, ("size", "i8"), ("evaluations", "i8")])


NETWORK, ACTIVATIONS = record_types(ROWS, 128, 32, 4)

Points = tuple[float, float, float]


def zeroed(dtype: np.dtype[Any]) -> Any:
    """A record of zeros that starts on a cache line, where vector loads are fastest."""
    memory = np.zeros(dtype.itemsize + 64, np.uint8)
    offset = -memory.ctypes.data % 64
    return memory[offset : offset + dtype.itemsize].view(dtype)[0]


@kernel
def propagate(network: Any, activations: Any) -> None:
    """From the active rows to the outputs, which are `activations.third`."""
    sum_rows(network.first, activations.rows, activations.scales, activations.size, activations.first)
    multiply(network.second, activations.first, activations.second)
    multiply(network.third, activations.second, activations.third)


@kernel
def forward(game: Game, position: Position, hand: int, network: Any, activations: Any) -> None:
    """The outputs are the points still to be scored, by side from the one that just moved."""
    activations.size = describe(game, position, hand, activations)
    propagate(network, activations)


@kernel
def expected_points(game: Game, position: Position, hand: int, network: Any, activations: Any) -> Points:
    """The deal's final points by side, to a mover who is left with `hand`. Exact once the deal is over."""
    activations.evaluations += 1
    points = activations.third
    side = (position.turn - 1) % game.sides
    if position.turn < game.turns:
        forward(game, position, hand, network, activations)
    else:
        for other in range(game.sides):
            points[other] = pile_points(game, position.piles, (side + other) % game.sides)
    return (
        position.scored[0] + float(points[game.sides - side if side else 0]),
        position.scored[1] + float(points[2 if side == 2 else 1 - side]),
        position.scored[2] + float(points[2 - side]) if game.sides == 3 else 0.0,
    )


@kernel
def lead(game: Game, points: Points, side: int) -> float:
    """The points of `side` less the mean of the others'."""
    return points[side] - (points[0] + points[1] + points[2] - points[side]) / (game.sides - 1)
