"""Strategies, and the runner that plays one on a server. docs/bots.md is the guide."""

from typing import TYPE_CHECKING

from scopa.bot.baseline import Greedy, Random
from scopa.bot.loading import BUILT_IN, StrategyError, load_strategy, strategy_name
from scopa.bot.strategy import Strategy
from scopa.bot.support import UnsupportedRulesError

if TYPE_CHECKING:
    from scopa.bot.runner import run_bot

__all__ = [
    "BUILT_IN",
    "Greedy",
    "Random",
    "Strategy",
    "StrategyError",
    "UnsupportedRulesError",
    "load_strategy",
    "run_bot",
    "strategy_name",
]


if not TYPE_CHECKING:

    def __getattr__(name):
        # Importing gRPC is slow, and playing in-process needs none of it.
        if name == "run_bot":
            from scopa.bot.runner import run_bot

            return run_bot
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
