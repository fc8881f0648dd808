"""`scopa check-client` and `scopa protos`, for those who write a client of their own."""

from pathlib import Path
from typing import Annotated

import typer

from scopa.cli.errors import CommandError


def check_client(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="What starts your bot.")],
    only: Annotated[
        list[str] | None, typer.Option(metavar="CHECK", help="Run this check alone. May be repeated.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=3600, metavar="SECONDS", help="How long the bot may take to answer.")
    ] = 10,
    logs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the bot's output here, in a file for each check.")
    ] = None,
) -> None:
    """Tell whether a bot in any language follows the protocol.

    COMMAND is started anew for each check, with SCOPA_TOKEN, SCOPA_SERVER (gRPC) and SCOPA_HTTP_SERVER (the
    URL for Connect, gRPC-Web and WebSockets) in its environment. It must accept the matches that it is
    invited to, and play them. The exit code is 1 if a check fails.
    """
    from scopa.cli.check.session import run_checks
    from scopa.cli.connection import run

    if not run(run_checks(command, only or [], timeout, logs)):
        raise typer.Exit(1)


def protos(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put scopa/v1/*.proto.")],
) -> None:
    """Write out the .proto files, to generate a client from."""
    from importlib.resources import files

    from scopa.cli.output_files import replacing

    target = folder / "scopa" / "v1"
    sources = {
        each.name: each.read_text("utf-8")
        for each in files("scopa.v1").iterdir()
        if each.name.endswith(".proto")
    }
    try:
        target.mkdir(parents=True, exist_ok=True)
        for name in sorted(sources):
            with replacing(target / name) as file:
                file.write(sources[name])
            print(target / name)
    except OSError as error:
        raise CommandError(f"cannot write to {target}: {error.strerror}") from None
