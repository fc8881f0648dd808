"""What follows when a bot crashes, hangs or stays away, or when its supervisor does.

A bot that fails with several matches in hand may only have been given too many, and at most one of them
holds the position that broke it. So a fault forfeits only a match that the bot had to itself. The others
are played again, one at a time.
"""

from scopa.server.ladders.state import Format, Ladder, Ruling, Status

# Strikes bound the time that a bot may waste. Each good match takes one off; a hang wastes a whole clock.
CRASH, TIME_OUT = 10, 50
_MAX_STRIKES = 150
_MAX_STREAK = 3
_RESTART = 1.0  # seconds that a supervisor gets to end a hung process


def supervise(ladder: Ladder, run: int, now: float) -> None:
    """Hear from the supervisor. After a silence or in a new run, its bots were cut off or died with it."""
    if ladder.status(now) is Status.PAUSED or run > ladder.run:
        ladder.since = now
        abort_games(ladder, "the ladder was interrupted, so this match is played again")
        for game in ladder.games:
            if game.in_doubt:
                game.in_doubt, game.result = False, None
        for entrant in ladder.entrants.values():
            entrant.seen, entrant.window, entrant.unseen_until = None, 1, now + _RESTART * bool(ladder.run)
    ladder.run, ladder.heard = run, now


def judge_time_outs(ladder: Ladder, now: float) -> None:
    """Decide on the clocks that ran out, now that it is known that no supervisor had gone."""
    for game in ladder.games:
        if game.in_doubt and game.result and game.result.winner is not None:
            side = 1 - game.result.winner
            player = game.players[side]
            if game.faults[side] == ladder.entrants[player].faults:  # else it is an echo of the last fault
                record_fault(ladder, player, game.result.detail, TIME_OUT, now)
            game.in_doubt = False
            if player in game.crowded:
                game.result, game.alone = None, sorted({*game.alone, player})


def record_fault(ladder: Ladder, player: str, detail: str, strikes: int, now: float) -> None:
    entrant = ladder.entrants[player]
    entrant.faults += 1
    entrant.streak += 1
    entrant.strikes += strikes
    entrant.seen, entrant.window, entrant.unseen_until = None, 1, now + _RESTART
    if entrant.streak >= _MAX_STREAK or entrant.strikes > _MAX_STRIKES:
        withdraw(ladder, player, f"too many faults, the last: {detail}")
    if ladder.terms.format is Format.STANDING:
        return
    for game in ladder.games:
        if game.playing and not game.ruling and player in game.players:
            if player in game.crowded:
                game.ruling = Ruling(None, f"{player} failed, so this match is played again")
                game.alone = sorted({*game.alone, player})
            else:
                game.ruling = Ruling(game.players.index(player), detail)


def withdraw_absentees(ladder: Ladder, now: float) -> None:
    if ladder.terms.format is not Format.STANDING and ladder.status(now) is Status.RUNNING:
        patience = ladder.terms.patience
        for player, entrant in ladder.entrants.items():
            absence = now - max(ladder.since, entrant.unseen_until, entrant.seen or 0)
            if absence > patience and not entrant.is_connected(now):
                withdraw(ladder, player, reason := f"not connected for {patience:g} s")
                for game in ladder.games:
                    if game.playing and player in game.players:
                        game.ruling = game.ruling or Ruling(game.players.index(player), reason)


def withdraw(ladder: Ladder, player: str, reason: str) -> None:
    entrant = ladder.entrants[player]
    entrant.withdrawal = entrant.withdrawal or reason


def abort_games(ladder: Ladder, detail: str) -> None:
    for game in ladder.games:
        if game.playing:
            game.ruling = game.ruling or Ruling(None, detail)
