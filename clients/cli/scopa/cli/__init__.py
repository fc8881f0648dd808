"""The `scopa` command."""

import atexit
import gc

__all__ = ["main"]


def main() -> None:
    # Most of a short command's time goes to imports, which leave no garbage. So collect less often than
    # Python would, and do not search the imported modules for garbage when the process ends.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)

    from scopa.cli.app import run

    run()
