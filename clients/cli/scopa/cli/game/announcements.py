"""Explains what scores without a move: the dealer's opening capture, declared hands and the wild card."""

from rich.text import Text

from scopa.cli.game.cards import card_text, cards_text
from scopa.cli.game.viewer_state import ViewerState
from scopa.engine import Card, HandDeclared, OpeningCaptured, View

_WILD_CARD = Card("7H")


def announcements(state: ViewerState, view: View) -> list[Text]:
    """A line for each that still matters in `view`: at most four."""
    lines = []
    if view.opening and len(view.plays) < view.rules.seats:
        lines.append(opening_text(state, view.opening))
    for declared in view.declarations:
        if view.shown_hands and set(view.shown_hands[declared.seat]) & set(declared.cards):
            lines.append(declaration_text(state, declared))
    if view.wild_value:
        lines.append(wild_text(view.wild_value))
    return lines


def opening_text(state: ViewerState, opening: OpeningCaptured) -> Text:
    score = "15: a sweep" if opening.sweeps == 1 else f"{15 * opening.sweeps}: {opening.sweeps} sweeps"
    cards = _with_wild_value(opening, "+")
    return Text.assemble(state.styled_name(opening.seat), " dealt and took ", cards, f", which make {score}")


def declaration_text(state: ViewerState, declared: HandDeclared) -> Text:
    values = {declared.wild_value or 7 if card == _WILD_CARD else card.value for card in declared.cards}
    reason = "three of a kind" if len(values) == 1 else "a sum of 9 or less"
    who, cards = state.styled_name(declared.seat), _with_wild_value(declared, " ")
    return Text.assemble(who, " declared ", cards, f": {declared.points} points for {reason}")


def wild_text(value: int) -> Text:
    return Text.assemble(card_text(_WILD_CARD), f" is wild: it counts {value} until it is captured")


def _with_wild_value(event: OpeningCaptured | HandDeclared, separator: str) -> Text:
    cards = cards_text(event.cards, separator)
    return (
        Text.assemble(cards, " (", card_text(_WILD_CARD), f" as {event.wild_value})")
        if event.wild_value
        else cards
    )
