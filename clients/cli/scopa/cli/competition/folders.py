"""Lists, fingerprints, copies and removes a bot's folder, which may hold anything. No link is followed."""

import hashlib
import os
import shutil
import stat
import subprocess
from collections.abc import Container, Iterable
from pathlib import Path

from scopa.bot.sandbox.limits import MIB

MOST_FILES, MOST_LEVELS = 100_000, 100
# Tools change these without any change to the bot, so they are neither copied nor part of its version.
_LEFT_OUT = frozenset({".git", ".hg", ".svn", "__pycache__", ".DS_Store", "Thumbs.db"})


class FolderError(Exception):
    """The message can follow "its folder"."""


def list_files(folder: Path, most_bytes: int, excluded: Container[Path] = ()) -> list[Path]:
    """The files, links and folders in `folder`, relative to it, and each folder before what it holds."""
    found, waiting, size = [], [folder], 0
    while waiting:
        for path in waiting.pop().iterdir():
            status, relative = path.lstat(), path.relative_to(folder)
            is_ordinary = stat.S_IFMT(status.st_mode) in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK)
            if not is_ordinary or path.name in _LEFT_OUT or path in excluded:
                continue
            found.append(relative)
            if stat.S_ISDIR(status.st_mode):
                waiting.append(path)
            elif (size := size + status.st_size) > most_bytes:
                raise FolderError(f"holds more than {most_bytes / MIB:g} MiB")
            if len(found) > MOST_FILES or len(relative.parts) > MOST_LEVELS:
                raise FolderError(f"has more than {MOST_FILES:,} files, or {MOST_LEVELS} levels of folders")
    return sorted(found)


def fingerprint(folder: Path, files: Iterable[Path]) -> str:
    """A digest of the files' names and contents, and of which are executable. Their dates do not count."""
    digest = hashlib.sha256()
    for relative in files:
        path = folder / relative
        mode = path.lstat().st_mode
        if stat.S_ISREG(mode):
            with path.open("rb") as file:
                content = (hashlib.file_digest(file, "sha256").hexdigest(), bool(mode & stat.S_IXUSR))
        else:
            content = (f"-> {path.readlink()}" if stat.S_ISLNK(mode) else "folder", False)
        digest.update(ascii((str(relative), *content)).encode())
    return digest.hexdigest()


def copy_files(folder: Path, files: Iterable[Path], destination: Path) -> None:
    """Creates `destination`. The copies are writable, and keep their dates, which `make` goes by."""
    destination.mkdir(parents=True)
    for relative in files:
        source, target = folder / relative, destination / relative
        status = source.lstat()
        if stat.S_ISDIR(status.st_mode):
            target.mkdir()
            continue
        shutil.copyfile(source, target, follow_symlinks=False)
        if stat.S_ISREG(status.st_mode):
            target.chmod(0o755 if status.st_mode & stat.S_IXUSR else 0o644)
            os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))


def remove(folder: Path) -> None:
    """Also removes read-only folders, such as Go's module cache, which `shutil.rmtree` cannot."""
    if folder.exists():
        subprocess.run(["chmod", "-R", "u+rwX", folder], capture_output=True)
        shutil.rmtree(folder)
