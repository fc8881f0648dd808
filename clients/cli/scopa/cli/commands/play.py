"""`scopa play`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from scopa.cli.commands import rule_options as flags
from scopa.cli.commands.options import Name, Remote, Server, TlsCa, TlsCert, TlsKey, Token, UseTls
from scopa.cli.errors import CommandError

Pace = Annotated[
    float, typer.Option(metavar="SECONDS", min=0, max=60, help="How long a move shows before the next.")
]
DEFAULT_PACE = 0.8

_NUMBER = r"(\d{1,5}(?:\.\d+)?)"
_CLOCK = re.compile(rf"{_NUMBER}(m|s|)(?:\+{_NUMBER}s?)?")
_LONGEST_CLOCK = 86400
_LIKELY_MINUTES = 30  # a bare number is seconds, as in other commands, but to a chess player 5+3 is minutes


def play(
    match_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="With --resume, which match.")
    ] = None,
    vs: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="easy, medium, hard, expert, random or greedy; with --server, any player. "
            "Repeat it for each seat, or the last takes the rest.",
        ),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with your last unfinished match, or ID.")
    ] = False,
    preset: flags.Preset = None,
    target: flags.Target = None,
    capture: flags.Capture = None,
    leftovers: flags.Leftovers = None,
    kings_redeal: flags.KingsRedeal = None,
    napola: flags.Napola = None,
    re_bello: flags.ReBello = None,
    clock: Annotated[
        str | None, typer.Option(metavar="TIME", help="Time each, plus seconds a move: 5m+3 or 90s.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Fix the cards. Every player is warned.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the match's record to FILE.")
    ] = None,
    pace: Pace = DEFAULT_PACE,
    server: Server = None,
    name: Name = None,
    join: Annotated[str | None, typer.Option(metavar="ID", help="Take a seat in that match.")] = None,
    open_seats: Annotated[bool, typer.Option("--open", help="Leave unnamed seats open to --join.")] = False,
    private: Annotated[
        bool, typer.Option("--private", help="Hide the match from all but its players.")
    ] = False,
    token: Token = None,
    tls: UseTls = False,
    tls_ca: TlsCa = None,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
) -> None:
    """Play a match, against a bot here or anyone on a server.

    With --server and no --vs, it accepts a challenge if you have one, and otherwise queues for an opponent.
    From a pipe it reads a line a turn.
    """
    options = {"target": target, "capture": capture, "leftovers": leftovers}
    switches = {"kings_redeal": kings_redeal, "napola": napola, "re_bello": re_bello}
    rules = flags.resolve_rules(preset, **options, **switches)
    particular = any(each is not None for each in (preset, clock, *options.values(), *switches.values()))
    opponents = tuple(each.strip() for each in vs or ())
    if match_id and not resume:
        raise CommandError(f"unexpected {match_id!r}: did you mean --vs, --rules or --resume?", 2)
    if resume and join is not None:
        raise CommandError("give --resume or --join, not both", 2)
    if not server and (join is not None or open_seats):
        raise CommandError("--join and --open are for a match on a server: add --server", 2)
    if len(opponents) >= rules.seats and not (resume or join):
        raise CommandError(
            f"{rules.preset} has {rules.seats} seats, too few for {len(opponents)} opponents", 2
        )
    times = None if clock is None else _parse_clock(clock)

    from scopa.cli.connection import run
    from scopa.cli.game.lobby import Wish
    from scopa.cli.game.play import Sitting, play_locally, play_remotely
    from scopa.client import TimeControl

    wish = Wish(
        rules, particular, opponents, TimeControl(*times) if times else None, private, open_seats, seed
    )
    sitting, resumed = Sitting(name, pace, record), (match_id or "") if resume else None
    if server:
        run(
            play_remotely(Remote(server, token, tls, tls_ca, tls_cert, tls_key), sitting, wish, join, resumed)
        )
    else:
        run(play_locally(sitting, wish, resumed))


def _parse_clock(text: str) -> tuple[float, float]:
    """The reserve and the increment, in seconds."""
    if found := _CLOCK.fullmatch("".join(text.lower().split())):
        reserve, increment = float(found[1]) * (60 if found[2] == "m" else 1), float(found[3] or 0)
        if not found[2] and reserve <= _LIKELY_MINUTES:
            raise CommandError(
                f"--clock {text}: write {found[1]}m for minutes, or {found[1]}s for seconds", 2
            )
        if 1 <= reserve <= _LONGEST_CLOCK and increment <= _LONGEST_CLOCK:
            return round(reserve, 3), round(increment, 3)
    raise CommandError(f"--clock takes a second to a day, written 5m+3 or 90s, not {text!r}", 2)
