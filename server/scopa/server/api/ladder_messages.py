"""Ladders as messages."""

from scopa.engine import Category, Outcome, Termination
from scopa.server.ladders import schedule
from scopa.server.ladders.ratings import Estimate, Rating, Tally
from scopa.server.ladders.sprt import Sprt, Verdict
from scopa.server.ladders.state import Entrant, Format, NumberedResult, Standings, Status, Thinking
from scopa.server.matches import ids
from scopa.v1 import ladder_pb2 as pb
from scopa.v1 import rules_pb2
from scopa.wire.enums import CATEGORY, EnumCodec
from scopa.wire.events import encode_outcome
from scopa.wire.rules import encode_rules

_FORMATS = {
    Format.ROUND_ROBIN: pb.LADDER_FORMAT_ROUND_ROBIN,
    Format.GAUNTLET: pb.LADDER_FORMAT_GAUNTLET,
    Format.PERMANENT: pb.LADDER_FORMAT_STANDING,
}
_STATUS = EnumCodec(Status, pb.LadderStatus)
_VERDICT = EnumCodec(Verdict, pb.SprtVerdict)


def encode_ladder(standings: Standings) -> pb.Ladder:
    ladder, tallies, ratings, now = standings
    terms = ladder.terms
    played = [player for player, entrant in ladder.entrants.items() if entrant.has_played]
    ranking = [
        player for player in dict.fromkeys([*ratings, *played, *ladder.entrants]) if player in ladder.entrants
    ]
    pairings = [] if terms.format is Format.PERMANENT else schedule.pairings(ladder)
    message = pb.Ladder(
        id=ladder.id,
        format=_FORMATS[terms.format],
        status=_STATUS.encode(ladder.status(now)),
        rules=encode_rules(terms.rules),
        time_control=rules_pb2.TimeControl(**terms.clock._asdict()) if terms.clock else None,
        creator=ladder.creator,
        matches_planned=2 * terms.pairs * len(pairings),
        matches_settled=ladder.settled,
        entrants=[_entrant(player, ladder.entrants[player], ratings.get(player), now) for player in ranking],
        pairings=[
            _pairing(*pair, tallies[pair])
            for pair in pairings
            if pair in tallies and not {*pair}.isdisjoint(played)
        ],
        sprt=_progress(terms.sprt, ladder.sprt_tally) if terms.sprt else None,
        run=ladder.run,
        fresh_decks=not terms.has_pairs,
        listed=terms.listed or terms.format is Format.PERMANENT,
    )
    if ids.is_id(ladder.id):
        message.create_time.FromMilliseconds(ids.created_ms(ladder.id))
    return message


def encode_result(numbered: NumberedResult) -> pb.LadderResult:
    number, players, result = numbered
    outcome = Outcome(Termination(result.termination), result.winner, result.seat, result.detail)
    return pb.LadderResult(
        number=number,
        match_id=result.match_id,
        players=players,
        outcome=encode_outcome(outcome, result.totals),
    )


def _entrant(player: str, entrant: Entrant, rating: Rating | None, now: float) -> pb.Entrant:
    return pb.Entrant(
        player=player,
        rating=_estimate(rating.elo if rating else None),
        lead=_estimate(rating.lead if rating else None),
        never_played=not entrant.has_played,
        # A match that the opponent forfeited is no win for an entrant who has never played a card.
        matches=entrant.matches if entrant.has_played else entrant.forfeits,
        wins=entrant.wins if entrant.has_played else 0,
        forfeits=entrant.forfeits,
        walkovers=entrant.walkovers,
        last_forfeit=entrant.last_forfeit,
        joined=entrant.joined,
        connected=entrant.is_connected(now),
        withdrawal=entrant.withdrawal,
        faults=entrant.faults,
        deals=entrant.deals,
        points=[
            pb.CategoryPoints(category=CATEGORY.encode(category), points=entrant.points[category])
            for category in Category
            if category in entrant.points
        ],
        thinking=_thinking(entrant.thinking),
        thinking_alone=_thinking(entrant.thinking_alone),
    )


def _estimate(estimate: Estimate | None) -> pb.Estimate | None:
    return pb.Estimate(**estimate._asdict()) if estimate else None


def _thinking(thinking: Thinking) -> pb.Thinking:
    moves, seconds, longest = thinking
    return pb.Thinking(moves=moves, mean_ms=1000 * seconds / (moves or 1), longest_ms=1000 * longest)


def _pairing(player: str, opponent: str, tally: Tally) -> pb.Pairing:
    return pb.Pairing(
        player=player,
        opponent=opponent,
        wins=tally.wins,
        losses=tally.losses,
        pairs_won=tally.pairs_won,
        pairs_split=tally.pairs_split,
        pairs_lost=tally.pairs_lost,
    )


def _progress(test: Sprt, tally: Tally) -> pb.SprtProgress:
    lower, upper = test.bounds
    return pb.SprtProgress(
        test=pb.Sprt(**test._asdict()),
        llr=test.llr(tally),
        lower_bound=lower,
        upper_bound=upper,
        verdict=_VERDICT.encode(test.verdict(tally)),
    )
