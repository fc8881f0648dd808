"""Compares what clients were told with what is stored. It has its own SQL, and none of the server's code."""

import contextlib
import json
import sqlite3
from collections import Counter, defaultdict

from scopa.client import Snapshot
from scopa.engine import IllegalMoveError, Match, MatchEnded, Move, MovePlayed

_FINISHED = 3


def sql(database, statement):
    """Run and commit one statement on a SQLite file or a PostgreSQL URL, and give its rows."""
    if str(database).startswith("postgresql://"):
        from psycopg import connect
    else:
        connect = sqlite3.connect
    with contextlib.closing(connect(database)) as connection:
        cursor = connection.execute(statement)
        rows = cursor.fetchall() if cursor.description else []
        connection.commit()
    return rows


def discrepancies(database, evidence):
    """A sentence for each thing that is wrong. The matches of other players than the crowd's are left out."""
    matches = {row[0]: row[1:] for row in sql(database, "SELECT id, spec, status, summary FROM matches")}
    others = {
        key for key, (*_, text) in matches.items() if evidence.players.isdisjoint(json.loads(text)["players"])
    }
    logs, answers, streams = defaultdict(list), defaultdict(list), defaultdict(dict)
    for match_id, *entry in sql(
        database, "SELECT match_id, position, kind, seat, data FROM commands ORDER BY match_id, position"
    ):
        logs[match_id].append(entry)
    for match_id, *answer in evidence.acknowledged:
        answers[match_id].append(answer)
    for (match_id, player), stream in evidence.streams.items():
        streams[match_id][player] = stream

    created = set(evidence.created)
    found = [f"{each}: created, but not stored" for each in created - matches.keys()]
    found += [
        f"{each}: stored, but nobody created it" for each in (matches.keys() | logs.keys()) - created - others
    ]
    for match_id in created & matches.keys():
        spec, status, summary = matches[match_id]
        log = logs[match_id]
        moves = [(seat, data) for _, kind, seat, data in log if kind == "move"]
        game, faults = _replay(
            Match.start(evidence.created[match_id], bytes.fromhex(json.loads(spec)["seed"])), moves
        )
        if losses := [data for _, kind, _, data in log if kind == "time"]:  # every player moves in good time
            found.append(f"{match_id}: lost on time through the service's fault: {losses[0]}")
            continue
        faults += _check_log(log)
        faults += _check_answers(answers[match_id], moves)
        if not game.outcome or status != _FINISHED or tuple(json.loads(summary)["totals"]) != game.totals:
            faults.append("not finished with the score that its moves give")
        for player in (data for _, kind, _, data in log if kind == "join"):
            wrong = _check_stream(streams[match_id].get(player, []), moves, answers[match_id], game)
            faults += [f"{player} {fault}" for fault in wrong]
        found += [f"{match_id}: {fault}" for fault in faults]
    return found


def _replay(game, moves):
    for seat, move in moves:
        if game.outcome or seat != game.deal.to_move:
            return game, [f"turn {game.turn} is stored out of turn"]
        try:
            game = game.play(Move.parse(move))
        except IllegalMoveError:
            return game, [f"turn {game.turn} is stored with an illegal move"]
    return game, []


def _check_log(log):
    if [position for position, *_ in log] != list(range(len(log))):
        yield "its log has a gap"
    if [kind for _, kind, *_ in log] != ["join"] * 2 + ["move"] * (len(log) - 2):
        yield "its log is not two joins and then moves"


def _check_answers(answers, moves):
    for turn, seat, move, _ in answers:
        if moves[turn - 1 : turn] != [(seat, move)]:
            yield f"the acknowledged move of turn {turn} is lost"
    if Counter(moves) - Counter((seat, move) for _, seat, move, _ in answers):
        yield "a move is stored more often than it was acknowledged"


def _check_stream(stream, moves, answers, game):
    if not stream or not isinstance(stream[0][1], Snapshot):
        yield "got no snapshot"
        return
    (first, snapshot), *events = stream
    if [sequence for sequence, _ in events] != list(range(first + 1, first + 1 + len(events))):
        yield "saw a gap or a repeat"
    start = snapshot.view.turn if snapshot.view else 1
    seen = {event.turn: (sequence, event) for sequence, event in events if isinstance(event, MovePlayed)}
    if [(event.seat, str(event.move)) for _, event in seen.values()] != moves[start - 1 :]:
        yield "saw other moves than are stored"
    if any(turn in seen and seen[turn][0] != sequence for turn, _, _, sequence in answers):
        yield "saw a move under another number than its acknowledgement had"
    last = stream[-1][1]
    if not isinstance(last, MatchEnded) or (last.outcome, last.totals) != (game.outcome, game.totals):
        yield "did not see the stored result"
