"""`scopa backup`."""

from pathlib import Path
from typing import Annotated

import typer

from scopa.cli.errors import CommandError
from scopa.server.settings import Settings


def backup(
    file: Annotated[Path, typer.Argument(help="The new file to write.", metavar="FILE")],
    database: Annotated[
        str, typer.Option(envvar="SCOPA_DATABASE", help="The server's SQLite file.", metavar="PATH")
    ] = Settings.database,
) -> None:
    """Copy a server's SQLite database, even while it runs.

    The copy is checked, and holds every move acknowledged before it began. To restore it, stop the server
    and start it again with the copy as its --database.
    """
    from scopa.server.store.backup import BackupError, back_up

    try:
        matches = back_up(database.strip(), file.expanduser())
    except BackupError as error:
        raise CommandError(str(error)) from None
    print(f"wrote {file}, with {matches} match{'' if matches == 1 else 'es'}")
