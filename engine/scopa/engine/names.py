"""What a name may hold, and when two names mean the same player. Server and clients share these rules."""

import functools
import unicodedata

_PUNCTUATION = "_-."
# Combining marks that draw nothing, so that a name with one would look exactly like another name.
_INVISIBLE_MARKS = ("VARIATION SELECTOR", "GRAPHEME JOINER", "VOWEL INHERENT")
_PLAIN_SIGNS = {" ": "_", "-": "_", ".": "_", "'": "", "’": ""}
# Letters that Unicode does not write as a base letter with an accent.
_PLAIN_LETTERS = str.maketrans(
    {"æ": "ae", "ð": "d", "đ": "d", "ħ": "h", "ı": "i", "ł": "l", "ø": "o", "œ": "oe", "þ": "th", "ŧ": "t"}
)
_LAST_ACCENTED = 0x30FF  # the end of Katakana; later scripts have no accented letters in everyday use


def normal_name(name: str) -> str:
    """`name` as it is stored: an accented letter has one spelling, however the keyboard sent it."""
    return unicodedata.normalize("NFKC", name).strip()


def name_key(name: str) -> str:
    """Two names belong to the same player if their keys are equal. Case is ignored, and accents are not."""
    return normal_name(name).casefold()


def is_name(name: str) -> bool:
    """Whether a normalised name is letters and digits of any script, with `_`, `-` or `.` after the first."""
    return name[:1].isalnum() and all(map(is_name_character, name))


def is_name_character(character: str) -> bool:
    if unicodedata.category(character) in ("Mn", "Mc"):  # such as the vowels of Hindi and Thai
        return not any(words in unicodedata.name(character) for words in _INVISIBLE_MARKS)
    return character.isalnum() or character in _PUNCTUATION


def plain_key(key: str) -> str:
    """A `name_key` without accents and apostrophes, and with `_` between its words.

    Names with the same plain key are different players, but a user who types one may mean the other.
    """
    forms = plain_forms()
    return "".join(forms.get(character, character) for character in key)


@functools.cache
def plain_forms() -> dict[str, str]:
    """The plain form of each character that has another: at most two letters, or none."""
    forms = dict(_PLAIN_SIGNS)
    for character in map(chr, range(0x80, _LAST_ACCENTED + 1)):
        parts = unicodedata.normalize("NFD", character)
        form = "".join(each for each in parts if not unicodedata.combining(each)).translate(_PLAIN_LETTERS)
        if form != character and len(form) <= 2:
            forms[character] = form
    return forms


def are_similar(one: str, other: str) -> bool:
    """Whether two names are different players, of whom a user may mean one and type the other."""
    keys = name_key(one), name_key(other)
    return keys[0] != keys[1] and plain_key(keys[0]) == plain_key(keys[1])
