"""Bots that read turns on standard input and write moves on standard output. It is no part of the public API.

docs/stdio-bots.md describes the protocol.
"""

from scopa.bot.stdio.faults import BotFault, FaultKind
from scopa.bot.stdio.piped_bot import PipedBot

__all__ = ["BotFault", "FaultKind", "PipedBot"]
