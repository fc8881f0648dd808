"""Running `scopa ladder`, and finding the processes that it started."""

import contextlib
import json
import os
import subprocess
import uuid
from pathlib import Path

from tests.harness import SCOPA, scopa

BOTS = Path(__file__).with_name("bots.py")
# A stdio bot that starts quickly. It prints the first legal move, which is the second string of each line.
FIRST_MOVE = """stdio:sed -u 's/[^[]*."//; s/".*//' """
# Matches of one deal, on a clock that a loaded machine cannot run out.
QUICK = ("--target", 1, "--clock", "60+1", "--patience", 120)


def ladder(*args, code=0, **options):
    """The JSON of a ladder that is run to its end."""
    done = scopa("ladder", *args, "--json", **options)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def by_bot(result):
    return {standing["bot"]: standing for standing in result["standings"]}


class Runner:
    """A ladder in the background. Whatever it starts inherits a mark in its environment."""

    def __init__(self, *args, stall_at="inf", **options):
        self._mark = uuid.uuid4().hex
        self.process = subprocess.Popen(
            [SCOPA, "ladder", *map(str, args)],
            env={**os.environ, "LADDER_MARK": self._mark, "STALL_AT": str(stall_at), "SCOPA_LIFELINE": "1"},
            text=True,
            **{"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )

    def stop(self, how):
        """Gives the exit code, stdout and stderr."""
        self.process.send_signal(how)
        self.process.wait(60)
        output = self.process.communicate(timeout=60)
        return self.process.returncode, *output

    def processes(self):
        """The command lines of those that are alive."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if self._mark.encode() in (folder / "environ").read_bytes():
                    found.append((folder / "cmdline").read_text().replace("\0", " "))
        return found
