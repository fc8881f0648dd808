"""What happens when a turn reaches its limit: the server moves for the seat, or its side forfeits."""

from scopa.engine import Card, Move, Suit, Termination, View
from scopa.engine.captures import legal_moves
from scopa.server.matches.state import State
from scopa.server.store.entries import Ended, Played

MISSED_TO_FORFEIT = 3  # turns in a row, by every seat of a side

_SETTEBELLO = Card("7D")
_SWEEP, _RISK_OF_SWEEP = 12, 4  # on the scale of `_worth`


def missed_turn(state: State, at: int, turn_ms: int) -> Played | Ended | None:
    """The entry for a turn that has lasted `turn_ms`. None if it has time left, or the clock is shorter."""
    assert state.match and state.since is not None
    rules, seat, limit = state.spec.rules, state.to_move, state.turn_limit_ms
    missed = state.missed or (0,) * rules.seats
    partners = [each for each in range(rules.side_of(seat), rules.seats, rules.sides) if each != seat]
    partner_plays = any(missed[each] < MISSED_TO_FORFEIT for each in partners)
    charged = limit
    if state.clocks and partner_plays and missed[seat]:
        # The seat is absent. Its clock is not charged, or it would soon lose the match for its partner.
        limit, charged = min(limit, state.clocks[seat]), 0
    elif state.clocks and state.clocks[seat] <= limit:
        return None
    if turn_ms < limit:
        return None
    if missed[seat] + 1 >= MISSED_TO_FORFEIT and not partner_plays:
        detail = f"{state.players[seat]} missed {missed[seat] + 1} turns in a row"
        return Ended(at, Termination.ABANDONED, seat, detail)
    move = automatic_move(state.match.view(seat))
    return Played(at, seat, move, waived_ms=at - state.since - charged, automatic=True)


def automatic_move(view: View) -> Move:
    """Capture the most valuable cards, or else trail the cheapest, and try to leave no sweep.

    It depends only on the seat's own view, so it gives away nothing about hidden cards.
    """
    unseen = view.unseen
    return max(view.legal_moves, key=lambda move: (bool(move.captures), _gain(view, unseen, move)))


def _gain(view: View, unseen: tuple[Card, ...], move: Move) -> int:
    if move.captures:
        table = [card for card in view.table if card not in move.captures]
        gain = sum(map(_worth, (move.card, *move.captures)))
    else:
        table, gain = [*view.table, move.card], -_worth(move.card)
    if not table:
        return gain + _SWEEP
    if sum(map(view.value_of, table)) < 15:  # no card adds up to a larger table
        replies = legal_moves(view.rules, unseen, table, view.wild_value)
        gain -= _RISK_OF_SWEEP * any(len(reply.captures) == len(table) for reply in replies)
    return gain


def _worth(card: Card) -> int:
    """Roughly what a card adds to the points for cards, diamonds, primiera and the settebello."""
    primiera = {7: 3, 6: 1}.get(card.value, 0)
    return 1 + 2 * (card.suit is Suit.DIAMONDS) + primiera + 10 * (card == _SETTEBELLO)
