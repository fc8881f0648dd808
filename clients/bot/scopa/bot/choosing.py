"""Asks somebody's strategy for a move, and turns whatever goes wrong into a reason to resign."""

import reprlib
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from scopa.bot.loading import describe
from scopa.bot.strategy import Strategy
from scopa.bot.support import UnsupportedRulesError, require_support
from scopa.engine import IllegalMoveError, Move, Rules, View
from scopa.engine.text import one_line


class ResignError(Exception):
    """A strategy raises this to resign. The message is the whole reason."""


class BorrowedStrategy(ABC):
    """A strategy that holds something, such as a process, for the length of one match."""

    @abstractmethod
    def release(self) -> None:
        """The match is over. `choose` may still be running on another thread."""


class StrategyFailure(NamedTuple):
    summary: str
    trace: str = ""

    def resignation(self, view: View) -> str:
        """The detail of the match's outcome."""
        return one_line(f"{self.summary}; {view}")


class Chooser:
    """Plays one match, with a strategy of its own for each seat."""

    def __init__(self, new_strategy: Callable[[], Strategy]) -> None:
        self._new_strategy = new_strategy
        self._strategies: dict[int | None, Strategy] = {}  # by seat

    def choose(self, view: View) -> Move | StrategyFailure:
        try:
            if view.seat not in self._strategies:
                strategy = self._new_strategy()
                if reason := objection(strategy, view.rules):  # a ladder seats a bot without asking
                    return StrategyFailure(reason)
                self._strategies[view.seat] = strategy
            return _checked(view, self._strategies[view.seat].choose(view))
        except ResignError as error:
            return StrategyFailure(str(error))
        except BaseException as error:  # even sys.exit() loses only this match
            return StrategyFailure(f"the strategy raised {describe(error)}", traceback.format_exc())

    def end_match(self) -> None:
        for strategy in list(self._strategies.values()):
            if isinstance(strategy, BorrowedStrategy):
                strategy.release()


def objection(strategy: object, rules: Rules) -> str | None:
    """Why a strategy, or its class, cannot play `rules`."""
    try:
        require_support(strategy, rules)
    except UnsupportedRulesError as error:
        return str(error)
    except Exception as error:
        return f"the strategy's supports_rules raised {describe(error)}"
    return None


def _checked(view: View, choice: object) -> Move | StrategyFailure:
    for move in view.legal_moves:  # it is nearly always one of these very objects, and `==` is far slower
        if move is choice:
            return move
    if not isinstance(choice, Move):
        return StrategyFailure(f"the strategy returned {reprlib.repr(choice)}, not one of view.legal_moves")
    try:
        return view.check(choice)
    except IllegalMoveError as error:
        return StrategyFailure(f"the strategy chose the illegal move {choice} ({error})")
