"""`scopa play --web`: starts a private server with bots, and opens its web client."""

import asyncio
import contextlib
import socket
import sys
import threading
import webbrowser
from pathlib import Path

from scopa.bot.compiled import NEED_NUMBA, has_numba, is_compiled
from scopa.bot.loading import COMPILED
from scopa.cli.errors import CommandError
from scopa.cli.processes import COMPILING_NOTICE, FOR_PEOPLE, local_server
from scopa.cli.tokens import state_directory

# A browser keeps a player's identity for each port, so the same port brings back the same matches.
_USUAL_PORT = 8420


async def play_in_browser() -> None:
    folder, port = state_directory() / "web", _free_port()
    address_file, url = folder / "address", f"http://127.0.0.1:{port}/"
    flags = (*FOR_PEOPLE, f"--http-listen=127.0.0.1:{port}")
    bots = ["random", "greedy", *(COMPILED if has_numba() else ())]
    if not has_numba():
        print(f"The hard and expert bots {NEED_NUMBA}.", file=sys.stderr)
    elif not is_compiled():
        print(COMPILING_NOTICE, file=sys.stderr)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        async with local_server(folder / "scopa.db", bots, *flags, greedy_while_compiling=True):
            address_file.write_text(url)
            print(f"Scopa is at {url}\nCtrl-C stops it. Your matches are kept.", flush=True)
            if port != _USUAL_PORT:
                print(
                    f"Port {_USUAL_PORT} is taken, so earlier matches do not show until it is free.",
                    flush=True,
                )
            # A browser that runs in the terminal returns only when it is closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            await asyncio.Future()
    except CommandError as error:
        if "another server is using it" not in str(error):
            raise
        _open_running_server(address_file)
    except OSError as error:
        raise CommandError(f"cannot keep matches in {folder}: {error.strerror}") from None


def _open_running_server(address_file: Path) -> None:
    if not address_file.exists():
        raise CommandError("Scopa is starting in another terminal")
    url = address_file.read_text()
    print(f"Scopa is already running at {url}", flush=True)
    webbrowser.open(url)


def _free_port() -> int:
    with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", _USUAL_PORT)):
        return _USUAL_PORT
    with socket.create_server(("127.0.0.1", 0)) as any_port:
        return int(any_port.getsockname()[1])
