"""Finds players in the database, by name or by external id."""

from collections.abc import Collection, Iterable
from functools import partial
from itertools import islice

from scopa.engine.errors import quote
from scopa.server.errors import Reason, Refusal
from scopa.server.players.similar_names import similar_keys
from scopa.server.store import Transaction, matches
from scopa.server.store import players as stored
from scopa.server.store.players import Player
from scopa.server.text import is_external_id, name_key

ID_PREFIX, NAME_PREFIX = "id:", "name:"
PLACEHOLDER_PREFIX = "deleted~"  # of what stands for a deleted player; no name has a `~`
_MAX_SUGGESTIONS = 3


def by_name(tx: Transaction, name: str) -> Player:
    player = stored.find(tx, name_key(name))
    if player is None:
        raise _not_found(tx, name)
    return player


def by_name_or_id(tx: Transaction, text: str) -> Player:
    player = find(tx, text)
    if player is None:
        if text.startswith(ID_PREFIX):
            external_id = quote(text.removeprefix(ID_PREFIX))
            raise Refusal(Reason.PLAYER_NOT_FOUND, f"no player here has the external id {external_id}")
        raise _not_found(tx, text.removeprefix(NAME_PREFIX))
    return player


def find(tx: Transaction, text: str) -> Player | None:
    """`text` is a name or an external id. The prefix `name:` or `id:` says which."""
    if text.startswith(ID_PREFIX):
        return _with_id(tx, text.removeprefix(ID_PREFIX))
    if text.startswith(NAME_PREFIX):
        return stored.find(tx, name_key(text.removeprefix(NAME_PREFIX)))
    identified, named = _with_id(tx, text) or _with_id(tx, text.strip()), stored.find(tx, name_key(text))
    if identified and named and identified.name != named.name == text.strip():
        raise Refusal(
            Reason.INVALID_REQUEST,
            f"{named.name} is one player's name and another's external id: "
            f"write {NAME_PREFIX}{named.name} or {ID_PREFIX}{named.name}",
        )
    return identified or named


def display_names(tx: Transaction, names: Iterable[str]) -> dict[str, str]:
    """By name, for those players who have one."""
    return _display_names(stored.find_all(tx, {name_key(name) for name in names if name}))


def display_names_by_match(tx: Transaction, match_ids: Collection[str]) -> dict[str, dict[str, str]]:
    """Only for the matches in which somebody has one."""
    seats = matches.players_of(tx, match_ids) if match_ids else []
    shown = display_names(tx, (player for _, player in seats)) if seats else {}
    by_match: dict[str, dict[str, str]] = {}
    for match_id, player in seats:
        if player in shown:
            by_match.setdefault(match_id, {})[player] = shown[player]
    return by_match


def require_may_play(tx: Transaction, names: Iterable[str]) -> dict[str, str]:
    """Call this in every transaction that adds players to a match or ladder. Returns their display names.

    A deletion cannot finish before that transaction does, so it cannot miss what the transaction writes.
    """
    keys = {name: name_key(name) for name in names if name}
    if not keys:
        return {}
    found = {player.name: player for player in stored.find_all(tx, keys.values(), keep=True)}
    for name in keys:
        if name not in found:
            raise _not_found(tx, name)
        require_active(found[name])
    return _display_names(found.values())


def require_active(player: Player) -> Player:
    if require_not_deleted(player).suspended_ms:
        raise Refusal(Reason.PLAYER_SUSPENDED, f"{player.name} is suspended")
    return player


def require_not_deleted(player: Player | None) -> Player:
    if player is None or player.placeholder:
        raise Refusal(Reason.PLAYER_NOT_FOUND, "the player has been deleted")
    return player


def _display_names(players: Iterable[Player]) -> dict[str, str]:
    return {each.name: each.display_name for each in players if each.display_name and not each.placeholder}


def _with_id(tx: Transaction, text: str) -> Player | None:
    return stored.with_external_id(tx, text) if is_external_id(text) else None


def _not_found(tx: Transaction, name: str) -> Refusal:
    if name.strip().startswith(PLACEHOLDER_PREFIX):
        return Refusal(Reason.PLAYER_NOT_FOUND, f"{quote(name)} stands for a player who has been deleted")
    keys = islice(similar_keys(name_key(name), partial(stored.first_key_from, tx)), _MAX_SUGGESTIONS)
    similar = " or ".join(each.name for key in keys if (each := stored.find(tx, key)))
    suggestion = f" (did you mean {similar}?)" if similar else ""
    return Refusal(Reason.PLAYER_NOT_FOUND, f"no player here is called {quote(name)}{suggestion}")
