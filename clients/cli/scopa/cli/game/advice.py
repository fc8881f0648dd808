"""Hints, and the mistakes of a finished match. The search behind them is an optional extra."""

from typing import TYPE_CHECKING

from rich.text import Text

from scopa.bot.baseline import greedy_score
from scopa.cli.errors import CommandError
from scopa.cli.game.cards import move_text
from scopa.cli.game.terminal import cell
from scopa.cli.game.viewer_state import ViewerState
from scopa.engine import Move, Record, View

if TYPE_CHECKING:
    from scopa.bot.analysis import Mistake

_BEST = 3


def hint(view: View) -> list[Text]:
    """The best moves and their values, a line each."""
    try:
        from scopa.bot.analysis import rank_moves

        ranked = rank_moves(view)
    except ImportError:
        return greedy_hint(view, "the expert extra does better")
    values = {
        each.move: f"{each.win_chance:4.0%} to win, {each.points:+.1f} points" for each in ranked[:_BEST]
    }
    return _hint_lines(view, values)


def greedy_hint(view: View, excuse: str) -> list[Text]:
    by_worth = sorted(view.legal_moves, key=lambda move: -greedy_score(view, move))
    values = {move: f"worth {greedy_score(view, move):+}" for move in by_worth[:_BEST]}
    values[by_worth[0]] += f" to greedy ({excuse})"
    return _hint_lines(view, values)


def _hint_lines(view: View, values: dict[Move, str]) -> list[Text]:
    names = {move: _numbered(view, move) for move in values}
    width = max(name.cell_len for name in names.values())
    return [
        Text.assemble(("      " if place else "Hint: ", "bold yellow"), cell(names[move], width), "  ", value)
        for place, (move, value) in enumerate(values.items())
    ]


def _numbered(view: View, move: Move) -> Text:
    return Text.assemble((f"{view.legal_moves.index(move) + 1}) ", "bold cyan"), move_text(move))


def mistakes(record: Record) -> list["Mistake"]:
    """The costliest first."""
    try:
        from scopa.bot.analysis import find_mistakes

        return list(find_mistakes(record))
    except ImportError as error:
        raise CommandError(str(error)) from None


def mistake_text(mistake: "Mistake") -> Text:
    cost = f"?? That cost {mistake.cost:.1%} in chances to win. Better: "
    return Text.assemble((cost, "bold yellow"), move_text(mistake.best.move))


def mistake_list(state: ViewerState, found: list["Mistake"]) -> list[Text]:
    lines = [Text("Costliest mistakes, judged on what the player could see", "bold")]
    for each in found:
        place = f"  Deal {each.deal_number}, turn {each.turn}, {state.name(each.seat)}: "
        lines += [
            Text.assemble(place, move_text(each.played.move)),
            Text.assemble("    ", mistake_text(each)),
        ]
    return lines if found else [Text("The analysis found no mistake.")]
