"""A trusted bot's process."""

import contextlib
import os
import subprocess

from scopa.bot import process_tree
from scopa.bot.program import Program

_TIME_TO_EXIT = 0.5  # seconds after its input closes, in which a bot may save what it has learned


class PlainProcess:
    """Has the methods of a SandboxedProcess, but no limits, and it runs outside its turns too."""

    def __init__(self, program: Program) -> None:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("SCOPA_")}
        reader, writer = os.pipe()
        self._keep_alive = os.fdopen(writer, "wb")
        with os.fdopen(reader, "rb"):
            self.popen = subprocess.Popen(
                [*process_tree.wrapper(reader), "/bin/sh", "-c", program.command],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=program.cwd,
                env=inherited | program.variables,
                pass_fds=[reader],
                start_new_session=True,  # Ctrl-C reaches only us, and we stop the bot when we are ready
            )
        self.session = self.popen.pid

    def resume(self) -> None:
        pass

    def pause(self) -> None:
        pass

    def exceeded_limit(self, stderr: str = "") -> str | None:
        return None

    def stop(self) -> int:
        """Ends the process and its descendants, and gives its exit code."""
        assert self.popen.stdin
        self.popen.stdin.close()
        with self._keep_alive, contextlib.suppress(subprocess.TimeoutExpired):
            self.popen.wait(_TIME_TO_EXIT)
        return self.popen.wait()
