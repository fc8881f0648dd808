"""Compiled kernels are kept wherever there is room, and found by any machine that can run them."""

import shutil

import pytest

from scopa.bot import compiled
from scopa.bot.expert import jit


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the expert's sources, with no compiled code anywhere."""
    shutil.copytree(compiled._SOURCES, tmp_path / "expert", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(compiled, "_SOURCES", tmp_path / "expert")
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "expert"


def successor(number):
    return number + 1


def has_to_compile():
    function = jit.entry(successor)
    assert function(1) == 2
    return bool(function.stats.cache_misses)


def test_code_is_kept_until_any_kernel_changes(package):
    assert [has_to_compile(), has_to_compile()] == [True, False]
    with (package / "board.py").open("a") as source:
        source.write("# changed\n")
    assert has_to_compile()


def test_it_falls_back_to_the_users_cache_and_then_to_compiling_every_time(package, tmp_path, monkeypatch):
    (package / "__pycache__").touch()  # a file in the way stops even root
    assert [has_to_compile(), has_to_compile()] == [True, False]
    assert len(list((tmp_path / "cache/scopa").iterdir())) == 1
    monkeypatch.setenv("XDG_CACHE_HOME", str(package / "__pycache__"))
    assert [has_to_compile(), has_to_compile()] == [True, True]


def test_a_file_that_was_cut_short_is_compiled_again(package):
    assert has_to_compile()
    (path,) = (package / "__pycache__").iterdir()
    path.write_bytes(path.read_bytes()[:100])
    assert [has_to_compile(), has_to_compile()] == [True, False]


def test_code_for_another_processor_is_used_only_if_it_is_the_portable_one(package, monkeypatch):
    def written_for(cpu):
        with monkeypatch.context() as patch:
            patch.setenv("NUMBA_CPU_NAME", cpu)
            patch.setenv("NUMBA_CPU_FEATURES", "")
            return compiled.files_to_write("successor")[0]

    assert written_for("znver5") not in compiled.files_to_read("successor")
    assert written_for(compiled.PORTABLE_CPU) in compiled.files_to_read("successor")
    monkeypatch.setattr(compiled, "PORTABLE_CPU", "x86-64-v3")
    monkeypatch.setattr(compiled, "_X86_64_V3", ("a feature that this machine lacks",))
    assert written_for("x86-64-v3") not in compiled.files_to_read("successor")
