"""Finds the strategy that a user names: a built-in one, or `file.py:Class`."""

import contextlib
import functools
import importlib
import importlib.util
import inspect
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from scopa.bot.baseline import Greedy, Random
from scopa.bot.strategy import Strategy

BUILT_IN = ("random", "greedy", "hard", "expert")  # weakest first
LEVELS = {"easy": "random", "medium": "greedy"}


class StrategyError(ValueError):
    """A strategy cannot be found or loaded."""


def strategy_name(spec: str) -> str:
    """The built-in name, or that of the class. It checks what it can without running any code."""
    if path_and_name := _split(spec):
        return path_and_name[1]
    name = spec.strip().lower()
    name = LEVELS.get(name, name)
    if name not in BUILT_IN:
        choices = ", ".join([*BUILT_IN, *LEVELS])
        raise StrategyError(f"unknown strategy {spec!r}: choose from {choices}, or give file.py:Class")
    if name in ("hard", "expert") and not importlib.util.find_spec("numba"):
        _expert()  # for its error, which says what to install
    return name


def check_class_is_named(spec: str) -> None:
    """Catch a mistyped class without running its file, for a caller that leaves that to another process."""
    if path_and_name := _split(spec):
        path, name = path_and_name
        with contextlib.suppress(OSError):
            text = path.read_text(encoding="utf-8", errors="replace")
            if not re.search(rf"\b{name}\b|import\s+\*", text):
                classes = ", ".join(re.findall(r"(?m)^\ufeff?class\s+(\w+)", text))
                raise StrategyError(f"{path.name} has no class {name}" + (classes and f": it has {classes}"))


def load_strategy(spec: str, seed: int | None = None) -> Callable[[], Strategy]:
    """What makes the strategy, once for each match and seat. A class gets `seed=` only if it takes one."""
    name = strategy_name(spec)
    kind: Callable[..., Strategy]
    if path_and_name := _split(spec):
        kind = _load_class(*path_and_name)
    elif name in ("hard", "expert"):
        _expert().warm_up()
        kind = getattr(_expert(), name.title())
    else:
        kind = Random if name == "random" else Greedy
    signature = inspect.signature(kind)
    parameter = signature.parameters.get("seed")
    wanted = parameter and (seed is not None or parameter.default is parameter.empty)
    arguments = {"seed": seed} if wanted else {}
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise StrategyError(f"{name} must need no arguments but seed: {error}") from None
    return functools.partial(kind, **arguments)


def describe(error: BaseException) -> str:
    """An exception from somebody's strategy in one line, with the place where it was raised."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"SyntaxError: {error.msg} ({Path(error.filename).name}, line {error.lineno})"
    text = traceback.format_exception_only(error)[0].strip()[:200]
    frames = traceback.extract_tb(error.__traceback__)[1:]
    return f"{text} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else text


def _expert() -> Any:
    try:
        return importlib.import_module("scopa.bot.expert")
    except ImportError as error:
        raise StrategyError(str(error)) from None


def _split(spec: str) -> tuple[Path, str] | None:
    file, _, name = (part.strip() for part in spec.rpartition(":"))
    if name.lower().endswith(".py") or (file and not name.isidentifier()):
        raise StrategyError(f"name the class too: write file.py:Class, not {spec!r}")
    if not file:
        return None
    path = Path(file).expanduser()
    if path.suffix != ".py" or not path.is_file():
        raise StrategyError(f"there is no Python file {file!r}")
    return path, name


def _load_class(path: Path, name: str) -> Callable[..., Strategy]:
    path = path.resolve()
    # A name of its own, so that a file called random.py does not replace the standard library's.
    spec = importlib.util.spec_from_file_location(f"scopa_strategy_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # it may import its neighbours
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise StrategyError(f"cannot load {path.name}: {describe(error)}") from None
    classes: dict[str, Any] = {key: each for key, each in vars(module).items() if inspect.isclass(each)}
    able = [key for key, each in classes.items() if callable(getattr(each, "choose", None))]
    if name in able:
        if inspect.iscoroutinefunction(classes[name].choose):
            raise StrategyError(f"{name}.choose must be a plain method, not an async one")
        return cast("Callable[..., Strategy]", classes[name])
    if name in classes:
        raise StrategyError(f"{name} in {path.name} has no method choose(view)")
    raise StrategyError(f"{path.name} has no class {name}" + (f": it has {', '.join(able)}" if able else ""))
