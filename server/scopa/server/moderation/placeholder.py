"""Replaces a deleted player's names and words in text. These functions are pure."""

import json
import re
import secrets
from collections.abc import Iterable

from scopa.engine import Termination
from scopa.server.players.lookup import PLACEHOLDER_PREFIX
from scopa.server.store.players import Player

REMOVED = "(removed)"  # stands for the player's own words
_START, _END = r"(?<![^\W_])", r"(?![^\W_])"  # of a word; unlike `\b`, these take `_` to separate words
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def new_placeholder() -> str:
    return PLACEHOLDER_PREFIX + secrets.token_hex(4)


class Replacer:
    def __init__(self, player: Player) -> None:
        assert player.placeholder
        self.name, self.placeholder, self._external_id = player.name, player.placeholder, player.external_id
        self._mentions = [each for each in (player.name, player.external_id, player.display_name) if each]
        self._any_mention = _whole_words(self._mentions)

    def player(self, name: str) -> str:
        return self.placeholder if name == self.name else name

    def players(self, names: Iterable[str]) -> list[str]:
        return [self.player(name) for name in names]

    def mentions(self, text: str, players: Iterable[str] = ()) -> str:
        """For other people's words. The names of other `players` stay, such as `anna-2` when `anna` goes."""
        if not self._any_mention.search(text):
            return text
        kept = {*players, *re.findall(f"{PLACEHOLDER_PREFIX}[0-9a-f]+", text), REMOVED} - {self.name, ""}
        # A short external id such as 4821 can be one group of a UUID by chance.
        kept |= {uuid for uuid in _UUID.findall(text) if not self._any_mention.fullmatch(uuid)}
        pattern = _whole_words([*kept, *self._mentions])
        return pattern.sub(lambda found: found[0] if found[0] in kept else self.placeholder, text)

    def label_key(self, key: str) -> str:
        """Only the external id is replaced, because a player could be called `room` or `season`."""
        return _whole_words([self._external_id]).sub(self.placeholder, key) if self._external_id else key

    def detail(self, termination: str, detail: str, own: bool, players: Iterable[str]) -> str:
        """An outcome's detail. `own` says that any free text in it came from the deleted player."""
        match termination:
            case Termination.SCORE | Termination.TIME | Termination.ABANDONED | Termination.ILLEGAL_MOVE:
                return self._sentence(detail)
            case Termination.CANCELLED:  # such as "anna declined: too slow"
                sentence, colon, words = detail.partition(": ")
                return self._sentence(sentence) + colon + self._words(words, own, players)
        return self._words(detail, own, players)

    def in_unreadable(self, text: str) -> str:
        """For stored JSON that cannot be decoded: replaces the name at the start of any string."""
        quoted = re.escape(json.dumps(self.name)[:-1])
        return re.sub(quoted + r'(?=[" ])(?!":\s?[^{\s])', f'"{self.placeholder}', text)

    def _words(self, text: str, own: bool, players: Iterable[str]) -> str:
        return REMOVED if own and text else self.mentions(text, players)

    def _sentence(self, text: str) -> str:
        """The server's own sentences name a player only in their first word."""
        first, space, rest = text.partition(" ")
        return self.player(first) + space + rest


def _whole_words(words: Iterable[str]) -> re.Pattern[str]:
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.compile(f"{_START}(?:{choices}){_END}", re.IGNORECASE)
