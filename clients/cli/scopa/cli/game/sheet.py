"""Pages that stand in for the board: the score sheet of a deal, and the captured cards."""

from collections import Counter
from collections.abc import Callable

from rich.text import Text

from scopa.cli.game.cards import cards_text
from scopa.cli.game.terminal import HEIGHT, WIDTH, cell
from scopa.cli.game.viewer_state import ViewerState
from scopa.engine import Card, Category, CategoryScore, DealEnded, Suit, primiera_value
from scopa.engine.scoring import CATEGORIES

_NARROWEST_LABEL = 13


def score_sheet(state: ViewerState) -> list[Text]:
    """How the last finished deal ended and what it scored. It shows as many closing moves as fit a screen."""
    deal = state.scored
    assert deal
    lines = [Text(), *_points(state, deal)]
    if deal.leftovers_side is not None:
        taker = (state.side_name(deal.leftovers_side), state.side_style(deal.leftovers_side))
        lines.insert(0, Text.assemble("  ", taker, " got the leftovers: ", cards_text(deal.leftovers)))
    room = max(1, HEIGHT - 2 - len(lines))
    closing = [Text.assemble("  ", state.narrate(played)) for played in state.closing[-room:]]
    return [cell(line, WIDTH) for line in (Text(f"End of deal {deal.deal_number}", "bold"), *closing, *lines)]


def _points(state: ViewerState, deal: DealEnded) -> list[Text]:
    label_width = max(_NARROWEST_LABEL, *(len(line.category) + 1 for line in deal.score.categories))
    width = min(28, (WIDTH - label_width) // state.rules.sides)
    best = deal.score.primiera_cards

    def row(label: str, entry: Callable[[int], Text | str], style: str = "") -> Text:
        entries = (cell(entry(side), width - 1) + " " for side in state.sides())
        return Text.assemble(cell(label, label_width), *entries, style=style)

    def scored(line: CategoryScore) -> Text:
        scoring = CATEGORIES.get(line.category)  # None for a category from a later version

        def entry(side: int) -> Text:
            count = str(line.counts[side])
            if scoring and scoring.yes_or_no:
                count = "yes" if line.counts[side] else "-"
            elif line.category is Category.PRIMIERA and len(best[side]) < len(Suit):
                count += " (lacks a suit)"
            points = f"+{line.points[side]}" if line.points[side] else ""
            return Text.assemble(f"{count:13}", (points, "bold green"))

        label = line.category.replace("diamonds", state.deck.diamonds).replace("_", " ")
        return row(label.capitalize(), entry)

    lines = [row("", lambda side: Text(state.side_name(side), state.side_style(side)))]
    for line in deal.score.categories:
        lines.append(scored(line))
        if line.category is Category.PRIMIERA:
            lines.append(row("  best cards", lambda side: cards_text(best[side])))
            lines.append(
                row("  worth", lambda side: "+".join(str(primiera_value(c)) for c in best[side]), "dim")
            )
        elif line.category in (Category.BARMILA, Category.PRIMIERA_BY_SEVENS):
            lines.append(row("  compared", lambda side: _by_rank(best[side]), "dim"))
    return [
        *lines,
        Text("─" * (label_width + width * state.rules.sides - 1), "dim"),
        row("This deal", lambda side: f"{'':13}+{deal.score.points[side]}"),
        row("Match", lambda side: f"{'':13}{deal.totals[side]:>2}", "bold"),
    ]


def _by_rank(cards: tuple[Card, ...]) -> str:
    """Such as "2×7 3×6" for two sevens and three sixes."""
    return " ".join(f"{count}×{rank}" for rank, count in Counter(card.rank for card in cards).items()) or "-"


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
