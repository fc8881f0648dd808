"""`scopa replay`."""

from typing import Annotated

import typer

from scopa.cli.commands.screen_flags import DeckName


def replay(
    source: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="Records, - for standard input, or the ID of a match played here."
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Only referee: a line of JSON a match.")] = False,
    analyse: Annotated[
        bool, typer.Option("--analyse", "--analyze", help="Mark the costliest mistakes.")
    ] = False,
    deck: DeckName = "french",
) -> None:
    """Step through a match record, or referee it.

    Every move is checked, and so is the seed against its published hash. A bad record exits with 1.
    """
    from scopa.cli.game.replay import replay

    replay(source, as_json, analyse, deck)
