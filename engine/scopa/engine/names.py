"""What a name may hold, and when two names mean the same player. Server and clients share these rules."""

import unicodedata

_PUNCTUATION = "_-."
# Combining marks that draw nothing, so that a name with one would look exactly like another name.
_INVISIBLE_MARKS = ("VARIATION SELECTOR", "GRAPHEME JOINER", "VOWEL INHERENT")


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
