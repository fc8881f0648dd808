"""The programs and libraries that every sandbox shows: the system's, and interpreters installed elsewhere."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import scopa
from scopa.bot.program import is_installed_program
from scopa.bot.sandbox.limits import MIB, Limits

_SYSTEM = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "nix/store")
# Of /etc, only what compilers and interpreters need.
_SETTINGS = ("alternatives", "ld.so.*", "localtime", "java*", "*jdk*", "mono", "perl", "php", "python3*", "R")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
# These are looked for even if the command does not name them, because a script or a Makefile may.
_USUAL_PROGRAMS = ("python3", "python", "node", "java", "go")


def system_paths() -> list[Path]:
    settings = [path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]
    return [Path("/", each) for each in _SYSTEM] + settings


def scopa_paths() -> list[Path]:
    """This Python and Scopa's own code, which a strategy needs."""
    return [*_installation(Path(sys.executable)), *map(Path, scopa.__path__)]


def installations(words: Iterable[str]) -> list[Path]:
    """Where the programs are installed that `words` name, and the usual ones, as found on our PATH."""
    search_path = os.pathsep.join(_path_folders())
    names = [*_USUAL_PROGRAMS, *(word for word in words if "/" not in word)]
    programs = filter(None, (shutil.which(name, path=search_path) for name in names))
    return [path for program in programs for path in _installation(Path(program))]


def named_installation(word: str, cwd: Path, bots_folders: Iterable[Path]) -> list[Path]:
    """The installation of an interpreter that a command names by its path, such as `venv/bin/python`."""
    path = Path(os.path.normpath(cwd / word))
    if not ("/" in word and os.access(path, os.X_OK) and is_installed_program(path)):
        return []
    if not any(folder in path.parents for folder in bots_folders):
        return list(_installation(path))
    prefix = path.parent.parent  # a bot's author may have made it, so its links must not choose what is shown
    return [prefix] if prefix == prefix.resolve() and not Path.home().is_relative_to(prefix) else []


def environment(shown: Iterable[Path], limits: Limits) -> dict[str, str]:
    """Runtimes would size their heaps by the machine's memory, so these variables tell them the limit."""
    shown = list(shown)
    path = [
        folder
        for folder in _path_folders()
        if any(Path(folder).is_relative_to(each) or Path(folder) == each.parent for each in shown)
    ]
    heap = limits.memory * 3 // 4 // MIB
    return {
        "PATH": os.pathsep.join(dict.fromkeys([*path, *_SYSTEM_PATH])),
        "HOME": "/tmp",
        "TMPDIR": "/tmp",
        "LANG": "C.UTF-8",
        "JAVA_TOOL_OPTIONS": f"-XX:MaxRAM={limits.memory} -XX:MaxRAMPercentage=70",
        "NODE_OPTIONS": f"--max-old-space-size={heap}",
        "GOMEMLIMIT": f"{heap}MiB",
    } | {name: os.environ[name] for name in ("PYENV_VERSION",) if name in os.environ}


def _path_folders() -> list[str]:
    return [each for each in os.get_exec_path() if each.startswith("/")]


def _installation(program: Path) -> Iterator[Path]:
    """The folders that a program needs, along its chain of links and from a venv to its Python."""
    prefix = program.parent.parent
    if not program.exists() or prefix == Path("/"):
        return
    home = Path.home()
    if is_installed_program(program) and prefix != home / ".local" and not home.is_relative_to(prefix):
        yield prefix
    else:  # its folder may hold anything
        yield program
    if program.is_symlink():
        yield from _installation(Path(os.path.normpath(program.parent.resolve() / program.readlink())))
    elif (settings := prefix / "pyvenv.cfg").is_file():
        for folder in re.findall(r"(?m)^home *= *(/.*)$", settings.read_text(errors="replace")):
            if Path(folder) != program.parent:
                yield from _installation(Path(folder, "python3"))
