"""Reads a competition's file. It reports every mistake at once, each with its line."""

import contextlib
import dataclasses
import difflib
import math
import os
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from scopa.bot import BUILT_IN, StrategyError, strategy_name
from scopa.bot.sandbox.limits import MIB
from scopa.cli.commands.clock_flag import parse_clock
from scopa.cli.competition.definition import MOST_BOTS, MOST_MATCHES, Competition, Entry, default_plan
from scopa.cli.competition.toml_file import Key, TomlError, TomlFile, parse_toml
from scopa.cli.errors import CommandError
from scopa.cli.ladder.plan import Bot, Plan, two_sided
from scopa.cli.player_names import NAME_RULE, is_bot_name
from scopa.engine import Rules, RulesError
from scopa.engine.errors import quote
from scopa.engine.names import name_key, normal_name
from scopa.engine.rules import OPTIONS
from scopa.engine.text import printable

_LONGEST_FILE, _LONGEST_TEXT = MIB, 10_000  # bytes, and characters of a command or a path
_MOST_MISTAKES = 20  # that are shown


class _Number(NamedTuple):
    low: int
    high: int
    whole: bool = True


_KINDS = {str: "text in quotes", bool: "true or false", dict: "a table"}
_MEBIBYTES, _SECONDS = _Number(1, 1 << 20), _Number(1, 86400, whole=False)
# What each key takes. One that takes `object` is checked where it is read.
_TOP: dict[str, object] = {
    "bots": dict,
    "rules": object,
    "clock": object,
    "limits": dict,
    "pairs": _Number(1, MOST_MATCHES // 2),
    "budget": _Number(2, MOST_MATCHES),
    "untrusted": bool,
    "fresh_decks": bool,
    "seed": _Number(-(1 << 63), (1 << 63) - 1),
    "results": str,
}
_BOT = {"folder": str, "build": str, "run": str, "strategy": str}
_PATHS_AND_COMMANDS = {*_BOT, "results"}  # the system gets these in UTF-8, whatever the locale
_RULES = {"preset": str} | dict.fromkeys(OPTIONS, object)
_LIMITS = {
    **dict.fromkeys(("scratch_mib", "output_mib", "folder_mib"), _MEBIBYTES),
    # The sandbox itself needs a little of these.
    **dict.fromkeys(("memory_mib", "build_memory_mib"), _MEBIBYTES._replace(low=16)),
    "processes": _Number(4, 10_000),
    "start_seconds": _SECONDS,
    "build_seconds": _SECONDS,
}
_TABLES: dict[str, Mapping[str, object]] = {
    "above the first table": _TOP,
    "under [limits]": _LIMITS,
    "under [rules]": _RULES,
    "under [bots.NAME]": _BOT,
}


def read_competition(path: Path, *, needs_folders: bool = True) -> Competition:
    """Without `needs_folders`, the bots' folders may be missing, as they are on an entrant's machine."""
    try:
        with path.open("rb") as file:
            data = file.read(_LONGEST_FILE + 1)
    except OSError as error:
        raise CommandError(f"cannot read {path}: {error.strerror}", 2) from None
    if len(data) > _LONGEST_FILE:
        raise CommandError(f"{path} is larger than 1 MiB, which is the most for a competition's file", 2)
    try:
        reader = _Reader(path, parse_toml(data), needs_folders)
    except TomlError as error:
        raise mistakes_in(path, [(error.line, str(error))]) from None
    competition = reader.competition()
    if reader.mistakes:
        raise mistakes_in(path, reader.mistakes)
    return competition


def mistakes_in(path: Path, mistakes: list[tuple[int, str]]) -> CommandError:
    """The error for some lines and their mistakes."""
    lines = [printable(f"{path}, line {line}: {text}") for line, text in sorted(mistakes)[:_MOST_MISTAKES]]
    if len(mistakes) > _MOST_MISTAKES:
        lines.append(f"{path} has {len(mistakes) - _MOST_MISTAKES:,} more mistakes")
    return CommandError("\nscopa: ".join(lines), 2)


def check_class_spec(spec: str) -> None:
    """Raises StrategyError. Whether the file and the class exist is for the bot's trial to say."""
    file, _, name = (part.strip() for part in spec.rpartition(":"))
    if not (file.endswith(".py") and name.isidentifier()):
        raise StrategyError(f"a strategy in a folder is written file.py:Class, not {quote(spec)}")
    if file.startswith(("/", "~")) or ".." in PurePath(file).parts:
        raise StrategyError(f"the file {quote(file)} must be inside the bot's folder, and named from there")


class _Reader:
    """A value with a mistake is noted and then treated as absent, so that reading can go on."""

    def __init__(self, path: Path, file: TomlFile, needs_folders: bool) -> None:
        self._path, self._file, self._needs_folders = path, file, needs_folders
        self.mistakes: list[tuple[int, str]] = []

    def competition(self) -> Competition:
        top = self._checked((), self._file.values, _TOP)
        limits = self._checked(("limits",), top.get("limits", {}), _LIMITS)
        entries = self._entries(top.get("bots", {}))
        if not self._file.values.get("bots"):
            self._note(
                ("bots",), "there are no bots: give each a table, such as [bots.ada], with folder and run"
            )
        if "budget" in top and "pairs" in top:
            self._note(("budget",), "give budget or pairs, not both")
        if top.get("budget", MOST_MATCHES) < 2 * len(entries):
            self._note(("budget",), f"budget must be at least {2 * len(entries)}: two matches for each bot")
        if top.get("pairs", 0) > (most := MOST_MATCHES // 2 // max(1, math.comb(len(entries), 2))):
            self._note(("pairs",), f"with {len(entries)} bots, pairs is at most {most:,}")
        results = self._relative(top["results"]) if "results" in top else self._path.with_suffix(".results")
        plan = self._plan(top)._replace(bots=tuple(entry.bot for entry in entries))
        competition = Competition(entries, plan, self._path, results, top.get("budget"))
        return _with_limits(competition, limits)

    def _plan(self, top: dict[str, Any]) -> Plan:
        plan = default_plan()
        untrusted = top.get("untrusted", True)
        plan = plan._replace(
            pairs=top.get("pairs", plan.pairs),
            seed=top.get("seed"),
            untrusted=untrusted,
            fresh_decks=top.get("fresh_decks", untrusted),
        )
        if "rules" in top:
            plan = plan._replace(rules=self._rules(top["rules"]))
        if "clock" in top:
            with self._noting("clock"):
                plan = plan._replace(clock=parse_clock(str(top["clock"]), for_people=False))
        for key, is_unsafe, danger in (
            ("seed", plan.seed is not None, "a bot that guessed the seed would know every deck"),
            ("fresh_decks", not plan.fresh_decks, "a bot could remember the cards of a duplicate pair"),
            ("clock", not plan.clock, "without a clock, one bot could stall the competition"),
        ):
            if untrusted and is_unsafe:
                self._note((key,), f"{danger}: remove this line, or set untrusted = false")
        return plan

    def _rules(self, value: object) -> Rules:
        rules = Rules.of()
        if not isinstance(value, str | dict):
            self._note(
                ("rules",), f'rules must be a preset, such as "classic", or a table; not {_show(value)}'
            )
            return rules
        options = self._checked(("rules",), value, _RULES) if isinstance(value, dict) else {"preset": value}
        with self._noting("rules", "preset"):
            rules = two_sided(Rules.of(options.pop("preset", rules.preset)))
        for name, option in options.items():
            with self._noting("rules", name):
                rules = Rules.of(**rules.as_options() | {name: option})
        return rules

    def _entries(self, tables: dict[str, Any]) -> tuple[Entry, ...]:
        entries, first_lines = [], dict[str, int]()
        for count, (written, table) in enumerate(tables.items(), 1):
            key, name = ("bots", written), normal_name(written)
            if count > MOST_BOTS:
                self._note(key, f"a competition takes at most {MOST_BOTS} bots")
                break
            if not is_bot_name(name):
                self._note(key, f"{quote(written)} cannot be a bot's name, which is {NAME_RULE}")
            elif name_key(name) in first_lines:
                self._note(key, f"the name {name} is taken on line {first_lines[name_key(name)]}")
            first_lines.setdefault(name_key(name), self._file.line_of(key))
            if not isinstance(table, dict):
                self._note(key, f"each bot needs a table of its own, such as [bots.ada], not {_show(table)}")
            elif entry := self._entry(key, name, table):
                entries.append(entry)
        return tuple(entries)

    def _entry(self, key: Key, name: str, table: dict[str, Any]) -> Entry | None:
        values = self._checked(key, table, _BOT)
        folder = self._relative(values["folder"]) if "folder" in values else None
        if folder and self._needs_folders and not os.path.isdir(folder):  # noqa: PTH112 - Path can raise
            self._note((*key, "folder"), f"there is no folder {str(folder)!r}")
        if len(values) < len(table):
            return None  # what it seems to lack may only be misspelt
        spec = values.get("run") or values.get("strategy", "")
        if ("run" in values) == ("strategy" in values):
            self._note(
                key, f"{name} needs either run, for a program, or strategy, for a class or a built-in bot"
            )
        elif not folder and ("run" in values or values.get("build") or ":" in spec or ".py" in spec):
            self._note(key, f'{name} needs a folder, such as folder = "{name}"')
        elif "strategy" in values:
            with self._noting(*key, "strategy"):
                if not folder:
                    spec = strategy_name(spec)
                elif spec.lower() in BUILT_IN:
                    raise StrategyError(f"{spec} is built in, so it takes no folder")
                else:
                    check_class_spec(spec)
        bot = Bot(name, "stdio" if "run" in values else "strategy", spec)
        line = self._file.line_of(key)
        return Entry(bot, folder and Path(os.path.realpath(folder)), values.get("build", ""), line)

    def _relative(self, path: str) -> Path:
        return self._path.parent / os.path.expanduser(path)  # noqa: PTH111 - Path raises for an unknown user

    def _checked(self, key: Key, table: dict[str, Any], kinds: Mapping[str, object]) -> dict[str, Any]:
        """The values whose keys are known and that are of the right kind."""
        good = {}
        for name, written in table.items():
            value = written.strip() if isinstance(written, str) else written
            if name not in kinds:
                self._note((*key, name), _unknown_key(name, kinds))
            elif wanted := _unless_it_is(kinds[name], value):
                self._note((*key, name), f"{name} must be {wanted}, not {_show(value)}")
            elif value == "" and name != "build":
                self._note((*key, name), f"{name} is empty")
            else:
                good[name] = os.fsdecode(value.encode()) if name in _PATHS_AND_COMMANDS else value
        return good

    @contextlib.contextmanager
    def _noting(self, *key: str) -> Iterator[None]:
        try:
            yield
        except (CommandError, RulesError, StrategyError) as error:
            self._note(key, str(error).removeprefix("--"))  # a flag and its key are read by the same code

    def _note(self, key: Key, mistake: str) -> None:
        self.mistakes.append((self._file.line_of(key), mistake))


def _with_limits(competition: Competition, values: dict[str, Any]) -> Competition:
    def sizes(**keys: str) -> dict[str, int]:
        return {field: values[key] * MIB for field, key in keys.items() if key in values}

    limits, plan = competition.limits, competition.plan
    return competition._replace(
        plan=plan._replace(patience=values.get("start_seconds", plan.patience)),
        limits=dataclasses.replace(
            limits,
            processes=values.get("processes", limits.processes),
            **sizes(memory="memory_mib", scratch="scratch_mib", output="output_mib"),
        ),
        build_limits=dataclasses.replace(
            competition.build_limits, **sizes(memory="build_memory_mib", scratch="folder_mib")
        ),
        build_seconds=values.get("build_seconds", competition.build_seconds),
    )


def _unless_it_is(kind: object, value: Any) -> str | None:
    """What `value` should have been, or None if it is of that kind."""
    if isinstance(kind, _Number):
        is_number = type(value) is int or (type(value) is float and not kind.whole)
        wanted = f"a {'whole ' * kind.whole}number from {kind.low:,} to {kind.high:,}"
        return None if is_number and kind.low <= value <= kind.high else wanted
    if isinstance(value, str) and (len(value) > _LONGEST_TEXT or "\0" in value):
        return f"at most {_LONGEST_TEXT:,} characters, none of them NUL"
    return next((words for each, words in _KINDS.items() if kind is each and type(value) is not each), None)


def _unknown_key(name: str, known: Mapping[str, object]) -> str:
    if place := next((place for place, keys in _TABLES.items() if name in keys), None):
        return f"{name} belongs {place}"
    if similar := difflib.get_close_matches(name.lower()[:100], known, 1):
        return f"unknown key {quote(name)}: did you mean {similar[0]}?"
    return f"unknown key {quote(name)}: the keys here are {', '.join(known)}"


def _show(value: object) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    return quote(value) if isinstance(value, str) else str(value).lower()[:40]
