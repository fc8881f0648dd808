"""A match told line by line, for a pipe or a small terminal."""

from rich.text import Text

from scopa.cli.game.cards import card_text, cards_text
from scopa.cli.game.sheet import score_sheet
from scopa.cli.game.viewer_state import ViewerState
from scopa.engine import DealEnded, DealStarted, MatchStarted, MovePlayed


def tell_event(state: ViewerState, event: object) -> list[Text]:
    """The lines for one event. `state` includes it."""
    match event:
        case MatchStarted(draws=draws) if draws:
            return [draw_for_dealer(state)]
        case DealStarted(number, dealer, table):
            heading = (f"Deal {number}, dealt by {state.name(dealer)}.", "bold")
            return [Text(), Text.assemble(heading, " Table: ", cards_text(table) or "empty")]
        case MovePlayed(turn):
            return [Text.assemble(f"{(turn - 1) % state.rules.turns + 1:>4}  ", state.narrate(event))]
        case DealEnded():
            return [Text(), *score_sheet(state._replace(closing=()))]
    return []


def draw_for_dealer(state: ViewerState) -> Text:
    """The round that decided it."""
    assert state.start
    draws = state.start.draws
    first = max(place for place, (seat, _) in enumerate(draws) if not place or seat <= draws[place - 1][0])
    drawn = (Text.assemble(f"{state.name(seat)} ", card_text(card)) for seat, card in draws[first:])
    return Text.assemble("Lowest card deals: ", Text(", ").join(drawn))
