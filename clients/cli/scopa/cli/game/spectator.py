"""Follows a live match on a terminal."""

import asyncio
import contextlib
import signal
import time
from collections.abc import Callable, Sequence

from rich.text import Text

from scopa.cli.game.board import board
from scopa.cli.game.keyboard import Line
from scopa.cli.game.match_request import names_as_typed
from scopa.cli.game.pages import rules_page
from scopa.cli.game.sheet import piles, score_sheet
from scopa.cli.game.terminal import HEIGHT, QUIT, Terminal, wrapped
from scopa.cli.game.terms import terms
from scopa.cli.game.transcript import describe_event, draw_for_dealer
from scopa.cli.game.viewer_state import ViewerState
from scopa.client import Client, Presence, Snapshot
from scopa.engine import DealEnded, MatchEnded, MovePlayed, Termination, TurnStarted

_TICK = 0.25  # seconds between redraws, for the clocks and a window that changes size
_SHEET_MOVES = 6  # a spectator sees a score sheet for as long as this many moves take
_SEED_WARNING = "Warning: its creator chose this match's seed, and so can know every card."


class Spectator:
    """`pace` is the least time for which a move stays on the screen. `opponents` is what `--vs` named."""

    footer = "piles · score · rules · terms · quit"

    def __init__(
        self,
        client: Client,
        snapshot: Snapshot,
        terminal: Terminal,
        pace: float,
        opponents: Sequence[str] = (),
    ) -> None:
        self.client, self.terminal, self.pace = client, terminal, pace
        self.match, self._opponents = snapshot.match, opponents
        limit = self.match.time_control.turn_limit if self.match.time_control else 0
        self.state = ViewerState(
            self.match.rules,
            self.match.players,
            terminal.deck,
            turn_limit=limit,
            display_names=self.match.display_names,
        )
        self.page: list[Text] = []  # shown in place of the board, a screenful at a time
        self.note: list[Text] = []  # shown under the board
        self.notice: list[Text] = []  # shown there during the first turns, when there is no note
        self.pages: dict[str, Callable[[], list[Text]]] = {
            "rules": lambda: rules_page(self.match.rules, terminal.deck),
            "piles": lambda: piles(self.state),
            "score": lambda: score_sheet(self.state) if self.state.scored else [Text("No deal is over yet.")],
            "terms": self._terms,
        }
        self._snapshot = snapshot
        self._turn_started = self._last_move = time.monotonic()
        self._caught_up = asyncio.Event()

    async def run(self) -> None:
        """Until the match is over, which sets `state.end`, or the person leaves."""
        if self.match.seed_chosen and not self.terminal.in_place:
            self.terminal.print(wrapped(_SEED_WARNING, "bold red"))
        if hasattr(signal, "SIGCONT"):  # back from Ctrl-Z
            asyncio.get_running_loop().add_signal_handler(signal.SIGCONT, self.terminal.invalidate)
        tasks = [asyncio.create_task(each) for each in (self._follow(), self._listen(), self._tick())]
        with self.terminal.drawing():
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                done.pop().result()
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
                if self.terminal.interactive:
                    self.terminal.keyboard.discard()
        if self.state.end:
            self.terminal.print([Text(), *wrapped(self.state.result(), "bold")])

    async def _follow(self) -> None:
        # The events before the snapshot are read but not shown: they give the last moves and score sheet.
        snapshot = self._snapshot
        first_shown = snapshot.sequence if _is_under_way(snapshot) else 0
        async with contextlib.aclosing(
            self.client.watch(self.match.id, after_sequence=0, presence=True)
        ) as updates:
            async for self.match, sequence, event in updates:
                if isinstance(event, Presence):
                    self._show_presence(event)
                    continue
                shown = sequence >= first_shown
                if shown and isinstance(event, MovePlayed):
                    await self._pause_before(event)
                players = names_as_typed(self.match.players, self._opponents)
                self.state = self.state._replace(
                    players=players, display_names=self.match.display_names
                ).after(event)
                if isinstance(event, TurnStarted):
                    elapsed = snapshot.turn_elapsed if sequence == snapshot.sequence else 0
                    self._turn_started = time.monotonic() - elapsed
                if shown:
                    await self.show(event)

    def _show_presence(self, presence: Presence) -> None:
        """The board marks who is away. Where it is not redrawn, each change gets a line."""
        before, players = self.state, self.match.players
        me = None if before.seat is None else players[before.seat]
        away = tuple(seat for seat in presence.away_seats if players[seat] != me)
        self.state = before._replace(away=away)
        if not self.terminal.in_place:
            for seat in sorted({*away} ^ {*before.away}):
                news = "has lost the connection" if seat in away else "is back"
                self.terminal.print([Text(f"{before.name(seat)} {news}.", "yellow")])

    async def _pause_before(self, played: MovePlayed) -> None:
        if self.terminal.in_place and played.seat != self.state.seat:
            await asyncio.sleep(max(0, self._last_move + self.pace - time.monotonic()))
        self._last_move = time.monotonic()

    async def show(self, event: object) -> None:
        if not self.terminal.in_place:
            if lines := describe_event(self.state, event):
                self.terminal.print(lines)
            elif isinstance(event, TurnStarted) and not (self._caught_up.is_set() or event.view.legal_moves):
                self.terminal.print([Text(), *board(self.state)])
        elif isinstance(event, DealEnded):
            self.terminal.expire_input()  # or an Enter that was typed ahead would close the sheet unseen
            self.page = score_sheet(self.state)
            self.draw()
            await self.close_sheet_later()
        elif isinstance(event, MatchEnded):
            self.page = score_sheet(self.state) if event.outcome.termination is Termination.SCORE else []
        if isinstance(event, TurnStarted | MatchEnded):
            self._caught_up.set()
            self.draw()

    async def close_sheet_later(self) -> None:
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
                self.terminal.print(self.screen())
                self.page, self.note = [], []
        elif self.page:
            self.terminal.draw(self.page, self.page_footer())
        else:
            self.terminal.draw(self.screen(), self.footer)

    def page_footer(self) -> str:
        return "Press Enter for the rest." if len(self.page) > HEIGHT else "Press Enter to go on."

    def screen(self) -> list[Text]:
        lines = board(self.state, time.monotonic() - self._turn_started)
        if self.state.end:
            return lines
        note = (self.note or self._default_note())[:3]
        return [*lines, *self.prompt(HEIGHT - len(lines) - len(note)), *note]

    def _default_note(self) -> list[Text]:
        start, view = self.state.start, self.state.view
        if not (self.terminal.in_place and view):
            return []
        starting = view.turn <= view.rules.seats
        notice = self.notice if starting else []
        if self.match.seed_chosen:
            return [*notice, *wrapped(_SEED_WARNING, "red")]
        return [*notice, *draw_for_dealer(self.state)] if starting and start and start.draws else notice

    def _terms(self) -> list[Text]:
        seat = self.state.seat
        me = None if seat is None else self.state.players[seat]
        lines = terms(self.match, self.state.players, me, self.client.info.limits.idle_timeout)
        return [Text("The terms of this match", "bold"), *map(Text, lines)]

    def prompt(self, height: int) -> list[Text]:
        """What goes between the board and the note, in at most `height` lines."""
        assert self.state.view and self.state.view.to_move is not None
        seat = self.state.view.to_move
        away = ", who has lost the connection" * (seat in self.state.away)
        return [Text(f"Waiting for {self.state.name(seat)}{away}…", "dim")]

    async def _listen(self) -> None:
        await self._caught_up.wait()
        while True:
            await self.wants_input()
            line = await self.terminal.keyboard.read()
            if line is None or self.means_quit(word := line.text.lower()):
                return
            self.terminal.invalidate()
            if line.early and not word:
                pass
            elif not word and len(self.page) > HEIGHT:
                del self.page[:HEIGHT]
            else:
                board_hidden, self.page, self.note = bool(self.page), [], []
                if board_hidden:
                    self.terminal.expire_input()
                await self.handle(line, board_hidden)
            self.draw()

    async def wants_input(self) -> None:
        """Returns when a line should be read."""
        if not self.terminal.interactive:
            await asyncio.Future()

    def means_quit(self, word: str) -> bool:
        return word in QUIT

    async def handle(self, line: Line, board_hidden: bool) -> None:
        """Act on a line of input. `board_hidden` says that a page covered the board while it was typed."""
        if page := self.pages.get(line.text.lower()):
            if self.terminal.in_place:
                self.page = page()
            else:
                self.terminal.print(page())
        elif line.text:
            self.say(f"You are watching. Type one of: {self.footer}")

    def say(self, message: str) -> None:
        self.show_note(wrapped(message, "yellow")[:3])

    def show_note(self, lines: list[Text]) -> None:
        if self.terminal.in_place:
            self.note = lines
        else:
            self.terminal.print(lines)


def _is_under_way(snapshot: Snapshot) -> bool:
    """False until the viewer's first move, so that the start is shown even when bots have moved at once."""
    if (view := snapshot.view) is None:
        return False
    first_turn = (
        view.rules.seats if view.seat is None else (view.seat - view.dealer - 1) % view.rules.seats + 1
    )
    return view.turn > first_turn or snapshot.match.outcome is not None
