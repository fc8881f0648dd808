"""Ties a `scopa` process to the one that started it, so that even `kill -9` leaves no child behind.

The parent holds the child's standard input open and never writes. The end of that input is the signal.
"""

import os
import signal
import time

VARIABLE = "SCOPA_LIFELINE"
_PATIENCE = 15  # seconds for an orderly exit


def end_with_parent() -> None:
    """If this process was given a lifeline, terminate it when the lifeline closes."""
    if os.environ.pop(VARIABLE, None):
        import threading

        threading.Thread(target=_watch, args=(os.dup(0),), name="lifeline", daemon=True).start()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)


def _watch(lifeline: int) -> None:
    while os.read(lifeline, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_PATIENCE)
    os._exit(1)
