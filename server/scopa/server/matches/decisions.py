"""What a request does to a match in a given state, at a given moment. These functions are pure.

A decision returns the entry to append. If the request needs none, because it is a retry or changes
nothing, it returns the sequence to answer with. It raises Refusal, or Forfeit if the refusal also costs the
player the match or the turn.
"""

from collections.abc import Callable
from typing import NamedTuple

from scopa.engine import Match, Move, Termination
from scopa.engine.errors import quote
from scopa.server.errors import Reason, Refusal
from scopa.server.matches.state import State
from scopa.server.matches.turn_limits import missed_turn
from scopa.server.store.entries import Ended, Entry, Invited, Joined, Left, Played

_MAX_EVENTS_BEFORE_START = 500  # so that joining and leaving in a loop cannot make a log of any length


class Moment(NamedTuple):
    """The time at which a request is treated as having been made."""

    at: int  # service time, for the log
    turn_ms: int  # how long the turn, or the wait for players, has lasted by then


Decision = Callable[[State, Moment], Entry | int]


class Forfeit(Refusal):
    """The request is refused, and `entry` is appended: it ends the match, or is an automatic move."""

    def __init__(self, reason: Reason, message: str, entry: Ended | Played) -> None:
        super().__init__(reason, message)
        self.entry = entry


def not_found(match_id: str) -> Refusal:
    return Refusal(Reason.MATCH_NOT_FOUND, f"there is no match {quote(match_id)}")


def no_change(state: State, now: Moment) -> int:
    return state.sequence


def move(player: str, turn: int, move: Move, state: State, now: Moment) -> Entry | int:
    match = state.match
    if match is None or state.outcome or turn != state.turn:
        return _move_for_another_turn(player, turn, move, state)
    seat = state.to_move
    if state.players[seat] != player:
        require_seated(player, state)
        raise Refusal(Reason.NOT_YOUR_TURN, f"it is not your turn: {state.players[seat]} is to move")
    if late := _time_out(state, now):
        if isinstance(late, Played):
            raise Forfeit(Reason.TURN_ALREADY_PLAYED, _too_late(turn, late.move), late)
        raise Forfeit(Reason.MATCH_OVER, f"the match is over: {late.detail}", late)
    if move in match.deal.legal_moves:
        at, turn_ms = now[:]  # these two lines are the fastest ways to unpack and to build a named tuple
        return tuple.__new__(Played, (at, seat, move, at - (state.since or 0) - turn_ms, False))
    refusal = _illegal(match, move)
    if not state.spec.illegal_move_forfeits:
        raise refusal
    forfeit = Ended(
        now.at, Termination.ILLEGAL_MOVE, seat, f"played {move} on {_turn_in_words(match)}: {refusal}"
    )
    raise Forfeit(refusal.reason, str(refusal), forfeit)


def _illegal(match: Match, move: Move) -> Refusal:
    error = match.deal.refusal(move)
    return Refusal(Reason[error.violation.name], str(error))


def _move_for_another_turn(player: str, turn: int, move: Move, state: State) -> int:
    """A retry gets the answer that it got the first time. Anything else is refused."""
    match = _require_started(player, state)
    if turn < match.turn:
        deal_index, index = divmod(turn - 1, match.rules.turns)
        deal = match.deals[deal_index]
        seat = (deal.dealer + 1 + index) % match.rules.seats
        if state.players[seat] == player and turn in state.automatic_turns:
            raise Refusal(Reason.TURN_ALREADY_PLAYED, _too_late(turn, deal.plays[index]))
        if state.players[seat] == player and deal.plays[index] == move:
            return state.sequence_of_move(turn)
    if state.outcome:
        forfeited = state.outcome.termination is Termination.ILLEGAL_MOVE and turn == match.turn
        if forfeited and state.players[match.deal.to_move] == player and move not in match.deal.legal_moves:
            raise _illegal(match, move)  # a retry of the move that forfeited
        raise _over()
    if turn < match.turn:
        raise Refusal(Reason.TURN_ALREADY_PLAYED, f"turn {turn} has been played: this is turn {match.turn}")
    raise Refusal(Reason.TURN_NOT_REACHED, f"turn {turn} has not come: this is turn {match.turn}")


def _too_late(turn: int, automatic: Move) -> str:
    return f"turn {turn} reached its time limit, so the server played {automatic} for you automatically"


def resign(player: str, seat: int | None, detail: str, state: State, now: Moment) -> Entry | int:
    _require_started(player, state)
    seats = [each for each, name in enumerate(state.players) if name == player and seat in (None, each)]
    if not seats:
        raise Refusal(Reason.NOT_SEATED, f"seat {seat} is not yours")
    if state.outcome is None:
        return Ended(now.at, Termination.RESIGNATION, state.seat_of(player) if seat is None else seat, detail)
    if state.outcome.termination is Termination.RESIGNATION and state.outcome.seat in seats:
        return state.sequence
    raise _over()


def join(player: str, state: State, now: Moment, wanted_seat: int | None = None) -> Entry | int:
    seat = state.seat_of(player)
    if seat is not None and state.joined[seat]:
        return state.sequence
    if state.outcome:
        cause = f": {state.outcome.detail}" if state.match is None and seat is not None else ""
        raise Refusal(Reason.MATCH_OVER, f"the match is over{cause}")
    if seat is None and "" not in state.players:
        raise Refusal(Reason.MATCH_FULL, "no seat in this match is open to you")
    if seat is None:
        seat = state.players.index("") if wanted_seat is None else _require_open(wanted_seat, state)
    return Joined(now.at, seat, player)


def invite(creator: str, seat: int, player: str, house_bot: bool, state: State, now: Moment) -> Entry | int:
    """A house bot accepts any invitation, so it is seated at once."""
    require_seated(creator, state)
    if state.spec.reserved[0] != creator:
        raise Refusal(Reason.NOT_MATCH_CREATOR, "only the player who created the match may invite to it")
    if state.players[seat : seat + 1] == (player,):
        return state.sequence
    if state.outcome:
        raise _over()
    _require_open(seat, state)
    if house_bot:
        return Joined(now.at, seat, player)
    if player in state.players:
        raise Refusal(Reason.ALREADY_SEATED, f"{player} has a seat in this match already")
    return Invited(now.at, seat, player)


def _require_open(seat: int, state: State) -> int:
    if seat >= len(state.players):
        raise Refusal(Reason.INVALID_REQUEST, f"a seat is from 0 to {len(state.players) - 1}, not {seat}")
    if state.players[seat]:
        raise Refusal(Reason.MATCH_FULL, f"seat {seat} is not open")
    return seat


def leave(player: str, detail: str, state: State, now: Moment) -> Entry | int:
    seat = state.seat_of(player)
    if seat is None or (state.outcome and state.match is None):
        return state.sequence
    if state.outcome:
        raise _over()
    if state.match:
        raise Refusal(Reason.MATCH_STARTED, "the match has started: resign to give it up")
    others_wait = any(state.has_joined(each) for each in state.players if each != player)
    if player not in state.spec.reserved and others_wait and state.sequence < _MAX_EVENTS_BEFORE_START:
        return Left(now.at, seat)
    cause = f"{player} {'left' if state.has_joined(player) else 'declined'}"
    return Ended(now.at, Termination.CANCELLED, seat, f"{cause}: {detail}" if detail else cause)


def remove_gone(player: str, newcomer: str, state: State, now: Moment) -> Entry | int:
    """Make a player who went away leave, but only for a newcomer who can take a seat."""
    if state.spec.lasting or not isinstance(join(newcomer, state, now), Joined):
        return state.sequence
    return leave(player, "went away while waiting", state, now)


def abort(detail: str, state: State, now: Moment) -> Entry | int:
    if state.outcome is None:
        return Ended(now.at, Termination.ABORTED, None, detail)
    if state.outcome.termination is Termination.ABORTED:
        return state.sequence
    raise _over()


def expire(state: State, now: Moment) -> Entry | int:
    """End the match, or make an automatic move, if the time is up."""
    return (not state.outcome and _time_out(state, now)) or state.sequence


def _time_out(state: State, now: Moment) -> Ended | Played | None:
    spec, waited = state.spec, now.turn_ms
    if state.match is None:
        if waited < spec.wait_timeout_ms:
            return None
        detail = f"the seats were not filled within {spec.wait_timeout_ms / 1000:g} s"
        return Ended(now.at, Termination.CANCELLED, None, detail)
    if spec.time_control and spec.time_control.turn_limit_ms and (missed := missed_turn(state, *now)):
        return missed
    seat = state.to_move
    if state.clocks and waited >= state.clocks[seat]:
        detail = f"{state.players[seat]} ran out of time on {_turn_in_words(state.match)}"
        return Ended(now.at, Termination.TIME, seat, detail)
    if waited >= spec.idle_timeout_ms:
        detail = f"{state.players[seat]} did not move for {spec.idle_timeout_ms / 1000:g} s"
        return Ended(now.at, Termination.ABANDONED, seat, detail)
    return None


def _turn_in_words(match: Match) -> str:
    """Names the turn by its number within the deal, as screens and records do."""
    return f"turn {len(match.deal.plays) + 1} of deal {match.deal_number}"


def require_seated(player: str, state: State) -> None:
    if player not in state.players:
        if state.spec.private:
            raise not_found(state.spec.id)
        raise Refusal(Reason.NOT_SEATED, "you have no seat in this match")


def _require_started(player: str, state: State) -> Match:
    require_seated(player, state)
    if state.match is None:
        raise _over() if state.outcome else Refusal(Reason.MATCH_NOT_STARTED, "the match has not started")
    return state.match


def _over() -> Refusal:
    return Refusal(Reason.MATCH_OVER, "the match is over")
