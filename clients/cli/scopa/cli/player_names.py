"""The names of the players that a command makes, and of their logs."""

import getpass
import itertools
import os
from pathlib import Path

from scopa.engine.names import is_name, is_name_character, normal_name

LONGEST_NAME = 24  # a server allows 32 by default, which leaves room for the suffix that a ladder adds
NAME_RULE = f"up to {LONGEST_NAME} letters, digits, '_', '-' and '.', starting with a letter or digit"


def is_bot_name(name: str) -> bool:
    return is_name(name) and len(name) <= LONGEST_NAME


def log_path(folder: Path, name: str) -> Path:
    """The file's name is in UTF-8, because the locale's encoding may lack a letter of `name`."""
    return folder / os.fsdecode(f"{name}.log".encode())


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
