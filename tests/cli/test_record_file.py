"""Adding a record to a user's file leaves both readable, or is refused and leaves the file alone."""

import dataclasses
import json
import resource
import subprocess

import pytest

from scopa.cli.errors import CommandError
from scopa.cli.game.record_file import append_record, check_appendable
from scopa.engine import Match, Record, format_record, parse_records
from tests.harness import SCOPA, scopa

OLD, NEW = (
    dataclasses.replace(Record.of(Match.start(seed=1), ["Győző", "bo"]), match_id=name)
    for name in ("old", "new")
)
LINE = format_record(OLD)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "games.jsonl"


@pytest.mark.parametrize(
    "text", [LINE, f"\ufeff{LINE}\r\n", f"{LINE}\n# my best match", json.dumps(json.loads(LINE), indent=2)]
)
def test_a_record_is_added_once_on_a_line_of_its_own(file, text):
    file.write_bytes(text.encode())
    check_appendable(file)
    append_record(file, NEW.match_id, format_record(NEW))
    append_record(file, NEW.match_id, format_record(NEW))
    data = file.read_bytes()
    assert data.startswith(text.encode()) and data.endswith(f"\n{format_record(NEW)}\n".encode())
    assert [record.match_id for record in parse_records(data)] == ["old", "new"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (LINE.encode("utf-16"), "UTF-16"),
        ("".encode("utf-16"), "UTF-16"),
        (LINE.encode("utf-16-le"), "not text in UTF-8"),
        (f"[{LINE}]".encode(), "JSON array"),
        (LINE[:100].encode(), "not a record"),
        (b"Shopping list", "not a record"),
    ],
)
def test_a_file_that_would_be_damaged_is_refused_before_and_after_the_match(file, data, cause):
    file.write_bytes(data)
    with pytest.raises(CommandError, match=cause):
        check_appendable(file)
    with pytest.raises(CommandError, match=f"{cause}.*`scopa export new` gives the record"):
        append_record(file, NEW.match_id, format_record(NEW))
    assert file.read_bytes() == data


def test_no_match_starts_if_its_record_could_not_be_kept(file, state_home):
    file.write_text(LINE, encoding="utf-16")
    done = scopa("play", "--record", file)
    assert (done.returncode, done.stdout) == (2, "") and "UTF-16" in done.stderr and not state_home.exists()


def test_a_write_that_fails_half_way_is_undone(file):
    file.write_text(LINE)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(LINE) + 50, limits[1]))
    try:
        with pytest.raises(CommandError, match="File too large"):
            append_record(file, NEW.match_id, format_record(NEW))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert file.read_text() == LINE


@pytest.mark.parametrize(("encoding", "code", "lines"), [("utf-8", 0, 2), ("utf-16", 2, 1)])
def test_output_that_the_shell_appends_starts_on_a_new_line(file, encoding, code, lines):
    file.write_text("{}", encoding=encoding)
    with file.open("ab") as output:
        done = subprocess.run([SCOPA, "replay", "-", "--json"], input=LINE.encode(), stdout=output)
    assert (done.returncode, len([*map(json.loads, file.read_text(encoding).splitlines())])) == (code, lines)
