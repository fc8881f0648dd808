"""Reads cards and moves as people say them: `settebello`, `re di coppe`, `7 denari takes 3c and 4s`."""

import contextlib
import re
import unicodedata

from scopa.cli.game.deck import FRENCH, SUITS, Deck
from scopa.engine import Card, Move, NotationError, Suit
from scopa.engine.errors import quote

# Italian, English, Spanish and French, without accents.
_RANK_WORDS = {
    1: "asso uno ace one as",
    2: "due two deuce dos deux",
    3: "tre three tres trois",
    4: "quattro four cuatro quatre",
    5: "cinque five cinco cinq",
    6: "sei six seis",
    7: "sette seven siete sept",
    8: "fante otto jack knave page eight sota valet",
    9: "cavallo cavaliere regina donna nove queen knight horse nine caballo dame",
    10: "re dieci king ten rey roi",
}
_ITALIAN_SUITS = (
    "denari denaro danari ori oro coins",
    "coppe coppa cups",
    "spade spada swords",
    "bastoni bastone mazze batons sticks",
)
_SPANISH_SUITS = ("oros", "copas", "espadas", "bastos")
_FRENCH_SUITS = (
    "diamonds diamond quadri carreau carreaux ♦ ♢",
    "hearts heart cuori coeur coeurs cœur ♥ ♡",
    "spades picche pique piques ♠ ♤",
    "clubs club fiori trefle trefles ♣ ♧",
)
_NICKNAMES = {"settebello": Card("7D"), "rebello": Card("KD"), "matta": Card("7H")}


def _by_suit(*languages: tuple[str, ...]) -> dict[str, Suit]:
    pairs = (pair for language in languages for pair in zip(SUITS, language, strict=True))
    return {word: suit for suit, words in pairs for word in words.split()}


_VALUES = {word: value for value, words in _RANK_WORDS.items() for word in words.split()}
_SUIT_OF = _by_suit(_ITALIAN_SUITS, _SPANISH_SUITS, _FRENCH_SUITS)
_CARD = re.compile(
    rf"""(?<![\da-wyz])(?:
        (?P<nickname>(?:sette|7|re)[\s-]*bello|matta)
      | (?P<rank>(?:{"|".join(_VALUES)})(?![a-z])|1[012]?|[2-9a-z])
        \s*(?:(?:of|di|de)\s+|d['’]\s*)?
        (?P<suit>{"|".join(_SUIT_OF)}|[a-z])
    )(?![a-wyz])""",
    re.VERBOSE,
)
_ARTICLES = re.compile(r"\b(?:the|il|lo|la|le|el)\b|\bl['’]|^(?:play|gioca|gioco)\b")
_AND = re.compile(r"\b(?:and|e|y|et)\b|&")
_TAKES = re.compile(r"\b(?:takes?|captures?|prende|piglia|toma|prend)\b")
_TAKE_WITH = re.compile(r"(?:take|capture|prendo|prendi) (.+) (?:with|con|col) (.+)")
_LAY = re.compile(r"^\s*(?:lay|trail|discard)\b", re.IGNORECASE)


def read_move(text: str, deck: Deck) -> Move:
    """The move that `text` names, legal or not. Raises NotationError."""
    if deck is FRENCH:
        with contextlib.suppress(NotationError):
            return Move.parse(text)
    words = _TAKE_WITH.sub(r"\2 x \1", _plain(_LAY.sub("", text)))
    words = _TAKES.sub("x", _AND.sub("+", _ARTICLES.sub(" ", words)))
    notation = _CARD.sub(lambda found: f" {_card(found, deck) or found[0]} ", words)
    if not re.search("[a-wyz]", notation):  # every word was understood
        with contextlib.suppress(NotationError):
            return Move.parse(notation)
    raise NotationError(f"cannot read {quote(text)} as cards: `help` shows how to name them")


def says_lay(text: str) -> bool:
    """Whether `text` asks for a card to be laid on the table, and so not to capture."""
    return bool(_LAY.match(text))


def read_rank(text: str, deck: Deck) -> int | None:
    """The value of a rank that is named without a suit, such as `k` or `re`."""
    return _value(_plain(text), deck)


def _plain(text: str) -> str:
    letters = (each for each in unicodedata.normalize("NFKD", text) if unicodedata.category(each) != "Mn")
    return " ".join("".join(letters).lower().split())


def _value(rank: str, deck: Deck) -> int | None:
    letters = {letter: value for each in (FRENCH, deck) for value, letter in enumerate(each.ranks.lower(), 1)}
    return {**_VALUES, **letters, **{str(value): value for value in _RANK_WORDS}}.get(rank)


def _card(found: re.Match[str], deck: Deck) -> Card | None:
    if nickname := found["nickname"]:
        return _NICKNAMES[re.sub(r"[\s-]", "", nickname).replace("7", "sette")]
    rank, word = found["rank"], found["suit"]
    suit = {"h": Suit.HEARTS, **_SUIT_OF, **_by_suit(tuple(deck.suit_letters))}.get(word)
    value = _value(rank, deck)
    if word in _SPANISH_SUITS and rank in ("10", "11", "12"):
        if rank == "10":
            raise NotationError("a Spanish 10 is the sota, but the card worth 10 is the rey: say which")
        value = int(rank) - 2
    if rank == "donna" and word not in _by_suit(_FRENCH_SUITS):
        raise NotationError(
            "the donna is worth 8 in some decks and 9 in others: say fante (8) or cavallo (9)"
        )
    if word == "c" and value and not (rank.isdigit() or rank in deck.ranks.lower()):
        raise NotationError(f"in {quote(found[0])}, c could be coppe or clubs: write the suit in full")
    return Card(f"{value}{suit}") if value and suit else None
