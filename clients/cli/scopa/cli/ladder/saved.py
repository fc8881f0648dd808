"""What an unfinished run leaves on disk, so that `--resume` can continue it.

A run's folder holds the plan. For a private ladder it also has the finished matches. For a ladder on a
server it has the tokens and, if the command started that server, its database.
"""

import contextlib
import fcntl
import json
import os
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from scopa.cli.errors import CommandError
from scopa.cli.ladder.plan import Bot, Plan, needs_server
from scopa.cli.tokens import state_directory
from scopa.client import TimeControl
from scopa.client.ladders import Sprt
from scopa.engine import Rules

_FILE = "run.json"
_KEPT_DAYS = 30


@dataclass
class Saved:
    folder: Path
    plan: Plan
    server: str | None  # None unless it is a shared one
    private: bool = False  # it is played without any server
    directory: str = field(default_factory=os.getcwd)  # the bots' paths are relative to this
    secret: str = ""  # the source of its request ids on a server
    tokens: dict[str, str] = field(default_factory=dict)  # by player
    ladder_id: str = ""

    def write(self) -> None:
        rules = self.plan.rules
        plan = {**self.plan._asdict(), "rules": {"preset": rules.preset, **rules.overrides}}
        draft = self.folder / f"{_FILE}.new"
        with _reporting(), draft.open("w") as file:
            json.dump({**asdict(self), "folder": None, "plan": plan}, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.folder / _FILE)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


@contextlib.contextmanager
def new_run(plan: Plan, server: str | None) -> Iterator[Saved]:
    folder = _runs() / secrets.token_hex(8)
    with _reporting():
        folder.mkdir(mode=0o700, parents=True)
        for old in _runs().iterdir():
            with contextlib.suppress(OSError), _locked(old):
                if time.time() - old.stat().st_mtime > _KEPT_DAYS * 86400:
                    shutil.rmtree(old)
    with _locked(folder, wait=True):
        private = not needs_server(plan.bots, server)
        yield Saved(folder, plan, server, private, secret="" if private else secrets.token_hex(20))


@contextlib.contextmanager
def interrupted_run(terms: Mapping[str, object], server: str | None) -> Iterator[Saved]:
    """The latest run from this directory whose plan has these terms, and that no process is running."""
    found = []
    for file in _runs().glob(f"*/{_FILE}"):
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):  # deleted, or in another format
            found.append((file.stat().st_mtime, _read(file)))
    for _, saved in sorted(found, key=lambda each: -each[0]):
        same = terms.items() <= saved.plan._asdict().items() and bool(saved.server) >= bool(server)
        if same and Path(saved.directory) == Path.cwd():
            with contextlib.ExitStack() as stack:
                try:
                    stack.enter_context(_locked(saved.folder))
                except OSError:
                    continue
                saved.server = server or saved.server  # the user may name another replica
                yield saved
                return
    raise CommandError(
        f"no ladder {'with these bots and options ' if terms else ''}was interrupted in this directory", 2
    )


def _runs() -> Path:
    return state_directory() / "ladders"


def _read(file: Path) -> Saved:
    fields = json.loads(file.read_text())
    plan = Plan(**fields["plan"])
    plan = plan._replace(
        bots=tuple(Bot(*bot) for bot in plan.bots),
        rules=Rules.of(**fields["plan"]["rules"]),
        clock=plan.clock and TimeControl(*plan.clock),
        sprt=plan.sprt and Sprt(*plan.sprt),
    )
    return Saved(**{**fields, "folder": file.parent, "plan": plan})


@contextlib.contextmanager
def _locked(folder: Path, wait: bool = False) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(f"cannot keep the ladder's state in {_runs()}: {error.strerror}") from None
