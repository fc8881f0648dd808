"""Finds the strategy that a user names: a built-in one, or `file.py:Class`."""

import ast
import functools
import importlib
import importlib.util
import inspect
import re
import sys
import traceback
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from scopa.bot.baseline import Greedy, Random
from scopa.bot.compiled import has_numba
from scopa.bot.strategy import Strategy

BUILT_IN = ("random", "greedy", "hard", "expert")  # weakest first
COMPILED = ("hard", "expert")
LEVELS = {"easy": "random", "medium": "greedy"}


class StrategyError(ValueError):
    """A strategy cannot be found or loaded."""


def strategy_name(spec: str) -> str:
    """The built-in name, or that of the class. It checks what it can without running any code."""
    if path_and_name := split_spec(spec):
        return path_and_name[1]
    name = spec.strip().lower()
    name = LEVELS.get(name, name)
    if name not in BUILT_IN:
        choices = ", ".join([*BUILT_IN, *LEVELS])
        raise StrategyError(f"unknown strategy {spec!r}: choose from {choices}, or give file.py:Class")
    if name in COMPILED and not has_numba():
        _expert()  # raises an error that says what to install
    return name


def check_class_is_named(spec: str) -> None:
    """Catch a mistyped class without running its file, for a caller that runs it in another process."""
    if not (path_and_name := split_spec(spec)):
        return
    path, name = path_and_name
    try:
        source = path.read_bytes()
        text = unicodedata.normalize("NFKC", source.decode(errors="replace"))
        if re.search(rf"(?<!\w){name}(?!\w)|import\s+\*", text):
            return
        classes = [node for node in ast.parse(source, path.name).body if isinstance(node, ast.ClassDef)]
    except (OSError, SyntaxError, ValueError) as error:
        raise _cannot_load(path, error) from None
    if name not in (each.name for each in classes):
        raise _no_class(path, name, [each.name for each in classes if _may_have_choose(each)])


def load_strategy(spec: str, seed: int | None = None) -> Callable[[], Strategy]:
    """A function that creates the strategy. A class is given `seed=` only if it takes that argument."""
    name = strategy_name(spec)
    kind: Callable[..., Strategy]
    if path_and_name := split_spec(spec):
        kind = _load_class(*path_and_name)
    elif name in COMPILED:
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


def split_spec(spec: str, cwd: Path = Path()) -> tuple[Path, str] | None:
    """The file and the class of `file.py:Class`, or None for a plain name."""
    file, _, name = (part.strip() for part in spec.rpartition(":"))
    if name.lower().endswith(".py") or (file and not name.isidentifier()):
        raise StrategyError(f"name the class too: write file.py:Class, not {spec!r}")
    if not file:
        return None
    path = cwd / Path(file).expanduser()
    if path.suffix != ".py" or not path.is_file():
        raise StrategyError(f"there is no Python file {file!r}")
    return path, unicodedata.normalize("NFKC", name)  # as Python does with the names in a file


def _load_class(path: Path, name: str) -> Callable[..., Strategy]:
    path = path.resolve()
    # A name of its own, so that a file called random.py does not replace the standard library's.
    spec = importlib.util.spec_from_file_location(f"scopa_strategy_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that it can import the files beside it
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise _cannot_load(path, error) from None
    classes: dict[str, Any] = {key: each for key, each in vars(module).items() if inspect.isclass(each)}
    strategies = [key for key, each in classes.items() if callable(getattr(each, "choose", None))]
    if name in strategies:
        if inspect.iscoroutinefunction(classes[name].choose):
            raise StrategyError(f"{name}.choose must be a plain method, not an async one")
        declared = getattr(classes[name], "supports_rules", None)
        if declared is not None and not _takes_one_argument(declared):
            raise StrategyError(f"{name}.supports_rules must be a @staticmethod that takes the rules")
        return cast("Callable[..., Strategy]", classes[name])
    if name in classes:
        raise StrategyError(f"{name} in {path.name} has no method choose(view)")
    raise _no_class(path, name, strategies)


def _takes_one_argument(function: Any) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    return True


def _may_have_choose(node: ast.ClassDef) -> bool:
    return bool(node.bases) or any(getattr(each, "name", None) == "choose" for each in node.body)


def _cannot_load(path: Path, error: BaseException) -> StrategyError:
    return StrategyError(f"cannot load {path.name}: {describe(error)}")


def _no_class(path: Path, name: str, strategies: list[str]) -> StrategyError:
    others = f": it has {', '.join(strategies)}" if strategies else ""
    return StrategyError(f"{path.name} has no class {name}{others}")
