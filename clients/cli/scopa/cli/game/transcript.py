"""A match described line by line, for a pipe or a small terminal."""

from rich.text import Text

from scopa.cli.game.announcements import declaration_text, opening_text, wild_text
from scopa.cli.game.cards import card_text, cards_text
from scopa.cli.game.sheet import score_sheet
from scopa.cli.game.terminal import wrapped
from scopa.cli.game.viewer_state import ViewerState
from scopa.engine import DealEnded, DealStarted, HandDeclared, MatchStarted, MovePlayed, OpeningCaptured

INDENT = " " * 6  # lines up with the text of a numbered move


def describe_event(state: ViewerState, event: object) -> list[Text]:
    """The lines for one event, which `state` must already include."""
    match event:
        case MatchStarted(draws=draws) if draws:
            return draw_for_dealer(state)
        case DealStarted(number, dealer, table):
            heading = (f"Deal {number}, dealt by {state.name(dealer)}.", "bold")
            return [Text(), Text.assemble(heading, " Table: ", cards_text(table) or "empty")]
        case OpeningCaptured():
            return wrapped(Text.assemble(INDENT, opening_text(state, event)))
        case HandDeclared(wild_value=wild):
            lines = [declaration_text(state, event), *([wild_text(wild)] if wild else [])]
            return [part for line in lines for part in wrapped(Text.assemble(INDENT, line))]
        case MovePlayed(turn):
            return [Text.assemble(f"{state.deal_and_turn(turn)[1]:>4}  ", state.narrate(event))]
        case DealEnded():
            return [Text(), *score_sheet(state._replace(closing=()))]
    return []


def draw_for_dealer(state: ViewerState) -> list[Text]:
    """The cards of the last round of the draw, which is the one that chose the dealer."""
    assert state.start
    draws = state.start.draws
    first = max(place for place, (seat, _) in enumerate(draws) if not place or seat <= draws[place - 1][0])
    drawn = (Text.assemble(f"{state.name(seat)} ", card_text(card)) for seat, card in draws[first:])
    return wrapped(Text.assemble("Lowest card deals: ", Text(", ").join(drawn)))
