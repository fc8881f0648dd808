"""Remembers a token for each server and name, in files that only their owner can read.

Before it registers, a process saves the request's secret id, unless another has saved one. So processes
that race for one name all send the same request and get the same token, and a crash loses nothing.
"""

import contextlib
import os
import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from scopa.cli.errors import CommandError
from scopa.client import Client, ScopaError


def state_directory() -> Path:
    base = Path(os.environ.get("XDG_STATE_HOME", ""))
    return (base if base.is_absolute() else Path.home() / ".local" / "state") / "scopa"


async def sign_in(client: Client, server: str, name: str) -> str:
    """Make `client` act as `name`, registering that name if need be. Gives the token."""
    server = server.lower().replace("localhost:", "127.0.0.1:")
    folder = state_directory() / "tokens"
    stem = quote(f"{name.lower()[:64]}@{server[-64:]}", safe="@", errors="replace")[:240]
    token_file, request_file = folder / f"{stem}.token", folder / f"{stem}.request"
    try:
        token = _read(token_file)
        if token and await _works(client, token):
            return token
        # There is no token, or the server has forgotten it, as one does whose database was reset.
        client.use_token(None)
        with contextlib.suppress(FileExistsError):
            _write(request_file, secrets.token_urlsafe(24), os.link)
        try:
            token = await client.register(name, request_id=_read(request_file))
        except ScopaError as error:
            if error.reason in ("NAME_TAKEN", "REQUEST_ID_REUSED", "REGISTRATION_CLOSED"):
                raise CommandError(_refused(name, error, had_token=bool(token))) from None
            raise
        if not await _works(client, token):
            raise CommandError(_refused(name, None, had_token=True))
        _write(token_file, token, os.replace)
    except OSError as error:
        raise CommandError(f"cannot keep a token in {folder}: {error.strerror}") from None
    return token


def _refused(name: str, error: ScopaError | None, had_token: bool) -> str:
    if had_token:
        return f"the token of {name} is no longer valid: ask the administrator for a new one, and use --token"
    if error and error.reason == "REGISTRATION_CLOSED":
        return "this server does not register new players: ask its administrator for a token, and use --token"
    return f"the name {name} is taken on this server: choose another with --name, or give its --token"


async def _works(client: Client, token: str) -> bool:
    try:
        client.use_token(token)
        await client.whoami()
    except ValueError:
        return False
    except ScopaError as error:
        if error.reason != "TOKEN_INVALID":
            raise
        return False
    return True


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except FileNotFoundError:
        return ""


def _write(path: Path, text: str, publish: Callable[[str, Path], None]) -> None:
    """The file appears whole or not at all."""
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
