"""What one viewer knows of a match, folded from its events, and the words for who is who."""

from typing import NamedTuple

from rich.text import Text

from scopa.cli.game.cards import played_text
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

_LONGEST_NAME = 16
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
    seat: int | None = None  # the viewer's
    view: View | None = None  # of the latest turn
    start: MatchStarted | None = None
    recent: tuple[MovePlayed, ...] = ()  # each seat's last move of this deal, oldest first
    scored: DealEnded | None = None  # the last finished deal
    closing: tuple[MovePlayed, ...] = ()  # and the moves that it ended with
    end: MatchEnded | None = None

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
        """Short and safe to show. A player who holds several seats is numbered by seat."""
        if seat == self.seat:
            return "You"
        names = [cell(printable(name) or "?", _LONGEST_NAME).plain.rstrip() for name in self.players]
        if self.seat is not None:
            names[self.seat] = "You"
        return f"{names[seat]} {seat + 1}" if names.count(names[seat]) > 1 else names[seat]

    def side_name(self, side: int) -> str:
        seats = sorted(range(side, self.rules.seats, self.rules.sides), key=lambda seat: seat != self.seat)
        return " & ".join(map(self.name, seats))

    def side_style(self, side: int) -> str:
        """The viewer's side is always green."""
        return ("green", "magenta", "cyan")[(side - (self.seat or 0)) % self.rules.sides]

    def sides(self) -> list[int]:
        """The viewer's first."""
        return [((self.seat or 0) + step) % self.rules.sides for step in range(self.rules.sides)]

    def narrate(self, played: MovePlayed) -> Text:
        who = (self.name(played.seat), self.side_style(self.rules.side_of(played.seat)))
        return Text.assemble(who, " ", played_text(played.move), sweep_mark(played))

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
            return f"{winner} {verb} the match, {score}."
        return f"{self._cause(outcome)}{winner} {verb} the match."

    def _cause(self, outcome: Outcome) -> str:
        who = "A player" if outcome.seat is None else self.name(outcome.seat)
        cause = _ENDINGS.get(outcome.termination, "The match ended").format(who)
        return f"{cause} ({printable(outcome.detail[:500])}). " if outcome.detail else f"{cause}. "


def sweep_mark(played: MovePlayed) -> Text:
    return Text.assemble("  ", (" SCOPA! ", "bold reverse yellow")) if played.sweep else Text()
