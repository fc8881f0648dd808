"""Remembers a token for each server and name, in files that only their owner can read.

Before it registers, a process saves the secret id of its request, unless another process has saved one.
Processes that register one name at the same time therefore send the same request and get the same token,
and one that crashes before saving the token gets it again.
"""

import contextlib
import hashlib
import os
import secrets
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from scopa.cli.errors import CommandError
from scopa.client import Client, ScopaError
from scopa.engine.names import are_similar, name_key

_LONGEST_STEM = 240  # most file systems allow 255 bytes in a name


def state_directory() -> Path:
    base = Path(os.environ.get("XDG_STATE_HOME", ""))
    return (base if base.is_absolute() else Path.home() / ".local" / "state") / "scopa"


async def sign_in(client: Client, server: str, name: str) -> str:
    """Make `client` act as `name`, registering that name if need be. Gives the token."""
    server = server.lower().replace("localhost:", "127.0.0.1:")
    folder = state_directory() / "tokens"
    stem = _file_stem(name, server)
    token_file, request_file = folder / f"{stem}.token", folder / f"{stem}.request"
    try:
        had_token = False
        for file in _token_files(token_file, name, server):
            if token := _read(file):
                owner = await _owner(client, token)
                if owner and name_key(owner) == name_key(name):
                    return token
                had_token = had_token or owner is None
        # There is no token, or the server no longer knows it, for example because its database was reset.
        client.use_token(None)
        with contextlib.suppress(FileExistsError):
            _write(request_file, secrets.token_urlsafe(24), os.link)
        try:
            token = await client.register(name, request_id=_read(request_file))
        except ScopaError as error:
            if error.reason in ("NAME_TAKEN", "REQUEST_ID_REUSED", "REGISTRATION_CLOSED"):
                raise CommandError(_refused(name, error, had_token)) from None
            raise
        if not await _owner(client, token):
            raise CommandError(_refused(name, None, had_token=True))
        _write(token_file, token, os.replace)
        if similar := [saved for saved, _ in _saved_names(folder, server) if are_similar(saved, name)]:
            print(f"scopa: {name} is a new player. Did you mean {similar[0]}?", file=sys.stderr, flush=True)
    except OSError as error:
        raise CommandError(f"cannot keep a token in {folder}: {error.strerror}") from None
    return token


def _refused(name: str, error: ScopaError | None, had_token: bool) -> str:
    if had_token:
        return f"the token of {name} is no longer valid: ask the administrator for a new one, and use --token"
    if error and error.reason == "REGISTRATION_CLOSED":
        return "this server does not register new players: ask its administrator for a token, and use --token"
    if error and "looks like" in error.message:
        return f"{error.message}: choose another with --name"
    return f"the name {name} is taken on this server: choose another with --name, or give its --token"


def _file_stem(name: str, server: str) -> str:
    stem = _quoted(name_key(name), server)
    return stem if len(stem) <= _LONGEST_STEM else hashlib.sha256(stem.encode()).hexdigest()


def _quoted(name: str, server: str) -> str:
    return quote(f"{name}@{server[-64:]}", safe="@", errors="replace")


def _token_files(usual: Path, name: str, server: str) -> Iterator[Path]:
    """Where the token may be. Version 1.0 named the file after the name as it was typed, cut short."""
    yield usual
    cut_short = _quoted(name.lower()[:64], server)[:_LONGEST_STEM]
    yield usual.with_name(f"{cut_short}.token")
    yield from (
        file for saved, file in _saved_names(usual.parent, server) if name_key(saved) == name_key(name)
    )


def _saved_names(folder: Path, server: str) -> Iterator[tuple[str, Path]]:
    """Each name that has a token for `server`, with its file."""
    for file in folder.glob("*.token"):
        name, _, file_server = unquote(file.stem).rpartition("@")
        if file_server == server[-64:]:
            yield name, file


async def _owner(client: Client, token: str) -> str | None:
    """Make `client` use `token`. Gives the name of its player, or None if it is not valid."""
    try:
        client.use_token(token)
        return await client.whoami()
    except ValueError:
        return None
    except ScopaError as error:
        if error.reason != "TOKEN_INVALID":
            raise
        return None


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except FileNotFoundError:
        return ""


def _write(path: Path, text: str, publish: Callable[[str, Path], None]) -> None:
    """Write a temporary file, which `publish` links or renames to `path`, so that no reader sees a part."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)  # with mode 0600
    try:
        with os.fdopen(descriptor, "w") as file:
            file.write(text + "\n")
            file.flush()
            os.fsync(descriptor)
        publish(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
