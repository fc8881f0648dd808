"""Reads a TOML file, and finds the line of each key, which `tomllib` does not tell."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from scopa.engine.errors import quote

Key = tuple[str, ...]  # with the tables that it is in

_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_CLOSING = re.compile(r"\"\"\"|'''|[]}]")  # what can end a value of several lines
# Plainer words for tomllib's commonest messages, by how they start.
_ADVICE = {
    ("Cannot declare", "Cannot overwrite", "Duplicate"): "this name is given twice",
    ("Invalid value", "Expected newline"): 'write a number, true, false, or text in straight quotes: "text"',
    ("Expected ']'",): 'a table starts as [bots.ada] or, with spaces, dots or accents, as [bots."josé"]',
    ("Unescaped '\\'", "Invalid hex"): "write / in a path, and put text with a \\ in single quotes",
    (
        "Illegal character '\\n'",
        "Found invalid character '\\n'",
        "Unterminated string",
        "Expected \"'",
    ): "a quote is not closed",
}


class TomlError(ValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


class TomlFile(NamedTuple):
    values: dict[str, Any]
    lines: dict[Key, int]  # where each key first appears, from 1

    def line_of(self, key: Key) -> int:
        """The line of `key` or, if the file lacks it, of the nearest table around it."""
        return self.lines.get(key) or (self.line_of(key[:-1]) if key else 1)


def parse_toml(data: bytes) -> TomlFile:
    """Raises TomlError."""
    encoding = json.detect_encoding(data)
    try:
        text = re.sub(r"\r\n?", "\n", data.decode(encoding))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        raise TomlError(line, "this is not UTF-8 text: save the file as UTF-8") from None
    lines, unfinished = _key_lines(text)
    try:
        return TomlFile(_loads(text), lines)
    except RecursionError:
        raise TomlError(unfinished, "this value is nested too deeply") from None
    except ValueError as error:
        place, cause = _PLACE.search(str(error)), _PLACE.sub("", str(error))
        advice = next((words for starts, words in _ADVICE.items() if cause.startswith(starts)), None)
        line = int(place[1]) if place and place[1] else unfinished
        written = quote(text.split("\n")[line - 1])  # which shows up characters such as a no-break space
        raise TomlError(line, f"cannot read {written}: {advice or cause}") from None


def _key_lines(text: str) -> tuple[dict[Key, int], int]:
    """The line of each key, and the first line that was not understood, or else the last line.

    A table's header, or a key with its value, is a TOML document by itself. So lines are gathered until
    they parse.
    """
    lines, found = text.split("\n"), dict[Key, int]()
    table: Key = ()
    start = 0
    for end, last in enumerate(lines):
        if end > start and not _CLOSING.search(last):
            continue
        try:
            keys = list(_keys(_loads("\n".join(lines[start : end + 1]))))
        except (ValueError, RecursionError):
            continue
        is_header = lines[start].lstrip().startswith("[")
        for key in keys:
            found.setdefault(key if is_header else table + key, start + 1)
        table, start = keys[-1] if is_header else table, end + 1
    return found, min(start + 1, len(text.rstrip().split("\n")))


def _loads(text: str) -> dict[str, Any]:
    values = tomllib.loads(text)
    repr(values)  # raises ValueError for a number with too many digits to show in a message
    return values


def _keys(table: dict[str, Any]) -> Iterator[Key]:
    for name, value in table.items():
        yield (name,)
        if isinstance(value, dict):
            yield from ((name, *inner) for inner in _keys(value))
