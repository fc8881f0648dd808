"""Referees one match: asks each seat for its move, keeps the clocks, and turns a fault into a forfeit."""

from collections.abc import Sequence

from scopa.bot.stdio import BotFault, FaultKind, PipedBot
from scopa.cli.referee.direct_bot import DirectBot
from scopa.cli.referee.entrants import Setup
from scopa.cli.referee.played import Job, Played
from scopa.cli.referee.shared_state import LONGEST, MOVES, SECONDS, SharedState
from scopa.engine import Match, Termination

_TERMINATIONS = {
    FaultKind.CRASH: Termination.CRASH,
    FaultKind.LIMIT: Termination.CRASH,
    FaultKind.TIMEOUT: Termination.TIME,
    FaultKind.ILLEGAL: Termination.ILLEGAL_MOVE,
    FaultKind.RESIGNED: Termination.RESIGNATION,
}


def play_match(job: Job, setup: Setup, bots: Sequence[DirectBot | PipedBot], state: SharedState) -> Played:
    """`bots` are by seat."""
    state.clear()
    for bot in bots:
        bot.start()
        bot.new_match()
    reserve, increment = setup.clock or (0, 0)
    clocks = [reserve] * len(bots) if setup.clock else []
    numbers, write_move = state.numbers, state.write_move
    match = Match.start(setup.rules, job.seed)
    try:
        while not match.outcome:
            seat = match.deal.to_move
            move, seconds = bots[seat].ask(match.view(seat, tuple(clocks)), clocks[seat] if clocks else None)
            write_move(f"{move.notation} ".encode())
            side = seat % 2
            numbers[MOVES + side] += 1
            numbers[SECONDS + side] += seconds
            if seconds > numbers[LONGEST + side]:
                numbers[LONGEST + side] = seconds
            if clocks:
                clocks[seat] += increment - seconds
            match = match.play(move)
    except BotFault as fault:
        match = forfeit(job, match, fault)
    return Played.of(job, match, state.moves(), state.thinking())


def forfeit(job: Job, match: Match, fault: BotFault) -> Match:
    """End the match against the seat to move. A time-out without a reason is worded as on a server."""
    seat = match.deal.to_move
    turn = f"turn {len(match.deal.plays) + 1} of deal {match.deal_number}"
    detail = fault.reason or f"{job.players[seat % 2]} ran out of time on {turn}"
    return match.forfeit(seat, _TERMINATIONS[fault.kind], detail)
