"""What a request does to a match in a given state, at a given service time. Pure.

A decision gives the command to append, or the sequence that answers a request which is done already.
It raises Refusal, or Forfeit when the refusal also ends the match.
"""

from scopa.engine import Match, Move, Termination, captures
from scopa.engine.errors import quote
from scopa.server.errors import Reason, Refusal
from scopa.server.matches.state import State
from scopa.server.store.rows import Command


class Forfeit(Refusal):
    def __init__(self, reason: Reason, message: str, command: Command) -> None:
        super().__init__(reason, message)
        self.command = command


def not_found(match_id: str) -> Refusal:
    return Refusal(Reason.MATCH_NOT_FOUND, f"there is no match {quote(match_id)}")


def look(state: State, now: int) -> int:
    return state.sequence


def move(player: str, turn: int, move: Move, state: State, now: int) -> Command | int:
    game = state.game
    if game is None or state.outcome or turn != state.turn:
        return _other_turn(player, turn, move, state, _started(player, state))
    seat = state.to_move
    if state.players[seat] != player:
        require_seated(player, state)
        raise Refusal(Reason.NOT_YOUR_TURN, f"it is not your turn: {state.players[seat]} is to move")
    if late := _time_out(state, now):
        raise Forfeit(Reason.MATCH_OVER, f"the match is over: {late.data}", late)
    if move in game.deal.legal_moves:
        return Command(now, "move", seat, move.notation)
    refusal = _illegal(game, move)
    if not state.spec.illegal_move_forfeits:
        raise refusal
    forfeit = Command(now, Termination.ILLEGAL_MOVE, seat, f"played {move} on turn {turn}: {refusal}")
    raise Forfeit(refusal.reason, str(refusal), forfeit)


def _illegal(game: Match, move: Move) -> Refusal:
    deal = game.deal
    error = captures.refusal(deal.rules, deal.hands[deal.to_move], deal.table_mask, move)
    return Refusal(Reason[error.violation.name], str(error))


def _other_turn(player: str, turn: int, move: Move, state: State, game: Match) -> int:
    if turn < game.turn:
        deal_index, index = divmod(turn - 1, game.rules.turns)
        deal = game.deals[deal_index]
        if (
            state.players[(deal.dealer + 1 + index) % game.rules.seats] == player
            and deal.plays[index] == move
        ):
            return state.deal_sequences[deal_index] + 2 * index  # each turn has two events
    if state.outcome:
        forfeited = state.outcome.termination is Termination.ILLEGAL_MOVE and turn == game.turn
        if forfeited and state.players[game.deal.to_move] == player and move not in game.deal.legal_moves:
            raise _illegal(game, move)  # the move that forfeited gets its first answer, too
        raise _over()
    if turn < game.turn:
        raise Refusal(Reason.TURN_ALREADY_PLAYED, f"turn {turn} has been played: this is turn {game.turn}")
    raise Refusal(Reason.TURN_NOT_REACHED, f"turn {turn} has not come: this is turn {game.turn}")


def resign(player: str, seat: int | None, detail: str, state: State, now: int) -> Command | int:
    _started(player, state)
    seats = [each for each, name in enumerate(state.players) if name == player and seat in (None, each)]
    if not seats:
        raise Refusal(Reason.NOT_SEATED, f"seat {seat} is not yours")
    if state.outcome is None:
        return Command(now, Termination.RESIGNATION, state.seat_of(player) if seat is None else seat, detail)
    if state.outcome.termination is Termination.RESIGNATION and state.outcome.seat in seats:
        return state.sequence
    raise _over()


def join(player: str, state: State, now: int) -> Command | int:
    seat = state.seat_of(player)
    if seat is not None and state.joined[seat]:
        return state.sequence
    if state.outcome:
        raise _over()
    if seat is None and "" not in state.players:
        raise Refusal(Reason.MATCH_FULL, "no seat in this match is open to you")
    return Command(now, "join", state.players.index("") if seat is None else seat, player)


def leave(player: str, state: State, now: int) -> Command | int:
    seat = state.seat_of(player)
    if seat is None or (state.outcome and state.game is None):
        return state.sequence
    if state.outcome:
        raise _over()
    if state.game:
        raise Refusal(Reason.MATCH_STARTED, "the match has started: resign to give it up")
    if not state.spec.reserved[seat] and sum(state.joined) > 1:
        return Command(now, "leave", seat)
    return Command(
        now, Termination.CANCELLED, seat, f"{player} {'left' if state.joined[seat] else 'declined'}"
    )


def abort(detail: str, state: State, now: int) -> Command | int:
    if state.outcome is None:
        return Command(now, Termination.ABORTED, None, detail)
    if state.outcome.termination is Termination.ABORTED:
        return state.sequence
    raise _over()


def expire(state: State, now: int) -> Command | int:
    """End the match if its time is up."""
    return (not state.outcome and _time_out(state, now)) or state.sequence


def _time_out(state: State, now: int) -> Command | None:
    assert state.since is not None
    spec, waited = state.spec, now - state.since
    if state.game is None:
        if waited < spec.wait_timeout_ms:
            return None
        detail = f"the seats were not filled within {spec.wait_timeout_ms / 1000:g} s"
        return Command(now, Termination.CANCELLED, None, detail)
    seat = state.to_move
    if state.clocks and waited >= state.clocks[seat]:
        return Command(
            now, Termination.TIME, seat, f"{state.players[seat]} ran out of time on turn {state.game.turn}"
        )
    if waited >= spec.idle_timeout_ms:
        detail = f"{state.players[seat]} did not move for {spec.idle_timeout_ms / 1000:g} s"
        return Command(now, Termination.ABANDONED, seat, detail)
    return None


def require_seated(player: str, state: State) -> None:
    if player not in state.players:
        if state.spec.private:
            raise not_found(state.spec.id)
        raise Refusal(Reason.NOT_SEATED, "you have no seat in this match")


def _started(player: str, state: State) -> Match:
    require_seated(player, state)
    if state.game is None:
        raise _over() if state.outcome else Refusal(Reason.MATCH_NOT_STARTED, "the match has not started")
    return state.game


def _over() -> Refusal:
    return Refusal(Reason.MATCH_OVER, "the match is over")
