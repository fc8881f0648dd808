"""The flags of the commands that show a match."""

from typing import Annotated, Literal

import typer

Pace = Annotated[
    float, typer.Option(metavar="SECONDS", min=0, max=60, help="How long a move shows before the next.")
]
DEFAULT_PACE = 0.8

DeckName = Annotated[
    Literal["french", "italian"],
    typer.Option("--deck", envvar="SCOPA_DECK", case_sensitive=False, help="The suits and figures to show."),
]
