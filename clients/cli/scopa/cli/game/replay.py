"""`scopa replay`: referees records, and prints them or steps through them."""

import dataclasses
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from scopa.bot.compiled import has_numba, is_compiled
from scopa.bot.support import built_in_objection
from scopa.cli.errors import CommandError
from scopa.cli.game import advice
from scopa.cli.game.board import board
from scopa.cli.game.cards import cards_text
from scopa.cli.game.deck import DECKS, Deck
from scopa.cli.game.keyboard import read_line
from scopa.cli.game.record_file import prepare_stdout
from scopa.cli.game.rulebook import title
from scopa.cli.game.sheet import score_sheet
from scopa.cli.game.terminal import Terminal, printable, tell, wrapped
from scopa.cli.game.transcript import INDENT, describe_event
from scopa.cli.game.viewer_state import ViewerState
from scopa.engine import (
    DealEnded,
    Event,
    Match,
    MovePlayed,
    Record,
    RecordError,
    TurnStarted,
    events_between,
    parse_records,
)
from scopa.engine.events import AutomaticMovePlayed
from scopa.engine.record_format import decode_records

if TYPE_CHECKING:
    from scopa.bot.analysis import Mistake

_FOOTER = "Enter next · b back · d next deal · {}e end · n next match · q quit"
# Each command and the words for it. Enter alone is `next`.
_COMMANDS = {
    word: words[0]
    for words in (
        ("next", ""),
        ("back", "b", "previous"),
        ("deal", "d", "next deal"),
        ("mistake", "m", "next mistake"),
        ("end", "e"),
        ("match", "n", "next match"),
        ("quit", "q", "exit"),
    )
    for word in words
}
_LARGEST_FILE = 1 << 30


class _Step(NamedTuple):
    event: Event
    state: ViewerState
    match: Match


def replay(source: str, as_json: bool, analyse: bool, deck: str) -> None:
    terminal = Terminal(DECKS[deck])
    data, opponents = _read(source)
    if as_json:
        prepare_stdout()
    count = 0
    try:
        for count, record in enumerate(parse_records(_text_of(data, source)), 1):
            match = record.referee()
            if analyse:
                _prepare_analysis(record, source, count)
            found = advice.mistakes(record) if analyse else None
            if as_json:
                print(json.dumps(_verdict(record, match, found)), flush=True)
                continue
            if opponents:
                from scopa.cli.game.match_request import names_as_typed

                record = dataclasses.replace(record, players=names_as_typed(record.players, opponents))
            if not terminal.in_place:
                terminal.print([Text()] * (count > 1) + _transcript(record, found, terminal.deck))
            elif not _step_through(terminal, record, found):
                return
    except RecordError as error:
        raise CommandError(printable(f"{source}: {error}")) from None
    if not count:
        raise CommandError(printable(f"{source} holds no record"))


def _prepare_analysis(record: Record, source: str, number: int) -> None:
    if objection := built_in_objection("expert", record.rules):
        problem = f"cannot analyse match {number} of {source}: the {objection}. It replays without --analyse"
        raise CommandError(printable(problem))
    if number == 1:
        compiling = has_numba() and not is_compiled()
        tell("Analysing." + " First the search is compiled, once, which takes about 20 seconds." * compiling)


def _text_of(data: bytes, source: str) -> str:
    text = decode_records(data)
    if (first := text.find("\ufffd")) >= 0:
        line = text.count("\n", 0, first) + 1
        tell(
            f"{printable(source)}: line {line} has letters that cannot be read, shown as \ufffd, because the "
            "file was not saved as Unicode. Save it as UTF-8 to keep them."
        )
    return text


def _read(source: str) -> tuple[bytes, Sequence[str]]:
    """Reads a file, standard input, or a match of this computer, for which it also gives the `--vs` names."""
    if source == "-":
        return sys.stdin.buffer.read(_LARGEST_FILE), ()
    try:
        with Path(source).open("rb") as file:
            return file.read(_LARGEST_FILE), ()
    except OSError as error:
        from scopa.cli.game.saved import saved_matches  # imported late, because it loads gRPC

        for saved in saved_matches():
            if saved.id == source.strip().lower():
                return saved.read_record(), saved.opponents
        cause = error.strerror
        if isinstance(error, FileNotFoundError) and source.isalnum():
            command = f"scopa export {source} --server HOST:PORT | scopa replay -"
            cause = f"{cause}; for a match on a server, use `{command}`"
        raise CommandError(printable(f"cannot read {source}: {cause}")) from None


def _verdict(record: Record, match: Match, found: "list[Mistake] | None") -> dict[str, object]:
    verdict: dict[str, object] = {
        "points": [deal.score().points for deal in match.deals if deal.is_over],
        "totals": match.totals,
        "winner": match.outcome.winner if match.outcome else None,
        "termination": match.outcome.termination if match.outcome else None,
        "players": record.players,
        "match_id": record.match_id,
        "seed_verified": bool(record.seed and record.seed_hash),
    }
    if found is not None:
        verdict["mistakes"] = [
            {
                "deal": each.deal_number,
                "turn": each.turn,
                "seat": each.seat,
                "played": str(each.played.move),
                "best": str(each.best.move),
                "cost": round(each.cost, 4),
            }
            for each in found
        ]
    return verdict


def _steps(record: Record, deck: Deck) -> Iterator[_Step]:
    state, before = ViewerState(record.rules, record.players, deck, display_names=record.display_names), None
    automatic = set(record.automatic_turns)
    for match in record.replay():
        for event in events_between(before, match):
            if isinstance(event, MovePlayed) and event.turn in automatic:
                event = AutomaticMovePlayed(*event)
            state = state.after(event)
            yield _Step(event, state, match)
        before = match


def _conclusion(record: Record, state: ViewerState, found: "list[Mistake] | None") -> list[Text]:
    lines = wrapped(state.result(), "bold")
    if record.seed and record.seed_hash:
        lines.append(Text("The seed matches its published hash, and gives every deck."))
    elif record.seed_hash:
        lines.append(Text("The record has no seed, so its hash could not be checked."))
    return lines if found is None else [*lines, Text(), *advice.mistake_list(state, found)]


def _transcript(record: Record, found: "list[Mistake] | None", deck: Deck) -> list[Text]:
    marks = {each.view.turn: each for each in found or ()}
    steps = list(_steps(record, deck))
    last = steps[-1].state
    lines = wrapped(f"{' against '.join(map(last.side_name, last.sides()))}: {title(record.rules)}", "bold")
    for event, state, _ in steps:
        lines += describe_event(state, event)
        if isinstance(event, MovePlayed) and event.turn in marks:
            lines.append(Text.assemble(INDENT, advice.mistake_text(marks[event.turn])))
    return [*lines, Text(), *_conclusion(record, last, found)]


def _step_through(terminal: Terminal, record: Record, found: "list[Mistake] | None") -> bool:
    """Gives whether to go on to the next match."""
    marks = {each.view.turn: each for each in found or ()}
    steps = list(_steps(record, terminal.deck))
    frames: list[list[Text]] = []
    stops: dict[str, list[int]] = {"deal": [], "mistake": []}
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        if isinstance(step.event, DealEnded):
            stops["deal"].append(len(frames))
            frames.append(score_sheet(step.state))
        elif isinstance(step.event, TurnStarted):
            frames.append(_open_hands(step))
            if following and isinstance(played := following.event, MovePlayed):
                frames[-1].append(Text.assemble(("Next: ", "dim"), step.state.narrate(played)))
                if played.turn in marks:
                    stops["mistake"].append(len(frames) - 1)
                    frames[-1].append(advice.mistake_text(marks[played.turn]))
    frames.append(_conclusion(record, steps[-1].state, found))
    place, last = 0, len(frames) - 1
    with terminal.drawing():
        while place <= last:
            terminal.draw(frames[place], _FOOTER.format("m next mistake · " if marks else ""))
            command = "quit" if (line := read_line()) is None else _COMMANDS.get(line.lower(), "")
            terminal.invalidate()
            if command in ("quit", "match"):
                return command == "match"
            if command in stops:
                place = next((stop for stop in stops[command] if stop > place), last)
            else:
                place = {"next": place + 1, "back": max(0, place - 1), "end": last}.get(command, place)
    return True


def _open_hands(step: _Step) -> list[Text]:
    """The board with every hand face up. The hand that is to move is drawn as cards."""
    state, deal = step.state, step.match.deal
    to_move = ("To move", deal.hands[deal.to_move])
    if state.view and state.rules.seats > 4:  # there is no room for a line for each hand
        return board(state._replace(view=state.view._replace(shown_hands=deal.hands)), hand=to_move)
    lines = board(state, hand=to_move)
    for seat, hand in enumerate(deal.hands):
        if seat != deal.to_move:
            lines.append(Text.assemble((f"{state.name(seat)} holds ", "dim"), cards_text(hand) or "nothing"))
    return lines
