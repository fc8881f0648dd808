"""Checks a sandbox against its limits many times a second. Without cgroups, this is what enforces them."""

import threading
from collections.abc import Callable
from time import monotonic

from scopa.bot.sandbox.cgroups import Cgroups
from scopa.bot.sandbox.limits import Limits
from scopa.bot.sandbox.usage import Usage

_INTERVAL, _IDLE_INTERVAL = 0.05, 0.25  # seconds between checks, on a bot that has had a turn and on others
_LONG_TURN = 0.005  # seconds; a turn this long is checked before its answer counts
_TIME_TO_PAUSE = 0.002  # seconds of CPU that stopping all threads may take after a turn
_MOST_CPU_OUTSIDE_TURNS = 0.2  # seconds


class Watcher:
    """Calls `kill`, from a thread of its own, when it sets `exceeded_limit`."""

    def __init__(
        self, limits: Limits, cgroups: Cgroups, measure: Callable[[], Usage], kill: Callable[[], None]
    ) -> None:
        self._limits, self._cgroups, self._measure, self._kill = limits, cgroups, measure, kill
        self.exceeded_limit: str | None = None
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._last_check = self._turn_start = monotonic()
        self._in_turn = True
        self._cpu_allowed = 0.0  # since the last check, in turns that have ended
        self._cpu_used = self._cpu_outside_turns = 0.0
        threading.Thread(target=self._watch, name="sandbox watcher", daemon=True).start()

    def start_turn(self) -> None:
        with self._lock:
            if not self._in_turn:
                self._in_turn, self._turn_start = True, monotonic()

    def end_turn(self) -> None:
        with self._lock:
            now = monotonic()
            self._in_turn = False
            self._cpu_allowed += now - max(self._turn_start, self._last_check) + _TIME_TO_PAUSE
            if now - self._turn_start > _LONG_TURN:
                self._check()

    def stop(self) -> None:
        with self._lock:
            self._stopped.set()
            self.exceeded_limit = self.exceeded_limit or self._cgroups.exceeded_limit()

    def _watch(self) -> None:
        while not self._stopped.wait(_INTERVAL):
            with self._lock:
                if self._in_turn or self._cpu_allowed or monotonic() - self._last_check > _IDLE_INTERVAL:
                    self._check()

    def _check(self) -> None:
        if not (self._stopped.is_set() or self.exceeded_limit):
            self.exceeded_limit = self._cgroups.exceeded_limit() or self._judge(self._measure())
            if self.exceeded_limit:
                self._kill()

    def _judge(self, usage: Usage) -> str | None:
        # A bot has one core, so it can use more CPU than its turns lasted only by undoing its pause.
        now = monotonic()
        allowed = self._cpu_allowed + (now - max(self._turn_start, self._last_check) if self._in_turn else 0)
        used = max(usage.cpu - self._cpu_used, 0)
        self._cpu_outside_turns = max(self._cpu_outside_turns + used - allowed, 0)
        self._cpu_used += used
        self._cpu_allowed, self._last_check = 0.0, now
        if usage.memory > self._limits.memory and "memory" not in self._cgroups.folders:
            return self._limits.too_much_memory
        if usage.tasks > self._limits.processes:
            return self._limits.too_many_processes
        return "used the CPU outside its turn" if self._cpu_outside_turns > _MOST_CPU_OUTSIDE_TURNS else None
