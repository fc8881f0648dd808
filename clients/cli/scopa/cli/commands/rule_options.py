"""The flags that choose a preset and change its rules. Each but the preset defaults to None."""

from typing import TYPE_CHECKING, Annotated

import typer

from scopa.cli.errors import CommandError

if TYPE_CHECKING:
    from scopa.engine import Rules

PRESET_HELP = "family (the default), classic, trio, pairs, scopone, scientifico, assi or quindici."

Preset = Annotated[str | None, typer.Option("--rules", metavar="PRESET", help=PRESET_HELP)]
Target = Annotated[int | None, typer.Option("--target", metavar="N", help="Points to win; 11 by default.")]
Capture = Annotated[
    str | None, typer.Option("--capture", metavar="KIND", help="sum, ace-takes-all or fifteen.")
]
Leftovers = Annotated[
    str | None, typer.Option("--leftovers", metavar="WHO", help="last-player or last-capturer.")
]
KingsRedeal = Annotated[
    bool | None, typer.Option("--kings-redeal/--no-kings-redeal", help="Deal again on three kings.")
]
Napola = Annotated[bool | None, typer.Option("--napola/--no-napola", help="Score the run AD 2D 3D...")]
ReBello = Annotated[bool | None, typer.Option("--re-bello/--no-re-bello", help="Score a point for KD.")]


def resolve_rules(preset: str | None, **options: object) -> "Rules":
    """The rules that the flags ask for. A wrong one ends the command with the valid choices."""
    from scopa.engine import Rules, RulesError

    try:
        return Rules.of("family" if preset is None else preset, **options)
    except RulesError as error:
        raise CommandError(str(error), exit_code=2) from None
