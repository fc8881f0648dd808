"""Lists what programs may rely on, one fact a line: python -m tests.compatibility.surface"""

import dataclasses
import dis
import enum
import functools
import importlib
import inspect

from prometheus_client.metrics import MetricWrapperBase
from typer.main import get_command

from scopa.cli.app import app
from scopa.server import metrics

MODULES = [
    "engine",
    "client",
    "client.ladders",
    "bot",
    "bot.expert",
    "bot.analysis",
    "bot.arena",
    "bot.environment",
]


def arguments(name, function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, each in enumerate(parameters):
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        yield f"{name}({stars}{each.name})" + ("" if each.kind >= each.KEYWORD_ONLY else f" at {place}")
    required = [
        each.name for each in parameters if each.default is each.empty and "VAR" not in each.kind.name
    ]
    yield f"{name} requires ({', '.join(required)})"


def members(name, kind):
    if issubclass(kind, enum.Enum):
        yield from (f"{name}.{each.name} = {each.value!r}" for each in kind)
    elif dataclasses.is_dataclass(kind):
        yield from (f"{name}.{each.name}" for each in dataclasses.fields(kind) if each.name[0] != "_")
    yield from (f"{name}.{each} at {place}" for place, each in enumerate(getattr(kind, "_fields", ())))
    if inspect.isfunction(start := vars(kind).get("__init__")):  # the attributes that it sets
        stored = (each.argval for each in dis.get_instructions(start) if each.opname == "STORE_ATTR")
        yield from (f"{name}.{each}" for each in stored if each[0] != "_")
    for member, value in vars(kind).items():
        function = value.__func__ if isinstance(value, staticmethod | classmethod) else value
        if member == "__init__" and name.startswith(("scopa.bot", "scopa.client.Tls", "scopa.engine.Move")):
            yield from arguments(name, function)  # of the classes that users make themselves
        elif isinstance(value, property | functools.cached_property) and not member.startswith("_"):
            yield f"{name}.{member}"
        elif inspect.isfunction(function) and not member.startswith("_"):
            yield from arguments(f"{name}.{member}", function)


def python_names():
    for module in (importlib.import_module(f"scopa.{each}") for each in MODULES):
        for member in module.__all__:
            name, value = f"{module.__name__}.{member}", getattr(module, member)
            yield name
            if inspect.isclass(value):
                yield from members(name, value)
            elif inspect.isfunction(value):
                yield from arguments(name, value)


def flags(command, name):
    yield name
    for option in command.params:
        variable = f" ${option.envvar}" if option.envvar else ""
        yield from (
            f"{name} {flag}{variable}" for flag in option.opts + option.secondary_opts if flag[0] == "-"
        )
    for word, each in getattr(command, "commands", {}).items():
        yield from flags(each, f"{name} {word}")


def metric_names():
    for metric in vars(metrics).values():
        if isinstance(metric, MetricWrapperBase | metrics.Durations):
            [family] = metric.collect()
            yield f"metric {family.name} {family.type} ({', '.join(getattr(metric, '_labelnames', ()))})"


def surface():
    return {*python_names(), *flags(get_command(app), "scopa"), *metric_names()}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
