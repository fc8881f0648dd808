"""The sandbox as an ordinary user has it: with no privileges, and usually with no cgroups."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.harness import ROOT
from tests.sandbox.playing import require

NOBODY = 65534


def as_nobody(home):
    """What to put before a command. In a mount namespace of its own, it is let through to this Python."""
    needed = {Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve(), ROOT}
    closed = {folder for path in needed for folder in path.parents if not folder.stat().st_mode & 0o001}
    command = ["bwrap", "--dev-bind", "/", "/", "--die-with-parent", "--cap-add", "ALL"]
    for folder in sorted(closed):
        command += ["--tmpfs", folder]
    for path in sorted(needed):
        command += ["--dir", path, "--ro-bind", path, path]
    user = [
        f"--reuid={NOBODY}",
        f"--regid={NOBODY}",
        "--clear-groups",
        "--inh-caps=-all",
        "--bounding-set=-all",
    ]
    return [
        *command,
        "setpriv",
        *user,
        "env",
        f"HOME={home}",
        f"TMPDIR={home}",
        "USER=nobody",
        "LOGNAME=nobody",
    ]


if os.getuid() == 0:  # or else the guards have run without root already

    def test_the_guards_hold_without_root():
        require("bwrap", "setpriv")
        with tempfile.TemporaryDirectory() as home:
            os.chown(home, NOBODY, NOBODY)
            tests = ["tests/sandbox/test_guards.py", "-q", "-p", "no:cacheprovider", "-p", "pytest_timeout"]
            environment = {
                name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")
            }
            done = subprocess.run(
                [*as_nobody(home), sys.executable, "-m", "pytest", *tests],
                cwd=ROOT,
                env=environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
                capture_output=True,
                text=True,
            )
        assert done.returncode == 0 and "skipped" not in done.stdout, done.stdout + done.stderr
