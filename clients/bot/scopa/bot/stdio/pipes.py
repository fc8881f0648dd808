"""The three pipes to a bot's process. Nothing that the bot does can make a call wait past its time-out."""

import array
import contextlib
import fcntl
import os
import select
import subprocess
import termios

from scopa.bot.stdio.log import BotLog

_CHUNK = 1 << 16


class Pipes:
    def __init__(self, popen: subprocess.Popen[bytes], log: BotLog) -> None:
        assert popen.stdin and popen.stdout and popen.stderr
        self._files, self._log = (popen.stdin, popen.stdout, popen.stderr), log
        self._stdin, self._stdout, self._stderr = (file.fileno() for file in self._files)
        self._unsent, self._bytes_sent = b"", 0
        self.bytes_received = 0  # on stdout and stderr, since the last `send`
        self._poll = select.poll()
        self._poll.register(self._stdout, select.POLLIN)
        self._poll.register(self._stderr, select.POLLIN)
        for file in self._files:
            os.set_blocking(file.fileno(), False)

    def send(self, data: bytes) -> None:
        """What does not fit in the pipe is sent during `receive`."""
        self._unsent += data
        self.bytes_received = 0
        self._write()
        if self._unsent:
            self._poll.register(self._stdin, select.POLLOUT)

    def receive(self, timeout: float) -> bytes:
        """What came on stdout, which may be nothing. Raises EOFError when the bot has closed it."""
        data = b""
        for descriptor, _ in self._poll.poll(max(timeout, 0) * 1000):
            try:
                if descriptor == self._stdout:
                    data = self._read_stdout()
                elif descriptor == self._stderr:
                    if not self._read_stderr():
                        self._poll.unregister(descriptor)
                else:
                    self._write()
                    if not self._unsent:
                        self._poll.unregister(descriptor)
            except BlockingIOError:  # a bot can open our end of a pipe, through /proc, and empty it first
                continue
        return data

    def is_quiet(self) -> bool:
        """Whether `receive` has nothing to do."""
        return not self._poll.poll(0)

    def closes_within(self, seconds: float) -> bool:
        closed = select.poll()
        closed.register(self._stdout, select.POLLHUP)
        return bool(closed.poll(seconds * 1000))

    def bytes_read_by_bot(self) -> int:
        return self._bytes_sent - self.bytes_waiting()

    def bytes_waiting(self) -> int:
        """How much of its input the bot has not read."""
        count = array.array("i", [0])
        fcntl.ioctl(self._stdin, termios.FIONREAD, count)
        return count[0]

    def close(self) -> None:
        with contextlib.suppress(BlockingIOError):
            self._read_stderr()
        for file in self._files:
            file.close()

    def _write(self) -> None:
        try:
            count = os.write(self._stdin, self._unsent)
        except BlockingIOError:
            return
        except BrokenPipeError:  # `receive` will find that the bot has ended
            count = len(self._unsent)
        self._unsent = self._unsent[count:]
        self._bytes_sent += count

    def _read_stdout(self) -> bytes:
        if not (data := os.read(self._stdout, _CHUNK)):
            raise EOFError
        self.bytes_received += len(data)
        return data

    def _read_stderr(self) -> bool:
        data = os.read(self._stderr, _CHUNK)
        self.bytes_received += len(data)
        self._log.write(data)
        return bool(data)
