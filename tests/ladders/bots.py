"""Strategies that go wrong, each in its own way."""

import contextlib
import itertools
import os
import re
import signal
import time
from pathlib import Path

from scopa.bot import Greedy
from scopa.engine import Move

NASTY = "</script><img src=x onerror=document.title=1>\x1b[2J"


class Crash:
    def choose(self, view):
        os._exit(7)


class Hang:
    def choose(self, view):
        time.sleep(600)


class Weary(Greedy):
    """Stalls from match STALL_AT of its process on, so that a test can interrupt an unfinished ladder."""

    _matches = itertools.count(1)

    def __init__(self, seed=None):
        super().__init__(seed)
        if next(self._matches) >= float(os.environ.get("STALL_AT", "inf")):
            time.sleep(600)


class Illegal:
    def choose(self, view):
        return Move(view.unseen[0])


class Nasty:
    def choose(self, view):
        if view.turn > 4:
            raise ValueError(NASTY)
        return view.legal_moves[0]


class Late(Greedy):
    """Fails in the first match that gets to it with a fourth card to play, and in no other."""

    def choose(self, view):
        if view.turn > 6:
            with contextlib.suppress(FileExistsError):
                Path(f"{type(self).__name__}.failed").touch(exist_ok=False)
                print("failing now")
                self.fail()
        return super().choose(view)


class LateHang(Late):
    def fail(self):
        re.fullmatch("(a+)+b", "a" * 100)  # it keeps the interpreter's lock, so no thread can step in


class LateKill(Late):
    def fail(self):
        os.kill(os.getpid(), signal.SIGKILL)
