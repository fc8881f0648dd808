"""Plays a live match on a terminal."""

import asyncio
from collections.abc import Sequence

from rich.text import Text

from scopa.cli.errors import CommandError
from scopa.cli.game.advice import greedy_hint, hint, hint_refusal
from scopa.cli.game.cards import move_text
from scopa.cli.game.deck import FRENCH
from scopa.cli.game.keyboard import Line, in_background
from scopa.cli.game.move_menu import MoveMenu
from scopa.cli.game.pages import help_page
from scopa.cli.game.spectator import Spectator
from scopa.cli.game.terminal import NO, YES, Terminal
from scopa.client import Client, ScopaError, Snapshot
from scopa.engine import AmbiguousMoveError, IllegalMoveError, Move, MovePlayed, TurnStarted, View
from scopa.engine.wording import with_symbols

_HINT_PATIENCE = 1  # seconds
_MOST_REFUSALS = 100  # in a row from a pipe, which would otherwise go on for ever
_TOO_LATE = ("MATCH_OVER", "TURN_ALREADY_PLAYED")  # no error is needed: the next events show what happened


class Player(Spectator):
    """From a pipe it reads only on its own turn, so that each line answers the turn that it was meant for."""

    def __init__(
        self, client: Client, snapshot: Snapshot, terminal: Terminal, pace: float, opponents: Sequence[str]
    ) -> None:
        # With a clock there are no pauses, because they would use up the player's time.
        super().__init__(client, snapshot, terminal, 0 if snapshot.match.time_control else pace, opponents)
        assert snapshot.view and snapshot.view.seat is not None
        self._hint_refusal = hint_refusal(snapshot.match, snapshot.view.seat, client.info.house_bots)
        hints = "" if self._hint_refusal else "hint · "
        self.footer = f"Type a number or a card · {hints}piles · rules · help · resign · quit"
        self.pages["help"] = self.pages["?"] = lambda: help_page(terminal.deck, terminal.attended)
        self._my_turn = asyncio.Event()
        self._menu: MoveMenu | None = None  # None unless a move is awaited
        self._move_to_confirm: Move | None = None
        self._resigning = False  # the player has been asked to confirm it
        self._refusals = 0
        self._missed_turn = False  # the player's last move was automatic
        self._search: asyncio.Future[list[Text]] | None = None
        self.compilation: asyncio.Task[None] | None = None  # ends when the bots have compiled the expert

    async def show(self, event: object) -> None:
        if isinstance(event, TurnStarted):
            self._start_turn(event.view)
        await super().show(event)
        if isinstance(event, MovePlayed) and event.automatic and event.seat == self.state.seat:
            self._offer(None)
            self._missed_turn = True
        if self._missed_turn and (
            isinstance(event, TurnStarted) and self.terminal.in_place and not self.note
        ):
            self.say("Your last turn ran out of time, so a move was made for you.")
        if isinstance(event, TurnStarted) and self._menu:
            self._print_turn()

    def _start_turn(self, view: View) -> None:
        self._move_to_confirm = None
        if not self._resigning:
            self.note = []
        self._offer(view)
        # What is typed on a page cannot play a move, and may be the Enter that closes the page.
        if view.legal_moves and not self.page and self.terminal.expire_input() and not self._resigning:
            self.say("The table has changed, so what you were typing is cleared.")

    async def close_sheet_later(self) -> None:
        """A player's sheet stays until they press Enter, and the match goes on behind it."""

    def page_footer(self) -> str:
        running = self.match.time_control and self._menu
        return super().page_footer() + (" Your clock is running!" if running else "")

    def _offer(self, view: View | None, choices: Sequence[Move] = ()) -> None:
        """Await one of `choices`, or any legal move of `view`. With None, await no move."""
        if view and view.legal_moves:
            self._menu = MoveMenu(view, self.terminal.attended, choices)
            self._my_turn.set()
        else:
            self._menu = None
            self._my_turn.clear()

    def _print_turn(self) -> None:
        if not self.terminal.in_place:
            self.terminal.print([Text(), *self.screen()])

    def prompt(self, height: int) -> list[Text]:
        assert self.state.view
        if self._menu:
            return self._menu.lines(height)
        return [] if self.state.view.legal_moves else super().prompt(height)

    async def wants_input(self) -> None:
        if not self.terminal.attended:
            await self._my_turn.wait()

    def means_quit(self, word: str) -> bool:
        return super().means_quit(word) and not self._could_be_queen(word)

    def _could_be_queen(self, word: str) -> bool:
        holds_queen = self.state.view is not None and any(card.rank == "Q" for card in self.state.view.hand)
        return word == "q" and holds_queen and self.terminal.attended and self.terminal.deck is FRENCH

    async def handle(self, line: Line, board_hidden: bool) -> None:
        word, menu = line.text.lower(), self._menu
        move, resigning = self._move_to_confirm, self._resigning
        self._move_to_confirm, self._resigning = None, False
        if (move or resigning) and word in YES:
            await (self._play(move) if move else self._resign())
        elif (move or resigning) and word in (*NO, ""):
            self.say("Nothing was played." if move else "You play on.")
        elif word in self.pages:
            await super().handle(line, board_hidden)
        elif word == "resign":
            await self._ask_to_resign()
        elif self._could_be_queen(word):
            self.say("q could be your queen, or quit. Type the card with its suit, or quit in full.")
        elif word in ("hint", "h") and self._hint_refusal:
            self.say(self._hint_refusal)
        elif not menu:
            if word and not board_hidden:
                self.say("It is not your turn.")
        elif word in ("hint", "h"):
            await self._hint(menu.view)
        elif word in ("more", "m"):
            menu.next_page()
            self._print_turn()
        elif board_hidden:
            if word:
                self.say("Nothing was played, because the table was hidden.")
        elif word == "back" or (not word and menu.narrowed):
            self._offer(menu.view)
            self._print_turn()
        else:
            await self._choose(menu, line)

    async def _choose(self, menu: MoveMenu, line: Line) -> None:
        try:
            move = menu.choose(line.text, self.terminal.deck)
        except AmbiguousMoveError as error:
            if len(error.choices) == 1:  # only a rank was named
                self._confirm("One move fits that", error.choices[0])
                return
            self._offer(menu.view, error.choices)
            self._print_turn()
            self._refuse(f"{_which(error.choices)} Type its number, or Enter to go back.")
        except ValueError as error:
            cause = with_symbols(str(error)) if isinstance(error, IllegalMoveError) else str(error)
            self._refuse(f"{cause[0].upper()}{cause[1:]}.")
        else:
            if line.early:
                self._confirm("You typed that before this table was shown", move)
            else:
                await self._play(move)

    def _confirm(self, reason: str, move: Move) -> None:
        self._move_to_confirm = move
        self.say(f"{reason}: {move_text(move)}. Play it? [y/N]")

    async def _play(self, move: Move) -> None:
        assert self._menu
        turn, self._refusals, self._missed_turn = self._menu.view.turn, 0, False
        self._offer(None)
        try:
            await self.client.make_move(self.match.id, turn, move)
        except ScopaError as error:
            if error.reason not in _TOO_LATE:
                raise

    async def _ask_to_resign(self) -> None:
        if not self.terminal.attended:
            await self._resign()
            return
        self._resigning = True
        rules = self.match.rules
        team = ", for your whole team" if rules.seats > rules.sides else ""
        self.say(f"Resign, and lose the match{team}? [y/N]")

    async def _resign(self) -> None:
        self._offer(None)
        try:
            await self.client.resign(self.match.id)
        except ScopaError as error:
            if error.reason not in _TOO_LATE:
                raise
        await asyncio.Future()  # read no more input: the match's last event ends `run`

    async def _hint(self, view: View) -> None:
        """The search may need compiling. Meanwhile a person gets greedy's opinion, and can play on."""
        self._offer(view)  # the hint's numbers are those of the whole menu
        menu = self._menu
        assert menu
        if not self.terminal.attended:
            self.show_note(await in_background(lambda: hint(menu)))
            return

        async def find() -> list[Text]:
            if self.compilation:  # to compile it here too would slow the bots' compilation
                await asyncio.shield(self.compilation)
            return await in_background(lambda: hint(menu))

        def show(search: asyncio.Future[list[Text]]) -> None:
            asking = self._resigning or self._move_to_confirm  # a late hint must not cover a question
            if not search.cancelled() and self._menu is menu and not asking:
                self.show_note(search.result())

        if self._search:
            self._search.cancel()
        self._search = asyncio.create_task(find())
        self._search.add_done_callback(show)
        await asyncio.wait([self._search], timeout=_HINT_PATIENCE)
        if not self._search.done():
            self.show_note(greedy_hint(menu, "the expert is being compiled…"))

    def _refuse(self, message: str) -> None:
        self.say(message)
        self._refusals += 1
        if self._refusals >= _MOST_REFUSALS and not self.terminal.attended:
            raise CommandError(f"{_MOST_REFUSALS} lines of input in a row were not moves")


def _which(choices: Sequence[Move]) -> str:
    cards = {move.card for move in choices}
    if len(cards) > 1:
        return "Which of these?"
    return f"{FRENCH.spell(cards.pop())} can capture in {len(choices)} ways. Which?"
