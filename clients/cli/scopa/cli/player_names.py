"""Makes a player's name where the user gave none."""

import getpass
import itertools

from scopa.engine.names import is_name_character, normal_name

LONGEST_NAME = 24  # a server allows 32 by default, which leaves room for the suffix that a ladder adds


def login_name() -> str:
    """The user's login, as a valid name."""
    try:
        return as_name(getpass.getuser())
    except (KeyError, OSError):
        return "player"


def as_name(text: str) -> str:
    """`text` without the characters that a name cannot hold."""
    allowed = filter(is_name_character, normal_name(text))
    name = "".join(itertools.dropwhile(lambda character: not character.isalnum(), allowed))
    return normal_name(name)[:LONGEST_NAME] or "player"
