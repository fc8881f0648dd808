"""Chooses the files that a sandbox shows, and puts them as arguments for bubblewrap.

Files have the same paths inside as outside. A folder that holds something hidden is not mounted whole: its
other entries are mounted one by one, so a file that is written there later does not appear either.
"""

import tempfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from scopa.bot.program import is_real_folder

_MOST_ENTRIES = 300  # that are mounted one by one from a folder


def shown_entries(root: Path, hidden: Collection[Path], own: Path | None = None) -> list[Path]:
    """The paths that show `root` without the `hidden` paths beneath it. `own` is shown whatever its name."""
    inside = [path for path in hidden if root in path.parents]
    if not inside or not is_real_folder(root):
        return [root]
    stems = {_stem(path) for path in inside if path.parent == root} - {own and _stem(own)}
    entries = [
        entry
        for entry in sorted(root.iterdir())
        if entry == own or not (entry in inside or _may_be_a_copy(entry, stems))
    ]
    if len(entries) > _MOST_ENTRIES and own:
        entries = [entry for entry in entries if _stem(entry) == _stem(own)]
    return [path for entry in entries if _is_ordinary(entry) for path in shown_entries(entry, inside)]


def own_entries(source: Path, hidden: Collection[Path]) -> list[Path]:
    """The paths that show a bot its folder, where `source` is that folder or the bot's file in it."""
    if is_real_folder(source):
        return [] if _holds_anything(source) else shown_entries(source, hidden)
    if source.parent in hidden or _holds_anything(source.parent):
        return [source]
    return shown_entries(source.parent, hidden, source)


def mount_arguments(paths: Iterable[Path]) -> Iterator[str]:
    """Shows each of `paths` read-only. A link stays a link, so it cannot bring in what it points to."""
    mounted: set[Path] = set()
    for path in sorted(set(paths)):
        if mounted.isdisjoint(path.parents):
            mounted.add(path)
            if path.is_symlink():
                yield from ("--symlink", str(path.readlink()), str(path))
            else:
                yield from ("--ro-bind-try", str(path), str(path))


def with_links(path: Path) -> list[Path]:
    """The real path, after the links that lead to it from `path`."""
    for each in (*reversed(path.parents), path):
        if each.is_symlink() and path.exists():
            link = each.parent.resolve() / each.name
            return [link, *with_links(link.parent / link.readlink() / path.relative_to(each))]
    return [path.resolve()]


def _holds_anything(folder: Path) -> bool:
    """Whether it is too general a place to count as a bot's folder."""
    return Path.home().resolve().is_relative_to(folder) or folder in (
        Path("/tmp"),
        Path(tempfile.gettempdir()),
    )


def _stem(path: Path) -> str:
    """The same for bot.c, bot, bot.py.bak, Bot$1.class and bot.py~."""
    return path.name.replace("$", ".").partition(".")[0].lower()


def _may_be_a_copy(entry: Path, hidden_stems: Collection[object]) -> bool:
    """Whether it may hold the source, the compiled code or an earlier version of a hidden file."""
    return entry.name.startswith((".", "#")) or entry.name == "__pycache__" or _stem(entry) in hidden_stems


def _is_ordinary(entry: Path) -> bool:
    return entry.is_symlink() or entry.is_file() or entry.is_dir()
