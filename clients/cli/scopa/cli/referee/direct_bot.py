"""A trusted Python strategy that runs inside the worker."""

import math
import os
import sys
from collections.abc import Callable
from time import monotonic

from scopa.bot import Strategy, StrategyError, load_strategy
from scopa.bot.choosing import Chooser, StrategyFailure
from scopa.bot.loading import describe
from scopa.bot.stdio import BotFault, FaultKind
from scopa.cli.referee.entrants import Entrant
from scopa.cli.referee.shared_state import DEADLINE, LOADING, SharedState
from scopa.engine import Move, View


class DirectBot:
    """Has the methods of a PipedBot. If the strategy hangs or ends the process, the parent takes over."""

    def __init__(self, entrant: Entrant, state: SharedState, patience: float) -> None:
        self._entrant, self._numbers, self._patience = entrant, state.numbers, patience
        self._log = entrant.log and entrant.log.open("ab", buffering=0)
        self._new_strategy: Callable[[], Strategy] | None = None
        self._chooser: Chooser | None = None

    def start(self) -> None:
        """It is loaded in its first turn, so that whatever goes wrong is the fault of the seat to move."""

    def new_match(self) -> None:
        self._chooser = None

    def ask(self, view: View, timeout: float | None) -> tuple[Move, float]:
        if self._log:
            os.dup2(self._log.fileno(), 1)
            os.dup2(1, 2)
        chooser, numbers = self._chooser or self._new_chooser(), self._numbers
        began = monotonic()
        deadline = numbers[DEADLINE] = math.inf if timeout is None else began + timeout
        choice = chooser.choose(view)
        numbers[DEADLINE] = 0
        now = monotonic()
        if now >= deadline:
            raise BotFault(FaultKind.TIMEOUT, "")
        if isinstance(choice, StrategyFailure):
            print(choice.trace or choice.summary, file=sys.stderr)
            raise BotFault(FaultKind.RESIGNED, choice.resignation(view))
        return choice, now - began

    def stop(self) -> None:
        if self._log:
            self._log.close()

    def _new_chooser(self) -> Chooser:
        self._new_strategy = self._new_strategy or self._load()
        self._chooser = Chooser(self._new_strategy)
        return self._chooser

    def _load(self) -> Callable[[], Strategy]:
        program, numbers = self._entrant.program, self._numbers
        patience = self._patience if program.source else math.inf  # a built-in bot may have to compile
        os.chdir(program.cwd)
        numbers[LOADING], numbers[DEADLINE] = 1, monotonic() + patience
        try:
            return load_strategy(self._entrant.strategy, program.seed)
        except StrategyError as error:
            raise BotFault(FaultKind.CRASH, str(error)) from None
        except BaseException as error:
            raise BotFault(FaultKind.CRASH, f"cannot load it: {describe(error)}") from None
        finally:
            numbers[DEADLINE] = numbers[LOADING] = 0
