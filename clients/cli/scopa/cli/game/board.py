"""The screen of a turn: the score, the piles, each seat's last move, the table and the hand."""

import math
from collections.abc import Sequence

from rich.text import Text

from scopa.cli.game.announcements import announcements
from scopa.cli.game.cards import card_row, cards_text, played_text
from scopa.cli.game.terminal import WIDTH, cell, printable
from scopa.cli.game.viewer_state import ViewerState, move_marks
from scopa.engine import Card, Category, View

# The scoring categories that get a column while a deal is played, if the rules have them.
_COLUMNS = {
    Category.CARDS: "Cards",
    Category.DIAMONDS: "Diamonds",
    Category.PRIMIERA: "Primiera",
    Category.PRIMIERA_BY_SEVENS: "Sevens",
    Category.SEVENS: "Sevens",
    Category.BARMILA: "Sevens",
    Category.SWEEPS: "Sweeps",
    Category.DECLARATIONS: "Declared",
}


def board(
    state: ViewerState, elapsed: float = 0, hand: tuple[str, Sequence[Card]] | None = None
) -> list[Text]:
    """At most 17 lines. `elapsed` is how long this turn has run.

    `hand` is the label and the cards of the row under the table. By default they are the viewer's.
    """
    view = state.view
    assert view
    rules = view.rules
    short = rules.seats > 4 or rules.declarations  # these need lines for more seats, or for announcements
    gap = [Text()] if rules.seats == 2 and not short else []
    lines = [_heading(state, view), *gap, *_piles(state, view), Text(), *_seats(state, view, elapsed)]
    lines += card_row("Table", view.table, state.deck, view.value_of, short)
    if hand := hand or (None if view.seat is None else ("Hand", view.hand)):
        lines += card_row(*hand, state.deck, view.value_of, short)
    return lines + announcements(state, view)


def _heading(state: ViewerState, view: View) -> Text:
    rules = view.rules
    game = printable(rules.preset) + ("*" if set(rules.overrides) - {"target"} else "")
    facts = [f"{game} to {rules.target}", f"deal {view.deal_number}"]
    facts += [f"turn {len(view.plays) + 1}/{rules.turns}", f"stock {view.stock_size}"]
    facts += [f"{state.name(view.dealer)} dealt"]
    return cell(Text.assemble(("Scopa", "bold"), "  ", (" · ".join(facts), "dim")), WIDTH)


def _piles(state: ViewerState, view: View) -> list[Text]:
    titles = _COLUMNS | {Category.DIAMONDS: state.deck.diamonds.capitalize()}
    if view.rules.partly_unknown:  # only the plain counts are certain to mean what they do here
        titles = {each: titles[each] for each in (Category.CARDS, Category.DIAMONDS, Category.SWEEPS)}
    columns = {"Score": view.totals}
    columns |= {
        titles[line.category]: line.counts for line in view.score().categories if line.category in titles
    }
    prizes = [Card("7D"), *[Card("KD")] * view.rules.re_bello]
    width = min(28, max(12, *(Text(state.side_name(side)).cell_len for side in state.sides())))
    lines = [Text(" " * (2 + width) + "".join(f"  {title}" for title in columns), "dim")]
    for side in state.sides():
        line = Text.assemble("  ", cell(state.side_name(side), width, state.side_style(side)))
        for title, column in columns.items():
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
        line.append(Text.assemble("  ", _held(view, seat)))
        if view.clocks:
            left = math.ceil(max(0, view.clocks[seat] - elapsed * (seat == view.to_move)))
            line.append(f" {left // 60:>2}:{left % 60:02}", "bold red" if left <= 10 else "")
        if seat in state.away and not state.end:
            line.append("  away", "bold yellow")
        if state.turn_limit and moving:
            left = math.ceil(max(0, state.turn_limit - elapsed))
            line.append(f"  {left} s to move", "bold red" if left <= 5 else "")
        if played := last.get(seat):
            mark = move_marks(played)
            line.append(Text.assemble("  ", played_text(played.move)))
            line.truncate(WIDTH - mark.cell_len, overflow="ellipsis")
            line.append(mark)
        lines.append(line)
    return lines


def _held(view: View, seat: int) -> Text:
    """The backs of the seat's cards, or their faces if the hand is shown."""
    count, size = view.hand_sizes[seat], view.rules.hand_size
    backs = Text("▒" * count if size <= 3 else f"▒{count}", "blue")
    if not any(view.shown_hands):
        return cell(backs, 3)
    return cell(cards_text(view.shown_hands[seat]) or backs, 3 * size - 1)
