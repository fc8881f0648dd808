"""`scopa rules`."""

from typing import Annotated

import typer

from scopa.cli.commands import rule_options as flags


def rules(
    preset: Annotated[str | None, typer.Argument(metavar="[PRESET]", help=flags.PRESET_HELP)] = None,
    target: flags.Target = None,
    capture: flags.Capture = None,
    leftovers: flags.Leftovers = None,
    kings_redeal: flags.KingsRedeal = None,
    napola: flags.Napola = None,
    re_bello: flags.ReBello = None,
) -> None:
    """Explain the rules of a preset, with any of them changed."""
    from scopa.cli.game.rulebook import preset_list, rulebook
    from scopa.cli.game.terminal import Terminal

    chosen = flags.resolve_rules(
        preset,
        target=target,
        capture=capture,
        leftovers=leftovers,
        kings_redeal=kings_redeal,
        napola=napola,
        re_bello=re_bello,
    )
    Terminal().print(rulebook(chosen) + ([] if preset else preset_list()))
