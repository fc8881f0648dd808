"""Checks and writes the files that a user names as a command's output."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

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


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 file that replaces `path` at the end of the block. After a failure, `path` is as it was.

    A pipe, a device, or a file in a read-only directory cannot be replaced, and is written directly.
    """
    try:
        target = path.resolve()  # a symbolic link stays a link
        if _is_stream(path) or not os.access(target.parent, os.W_OK):
            with path.open("a" if _is_stream(path) else "w", encoding="utf-8", newline="") as file:
                yield file
            return
        with tempfile.TemporaryDirectory(prefix=".scopa-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            with draft.open("w", encoding="utf-8", newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None


def _is_stream(path: Path) -> bool:
    """Whether `path` is a pipe or a device, or the file that stdout or stderr is redirected to."""
    if not path.is_file():
        return path.exists()
    return any(os.path.samestat(path.stat(), os.fstat(descriptor)) for descriptor in (1, 2))
