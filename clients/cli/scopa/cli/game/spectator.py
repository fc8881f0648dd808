"""Follows a live match on a terminal."""

import asyncio
import contextlib
import signal
import time
from collections.abc import Callable

from rich.text import Text

from scopa.cli.game.board import board
from scopa.cli.game.keyboard import in_background, read_line
from scopa.cli.game.rulebook import rulebook
from scopa.cli.game.sheet import piles, score_sheet
from scopa.cli.game.terminal import HEIGHT, Terminal, wrapped
from scopa.cli.game.transcript import draw_for_dealer, tell_event
from scopa.cli.game.viewer_state import ViewerState
from scopa.client import Client, Snapshot
from scopa.engine import DealEnded, MatchEnded, MovePlayed, Termination, TurnStarted

_TICK = 0.25  # for the clocks, and a window that changes size
_SHEET_MOVES = 6  # a spectator sees a score sheet for as long as this many moves take
_SEED_WARNING = "Warning: its creator chose this match's seed, and so can know every card."


class Spectator:
    """`pace` is the least time for which a move stays on the screen before the next."""

    footer = "piles · score · rules · quit"

    def __init__(self, client: Client, snapshot: Snapshot, terminal: Terminal, pace: float) -> None:
        self.client, self.terminal, self.pace = client, terminal, pace
        self.match = snapshot.match
        self.state = ViewerState(self.match.rules, self.match.players)
        self.page: list[Text] = []  # shown in place of the board
        self.note: list[Text] = []  # shown under it
        self.pages: dict[str, Callable[[], list[Text]]] = {
            "rules": lambda: rulebook(self.match.rules),
            "piles": lambda: piles(self.state),
            "score": lambda: score_sheet(self.state) if self.state.scored else [Text("No deal is over yet.")],
        }
        self._snapshot = snapshot
        self._turn_started = self._last_move = time.monotonic()
        self._caught_up = asyncio.Event()

    async def run(self) -> None:
        """Until the match is over, which sets `state.end`, or the person leaves."""
        if self.match.seed_chosen and not self.terminal.in_place:
            self.terminal.print(wrapped(_SEED_WARNING, "bold red"))
        if hasattr(signal, "SIGCONT"):  # back from Ctrl-Z
            asyncio.get_running_loop().add_signal_handler(signal.SIGCONT, self.terminal.smudge)
        tasks = [asyncio.create_task(each) for each in (self._follow(), self._listen(), self._tick())]
        with self.terminal.drawing():
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                done.pop().result()
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        if self.state.end:
            self.terminal.print([Text(), *wrapped(self.state.result(), "bold")])

    async def _follow(self) -> None:
        # The events before the snapshot are read too, unseen: they hold the last moves and the last sheet.
        snapshot = self._snapshot
        unseen = snapshot.sequence if _is_under_way(snapshot) else 0
        async with contextlib.aclosing(self.client.watch(self.match.id, after_sequence=0)) as updates:
            async for self.match, sequence, event in updates:
                live = sequence >= unseen
                if live and isinstance(event, MovePlayed):
                    await self._pause_before(event)
                self.state = self.state._replace(players=self.match.players).after(event)
                if isinstance(event, TurnStarted):
                    self._turn_started = time.monotonic() - snapshot.turn_elapsed * (
                        sequence == snapshot.sequence
                    )
                if live:
                    await self.show(event)

    async def _pause_before(self, played: MovePlayed) -> None:
        if self.terminal.in_place and played.seat != self.state.seat:
            await asyncio.sleep(max(0, self._last_move + self.pace - time.monotonic()))
        self._last_move = time.monotonic()

    async def show(self, event: object) -> None:
        if not self.terminal.in_place:
            if lines := tell_event(self.state, event):
                self.terminal.print(lines)
            elif isinstance(event, TurnStarted) and not (self._caught_up.is_set() or event.view.legal_moves):
                self.terminal.print([Text(), *board(self.state)])
        elif isinstance(event, DealEnded):
            self.page = score_sheet(self.state)
            self.draw()
            await self.linger_on_sheet(event)
        elif isinstance(event, MatchEnded):
            self.page = score_sheet(self.state) if event.outcome.termination is Termination.SCORE else []
        if isinstance(event, TurnStarted | MatchEnded):
            self._caught_up.set()
            self.draw()

    async def linger_on_sheet(self, deal: DealEnded) -> None:
        await asyncio.sleep(max(0, self.pace * _SHEET_MOVES))
        self.page = []

    async def _tick(self) -> None:
        await self._caught_up.wait()
        while True:
            await asyncio.sleep(_TICK)
            self.draw()

    def draw(self) -> None:
        if not self.state.view:
            return
        if not self.terminal.in_place:
            if self.terminal.is_drawn:  # the window has just become too small
                self.terminal.print(self.picture())
                self.page, self.note = [], []
        elif self.page:
            self.terminal.draw(self.page, self.page_footer())
        else:
            self.terminal.draw(self.picture(), self.footer)

    def page_footer(self) -> str:
        return "Press Enter to go on."

    def picture(self) -> list[Text]:
        lines = board(self.state, time.monotonic() - self._turn_started)
        if self.state.end:
            return lines
        note = self.note or self._standing_note()
        return [*lines, *self.prompt(HEIGHT - len(lines) - len(note)), *note]

    def _standing_note(self) -> list[Text]:
        start, view = self.state.start, self.state.view
        if not (self.terminal.in_place and view):
            return []
        if self.match.seed_chosen:
            return wrapped(_SEED_WARNING, "red")
        return (
            [draw_for_dealer(self.state)] if start and start.draws and view.turn <= view.rules.seats else []
        )

    def prompt(self, height: int) -> list[Text]:
        """What goes between the board and the note, in at most `height` lines."""
        assert self.state.view and self.state.view.to_move is not None
        return [Text(f"Waiting for {self.state.name(self.state.view.to_move)}…", "dim")]

    async def _listen(self) -> None:
        await self._caught_up.wait()
        while True:
            await self.wants_input()
            line = await in_background(read_line)
            if line is None or line.lower() in ("quit", "q", "exit"):
                return
            self.terminal.smudge()
            covered, self.page, self.note = bool(self.page), [], []
            if page := self.pages.get(line.lower()):
                self.open(page())
            else:
                await self.obey(line, covered)
            self.draw()

    async def wants_input(self) -> None:
        while not self.terminal.in_place:
            await asyncio.sleep(_TICK)

    async def obey(self, line: str, covered: bool) -> None:
        """Act on a line that opens no page. `covered` says that a page hid the board while it was typed."""

    def open(self, page: list[Text]) -> None:
        if self.terminal.in_place:
            self.page = page
        else:
            self.terminal.print(page)


def _is_under_way(snapshot: Snapshot) -> bool:
    """False until the viewer's first move, so that the start is shown even when bots have moved at once."""
    if (view := snapshot.view) is None:
        return False
    first_turn = (
        view.rules.seats if view.seat is None else (view.seat - view.dealer - 1) % view.rules.seats + 1
    )
    return view.turn > first_turn or snapshot.match.outcome is not None
