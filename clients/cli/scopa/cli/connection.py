"""Connects a command to its server, and runs the command's event loop."""

import asyncio
import contextlib
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any, TypeVar

from scopa.bot.hosting.process import HostingError
from scopa.cli.errors import CommandError
from scopa.cli.player_names import login_name
from scopa.cli.remote import SERVER_NAME, Remote
from scopa.cli.tokens import sign_in
from scopa.client import Client, ScopaError, Tls, connect
from scopa.engine.names import name_key
from scopa.engine.text import printable

_T = TypeVar("_T")
_OnOutage = Callable[[ScopaError | None], None]


def report_outage(error: ScopaError | None) -> None:
    print(f"scopa: {error}; reconnecting" if error else "scopa: connected again", file=sys.stderr, flush=True)


@contextlib.asynccontextmanager
async def as_spectator(
    remote: Remote, *, patience: float | None = 60, on_outage: _OnOutage | None = report_outage
) -> AsyncIterator[Client]:
    """A client that registers nobody. It carries `remote.token` if there is one."""
    tls = None
    if remote.tls or remote.tls_ca or remote.tls_cert or remote.tls_key:
        name = os.environ.get(SERVER_NAME)
        tls = Tls(ca=remote.tls_ca, cert=remote.tls_cert, key=remote.tls_key, server_name=name)
    async with contextlib.AsyncExitStack() as stack:
        try:
            client = await stack.enter_async_context(
                connect(remote.address, token=remote.token, tls=tls, patience=patience, on_outage=on_outage)
            )
        except ValueError as error:
            raise CommandError(str(error), 2) from None
        yield client


@contextlib.asynccontextmanager
async def as_player(
    remote: Remote,
    name: str | None = None,
    *,
    remember_as: str | None = None,
    patience: float | None = 60,
    on_outage: _OnOutage | None = report_outage,
) -> AsyncIterator[Client]:
    """A client for the player of `remote.token`, or else for `name`, which by default is the login name.

    The token is saved under `remember_as` in place of the address, for a server whose port changes.
    """
    name = name.strip() if name else None
    async with as_spectator(remote, patience=patience, on_outage=on_outage) as client:
        if not remote.token:
            await sign_in(client, remember_as or remote.address, name or login_name())
        elif name_key(owner := await client.whoami()) != name_key(name or owner):
            raise CommandError(f"the token (--token or SCOPA_TOKEN) is that of {owner}, not {name}", 2)
        yield client


def run(
    main: Coroutine[Any, Any, _T],
    *,
    until_stopped: bool = False,
    stop_gently: Callable[[], None] | None = None,
) -> _T:
    """Run a command's coroutine. A ScopaError ends the command with its message.

    Ctrl-C and SIGTERM cancel the coroutine, and the exit code is then the shell's 130 or 143. It is 0
    for a command that runs `until_stopped`. If `stop_gently` is given, the first signal calls that instead.
    """
    signals: list[int] = []

    async def stoppable() -> _T:
        task = asyncio.ensure_future(main)

        def stop(number: int) -> None:
            signals.append(number)
            if stop_gently and len(signals) == 1:
                stop_gently()
            else:
                task.cancel()

        with contextlib.suppress(NotImplementedError):  # on Windows, Ctrl-C raises KeyboardInterrupt
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, stop, number)
        return await task

    try:
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            return runner.run(stoppable())
    except (ScopaError, HostingError) as error:
        raise CommandError(printable(str(error))) from None
    except UnicodeEncodeError as error:  # Python keeps an argument's invalid bytes as lone surrogates
        raise CommandError(
            f"{error.object[:40]!r} is not valid text: check your terminal's encoding", 2
        ) from None
    except (asyncio.CancelledError, KeyboardInterrupt):
        sys.exit(0 if until_stopped else 128 + (signals[0] if signals else signal.SIGINT))


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()
