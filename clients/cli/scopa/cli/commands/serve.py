"""`scopa serve`. Its flags and their variables are generated from the fields of `Settings`."""

import functools
import importlib
import sys
from dataclasses import Field, fields
from inspect import Parameter
from typing import Annotated, Any

import typer

from scopa.cli.commands.flag_groups import FlagGroup, flag
from scopa.cli.errors import CommandError
from scopa.server.setting_types import Origins, SettingsError, Text, setting_of
from scopa.server.settings import Settings


def _flag_group(settings_class: Any) -> FlagGroup:
    flags = {field.name: _flag(field) for field in fields(settings_class)}

    def build(**values: object) -> object:
        try:
            return settings_class(**{field: _joined(values[each.name]) for field, each in flags.items()})
        except SettingsError as error:
            raise CommandError(str(error), 2) from None

    return FlagGroup(build, flags.values())


def _flag(field: "Field[Any]") -> Parameter:
    setting = setting_of(field.type)
    if setting is None:  # a dataclass of further settings
        return flag(field.name, field.type, _flag_group(field.type))
    name = setting.name or field.name
    option = typer.Option(
        f"--{name.replace('_', '-')}",
        envvar=f"SCOPA_{name.upper()}",
        help=setting.help,
        metavar=setting.metavar,
        parser=functools.partial(_parse, setting) if isinstance(setting, Text) else None,
        show_default=field.default != (),
        case_sensitive=False,
    )
    if isinstance(setting, Origins):
        return flag(name, list[str], option, field.default)
    # With a parser, the type only tells Typer that the flag takes one value.
    return flag(name, str if isinstance(setting, Text) else field.type, option, field.default)


def _joined(value: object) -> object:
    """A flag that may be repeated gives a list, with a tuple for each time that it was used."""
    return tuple(each for given in value for each in given) if isinstance(value, list) else value


def _parse(setting: Text, text: object) -> object:
    if not isinstance(text, str):  # Typer passes the default through here too
        return text
    try:
        return setting.parse(text)
    except SettingsError as error:
        raise typer.BadParameter(str(error)) from None


def _import_structlog_without_rich() -> None:
    """structlog imports Rich and Pygments if it can, which is slow. The server's logs use neither."""
    modules: dict[str, Any] = sys.modules
    if "rich" not in modules:
        modules["rich"] = None  # makes its import fail
        try:
            importlib.import_module("structlog")
        finally:
            del modules["rich"]


def serve(settings: Annotated[Settings, _flag_group(Settings)]) -> None:
    """Run the game service.

    It prints `listening on HOST:PORT` when it is ready, and with --http-listen the web client's address.
    Times are seconds, or written 90s, 10m, 12h, 30d.
    """
    _import_structlog_without_rich()
    from scopa.cli.service import run_service

    run_service(settings)
