"""Checks and writes the files that a user names as a command's output."""

import contextlib
import filecmp
import itertools
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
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
def replacing(path: Path, on_set_aside: Callable[[Path], None] | None = None) -> Iterator[TextIO]:
    """A UTF-8 file that replaces `path` at the end of the block. After a failure, `path` is as it was.

    A pipe, a device, or a file in a read-only directory cannot be replaced, and is written directly.
    With `on_set_aside`, a file that held something else is kept as `NAME.~N~`, and that path is passed to it.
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
            if on_set_aside and holds_data(target) and not filecmp.cmp(target, draft, shallow=False):
                on_set_aside(_set_aside(target))
            draft.replace(target)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None


def holds_data(path: Path) -> bool:
    """Whether replacing `path` would destroy something."""
    return path.is_file() and path.stat().st_size > 0 and not _is_stream(path)


def _set_aside(file: Path) -> Path:
    """Renames it as `mv --backup=numbered` does."""
    names = (file.with_name(f"{file.name}.~{number}~") for number in itertools.count(1))
    return file.rename(next(name for name in names if not os.path.lexists(name)))


def _is_stream(path: Path) -> bool:
    """Whether `path` is a pipe or a device, or the file that stdout or stderr is redirected to."""
    if not path.is_file():
        return path.exists()
    return any(os.path.samestat(path.stat(), os.fstat(descriptor)) for descriptor in (1, 2))
