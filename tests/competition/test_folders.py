import os

import pytest

from scopa.cli.competition.folders import FolderError, copy_files, fingerprint, list_files


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bot" / "lib").mkdir(parents=True)
    (tmp_path / "bot" / "lib" / "a.py").write_text("one")
    return tmp_path / "bot"


def version(folder):
    return fingerprint(folder, list_files(folder, 100))


def test_each_change_to_a_bots_files_is_another_version(folder):
    file, seen = folder / "lib" / "a.py", [version(folder)]
    dates = file.stat().st_atime_ns, file.stat().st_mtime_ns
    for change in (
        lambda: (file.write_text("two"), os.utime(file, ns=dates)),
        lambda: file.chmod(0o755),
        lambda: file.rename(folder / "a.py"),
        lambda: (folder / ".settings").touch(),
        lambda: (folder / os.fsdecode(b"caf\xe9")).symlink_to("a.py"),
        lambda: (folder / "lib").rmdir(),
    ):
        change()
        seen.append(version(folder))
    assert len(set(seen)) == len(seen)


def test_dates_and_what_tools_leave_behind_are_no_change(folder):
    before = version(folder)
    os.utime(folder / "lib" / "a.py", (1, 1))
    for name in (".git", "lib/__pycache__"):
        (folder / name).mkdir()
        (folder / name / "file").touch()
    assert version(folder) == before


def test_a_copy_follows_no_link_and_waits_for_no_pipe(folder, tmp_path):
    (tmp_path / "answers").write_text("secret")
    (folder / "file").symlink_to("../answers")
    (folder / "up").symlink_to("..")
    os.mkfifo(folder / "pipe")
    copy_files(folder, list_files(folder, 100), copy := tmp_path / "elsewhere" / "copy")
    assert sorted(each.name for each in copy.iterdir()) == ["file", "lib", "up"]
    assert not (copy / "file").exists()
    assert version(copy) == version(folder)


def test_a_folder_that_is_too_large_or_too_deep_is_refused(folder):
    with pytest.raises(FolderError, match="holds more than"):
        list_files(folder, 2)
    folder.joinpath(*"d" * 101).mkdir(parents=True)
    with pytest.raises(FolderError, match="100 levels"):
        list_files(folder, 100)
