"""What one viewer knows of a match, built up from its events, and how its players and result are worded."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from scopa.cli.game.cards import played_text
from scopa.cli.game.deck import FRENCH, Deck
from scopa.cli.game.terminal import cell, printable
from scopa.engine import (
    DealEnded,
    DealStarted,
    MatchEnded,
    MatchStarted,
    MovePlayed,
    Outcome,
    Rules,
    Termination,
    TurnStarted,
    View,
)
from scopa.engine.display_names import shown_names
from scopa.engine.wording import detail_to_show

_LONGEST_NAME = 16
_KEPT_END = 5  # characters of a unique name that is cut short; made-up names differ in those
_ENDINGS = {
    Termination.RESIGNATION: "{} resigned",
    Termination.TIME: "{} ran out of time",
    Termination.ILLEGAL_MOVE: "{} made an illegal move",
    Termination.ABANDONED: "{} did not move for too long",
    Termination.CRASH: "{} crashed",
    Termination.ABORTED: "The match was stopped",
    Termination.CANCELLED: "The match was cancelled",
}


class ViewerState(NamedTuple):
    rules: Rules
    players: tuple[str, ...]
    deck: Deck = FRENCH
    seat: int | None = None  # the viewer's
    view: View | None = None  # of the latest turn
    start: MatchStarted | None = None
    recent: tuple[MovePlayed, ...] = ()  # each seat's last move of this deal, oldest first
    scored: DealEnded | None = None  # the last finished deal
    closing: tuple[MovePlayed, ...] = ()  # the last moves of that deal
    end: MatchEnded | None = None
    display_names: tuple[str, ...] = ()
    turn_limit: float = 0  # seconds; 0 for none
    away: tuple[int, ...] = ()  # the other seats whose players have lost their connection

    def after(self, event: object) -> "ViewerState":
        match event:
            case MatchStarted():
                return self._replace(start=event)
            case DealStarted():
                return self._replace(recent=())
            case TurnStarted(view):
                return self._replace(view=view, seat=view.seat)
            case MovePlayed():
                return self._replace(recent=(*self.recent, event)[-self.rules.seats :])
            case DealEnded():
                return self._replace(scored=event, closing=self.recent)
            case MatchEnded():
                return self._replace(end=event)
        return self

    def name(self, seat: int) -> str:
        """Short and safe to show. Seats that would have the same name get their number after it."""
        if seat == self.seat:
            return "You"
        names = list(_short_names(tuple(self.players), self.display_names))
        if self.seat is not None:
            names[self.seat] = "You"
        return f"{names[seat]} {seat + 1}" if names.count(names[seat]) > 1 else names[seat]

    def side_name(self, side: int) -> str:
        seats = sorted(range(side, self.rules.seats, self.rules.sides), key=lambda seat: seat != self.seat)
        names = list(map(self.name, seats))
        if len(names) > 2:  # to save room, a repeated name is written once: greedy 2 & 4 & 6
            for place, (previous, seat) in enumerate(pairwise(seats), 1):
                if self.players[seat] == self.players[previous] and previous != self.seat:
                    names[place] = str(seat + 1)
        return " & ".join(names)

    def side_style(self, side: int) -> str:
        """The viewer's side is always green."""
        return ("green", "magenta", "cyan")[(side - (self.seat or 0)) % self.rules.sides % 3]

    def sides(self) -> list[int]:
        """Every side, starting with the viewer's."""
        return [((self.seat or 0) + step) % self.rules.sides for step in range(self.rules.sides)]

    def styled_name(self, seat: int) -> Text:
        return Text(self.name(seat), self.side_style(self.rules.side_of(seat)))

    def deal_and_turn(self, turn: int) -> tuple[int, int]:
        """The API counts turns through the match. People are always shown the turn within its deal."""
        earlier_deals, earlier_turns = divmod(turn - 1, self.rules.turns)
        return earlier_deals + 1, earlier_turns + 1

    def narrate(self, played: MovePlayed) -> Text:
        return Text.assemble(self.styled_name(played.seat), " ", played_text(played.move), move_marks(played))

    def result(self) -> str:
        if not self.end:
            return "The match is unfinished."
        outcome, totals = self.end
        if outcome.winner is None:
            return f"{self._cause(outcome)}Nobody wins."
        winner = self.side_name(outcome.winner)
        verb = "win" if winner == "You" or self.rules.seats > self.rules.sides else "wins"
        others = [total for side, total in enumerate(totals) if side != outcome.winner]
        score = " to ".join(map(str, [totals[outcome.winner], *sorted(others, reverse=True)]))
        if outcome.termination is Termination.SCORE:
            # It has a detail only if the points did not decide it, as in a win by cappotto.
            way = printable(outcome.detail[:500]).capitalize().replace("diamonds", self.deck.diamonds)
            return f"{way and way + '. '}{winner} {verb} the match, {score}."
        return f"{self._cause(outcome)}{winner} {verb} the match."

    def _cause(self, outcome: Outcome) -> str:
        who = "A player" if outcome.seat is None else self.name(outcome.seat)
        cause = _ENDINGS.get(outcome.termination, "The match ended").format(who)
        detail = printable(detail_to_show(outcome, self.rules)[:500])
        if outcome.termination is Termination.TIME and "ran out of time" in detail:
            return f"{cause}{detail.rpartition('ran out of time')[2]}. "
        if outcome.termination is Termination.ABANDONED and detail:
            # The server's sentence starts with the unique name, unless the player was deleted.
            subject, _, rest = detail.partition(" ")
            return f"{who} {rest}. " if subject in self.players else f"{who} forfeited ({detail}). "
        return f"{cause} ({detail}). " if detail else f"{cause}. "


@lru_cache(maxsize=16)
def _short_names(players: tuple[str, ...], display_names: tuple[str, ...]) -> tuple[str, ...]:
    def shorten(player: str, shown: str) -> str:
        end = ""
        if shown.endswith(f" ({player})") and cell_len(shown) > _LONGEST_NAME:
            shown = shown.removesuffix(f" ({player})")
            end = f" ({'…' * (len(player) > _KEPT_END)}{printable(player[-_KEPT_END:])})"
        return cell(printable(shown) or "?", _LONGEST_NAME - cell_len(end)).plain.rstrip() + end

    return tuple(map(shorten, players, shown_names(players, display_names)))


def move_marks(played: MovePlayed) -> Text:
    marks = Text(" (automatic)" * played.automatic)
    return Text.assemble(marks, "  ", (" SCOPA! ", "bold reverse yellow")) if played.sweep else marks
