"""Hints, and the mistakes of a finished match. The expert that finds them is an optional extra."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from rich.text import Text

from scopa.bot.baseline import greedy_score
from scopa.bot.support import built_in_supports
from scopa.cli.errors import CommandError
from scopa.cli.game.cards import move_text
from scopa.cli.game.move_menu import MoveMenu
from scopa.cli.game.terminal import cell
from scopa.cli.game.viewer_state import ViewerState
from scopa.engine import Move, Record

if TYPE_CHECKING:
    from scopa.bot.analysis import Mistake
    from scopa.client import MatchInfo

_BEST = 3  # how many moves a hint lists


def hint_refusal(match: "MatchInfo", seat: int, house_bots: Collection[str]) -> str:
    """Why the player in `seat` gets no hints, or nothing if they do.

    Only the server's own bots are known to be bots, so any other player is taken to be a person.
    """
    me, side = match.players[seat], match.rules.side_of(seat)
    opponents = {each.player for each in match.seats if each.side != side} - {me}
    if match.rules.partly_unknown:
        return "There are no hints, because this version of Scopa does not know these rules."
    if match.ladder_id:
        return "There are no hints in a ladder's match: it would be unfair to the others."
    if not opponents <= set(house_bots):
        return "There are no hints against another player: it would be unfair to them."
    return ""


def hint(menu: MoveMenu) -> list[Text]:
    """The best moves and their values, a line each."""
    if not built_in_supports("expert", menu.view.rules):
        return greedy_hint(menu, "no expert for these rules")
    try:
        from scopa.bot.analysis import rank_moves

        ranked = rank_moves(menu.view)
    except ImportError:
        return greedy_hint(menu, "the expert is not installed")
    values = {
        each.move: f"{each.win_chance:4.0%} to win, {each.points:+.1f} points" for each in ranked[:_BEST]
    }
    return _hint_lines(menu, values)


def greedy_hint(menu: MoveMenu, reason: str) -> list[Text]:
    """A hint from the `greedy` bot. Its first line gives the `reason` why it is not the expert's."""
    view = menu.view
    by_worth = sorted(view.legal_moves, key=lambda move: -greedy_score(view, move))
    values = {move: f"worth {greedy_score(view, move):+}" for move in by_worth[:_BEST]}
    values[by_worth[0]] += f" to greedy ({reason})"
    return _hint_lines(menu, values)


def _hint_lines(menu: MoveMenu, values: dict[Move, str]) -> list[Text]:
    width = max(menu.label(move).cell_len for move in values)
    return [
        Text.assemble(
            ("      " if place else "Hint: ", "bold yellow"), cell(menu.label(move), width), "  ", value
        )
        for place, (move, value) in enumerate(values.items())
    ]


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
