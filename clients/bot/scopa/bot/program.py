"""A bot that runs as a child process: its command, and where its files are."""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scopa.bot.loading import StrategyError, split_spec, strategy_name

_SUFFIXES = ("", ".class", ".py", ".js")  # `java Bot` and `python -m bot` name a file without its suffix


class Program(NamedTuple):
    """Get one from `stdio`, `in_folder` or `strategy`."""

    name: str
    command: str  # for /bin/sh
    cwd: Path
    source: Path | None  # the file or folder that is this bot's own; None for a built-in strategy
    seed: int | None = None
    is_strategy: bool = False  # so the code that reads and writes the lines is ours

    @staticmethod
    def stdio(command: str, seed: int | None = None, cwd: Path | None = None) -> "Program":
        """A command from the command line. The first file or folder that it names is its own."""
        if not command.strip():
            raise StrategyError('give the command too, as in "stdio:python3 bot.py"')
        cwd = (cwd or Path()).resolve()
        words = command_words(command)
        # The shell looks for a bare first word on PATH, so `java` does not mean a folder of that name.
        paths = words if words and "/" in words[0] else words[1:]
        named = next(filter(None, (_named_source(word, cwd) for word in paths)), None)
        source = named or (words and _application_folder(cwd / words[0], cwd)) or cwd
        name = Path(words[0]).stem if words and not named else source.stem
        return Program(name, command, cwd, source, seed)

    @staticmethod
    def in_folder(command: str, folder: Path, seed: int | None = None) -> "Program":
        folder = folder.resolve()
        return Program(folder.name, command, folder, folder, seed)

    @staticmethod
    def strategy(spec: str, seed: int | None = None, cwd: Path | None = None) -> "Program":
        """A built-in strategy or `file.py:Class`. Raises StrategyError."""
        cwd, source = (cwd or Path()).resolve(), None
        if path_and_name := split_spec(spec, cwd):
            source = _without_linked_folders(path_and_name[0])
            spec = f"{source}:{path_and_name[1]}"
        command = shlex.join([sys.executable, "-P", "-m", "scopa.bot.strategy_process", spec])
        return Program(strategy_name(spec), f"exec {command}", cwd, source, seed, is_strategy=True)

    @property
    def folder(self) -> Path | None:
        return self.source if not self.source or is_real_folder(self.source) else self.source.parent

    @property
    def variables(self) -> dict[str, str]:
        """The environment variables that the bot is given, in a sandbox or not."""
        return {"PYTHONUNBUFFERED": "1"} | ({} if self.seed is None else {"SCOPA_BOT_SEED": str(self.seed)})


def stdio_command(spec: str) -> str | None:
    """The COMMAND of `stdio:COMMAND`, or None for any other kind of bot."""
    prefix, colon, command = spec.partition(":")
    return command.strip() if colon and prefix.strip().lower() == "stdio" else None


def command_words(command: str) -> list[str]:
    """The words of a shell command, without quotes and with `~` expanded."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words = []
    with suppress(ValueError):  # an unclosed quote, which the shell will report
        for word in lexer:
            words.append(os.path.expanduser(word))  # noqa: PTH111 - Path raises for an unknown user
    return words


def is_installed_program(path: Path) -> bool:
    """Whether `path` is in the `bin` folder of a system, an interpreter or a virtual environment."""
    prefix = path.parent.parent
    return path.parent.name in ("bin", "shims") and any(
        (prefix / each).is_dir() for each in ("lib", "libexec")
    )


def is_real_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _named_source(word: str, cwd: Path) -> Path | None:
    for suffix in _SUFFIXES if word else ():
        path = cwd / (word + suffix)
        with suppress(OSError):  # too long for a name, as a script after `-c` can be
            if (path.is_file() or path.is_dir()) and not is_installed_program(path):
                return path.resolve() if is_real_folder(path) else _without_linked_folders(path)
    return None


def _application_folder(program: Path, cwd: Path) -> Path | None:
    """The folder of a bot beneath `cwd` that is laid out as an installation, with `bin` and `lib`."""
    folder = _without_linked_folders(program).parent.parent
    is_application = is_installed_program(program) and not (folder / "pyvenv.cfg").exists()
    return folder if is_application and cwd in folder.parents else None


def _without_linked_folders(file: Path) -> Path:
    """The file itself may stay a link: its author must not choose which folder a sandbox shows."""
    return file.parent.resolve() / file.name
