"""Stand-ins for a person: one at a pipe who answers when the test says, and one at an 80x24 terminal."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import threading

import pyte

from tests.forking import popen
from tests.harness import SCOPA, wait_until

ALWAYS_FIRST = "1\n" * 2000
RESULT = re.compile(r"wins? the match, \d+ to \d+")


class Person:
    """A running `scopa` command. `text` is what it has shown so far."""

    def _start(self, args, env, **streams):
        self.process = popen([SCOPA, *map(str, args)], env={**os.environ, **env}, **streams)
        self.raw = b""

    def _read_from(self, descriptor):
        def read():
            try:
                while data := os.read(descriptor, 65536):
                    self._take(data)
            except OSError:  # how a terminal says that its program has ended
                pass

        self._reader = threading.Thread(target=read, daemon=True)
        self._reader.start()

    def _take(self, data):
        self.raw += data

    def sees(self, pattern):
        try:
            return wait_until(lambda: re.search(pattern, self.text, re.MULTILINE))
        except AssertionError:
            raise AssertionError(f"{pattern!r} is not in:\n{self.text[-3000:]}") from None

    def ends(self):
        """Gives the exit code."""
        code = self.process.wait(60)
        self._reader.join(30)
        assert b"Traceback" not in self.raw, self.text
        return code

    def close(self):
        self.process.kill()
        self.process.wait()
        self._reader.join(30)


class AtPipe(Person):
    def __init__(self, *args, **env):
        self._start(
            args, env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0
        )
        self._read_from(self.process.stdout.fileno())

    @property
    def text(self):
        return self.raw.decode(errors="replace")

    def types(self, text):
        self.process.stdin.write(text.encode())
        return self

    def close(self):
        super().close()
        self.process.stdin.close()
        self.process.stdout.close()


class AtTerminal(Person):
    def __init__(self, *args, rows=24, **env):
        self.screen = pyte.Screen(80, rows)
        self._stream, self._lock = pyte.ByteStream(self.screen), threading.Lock()
        self._keys, tty = pty.openpty()
        fcntl.ioctl(tty, termios.TIOCSWINSZ, struct.pack("4H", rows, 80, 0, 0))
        unset = dict.fromkeys(("NO_COLOR", "COLUMNS", "LINES"), "")
        self._start(
            args,
            {**unset, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **env},
            stdin=tty,
            stdout=tty,
            stderr=tty,
        )
        os.close(tty)
        self._read_from(self._keys)

    def _take(self, data):
        with self._lock:
            super()._take(data)
            self._stream.feed(data)

    @property
    def text(self):
        with self._lock:
            return "\n".join(line.rstrip() for line in self.screen.display)

    def types(self, text):
        os.write(self._keys, text.encode())
        return self

    def close(self):
        super().close()
        os.close(self._keys)
