"""The strongest built-in bots. docs/expert.md says how they work and how well they play."""

try:
    import numba  # noqa: F401
except ImportError as error:
    raise ImportError(
        "the hard and expert bots, hints and analysis need Numba: "
        "in the Scopa checkout, run pip install -e '.[expert]'",
        name="numba",
    ) from error

from scopa.bot.expert.players import Expert, Hard, warm_up

__all__ = ["Expert", "Hard", "warm_up"]
