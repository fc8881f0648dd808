"""A match told line by line, for a pipe or a small terminal."""

from rich.text import Text

from scopa.cli.game.cards import card_text, cards_text
from scopa.cli.game.scene import Scene
from scopa.cli.game.sheet import score_sheet
from scopa.engine import DealEnded, DealStarted, MatchStarted, MovePlayed


def tell_event(scene: Scene, event: object) -> list[Text]:
    """The lines for one event. `scene` includes it."""
    match event:
        case MatchStarted(draws=draws) if draws:
            return [draw_for_dealer(scene)]
        case DealStarted(number, dealer, table):
            heading = (f"Deal {number}, dealt by {scene.name(dealer)}.", "bold")
            return [Text(), Text.assemble(heading, " Table: ", cards_text(table) or "empty")]
        case MovePlayed(turn):
            return [Text.assemble(f"{(turn - 1) % scene.rules.turns + 1:>4}  ", scene.narrate(event))]
        case DealEnded():
            return [Text(), *score_sheet(scene._replace(closing=()))]
    return []


def draw_for_dealer(scene: Scene) -> Text:
    """The round that decided it."""
    assert scene.start
    draws = scene.start.draws
    first = max(place for place, (seat, _) in enumerate(draws) if not place or seat <= draws[place - 1][0])
    drawn = (Text.assemble(f"{scene.name(seat)} ", card_text(card)) for seat, card in draws[first:])
    return Text.assemble("Lowest card deals: ", Text(", ").join(drawn))
