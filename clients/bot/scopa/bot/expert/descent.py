"""Gradient descent on any of the networks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scopa.bot.expert.jit import kernel
from scopa.bot.expert.network import LAYERS, zeroed
from scopa.bot.expert.vectors import add_to_row, dot_row

_FLOOR = 1e-12  # of the gradient, which keeps unused rows from slow subnormal numbers


def random_network(kind: np.dtype[Any], rng: np.random.Generator) -> Any:
    network = zeroed(kind)
    for layer, spread in zip(LAYERS, (0.05, 0.12, 0.1), strict=True):
        network[layer] = rng.normal(0, spread, network[layer].shape)
    return network


def _flat(record: Any) -> NDArray[np.float32]:
    return np.asarray(record.base).view(np.float32)


class Adam:
    """Kernels add to `gradient`, and `step` applies it, at a rate that falls to zero over `steps`."""

    def __init__(self, network: Any, rate: float, steps: int, decay: float = 0.0) -> None:
        self.gradient = zeroed(network.dtype)
        self._weights, self._slope = _flat(network), _flat(self.gradient)
        self._rates = (rate * (1 - step / steps) for step in range(1, steps + 1))
        self._decay = decay  # of the weights
        self._mean = np.zeros_like(self._weights)
        self._square = np.full_like(self._weights, 1e3)  # starting above zero replaces a warm-up
        self._slope[:] = _FLOOR

    def step(self) -> None:
        self._mean += 0.1 * (self._slope - self._mean)
        self._square += 0.002 * (self._slope * self._slope - self._square)
        rate = next(self._rates)
        self._weights -= rate * self._mean / (np.sqrt(self._square) + 0.1)
        self._weights *= 1 - self._decay * rate
        self._slope[:] = _FLOOR


@kernel
def _backpropagate(inputs: Any, weights: Any, gradient: Any, errors: Any, earlier: Any) -> None:
    """Add a dense layer's share to `gradient`, and work out the errors of the layer before it."""
    for unit in range(len(inputs)):
        earlier[unit] = 0
        if inputs[unit] > 0:
            earlier[unit] = dot_row(weights, unit, errors)
            add_to_row(gradient, unit, inputs[unit], errors)


@kernel
def add_gradient(network: Any, activations: Any, gradient: Any) -> None:
    """Of the last inputs, given the errors of the outputs in `activations.third_errors`."""
    first, second = activations.first_errors, activations.second_errors
    _backpropagate(activations.second, network.third, gradient.third, activations.third_errors, second)
    _backpropagate(activations.first, network.second, gradient.second, second, first)
    for index in range(activations.size):
        add_to_row(gradient.first, activations.rows[index], activations.scales[index], first)
