"""The results of training: the networks, and the distribution of a deal's points in each preset."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scopa.bot.expert.board import game_of
from scopa.bot.expert.network import LAYERS, NETWORK, zeroed
from scopa.bot.expert.searchers import MOVE_NETWORK
from scopa.engine import PRESETS, Rules

DIRECTORY = Path(__file__).parent


class Weights(NamedTuple):
    network: Any
    outcomes: dict[str, NDArray[np.float64]]  # by preset


class Networks(NamedTuple):
    """Those of one search. Only the plain two-player game uses the move network."""

    value: Any
    moves: Any


def save(path: Path, network: Any, outcomes: dict[str, NDArray[np.float64]]) -> None:
    arrays: dict[str, Any] = {layer: network[layer].astype(np.float16) for layer in LAYERS}
    arrays |= outcomes
    np.savez_compressed(path, **arrays)


@cache
def load(name: str) -> Weights:
    network = zeroed(MOVE_NETWORK if name == "moves" else NETWORK)
    with np.load(DIRECTORY / f"{name}.npz") as arrays:
        for layer in LAYERS:
            network[layer] = arrays[layer]
        return Weights(network, {key: arrays[key] for key in arrays if key not in LAYERS})


def network_name(rules: Rules) -> str:
    """The plain two-player game has its own network. So has cirulla, whose deals score far more points."""
    if rules.declarations:
        return "cirulla"
    plain = game_of(rules)._replace(last_player_takes=0, cappotto=0) == game_of(PRESETS["classic"])
    return "duel" if plain else "variants"


@lru_cache(maxsize=256)
def weights_for(rules: Rules) -> Weights:
    return load(network_name(rules))
