"""Lets many commands share a group of flags that is declared once.

A group is a function from the flags to one value. A command asks for that value with one parameter:

    def _size(width: Annotated[int, Option()] = 80, height: Annotated[int, Option()] = 24) -> Size: ...

    SizeFlags = Annotated[Size, FlagGroup(_size)]

    def draw(*, size: SizeFlags) -> None: ...

Typer knows nothing of groups, so every command is registered through `with_flag_groups`. A group's function
may itself take a group.
"""

import functools
import inspect
from collections.abc import Callable, Iterable
from inspect import Parameter
from typing import Annotated, Any


class FlagGroup:
    """`build` makes the value. The flags are its parameters, or else `flags`, which it gets by keyword.

    `flags` is not iterated until a command needs them, so a generator can put off a slow import.
    """

    def __init__(self, build: Callable[..., object], flags: Iterable[Parameter] | None = None) -> None:
        self._build, self._flags = build, flags

    @functools.cached_property
    def _parameters(self) -> list[Parameter]:
        flags = self._flags
        return list(inspect.signature(self._build).parameters.values() if flags is None else flags)

    def flags(self) -> list[Parameter]:
        """The parameters as Typer is to see them, with each inner group replaced by its own flags."""
        flags = []
        for parameter in self._parameters:
            group = _group_of(parameter)
            flags += group.flags() if group else [parameter.replace(kind=Parameter.KEYWORD_ONLY)]
        return flags

    def build(self, values: dict[str, Any]) -> object:
        arguments = {
            parameter.name: group.build(values) if (group := _group_of(parameter)) else values[parameter.name]
            for parameter in self._parameters
        }
        return self._build(**arguments)


def flag(name: str, kind: Any, option: object, default: object = None) -> Parameter:
    """The parameter `name: Annotated[kind, option] = default`, for a group that is made from a table."""
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=Annotated[kind, option], default=default)


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """`command` as a function of plain flags, for Typer."""
    group = FlagGroup(command)

    @functools.wraps(command)
    def run(**values: Any) -> None:
        group.build(values)

    flags = group.flags()
    run.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in flags}
    return run


def _group_of(parameter: Parameter) -> FlagGroup | None:
    metadata = getattr(parameter.annotation, "__metadata__", ())
    return next((each for each in metadata if isinstance(each, FlagGroup)), None)
