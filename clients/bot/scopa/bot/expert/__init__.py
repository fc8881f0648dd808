"""The strongest built-in bots. docs/expert.md says how they work and how well they play."""

from scopa.bot.compiled import NEED_NUMBA

try:
    import numba  # noqa: F401
except ImportError as error:
    raise ImportError(f"the hard and expert bots, hints and analysis {NEED_NUMBA}", name="numba") from error

from scopa.bot.expert.players import Expert, Hard, warm_up

__all__ = ["Expert", "Hard", "warm_up"]
