"""The flags that choose a preset and change its rules, made from the engine's table of options.

The engine is imported only when a command needs these flags, so that `scopa --help` starts quickly.
"""

from collections.abc import Iterator
from enum import StrEnum
from inspect import Parameter
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from scopa.cli.commands.flag_groups import FlagGroup, flag
from scopa.cli.errors import CommandError

if TYPE_CHECKING:
    from scopa.engine import Rules


class RuleChoice(NamedTuple):
    """The rules that the flags ask for, and which of the flags were given."""

    rules: "Rules"
    preset: str | None
    options: tuple[str, ...]


def _choice(preset: str | None, **options: object) -> RuleChoice:
    from scopa.engine import Rules, RulesError

    try:
        rules = Rules.of("family" if preset is None else preset, **options)
    except RulesError as error:
        raise CommandError(str(error), exit_code=2) from None
    return RuleChoice(rules, preset, tuple(name for name, value in options.items() if value is not None))


def _flags(preset_is_argument: bool) -> Iterator[Parameter]:
    from scopa.engine.rules import OPTIONS, PRESETS

    default, *others = PRESETS
    presets = _one_of([f"{default} (the default)", *others])
    if preset_is_argument:
        yield flag("preset", str | None, typer.Argument(metavar="[PRESET]", help=presets))
    else:
        yield flag("preset", str | None, typer.Option("--rules", metavar="PRESET", help=presets))
    for name, rule in OPTIONS.items():
        word = name.replace("_", "-")
        if rule.kind is bool:
            yield flag(name, bool | None, typer.Option(f"--{word}/--no-{word}", help=rule.option))
        elif issubclass(rule.kind, StrEnum):
            choices = _one_of([each.replace("_", "-") for each in rule.kind])
            option = typer.Option(f"--{word}", metavar="KIND", help=f"{rule.option}: {choices}")
            yield flag(name, str | None, option)
        else:
            yield flag(name, int | None, typer.Option(f"--{word}", metavar="N", help=rule.option))


def _one_of(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}."


RuleFlags = Annotated[RuleChoice, FlagGroup(_choice, _flags(preset_is_argument=False))]
RuleFlagsAfterPreset = Annotated[RuleChoice, FlagGroup(_choice, _flags(preset_is_argument=True))]
