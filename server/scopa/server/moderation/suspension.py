"""Suspending a player, and restoring them."""

from scopa.server.errors import Reason, Refusal
from scopa.server.players.grants import SignOut
from scopa.server.players.registry import locked
from scopa.server.store import Transaction
from scopa.server.store import players as stored
from scopa.server.store.players import Player


def suspend(tx: Transaction, name_or_id: str) -> Player:
    player = require_not_house_bot(locked(tx, name_or_id))
    if not player.suspended_ms:
        stored.sign_out(tx, player, SignOut.SUSPENDED.value)
        stored.wait_for_keepers(tx, player)
        stored.update(tx, player, suspended_ms=stored.now_ms(tx))
    return player


def restore(tx: Transaction, name_or_id: str) -> Player:
    stored.update(tx, player := locked(tx, name_or_id), suspended_ms=None)
    return player


def require_not_house_bot(player: Player) -> Player:
    if player.house:
        raise Refusal(Reason.INVALID_REQUEST, f"{player.name} is a house bot: take it out of --bots instead")
    return player
