"""The decks that the cards can be shown in.

All other code writes a card in the French deck, such as K♥. `Terminal` respells it for the chosen deck just
before it is shown. A card is two columns wide in every deck, so that does not change the layout.
"""

import re
from typing import NamedTuple

from scopa.engine import Card, Suit

SUITS = tuple(Suit)
FRENCH_CARD = re.compile("[A2-7JQK][♦♥♠♣]")


class Deck(NamedTuple):
    ranks: str  # by value
    suits: str  # this and the next three are in the order of SUITS
    suit_letters: str  # what a person types for each suit
    colours: tuple[str, ...]  # in a line of text
    inks: tuple[str, ...]  # on the white face of a drawn card
    suit_names: tuple[str, ...] = ()  # written on drawn cards, if the suits have no symbols
    rank_names: tuple[str, ...] = ()

    @property
    def diamonds(self) -> str:
        """What this deck calls the suit that scores."""
        return self.suit_names[0] if self.suit_names else "diamonds"

    def spell(self, card: Card) -> str:
        return self.ranks[card.value - 1] + self.suits[SUITS.index(card.suit)]

    def colour(self, card: Card) -> str:
        return self.colours[SUITS.index(card.suit)]

    def ink(self, card: Card) -> str:
        return self.inks[SUITS.index(card.suit)]


FRENCH = Deck("A234567JQK", "♦♥♠♣", "dhsc", ("red", "red", "", ""), ("red3", "red3", "grey0", "grey0"))
ITALIAN = Deck(
    "A234567FCR",
    "dcsb",
    "dcsb",
    ("yellow", "red", "bright_blue", "green"),
    ("orange4", "red3", "blue3", "dark_green"),
    ("denari", "coppe", "spade", "bastoni"),
    ("asso", "due", "tre", "quattro", "cinque", "sei", "sette", "fante", "cavallo", "re"),
)
DECKS = {"french": FRENCH, "italian": ITALIAN}
