"""The picture of a turn: the score, the piles, each seat's last move, the table and the hand."""

import math
from collections.abc import Sequence

from rich.text import Text

from scopa.cli.game.cards import card_row, cards_text, move_text, played_text
from scopa.cli.game.terminal import WIDTH, cell
from scopa.cli.game.viewer_state import ViewerState, sweep_mark
from scopa.engine import Card, Category, Move, View, score_deal

_COLUMNS = ("Score", "Cards", "Diamonds", "Primiera", "Sweeps")
_GAP = 3


def board(state: ViewerState, elapsed: float = 0) -> list[Text]:
    """At most 17 lines. `elapsed` is how long this turn has run."""
    view = state.view
    assert view
    lines = [_heading(state, view), *_piles(state, view), Text(), *_seats(state, view, elapsed)]
    if view.rules.seats == 2:
        lines.insert(1, Text())
    lines += card_row("Table", view.table)
    return lines if view.seat is None else lines + card_row("Hand", view.hand)


def _heading(state: ViewerState, view: View) -> Text:
    rules = view.rules
    game = rules.preset + ("*" if set(rules.overrides) - {"target"} else "")
    facts = [f"{game} to {rules.target}", f"deal {view.deal_number}"]
    facts += [f"turn {len(view.plays) + 1}/{rules.turns}", f"stock {view.stock_size}"]
    facts += [f"{state.name(view.dealer)} dealt"]
    return cell(Text.assemble(("Scopa", "bold"), "  ", (" · ".join(facts), "dim")), WIDTH)


def _piles(state: ViewerState, view: View) -> list[Text]:
    counts = {
        line.category: line.counts for line in score_deal(view.rules, view.piles, view.sweeps).categories
    }
    shown = [counts[each] for each in (Category.CARDS, Category.DIAMONDS, Category.PRIMIERA, Category.SWEEPS)]
    prizes = [Card("7D"), *[Card("KD")] * view.rules.re_bello]
    width = min(28, max(12, *(Text(state.side_name(side)).cell_len for side in state.sides())))
    lines = [Text(" " * (2 + width) + "".join(f"  {title}" for title in _COLUMNS), "dim")]
    for side in state.sides():
        line = Text.assemble("  ", cell(state.side_name(side), width, state.side_style(side)))
        for title, column in zip(_COLUMNS, (view.totals, *shown), strict=True):
            line.append(f"  {column[side]:>{len(title)}}", "bold" if title == "Score" else "")
        lines.append(
            Text.assemble(line, "  ", cards_text(card for card in prizes if card in view.piles[side]))
        )
    return lines


def _seats(state: ViewerState, view: View, elapsed: float) -> list[Text]:
    rules = view.rules
    seats = [((view.seat or 0) + step) % rules.seats for step in range(rules.seats)]
    width = max(Text(state.name(seat)).cell_len for seat in seats)
    last = {played.seat: played for played in state.recent}
    lines = []
    for seat in seats:
        side, moving = rules.side_of(seat), seat == view.to_move and not state.end
        line = Text.assemble("► " if moving else "  ", cell(state.name(seat), width, state.side_style(side)))
        if view.seat is not None and rules.seats > rules.sides:
            role = "" if seat == view.seat else "partner" if side == view.side else "opponent"
            line.append(f"  {role:8}", state.side_style(side))
        held = view.hand_sizes[seat]
        line.append(f"  {'▒' * held:3}" if rules.hand_size <= 3 else f"  ▒{held:<2}", "blue")
        if view.clocks:
            left = math.ceil(max(0, view.clocks[seat] - elapsed * (seat == view.to_move)))
            line.append(f" {left // 60:>2}:{left % 60:02}", "bold red" if left <= 10 else "")
        if played := last.get(seat):
            mark = sweep_mark(played)
            line.append(Text.assemble("  ", played_text(played.move)))
            line.truncate(WIDTH - mark.cell_len, overflow="ellipsis")
            line.append(mark)
        lines.append(line)
    return lines


def menu(moves: Sequence[Move], first: int, height: int) -> tuple[list[Text], int]:
    """As many numbered moves from `moves[first]` on as fit in `height` lines, and how many that is."""
    lines, count = _columns(moves, first, height)
    if count < len(moves):
        lines, count = _columns(moves, first, height - 1)
        advice = "`more` shows the next; or type a move, like 7d x 3c+4s"
        lines.append(Text(f"{first + 1}-{first + count} of {len(moves)}: {advice}", "dim"))
    return lines, count


def _columns(moves: Sequence[Move], first: int, height: int) -> tuple[list[Text], int]:
    lines = [Text() for _ in range(min(max(1, height), len(moves) - first))]
    place, used = first, 0
    while column := moves[place : place + len(lines)]:
        digits = len(str(place + len(column)))
        items = [
            Text.assemble((f"{number:>{digits}}) ", "bold cyan"), move_text(move))
            for number, move in enumerate(column, place + 1)
        ]
        width = max(item.cell_len for item in items)
        if used and used + width > WIDTH:
            break
        for line, item in zip(lines, items, strict=False):
            line.append(cell(item, width + _GAP))
        place, used = place + len(column), used + width + _GAP
    for line in lines:
        line.rstrip()
    return lines, place - first
