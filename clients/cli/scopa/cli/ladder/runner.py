"""Runs a round robin or a gauntlet, with a server or without, and gives the command's exit code."""

from scopa.cli.connection import run
from scopa.cli.errors import CommandError
from scopa.cli.ladder import screen
from scopa.cli.ladder.outputs import Outputs
from scopa.cli.ladder.private_run import run_privately
from scopa.cli.ladder.saved import Saved
from scopa.cli.ladder.served_run import run_on_server
from scopa.cli.remote import Remote
from scopa.client.ladders import Ladder, LadderStatus, SprtVerdict

_EXIT_CODES = {SprtVerdict.H1: 0, SprtVerdict.H0: 3, SprtVerdict.UNDECIDED: 4}


def run_ladder(
    saved: Saved, remote: Remote, admin_token: str | None, wanted: Outputs, seed_given: bool
) -> int:
    """The saved run is deleted unless there is something to resume."""
    try:
        if saved.private:
            ladder = run_privately(saved, wanted)
        else:
            ladder = run(run_on_server(saved, remote, admin_token, wanted, seed_given))
    except BaseException:
        if saved.ladder_id:
            screen.note("The ladder is kept. To continue it, add --resume to the same command.")
        else:
            saved.discard()
        raise
    saved.discard()
    if ladder.status is LadderStatus.STOPPED:
        causes = "".join(
            f"; {each.player} {each.withdrawal}"
            for each in ladder.entrants
            if each.withdrawal and not each.joined
        )
        raise CommandError(f"the ladder was stopped on the server before its end{causes}")
    return exit_code(ladder)


def exit_code(ladder: Ladder) -> int:
    return _EXIT_CODES[ladder.sprt.verdict] if ladder.sprt else 0
