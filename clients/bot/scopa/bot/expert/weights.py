"""The results of training: two networks, and the distribution of a deal's points in each preset."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scopa.bot.expert.network import NETWORK, zeroed
from scopa.engine import Capture, Rules

DIRECTORY = Path(__file__).parent
MOST_POINTS = 9  # of a side in a deal; the distributions count more as this many
_LAYERS = ("first", "second", "third")


class Weights(NamedTuple):
    network: Any
    outcomes: dict[str, NDArray[np.float64]]  # by preset


def save(path: Path, network: Any, outcomes: dict[str, NDArray[np.float64]]) -> None:
    arrays: dict[str, Any] = {layer: network[layer].astype(np.float16) for layer in _LAYERS}
    arrays |= outcomes
    np.savez_compressed(path, **arrays)


@cache
def load(name: str) -> Weights:
    network = zeroed(NETWORK)
    with np.load(DIRECTORY / f"{name}.npz") as arrays:
        for layer in _LAYERS:
            network[layer] = arrays[layer]
        return Weights(network, {key: arrays[key] for key in arrays if key not in _LAYERS})


def weights_for(rules: Rules) -> Weights:
    """The plain two-player game has its own network. The other network has the rules among its inputs."""
    plain = rules.seats == 2 and rules.capture is Capture.SUM and not rules.napola and not rules.re_bello
    return load("duel" if plain else "variants")
