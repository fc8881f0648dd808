"""Adds lines of JSON to a user's file without making it, or them, unreadable."""

import codecs
import contextlib
import os
import re
from pathlib import Path

from scopa.cli.errors import CommandError
from scopa.cli.output_files import check_writable
from scopa.engine import Record, RecordError, parse_records

_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# A record or a comment with no newline after it. Other text may be a prefix that a script has just printed.
_UNENDED_LINE = re.compile(rb"(\}|^(#|//|```).*)\Z", re.MULTILINE)
_NOT_UTF8 = "it is in UTF-16 or UTF-32, and records are written in UTF-8"


def check_appendable(path: Path) -> None:
    """Refuse a file that could not take a record. Call it before the match, when that costs nothing."""
    try:
        check_writable(path.resolve() if path.is_symlink() and not path.exists() else path)
        _read(path)
    except (OSError, RecordError) as error:
        raise CommandError(f"cannot add a record to {path}: {_cause(error)}", 2) from None


def append_record(path: Path, match_id: str, line: str) -> None:
    """Add a match's record on a line of its own, unless the file has that match already."""
    try:
        data, records = _read(path)  # again, since the file may have changed during the match
        if all(each.match_id != match_id for each in records):
            _append(path, f"{_missing_newline(data)}{line}\n")
    except (OSError, RecordError) as error:
        advice = f"`scopa export {match_id}` gives the record"
        raise CommandError(f"cannot add the record to {path}: {_cause(error)}; {advice}") from None


def prepare_stdout() -> None:
    """Before lines of JSON are printed: if the shell's `>>` adds them to a file, start them on a new line."""
    stdout = Path("/dev/stdout")
    with contextlib.suppress(OSError):
        if stdout.is_file() and stdout.stat().st_size:
            with stdout.open("rb") as file:
                if file.read(4).startswith(_WIDE_BOMS):
                    raise CommandError(f"cannot add to the output file: {_NOT_UTF8}", 2)
                file.seek(max(0, stdout.stat().st_size - 4096))
                if _UNENDED_LINE.search(file.read()):
                    print()


def _read(path: Path) -> tuple[bytes, list[Record]]:
    """The file's bytes and records. A pipe or a device counts as empty, and so does standard output."""
    if not path.is_file() or os.path.samestat(path.stat(), os.fstat(1)):
        return b"", []
    data = path.read_bytes()
    if data.startswith(_WIDE_BOMS):
        raise RecordError(_NOT_UTF8)
    if b"\0" in data:
        raise RecordError("it is not text in UTF-8")
    if data.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"["):
        raise RecordError("it starts as a JSON array does, and records are written one a line")
    try:
        return data, list(parse_records(data))
    except RecordError as error:
        raise RecordError(f"it holds something that is not a record ({error})") from None


def _append(path: Path, text: str) -> None:
    """If the disk fills up, the part that was written is removed again."""
    size = path.stat().st_size if path.is_file() else 0
    try:
        with path.open("a", encoding="utf-8") as file:
            file.write(text)
    except OSError:
        with contextlib.suppress(OSError):
            os.truncate(path, size)
        raise


def _missing_newline(data: bytes) -> str:
    return "\n" if data.removeprefix(codecs.BOM_UTF8)[-1:] not in (b"", b"\n") else ""


def _cause(error: OSError | RecordError) -> str:
    return str(error.strerror if isinstance(error, OSError) else error)
