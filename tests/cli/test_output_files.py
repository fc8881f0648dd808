"""A file that a user names is written whole, or left as it was."""

import subprocess
import sys

import pytest

from scopa.cli.errors import CommandError
from scopa.cli.output_files import replacing


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "disk full"), CommandError)],
)
def test_a_write_that_fails_leaves_the_old_file(tmp_path, failure, raised):
    path = tmp_path / "records.jsonl"
    path.write_text("old")
    with pytest.raises(raised), replacing(path) as file:
        file.write("new" * 10_000)
        raise failure
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path):
    path, link = tmp_path / "table.csv", tmp_path / "latest.csv"
    path.write_text("old", encoding="utf-16")
    path.chmod(0o600)
    link.symlink_to(path)
    with replacing(link) as file:
        file.write("Győző")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (
        True,
        "Győző".encode(),
        0o600,
    )


def test_what_a_file_held_is_set_aside_unless_nothing_would_be_lost(tmp_path):
    path, set_aside = tmp_path / "table.csv", []
    path.touch()
    for text in ("first", "second", "second", "third"):
        with replacing(path, set_aside.append) as file:
            file.write(text)
    assert {each.name: each.read_text() for each in [*set_aside, path]} == {
        "table.csv.~1~": "first",
        "table.csv.~2~": "second",
        "table.csv": "third",
    }


def test_writing_to_redirected_stdout_keeps_what_was_printed(tmp_path):
    program = (
        "import pathlib, scopa.cli.output_files as files; print('table', flush=True)\n"
        "with files.replacing(pathlib.Path('/dev/stdout')) as file: file.write('csv')"
    )
    with (tmp_path / "out").open("w") as out:
        subprocess.run([sys.executable, "-c", program], stdout=out, check=True)
    assert (tmp_path / "out").read_text() == "table\ncsv"
