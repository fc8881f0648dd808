"""Runs the command line's ladder without a server, and writes its results."""

from scopa.bot.program import Program
from scopa.bot.sandbox import Sandbox, SandboxError
from scopa.cli.errors import CommandError
from scopa.cli.ladder import outputs, screen
from scopa.cli.ladder.journal import open_journal
from scopa.cli.ladder.outputs import Outputs
from scopa.cli.ladder.plan import Bot, Plan
from scopa.cli.ladder.private import Interrupted, play
from scopa.cli.ladder.saved import Saved
from scopa.cli.ladder.scoreboard import Scoreboard, fresh_id
from scopa.cli.referee.entrants import Entrant
from scopa.cli.tokens import state_directory
from scopa.client.ladders import Ladder, LadderResult
from scopa.engine import Record
from scopa.engine.shuffle import new_seed
from scopa.server.ladders.sprt import Sprt
from scopa.server.ladders.state import Format, Terms
from scopa.server.time_control import TimeControl


def run_privately(saved: Saved, wanted: Outputs) -> Ladder:
    plan = saved.plan
    entrants = _entrants(plan, wanted)
    saved.ladder_id = saved.ladder_id or fresh_id()
    saved.write()
    board = Scoreboard(terms_of(plan), [bot.name for bot in plan.bots], saved.ladder_id)
    with open_journal(saved.folder / "matches.jsonl") as journal:

        def record_of(result: LadderResult) -> Record | None:
            played = journal.get(result.number)
            return played and played.record(plan.rules)

        try:
            play(board, entrants, journal=journal)
        except Interrupted as interruption:
            if board.tallies:
                outputs.write(wanted, board.report(plan.seed, record_of))
            raise SystemExit(interruption.exit_code) from None
        report = board.report(plan.seed, record_of)
        outputs.write(wanted, report)
    return report.ladder


def terms_of(plan: Plan) -> Terms:
    clock = plan.clock
    return Terms(
        format=Format.GAUNTLET if plan.gauntlet else Format.ROUND_ROBIN,
        rules=plan.rules,
        clock=clock and TimeControl(round(1000 * clock.reserve), round(1000 * clock.increment)),
        pairs=plan.pairs,
        seed="" if plan.seed is None else new_seed(plan.seed).hex(),
        seed_chosen=plan.seed is not None,
        concurrency=plan.concurrency,
        sprt=plan.sprt and Sprt(*plan.sprt),
        patience=plan.patience,
        fresh_decks=plan.fresh_decks,
    )


def _entrants(plan: Plan, wanted: Outputs) -> list[Entrant]:
    """Built-in bots run inside the workers, and so do the trusted classes of one folder.

    A class from another folder gets its own process, because both may import a module of the same name.
    """
    programs = {bot: bot.program(plan.seed_for(bot)) for bot in plan.bots}
    sandbox = _sandbox(list(programs.values()), wanted) if plan.untrusted else None
    folders = [each.folder for bot, each in programs.items() if bot.kind == "strategy" and each.folder]

    def entrant(bot: Bot, program: Program) -> Entrant:
        log = wanted.log_of(bot.name)
        if bot.kind == "strategy" and (not program.folder or (not sandbox and program.folder == folders[0])):
            return Entrant(bot.name, program, log, strategy=bot.spec)
        return Entrant(bot.name, program, log, sandbox)

    return [entrant(bot, program) for bot, program in programs.items()]


def _sandbox(programs: list[Program], wanted: Outputs) -> Sandbox:
    hidden = [state_directory(), *wanted.paths]
    return check_sandbox(Sandbox(bots=tuple(programs), hidden=tuple(path.absolute() for path in hidden)))


def check_sandbox(sandbox: Sandbox) -> Sandbox:
    """Say how it limits bots, or fail with what to install."""
    try:
        screen.note(sandbox.check())
    except SandboxError as error:
        raise CommandError(str(error)) from None
    return sandbox
