"""The flags that choose how a ladder's results are shown and saved."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from scopa.cli.commands.flag_groups import FlagGroup
from scopa.cli.errors import CommandError

if TYPE_CHECKING:
    from scopa.cli.ladder.outputs import Outputs

Json = Annotated[bool, Option("--json", help="Print JSON in place of the table.")]


def _outputs(
    as_json: Json = False,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write the standings as CSV.")] = None,
    matches_csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write a row of CSV for each match.")
    ] = None,
    records: Annotated[
        Path | None, Option(metavar="FILE", help="Write each match's record, for scopa replay.")
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Write a report for a browser.")] = None,
    show: Annotated[
        str | None, Option(metavar="N,N", help="The matches that the report steps through.")
    ] = None,
) -> "Outputs":
    from scopa.cli.ladder.outputs import Outputs

    return Outputs(as_json, csv, matches_csv, records, report, _numbers(show or ""))


def _numbers(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[\s,]*([0-9]{1,9}([\s,]+|$))*", text):
        raise CommandError(f"--show takes the numbers of matches, as 3,17, not {text!r}", 2)
    return tuple(map(int, re.findall("[0-9]+", text)))


OutputFlags = Annotated["Outputs", FlagGroup(_outputs)]
