"""The rules for a bot or a supervisor that crashes, hangs or stays disconnected.

A bot that fails while it plays several matches may simply have been given too many, and at most one of
them has the position that made it fail. So a fault forfeits a match only if the bot was playing no other.
Otherwise the matches are played again, one at a time.
"""

from scopa.server.ladders.state import Entrant, Format, Ladder, Ruling, Status

# Penalty points limit the time that a bot can waste. A time-out costs more than a crash, because it wastes
# a whole clock. Each match that is played to its end takes one point off.
CRASH_PENALTY, _TIME_OUT_PENALTY = 10, 50
_MAX_PENALTY = 150
_MAX_FAULTS_IN_A_ROW = 3
_RESTART_SECONDS = 1.0  # seconds that a supervisor gets to end a hung process


def supervise(ladder: Ladder, run: int, now: float) -> None:
    """Record a call from the supervisor.

    If it had stopped calling, or this is a new run, its bots were gone too, so their matches start again.
    """
    if ladder.status(now) is Status.PAUSED or run > ladder.run:
        ladder.running_since = now
        abort_fixtures(ladder, "the ladder was interrupted, so this match is played again")
        for fixture in ladder.fixtures:
            if fixture.time_out_undecided:
                fixture.time_out_undecided, fixture.result = False, None
        for entrant in ladder.entrants.values():
            _expect_restart(entrant, now + _RESTART_SECONDS * bool(ladder.run))
    ladder.run, ladder.supervised_at = run, now


def decide_time_outs(ladder: Ladder, now: float) -> None:
    """Count the undecided time-outs. Call it only when none can be due to an absent supervisor."""
    for fixture in ladder.fixtures:
        if fixture.time_out_undecided and fixture.result and fixture.result.winner is not None:
            side = 1 - fixture.result.winner
            player = fixture.players[side]
            if fixture.faults[side] == ladder.entrants[player].faults:  # else that fault is counted already
                record_fault(ladder, player, fixture.result.detail, _TIME_OUT_PENALTY, now)
            fixture.time_out_undecided = False
            if player in fixture.had_other_matches:
                fixture.result, fixture.must_play_alone = None, sorted({*fixture.must_play_alone, player})


def record_fault(ladder: Ladder, player: str, detail: str, penalty: int, now: float) -> None:
    entrant = ladder.entrants[player]
    entrant.faults += 1
    entrant.faults_in_a_row += 1
    entrant.penalty += penalty
    _expect_restart(entrant, now + _RESTART_SECONDS)
    if entrant.faults_in_a_row >= _MAX_FAULTS_IN_A_ROW or entrant.penalty > _MAX_PENALTY:
        withdraw(ladder, player, f"too many faults, the last: {detail}")
    if ladder.terms.format is Format.PERMANENT:
        return
    for fixture in ladder.fixtures:
        if fixture.playing and not fixture.ruling and player in fixture.players:
            if player in fixture.had_other_matches:
                fixture.ruling = Ruling(None, f"{player} failed, so this match is played again")
                fixture.must_play_alone = sorted({*fixture.must_play_alone, player})
            else:
                fixture.ruling = Ruling(fixture.players.index(player), detail)


def withdraw_absentees(ladder: Ladder, now: float) -> None:
    if ladder.terms.format is not Format.PERMANENT and ladder.status(now) is Status.RUNNING:
        patience = ladder.terms.patience
        for player, entrant in ladder.entrants.items():
            absence = now - max(ladder.running_since, entrant.ignore_streams_until, entrant.last_seen or 0)
            if absence > patience and not entrant.is_connected(now):
                withdraw(ladder, player, reason := f"not connected for {patience:g} s")
                for fixture in ladder.fixtures:
                    if fixture.playing and player in fixture.players:
                        fixture.ruling = fixture.ruling or Ruling(fixture.players.index(player), reason)


def withdraw(ladder: Ladder, player: str, reason: str) -> None:
    entrant = ladder.entrants[player]
    entrant.withdrawal = entrant.withdrawal or reason


def abort_fixtures(ladder: Ladder, detail: str) -> None:
    for fixture in ladder.fixtures:
        if fixture.playing:
            fixture.ruling = fixture.ruling or Ruling(None, detail)


def _expect_restart(entrant: Entrant, not_before: float) -> None:
    """Treat the entrant as away until a new process connects, and then start it on one match."""
    entrant.last_seen, entrant.max_matches, entrant.ignore_streams_until = None, 1, not_before
