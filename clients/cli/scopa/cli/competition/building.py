"""Copies and builds a bot, unless that version of it is built already."""

import dataclasses
import os
import shlex
import subprocess
import tempfile
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from scopa.bot.exits import describe_exit
from scopa.bot.program import Program
from scopa.bot.sandbox import BuildResult, Sandbox, SandboxError, build
from scopa.bot.stdio.plain_process import PlainProcess
from scopa.cli.competition import folders
from scopa.cli.competition.definition import Competition, Entry
from scopa.cli.competition.folders import FolderError
from scopa.cli.competition.store import Store
from scopa.cli.competition.versions import bot_version, build_version
from scopa.cli.errors import CommandError
from scopa.cli.ladder import screen
from scopa.engine.errors import quote

_OUTPUT_KEPT = 1 << 16  # bytes


class Built(NamedTuple):
    version: str = ""  # the bot's; empty if its folder could not be read
    folder: Path | None = None  # to run it from; None for a built-in bot, or after a failure
    failure: str = ""


class Builder(NamedTuple):
    competition: Competition
    store: Store
    sandbox: Sandbox | None
    excluded: Container[Path]  # from every bot's folder

    def build(self, entry: Entry) -> Built:
        """A new build starts the bot's log again, with its own output."""
        if not entry.folder:
            return Built(bot_version(entry))
        try:
            files = self._list(entry.folder)
            fingerprint = folders.fingerprint(entry.folder, files)
        except (FolderError, OSError) as error:
            self.store.log(entry.name).unlink(missing_ok=True)
            return Built(failure=_describe(error, entry.folder))
        version = bot_version(entry, fingerprint)
        key = build_version(self.competition, version)
        destination = self.store.build_folder(key)
        if self._is_intact(key):
            return Built(version, destination)

        # The build starts from a copy, whose fingerprint is checked, in case the folder is being edited.
        copy = self.store.build_folder("copy")
        folders.remove(copy)
        folders.remove(destination)
        self.store.log(entry.name).unlink(missing_ok=True)
        try:
            folders.copy_files(entry.folder, files, copy)
            if folders.fingerprint(copy, files) != fingerprint:
                raise FolderError("changed while it was being copied: run the command again")
            failure, output = self._run(entry, copy, destination)
            self.store.log(entry.name).write_text(output, encoding="utf-8")
            if failure:
                return Built(version, failure=f"its build {failure}")
            self.store.add_build(key, folders.fingerprint(destination, self._list(destination)))
        except (FolderError, OSError) as error:
            return Built(version, failure=_describe(error, entry.folder))
        return Built(version, destination)

    def _list(self, folder: Path) -> list[Path]:
        return folders.list_files(folder, self.competition.build_limits.scratch, self.excluded)

    def _is_intact(self, key: str) -> bool:
        """False after an interrupted build, a power cut, or a trusted bot's writing to its own folder."""
        folder = self.store.build_folder(key)
        try:
            return self.store.build_fingerprint(key) == folders.fingerprint(folder, self._list(folder))
        except (FolderError, OSError):
            return False

    def _run(self, entry: Entry, copy: Path, destination: Path) -> BuildResult:
        seconds = self.competition.build_seconds
        if entry.build:
            screen.note(f"Building {entry.name}...")
        if entry.build and self.sandbox:
            sandbox = dataclasses.replace(self.sandbox, limits=self.competition.build_limits)
            try:
                return build(entry.build, copy, destination, sandbox, seconds)
            except SandboxError as error:  # the machine's fault, and not the bot's
                raise CommandError(f"cannot build {entry.name}: {error}") from None
        copy.rename(destination)
        return _build_trusted(entry.build, destination, seconds) if entry.build else BuildResult(None, "")


def _build_trusted(command: str, folder: Path, seconds: float) -> BuildResult:
    with tempfile.NamedTemporaryFile() as output:
        script = f"exec >{shlex.quote(output.name)} 2>&1 </dev/null\n{command}"
        process = PlainProcess(Program.in_folder(script, folder))
        with process.popen:
            try:
                code = process.popen.wait(seconds)
                failure = describe_exit(code) if code else None
            except subprocess.TimeoutExpired:
                failure = f"took more than {seconds:g} s"
            finally:
                process.stop()
        output.seek(max(0, output.seek(0, os.SEEK_END) - _OUTPUT_KEPT))
        return BuildResult(failure, output.read().decode(errors="replace"))


def _describe(error: FolderError | OSError, folder: Path) -> str:
    if isinstance(error, FolderError):
        return f"its folder {error}"
    file = str(error.filename or "").removeprefix(f"{folder}/")
    return f"its folder cannot be copied: {error.strerror} ({quote(file)})"
