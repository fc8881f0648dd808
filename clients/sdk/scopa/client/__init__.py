"""The typed, asynchronous client of a Scopa server. docs/python.md shows it by example.

It retries, reconnects and resumes by itself, so its caller sees each event exactly once.
"""

from scopa.client.admin import AdminClient
from scopa.client.client import Client, connect
from scopa.client.errors import ScopaError
from scopa.client.play import Play
from scopa.client.players import PlayerInfo, PlayerTotals
from scopa.client.tls import Tls
from scopa.client.values import (
    Limits,
    MatchInfo,
    MatchLost,
    MatchStatus,
    PlayerInvited,
    PlayerJoined,
    PlayerLeft,
    Policy,
    Presence,
    ResultsPage,
    Seat,
    ServerInfo,
    Snapshot,
    TimeControl,
    Update,
)

__all__ = [
    "AdminClient",
    "Client",
    "Limits",
    "MatchInfo",
    "MatchLost",
    "MatchStatus",
    "Play",
    "PlayerInfo",
    "PlayerInvited",
    "PlayerJoined",
    "PlayerLeft",
    "PlayerTotals",
    "Policy",
    "Presence",
    "ResultsPage",
    "ScopaError",
    "Seat",
    "ServerInfo",
    "Snapshot",
    "TimeControl",
    "Tls",
    "Update",
    "connect",
]
