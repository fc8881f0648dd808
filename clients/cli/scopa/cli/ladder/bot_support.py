"""Refuses, before a ladder starts, a bot that declares that it cannot play the ladder's rules."""

import contextlib
import json
import subprocess
import sys
from collections.abc import Sequence

from scopa.bot import load_strategy
from scopa.bot.support import UnsupportedRulesError, built_in_supports, supports
from scopa.cli.errors import CommandError
from scopa.cli.ladder.plan import Bot
from scopa.engine import Rules

_UNSUPPORTED = 83  # an exit code that a bot's own failure is unlikely to have
_LONGEST_WAIT = 60  # seconds


def check_support(bots: Sequence[Bot], rules: Rules) -> None:
    for bot in bots:
        if bot.kind == "strategy" and not (built_in_supports(bot.spec, rules) and _file_supports(bot, rules)):
            raise CommandError(str(UnsupportedRulesError(bot.name, rules)), 2)


def _file_supports(bot: Bot, rules: Rules) -> bool:
    """A bot's code never runs in the ladder's process, so a child process loads the file and asks it.

    A file that fails to load counts as supporting the rules: the ladder reports that failure itself.
    """
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        if any(b"supports_rules" in path.read_bytes() for path in bot.files()):
            command = [sys.executable, "-P", "-m", __name__, bot.spec, json.dumps(rules.as_options())]
            done = subprocess.run(command, input=b"", capture_output=True, timeout=_LONGEST_WAIT)
            return done.returncode != _UNSUPPORTED
    return True


if __name__ == "__main__":
    _, spec, options = sys.argv
    sys.exit(0 if supports(load_strategy(spec), Rules.of(**json.loads(options))) else _UNSUPPORTED)
