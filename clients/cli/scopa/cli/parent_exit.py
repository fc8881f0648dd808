"""Ends a `scopa` process when the one that started it ends, even by `kill -9`.

A parent asks for this by setting SCOPA_LIFELINE, and holding the child's standard input open without ever
writing to it. The system closes that input when the parent ends.
"""

import os
import signal
import time

END_WITH_PARENT = "SCOPA_LIFELINE"
_EXIT_TIMEOUT = 15  # seconds for an orderly exit


def end_with_parent() -> None:
    """If the parent asked for it, terminate this process when its standard input closes."""
    if os.environ.pop(END_WITH_PARENT, None):
        import threading

        threading.Thread(target=_exit_at_end_of, args=(os.dup(0),), name="parent", daemon=True).start()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)


def _exit_at_end_of(pipe: int) -> None:
    while os.read(pipe, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_EXIT_TIMEOUT)
    os._exit(1)
