"""A finished match with all hands shown."""

from collections.abc import Container, Iterator
from itertools import zip_longest
from typing import NamedTuple

from scopa.engine import Deal, DealEnded, Event, Match, MatchEnded, MovePlayed, Record
from scopa.engine.events import AutomaticMovePlayed, shared_events
from scopa.v1 import cards_pb2, match_pb2, replay_pb2
from scopa.wire.cards import encode_cards
from scopa.wire.events import encode_categories, encode_event, encode_outcome
from scopa.wire.rules import encode_rules
from scopa.wire.view import encode_view


class Step(NamedTuple):
    events: list[Event]  # what led here from the step before
    position: Match


def encode_replay(record: Record) -> replay_pb2.Replay:
    """Every deal of a record. Raises RecordError for one that breaks the rules."""
    match, rules = record.referee(), record.rules
    names = zip_longest(record.players, record.display_names, fillvalue="")
    return replay_pb2.Replay(
        match=match_pb2.Match(
            id=record.match_id or "",
            status=match_pb2.MATCH_STATUS_FINISHED if match.outcome else match_pb2.MATCH_STATUS_PLAYING,
            rules=encode_rules(rules),
            seats=[
                match_pb2.Seat(player=player, side=rules.side_of(seat), joined=True, display_name=shown)
                for seat, (player, shown) in enumerate(names)
            ],
            outcome=match.outcome and encode_outcome(match.outcome, match.totals),
            seed_hash=record.seed_hash or "",
            categories=encode_categories(rules),
        ),
        deal_count=match.deal_number,
        deals=[
            replay_pb2.ReplayDeal(deal_number=number, steps=map(encode_step, steps))
            for number, steps in steps_by_deal(match, record.automatic_turns)
        ],
    )


def encode_step(step: Step) -> replay_pb2.ReplayStep:
    return replay_pb2.ReplayStep(
        events=map(encode_event, step.events),
        view=encode_view(step.position.view()),
        hands=[cards_pb2.Cards(cards=encode_cards(hand)) for hand in step.position.deal.hands],
    )


def steps_by_deal(
    match: Match, automatic_turns: Container[int], first_deal: int = 1
) -> Iterator[tuple[int, list[Step]]]:
    """The number and the steps of each deal. They are made as they are asked for."""
    totals = (0,) * match.rules.sides
    for number, deal in enumerate(match.deals, 1):
        if number >= first_deal:
            steps = _steps(deal, number, totals, automatic_turns)
            events, position = steps[-1]
            if number == match.deal_number and match.outcome and not position.outcome:  # such as a forfeit
                ending = MatchEnded(match.outcome, match.totals)
                steps[-1] = Step([*events, ending], position._replace(outcome=match.outcome))
            yield number, steps
        totals = DealEnded.of(deal, number, totals).totals


def _steps(deal: Deal, number: int, totals: tuple[int, ...], automatic_turns: Container[int]) -> list[Step]:
    # Without a seed the engine does not deal again, so the last step shows the end of this deal.
    position = Match(Deal.start(deal.rules, deal.deck, deal.dealer), None, number, totals)
    _match_started, *events = shared_events(None, position)
    steps = [Step(events, position)]
    for move in deal.plays:
        before, position = position, position.play(move)
        played, *events = shared_events(before, position)
        if isinstance(played, MovePlayed) and played.turn in automatic_turns:
            played = AutomaticMovePlayed(*played)
        steps.append(Step([played, *events], position))
    return steps
