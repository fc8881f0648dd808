"""Pages that stand in for the board: the score sheet of a deal, and the captured cards."""

from collections.abc import Callable

from rich.text import Text

from scopa.cli.game.cards import cards_text
from scopa.cli.game.terminal import WIDTH, cell
from scopa.cli.game.viewer_state import ViewerState
from scopa.engine import Category, CategoryScore, DealEnded, Suit, primiera_value

_LABEL = 13


def score_sheet(state: ViewerState) -> list[Text]:
    """How the last finished deal ended and what it scored, in at most 21 lines."""
    deal = state.scored
    assert deal
    lines = [Text(f"End of deal {deal.deal_number}", "bold")]
    lines += [Text.assemble("  ", state.narrate(played)) for played in state.closing]
    if deal.leftovers_side is not None:
        taker = (state.side_name(deal.leftovers_side), state.side_style(deal.leftovers_side))
        lines.append(Text.assemble("  ", taker, " got the leftovers: ", cards_text(deal.leftovers)))
    return [cell(line, WIDTH) for line in (*lines, Text(), *_points(state, deal))]


def _points(state: ViewerState, deal: DealEnded) -> list[Text]:
    width = min(28, (WIDTH - _LABEL) // state.rules.sides)
    best = deal.score.primiera_cards

    def row(label: str, entry: Callable[[int], Text | str], style: str = "") -> Text:
        entries = (cell(entry(side), width - 1) + " " for side in state.sides())
        return Text.assemble(cell(label, _LABEL), *entries, style=style)

    def scored(line: CategoryScore) -> Text:
        def entry(side: int) -> Text:
            count = str(line.counts[side])
            if line.category in (Category.SETTEBELLO, Category.RE_BELLO):
                count = "yes" if line.counts[side] else "-"
            elif line.category is Category.PRIMIERA and len(best[side]) < len(Suit):
                count += " (lacks a suit)"
            points = f"+{line.points[side]}" if line.points[side] else ""
            return Text.assemble(f"{count:13}", (points, "bold green"))

        return row(line.category.replace("_", " ").capitalize(), entry)

    lines = [row("", lambda side: Text(state.side_name(side), state.side_style(side)))]
    for line in deal.score.categories:
        lines.append(scored(line))
        if line.category is Category.PRIMIERA:
            lines.append(row("  best cards", lambda side: cards_text(best[side])))
            lines.append(
                row("  worth", lambda side: "+".join(str(primiera_value(c)) for c in best[side]), "dim")
            )
    return [
        *lines,
        Text("─" * (_LABEL + width * state.rules.sides - 1), "dim"),
        row("This deal", lambda side: f"{'':13}+{deal.score.points[side]}"),
        row("Match", lambda side: f"{'':13}{deal.totals[side]:>2}", "bold"),
    ]


def piles(state: ViewerState) -> list[Text]:
    """Each side's captures of this deal, by suit."""
    assert state.view
    lines = [Text("Captured in this deal", "bold")]
    for side in state.sides():
        pile = sorted(state.view.piles[side])
        lines += [Text(), Text(f"{state.side_name(side)}: {len(pile)} cards", state.side_style(side))]
        suits = ([card for card in pile if card.suit is suit] for suit in Suit)
        lines += [Text.assemble("  ", cards_text(cards)) for cards in suits if cards]
    return lines
