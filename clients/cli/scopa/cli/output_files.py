"""Checks and writes the files that a user names as a command's output."""

import os
from pathlib import Path

from scopa.cli.errors import CommandError


def check_writable(path: Path) -> None:
    """Fail before the work starts if its result could not be written to `path`."""
    if path.is_dir():
        cause = "it is a directory"
    elif not path.parent.is_dir():
        cause = f"there is no directory {path.parent}"
    elif not os.access(path if path.exists() else path.parent, os.W_OK):
        cause = "permission denied"
    else:
        return
    raise CommandError(f"cannot write {path}: {cause}", 2)
