"""Train the expert's networks by self-play.

python -m scopa.bot.expert.training duel
python -m scopa.bot.expert.training variants
python -m scopa.bot.expert.training cirulla
python -m scopa.bot.expert.training moves
"""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scopa.bot.expert.board import game_of
from scopa.bot.expert.dealing import random_deals
from scopa.bot.expert.descent import Adam, random_network
from scopa.bot.expert.network import NETWORK, zeroed
from scopa.bot.expert.selfplay import DEAL_LOG, learn
from scopa.bot.expert.train_moves import train_moves
from scopa.bot.expert.weights import DIRECTORY, network_name, save
from scopa.engine import PRESETS, Capture, Leftovers, Rules

DEALS = {"duel": 3_000_000, "variants": 4_000_000, "cirulla": 1_000_000, "moves": 120_000}
_DEALS_A_STEP = 32
_DEALS_OF_A_KIND = 4
_RATE = 2e-3
_EXPLORATION = 0.04
_AS_PRESET = 0.6  # the share of deals that are played with no option changed
_RARE_POINTS = 0.999  # the quantile of a side's points in a deal above which the distributions are cut off
_SWITCHES = {"napola": 0.4, "re_bello": 0.4, "last_sweep": 0.3, "ace_sweeps": 0.3, "primiera_by_sevens": 0.2}


def _presets(name: str) -> list[str]:
    """Those that a network plays, as they are or with some options."""
    with_option = [preset for preset in PRESETS if network_name(Rules.of(preset, napola=True)) == name]
    return with_option or [preset for preset, rules in PRESETS.items() if network_name(rules) == name]


def _draw_rules(name: str, presets: list[str], rng: np.random.Generator) -> Rules:
    """Rules that the network of this name plays."""
    as_preset = name == "duel" or rng.random() < _AS_PRESET
    while True:
        rules = PRESETS[presets[rng.integers(len(presets))]]
        if not as_preset:
            rules = Rules.of(
                rules.preset,
                capture=list(Capture)[rng.integers(len(Capture))] if rng.random() < 0.3 else None,
                leftovers=list(Leftovers)[rng.integers(len(Leftovers))],
                **{key: not getattr(rules, key) for key, share in _SWITCHES.items() if rng.random() < share},
            )
        if network_name(rules) == name:
            return rules


def _play(rules: Rules, deals: int, exploration: float, rng: np.random.Generator, *records: Any) -> Any:
    """The loss and the points of some deals. `records` are the network, its gradient and a DEAL_LOG."""
    points = np.zeros((deals, 3), np.int64)
    network, gradient, deal_log = records
    dealt = random_deals(rules, deals, rng)
    return learn(game_of(rules), dealt, exploration, network, gradient, deal_log, points), points


def train(name: str, deals: int, seed: int = 0) -> Any:
    """A value network after `deals` deals of TD(λ)."""
    rng, presets = np.random.default_rng(seed), _presets(name)
    network, deal_log = random_network(NETWORK, rng), zeroed(DEAL_LOG)
    steps, loss = deals // _DEALS_A_STEP, 0.0
    optimiser = Adam(network, _RATE, steps)
    for step in range(1, steps + 1):
        for _ in range(_DEALS_A_STEP // _DEALS_OF_A_KIND):
            rules = _draw_rules(name, presets, rng)
            loss += _play(rules, _DEALS_OF_A_KIND, _EXPLORATION, rng, network, optimiser.gradient, deal_log)[
                0
            ]
        optimiser.step()
        if step % 2000 == 0:
            loss /= 2000 * _DEALS_A_STEP // _DEALS_OF_A_KIND
            print(f"{step * _DEALS_A_STEP:>9} deals, loss {loss:.4f}", file=sys.stderr)
            loss = 0.0
    return network


def outcomes(network: Any, rules: Rules, deals: int = 20_000) -> NDArray[np.float64]:
    """How often a deal gives so many points to the side that leads it, and so many to the next."""
    _, points = _play(rules, deals, 0.0, np.random.default_rng(0), network, zeroed(NETWORK), zeroed(DEAL_LOG))
    most = int(np.quantile(points[:, :2], _RARE_POINTS))
    shares = np.zeros((most + 1, most + 1))
    np.add.at(shares, tuple(points[:, :2].clip(max=most).T), 1 / deals)
    return shares


def _options() -> argparse.Namespace:
    """The command line. All that could fail after the training is checked before it."""
    parser = argparse.ArgumentParser(
        "python -m scopa.bot.expert.training", description="Train one of the expert's networks by self-play."
    )
    parser.add_argument("network", choices=DEALS)
    usual = ", ".join(f"{deals:,} for {name}" for name, deals in DEALS.items())
    parser.add_argument("--deals", type=int, help=f"how many deals to play (default: {usual})")
    parser.add_argument("--seed", type=int, default=0, help="(default: 0)")
    parser.add_argument(
        "--directory",
        type=Path,
        default=DIRECTORY,
        help="where to write NETWORK.npz (default: the package, which replaces the expert's own weights)",
    )
    options = parser.parse_args()
    if options.deals is not None and options.deals < _DEALS_A_STEP:
        parser.error(f"--deals must be at least {_DEALS_A_STEP}, which is one step of training")
    if options.seed < 0:
        parser.error("--seed must be 0 or more")
    try:
        options.directory.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=options.directory).close()
    except OSError as error:
        parser.error(f"cannot write into the directory {options.directory}: {error.strerror}")
    return options


def main() -> None:
    options = _options()
    name, deals = options.network, options.deals or DEALS[options.network]
    if name == "moves":
        network, shares = train_moves(deals, options.seed), {}
    else:
        network = train(name, deals, options.seed)
        shares = {preset: outcomes(network, PRESETS[preset]) for preset in _presets(name)}
    save(path := options.directory / f"{name}.npz", network, shares)
    print(f"Wrote {path}", file=sys.stderr)


if __name__ == "__main__":
    main()
