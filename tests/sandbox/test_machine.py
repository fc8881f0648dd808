"""What the sandbox needs of a machine, and what it leaves there."""

from pathlib import Path

import pytest

from scopa.bot.program import Program
from scopa.bot.sandbox import Limits, Sandbox, SandboxError
from scopa.bot.sandbox.cgroups import Cgroups, own_cgroups
from tests.sandbox.playing import require


@pytest.mark.parametrize(
    ("bwrap", "advice"),
    [
        (None, "apt install bubblewrap"),
        ("bwrap: Unknown option --disable-userns", "bubblewrap 0.8 or later"),
        ("bwrap: No permissions to create new namespace", r"new namespace\). Allow user namespaces"),
    ],
)
def test_without_a_sandbox_it_says_what_to_install_or_enable(tmp_path, monkeypatch, bwrap, advice):
    if bwrap:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho '{bwrap}' >&2; exit 1")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SandboxError, match=advice):
        Sandbox().check()


def test_a_bots_cgroups_are_beneath_ours_and_are_removed():
    require("bwrap")
    parents, ours = own_cgroups(), Path("/proc/self/cgroup").read_text()
    assert ("cgroups limit" in Sandbox().check()) == ({"memory", "pids"} <= parents.keys())
    process = Sandbox().start(Program.stdio("cat"))
    with process.popen:
        names = {
            line.rpartition("/")[2] for line in Path(f"/proc/{process.session}/cgroup").read_text().split()
        }
        made = [parent / name for parent in parents.values() for name in names if "scopa-bot" in name]
        assert len(made) == len(parents) and all(folder.is_dir() for folder in made)
        process.stop()
    assert not any(folder.exists() for folder in made) and Path("/proc/self/cgroup").read_text() == ours


def test_version_2_is_used_for_the_controllers_that_our_cgroup_hands_down(tmp_path):
    """On a mock of the files, because a machine has each controller in only one version."""
    ours = tmp_path / "fs" / "ladder"
    ours.mkdir(parents=True)
    (ours / "cgroup.subtree_control").write_text("memory pids\n")
    (tmp_path / "cgroup").write_text("0::/ladder\n")
    (tmp_path / "mountinfo").write_text(f"30 24 0:26 / {ours.parent} rw shared:4 - cgroup2 cgroup2 rw\n")
    assert own_cgroups(tmp_path) == {"memory": ours, "pids": ours}
    cgroups = Cgroups(Limits(), 80, own_cgroups(tmp_path))
    (cgroups.folders["memory"] / "memory.events").write_text("max 3\noom 1\noom_kill 1\n")
    assert cgroups.exceeded_limit() == "went over its limit of 512 MiB of memory"
