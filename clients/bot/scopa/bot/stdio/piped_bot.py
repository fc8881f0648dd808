"""One seat's stdio bot: asks it for moves, and starts it again after a fault."""

import math
from pathlib import Path
from time import monotonic
from typing import BinaryIO, NamedTuple, Self

from scopa.bot.exits import describe_crash
from scopa.bot.program import Program
from scopa.bot.sandbox import Sandbox, SandboxedProcess
from scopa.bot.sandbox.limits import over_limit
from scopa.bot.stdio.answers import Answers
from scopa.bot.stdio.deadlock import only_waits_for_input
from scopa.bot.stdio.faults import BotFault, FaultKind
from scopa.bot.stdio.log import BotLog
from scopa.bot.stdio.pipes import Pipes
from scopa.bot.stdio.plain_process import PlainProcess
from scopa.bot.turn_line import encode_turn
from scopa.engine import Move, View

START_TIME = 10.0  # seconds that a new process has to begin reading
_START_POLL = 0.005  # seconds between checks on whether it has
_DEADLOCK_POLL = 0.5  # seconds between checks on whether it waits for us
_AFTER_EACH_LINE = "after each line that it reads, it must print a move and then flush its output"


class Answer(NamedTuple):
    move: Move
    seconds: float  # to take from the bot's clock


class _Running(NamedTuple):
    process: PlainProcess | SandboxedProcess
    pipes: Pipes
    answers: Answers


class PipedBot:
    """Plays one match at a time. In a `sandbox` it runs only on `core`, and only during `ask`.

    What it prints, apart from moves, is added to `log`.
    """

    def __init__(
        self,
        program: Program,
        sandbox: Sandbox | None = None,
        *,
        core: int | None = None,
        log: Path | BinaryIO | None = None,
        start_time: float = START_TIME,
    ) -> None:
        self._program, self._sandbox, self._core, self._start_time = program, sandbox, core, start_time
        self._output_limit = sandbox.limits.output if sandbox else math.inf
        self._log = BotLog(log)
        self._running: _Running | None = None
        self._loading = self._new_match = True
        self.answered = False  # whether it has ever given a legal move

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def stderr(self) -> str:
        """The end of what its latest process printed, apart from moves."""
        return self._log.tail

    def start(self) -> None:
        """Starts the process unless it is running. Raises SandboxError."""
        self._started()

    def check_starts(self, seconds: float) -> None:
        """Raises BotFault if the process ends within `seconds`, as after a mistake in its command."""
        running = self._started()
        if running.pipes.closes_within(seconds):
            raise self._end_with(running, None)

    def new_match(self) -> None:
        self._new_match = True
        self._log.new_match()

    def ask(self, view: View, timeout: float | None) -> Answer:
        """The bot's move. The time that a new process takes to begin reading is not counted.

        Raises BotFault, after which the next call starts a new process unless the bot only resigned.
        """
        process, pipes, answers = running = self._started()
        try:
            answers.start_turn()
            pipes.send(encode_turn(view, self._new_match))
            self._new_match = False
            process.resume()
            answer = self._wait_for_answer(running, view, math.inf if timeout is None else timeout)
        except EOFError:
            raise self._end_with(running, None) from None
        except BotFault as fault:
            if fault.kind is not FaultKind.RESIGNED:
                raise self._end_with(running, fault) from None
            self._end_turn(running)
            raise
        self._end_turn(running)
        self.answered = True
        return answer

    def stop(self) -> None:
        if self._running:
            self._stop(self._running)

    def _started(self) -> _Running:
        if not self._running:
            sandbox, program = self._sandbox, self._program
            process = sandbox.start(program, self._core) if sandbox else PlainProcess(program)
            self._running = _Running(process, Pipes(process.popen, self._log), Answers(self._log))
            self._loading = self._new_match = True
            self._log.new_process()
        return self._running

    def _wait_for_answer(self, running: _Running, view: View, timeout: float) -> Answer:
        process, pipes, answers = running
        began = now = last_check = monotonic()
        deadline = began + (self._start_time if self._loading else timeout)
        while True:
            data = pipes.receive(min(deadline - now, _START_POLL if self._loading else _DEADLOCK_POLL))
            now = monotonic()
            if self._loading and pipes.bytes_read_by_bot():
                self._loading, began, deadline = False, now, now + timeout
            if data and (move := answers.feed(data, view)):
                # An answer that was waiting when we woke up late is in time.
                return Answer(move, 0.0 if self._loading else min(now - began, timeout))
            if pipes.bytes_received > self._output_limit:
                raise BotFault(FaultKind.LIMIT, f"it {over_limit(self._output_limit, 'output in one turn')}")
            if now >= deadline:
                raise BotFault(FaultKind.TIMEOUT, self._why_no_answer(running))
            if now - last_check >= _DEADLOCK_POLL:
                last_check = now
                if not pipes.bytes_waiting() and only_waits_for_input(process.session) and pipes.is_quiet():
                    cause = answers.mistake() or _AFTER_EACH_LINE
                    raise BotFault(FaultKind.TIMEOUT, f"it waits for more input without answering: {cause}")

    def _end_turn(self, running: _Running) -> None:
        self._loading = False
        running.process.pause()
        if running.process.exceeded_limit():
            raise self._end_with(running, None)

    def _why_no_answer(self, running: _Running) -> str:
        if self._program.is_strategy:
            return f"it did not load within {self._start_time:g} s" if self._loading else "its time ran out"
        if self._loading:
            return f"it did not read its input within {self._start_time:g} s of starting"
        if running.pipes.bytes_waiting():
            return "its time ran out: it had stopped reading its input"
        cause = running.answers.mistake() or "it is too slow, or does not flush its output after each line"
        return f"its time ran out with no answer: {cause}"

    def _end_with(self, running: _Running, fault: BotFault | None) -> BotFault:
        """Stops the process, and gives the fault to report: a limit, or else `fault`, or else a crash."""
        code = self._stop(running)
        if limit := running.process.exceeded_limit("" if fault else self.stderr):
            return BotFault(FaultKind.LIMIT, f"it {limit}")
        if fault:
            return fault
        reason = describe_crash(code, self.stderr)
        if code == 0:
            reason += f"; {running.answers.mistake() or 'a bot must keep reading lines until its input ends'}"
        return BotFault(FaultKind.CRASH, reason)

    def _stop(self, running: _Running) -> int:
        self._running = None
        code = running.process.stop()
        running.pipes.close()
        return code
