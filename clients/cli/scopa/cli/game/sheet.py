"""Pages that stand in for the board: the score sheet of a deal, and the captured cards."""

from collections.abc import Callable

from rich.text import Text

from scopa.cli.game.cards import cards_text
from scopa.cli.game.scene import Scene
from scopa.cli.game.terminal import WIDTH, cell
from scopa.engine import Category, CategoryScore, DealEnded, Suit, primiera_value

_LABEL = 13


def score_sheet(scene: Scene) -> list[Text]:
    """How the last finished deal ended and what it scored, in at most 21 lines."""
    deal = scene.scored
    assert deal
    lines = [Text(f"End of deal {deal.deal_number}", "bold")]
    lines += [Text.assemble("  ", scene.narrate(played)) for played in scene.closing]
    if deal.leftovers_side is not None:
        taker = (scene.side_name(deal.leftovers_side), scene.side_style(deal.leftovers_side))
        lines.append(Text.assemble("  ", taker, " got the leftovers: ", cards_text(deal.leftovers)))
    return [cell(line, WIDTH) for line in (*lines, Text(), *_points(scene, deal))]


def _points(scene: Scene, deal: DealEnded) -> list[Text]:
    width = min(28, (WIDTH - _LABEL) // scene.rules.sides)
    best = deal.score.primiera_cards

    def row(label: str, entry: Callable[[int], Text | str], style: str = "") -> Text:
        entries = (cell(entry(side), width - 1) + " " for side in scene.sides())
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

    lines = [row("", lambda side: Text(scene.side_name(side), scene.side_style(side)))]
    for line in deal.score.categories:
        lines.append(scored(line))
        if line.category is Category.PRIMIERA:
            lines.append(row("  best cards", lambda side: cards_text(best[side])))
            lines.append(
                row("  worth", lambda side: "+".join(str(primiera_value(c)) for c in best[side]), "dim")
            )
    return [
        *lines,
        Text("─" * (_LABEL + width * scene.rules.sides - 1), "dim"),
        row("This deal", lambda side: f"{'':13}+{deal.score.points[side]}"),
        row("Match", lambda side: f"{'':13}{deal.totals[side]:>2}", "bold"),
    ]


def piles(scene: Scene) -> list[Text]:
    """Each side's captures of this deal, by suit."""
    assert scene.view
    lines = [Text("Captured in this deal", "bold")]
    for side in scene.sides():
        pile = sorted(scene.view.piles[side])
        lines += [Text(), Text(f"{scene.side_name(side)}: {len(pile)} cards", scene.side_style(side))]
        suits = ([card for card in pile if card.suit is suit] for suit in Suit)
        lines += [Text.assemble("  ", cards_text(cards)) for cards in suits if cards]
    return lines
