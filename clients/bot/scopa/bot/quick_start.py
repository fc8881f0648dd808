"""Lets a person's game against the expert start while its search is still being compiled."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Thread

from scopa.bot.baseline import Greedy
from scopa.bot.loading import load_strategy
from scopa.bot.strategy import Strategy
from scopa.engine import Move, View


def load_in_background(name: str, seed: int | None) -> Callable[[], Strategy]:
    """As `load_strategy`, but returns at once. Until it is loaded, `greedy` chooses the moves."""
    loading: Future[Strategy] = Future()

    def load() -> None:
        try:
            loading.set_result(load_strategy(name, seed)())
        except Exception as error:
            loading.set_exception(error)

    Thread(target=load, daemon=True).start()
    return partial(_GreedyUntilLoaded, Greedy(seed), loading)


class _GreedyUntilLoaded:
    def __init__(self, greedy: Greedy, loading: Future[Strategy]) -> None:
        self._greedy, self._loading = greedy, loading

    def choose(self, view: View) -> Move:
        return (self._loading.result() if self._loading.done() else self._greedy).choose(view)
