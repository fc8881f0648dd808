"""Plays a live match on a terminal."""

import asyncio

from rich.text import Text

from scopa.cli.errors import CommandError
from scopa.cli.game.advice import greedy_hint, hint
from scopa.cli.game.board import menu
from scopa.cli.game.keyboard import in_background
from scopa.cli.game.spectator import Spectator
from scopa.cli.game.terminal import Terminal, wrapped
from scopa.client import Client, ScopaError, Snapshot
from scopa.engine import AmbiguousMoveError, DealEnded, Move, NotationError, TurnStarted, View

_HELP = """\
2            Play the move with that number.
7d           Play a card: also 7 D or 7♦, and 1d, 8d, 9d, 10d for A, J, Q, K.
7d x 4s+3c   Play a card and say what it takes.
more         Show the next moves, when they do not all fit.
hint         Show the best moves.
piles        Show the cards that each side has captured.
score        Show the last score sheet.
rules        Show the rules of this match.
resign       Give the match up.
quit         Leave. The match is kept, for scopa play --resume."""
_HINT_PATIENCE = 1
_MOST_REFUSALS = 100  # in a row from a pipe, which would otherwise go on for ever
_OVERTAKEN = ("MATCH_OVER", "TURN_ALREADY_PLAYED")  # the events will tell


class Player(Spectator):
    """From a pipe it reads only on its own turn, so that each line answers the turn that it was meant for."""

    footer = "Type a number or a card · hint · piles · rules · help · resign · quit"

    def __init__(self, client: Client, snapshot: Snapshot, terminal: Terminal, pace: float) -> None:
        # Pauses would be paid for from the player's own clock.
        super().__init__(client, snapshot, terminal, 0 if snapshot.match.time_control else pace)
        self.pages["help"] = self.pages["?"] = lambda: list(map(Text, _HELP.splitlines()))
        self._my_turn = asyncio.Event()
        self._moves: tuple[Move, ...] = ()  # what the numbers stand for
        self._first = self._shown = 0  # which of them are on the screen
        self._refusals = 0
        self._search: asyncio.Future[list[Text]] | None = None

    async def show(self, event: object) -> None:
        if isinstance(event, TurnStarted):
            self.note = []
            self._offer(event.view.legal_moves)
        await super().show(event)
        if isinstance(event, TurnStarted) and self._moves:
            self._print_turn()

    async def linger_on_sheet(self, deal: DealEnded) -> None:
        """It stays until the player presses Enter, and the match goes on behind it."""

    def page_footer(self) -> str:
        running = self.match.time_control and self._moves
        return super().page_footer() + (" Your clock is running!" if running else "")

    def _offer(self, moves: tuple[Move, ...]) -> None:
        self._moves, self._first = moves, 0
        if moves:
            self._my_turn.set()
        else:
            self._my_turn.clear()

    def _print_turn(self) -> None:
        if not self.terminal.in_place:
            self.terminal.print([Text(), *self.picture()])

    def prompt(self, height: int) -> list[Text]:
        assert self.state.view
        if not self._moves:
            return [] if self.state.view.legal_moves else super().prompt(height)
        lines, self._shown = menu(self._moves, self._first, height - 1)
        if self._shown == len(self._moves):
            return [Text("Your turn", "bold green"), *lines]
        lines, self._shown = menu(self._moves, self._first, height)
        return lines

    async def wants_input(self) -> None:
        if not self.terminal.attended:
            await self._my_turn.wait()

    async def obey(self, line: str, covered: bool) -> None:
        view, word = self.state.view, line.lower()
        assert view
        if word == "resign":
            await self._send(None, view)
        elif not self._moves:
            if line and not covered:
                self._say("It is not your turn.", "yellow")
        elif word in ("hint", "h"):
            await self._hint(view)
        elif word in ("more", "m"):
            self._first = (self._first + self._shown) % len(self._moves)
            self._print_turn()
        elif covered:
            pass  # a move typed without sight of the board is more likely a slip
        elif word == "back" or (not line and self._moves != view.legal_moves):
            self._offer(view.legal_moves)
            self._print_turn()
        else:
            await self._move(view, line)

    async def _move(self, view: View, line: str) -> None:
        try:
            move = self._understand(view, line)
        except AmbiguousMoveError as error:
            self._offer(error.choices)
            self._print_turn()
            ways = f"{error.choices[0].card} can capture in {len(error.choices)} ways."
            self._refuse(f"{ways} Which? Type its number, or Enter to go back.")
        except ValueError as error:
            self._refuse(f"{str(error)[0].upper()}{str(error)[1:]}.")
        else:
            self._refusals = 0
            await self._send(move, view)

    def _understand(self, view: View, line: str) -> Move:
        if (number := line.rstrip(".)")).isdecimal():
            if not 1 <= int(number) <= len(self._moves):
                raise ValueError(f"there is no move {number[:9]}: choose from 1 to {len(self._moves)}")
            return self._moves[int(number) - 1]
        try:
            return view.parse_move(line)
        except NotationError:
            if not line or line.isalpha():
                raise ValueError("type a move's number, a card such as 7d, or help") from None
            raise

    async def _send(self, move: Move | None, view: View) -> None:
        """Play `move`, or with None resign."""
        self._offer(())
        try:
            if move:
                await self.client.make_move(self.match.id, view.turn, move)
            else:
                await self.client.resign(self.match.id)
                await asyncio.Future()  # no more input: the match's last event ends the game
        except ScopaError as error:
            if error.reason not in _OVERTAKEN:
                raise

    async def _hint(self, view: View) -> None:
        """The search may need compiling. Meanwhile a person gets greedy's opinion, and can play on."""
        self._offer(view.legal_moves)  # the hint's numbers are theirs
        if not self.terminal.attended:
            self._show_note(await in_background(lambda: hint(view)))
            return

        def show(search: asyncio.Future[list[Text]]) -> None:
            if not search.cancelled() and self._moves is view.legal_moves:
                self._show_note(search.result())

        if self._search:
            self._search.cancel()
        self._search = asyncio.ensure_future(in_background(lambda: hint(view)))
        self._search.add_done_callback(show)
        await asyncio.wait([self._search], timeout=_HINT_PATIENCE)
        if not self._search.done():
            self._show_note(greedy_hint(view, "the expert is warming up…"))

    def _refuse(self, message: str) -> None:
        self._say(message, "yellow")
        self._refusals += 1
        if self._refusals >= _MOST_REFUSALS and not self.terminal.attended:
            raise CommandError(f"{_MOST_REFUSALS} lines of input in a row were not moves")

    def _say(self, message: str, style: str) -> None:
        self._show_note(wrapped(message, style)[:3])

    def _show_note(self, lines: list[Text]) -> None:
        if self.terminal.in_place:
            self.note = lines
        else:
            self.terminal.print(lines)
