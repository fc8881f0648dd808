"""The last release, taken from git history and run with today's third-party packages."""

import subprocess
import sysconfig
import tomllib
import venv
from pathlib import Path

from tests.harness import ROOT, missing

COMMIT = "68062761841e0ed45a76fea8b9c47585691eb8da"  # change this after each release


class Release:
    """The released source in `tree`, and a virtual environment whose only Scopa is that source."""

    def __init__(self, directory):
        self.tree, environment = directory / "tree", directory / "venv"
        archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
        if archive.returncode:
            missing(f"the release, which `git fetch --unshallow` gets ({archive.stderr.decode().strip()}),")
        self.tree.mkdir()
        subprocess.run(["tar", "-x", "-C", self.tree], input=archive.stdout, check=True)

        # Scopa is a namespace package, so PYTHONPATH would mix both versions. Python does not read the .pth
        # files of a folder that another .pth file adds, which leaves out today's editable install.
        venv.create(environment, symlinks=True)
        project = tomllib.loads((self.tree / "pyproject.toml").read_text())
        folders = project["tool"]["hatch"]["build"]["targets"]["wheel"]["dev-mode-dirs"]
        paths = [*(self.tree / folder for folder in folders), sysconfig.get_path("purelib")]
        site_packages = Path(sysconfig.get_path("purelib", vars={"base": environment}))
        (site_packages / "release.pth").write_text("".join(f"{path}\n" for path in paths))
        self.python = environment / "bin/python"

    def command(self, *args):
        """The command line of the released `scopa ARGS`."""
        return [self.python, "-P", "-m", "scopa.cli", *map(str, args)]

    def scopa(self, *args, input=""):
        """Run the released command, which must succeed, and give its output."""
        return _output_of(self.command(*args), input)

    def script(self, path, *args):
        """Run a Python script against the released packages, and give its output."""
        return _output_of([self.python, "-P", path, *args], "")


def _output_of(command, input):
    done = subprocess.run(command, input=input, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
