"""A bot on bare stubs that is right but for the one fault that its argument names.

"unary" is no fault: it plays without Play, by ListMatches, WatchMatch and MakeMove, and keeps cursors.
"""

import os
import queue
import sys
import threading
import time

import grpc

from scopa.v1 import game_service_pb2 as pb
from scopa.v1.game_service_pb2_grpc import GameServiceStub

FAULT = sys.argv[1]
METADATA = [("authorization", "Bearer " + os.environ["SCOPA_TOKEN"])]
answered, unfinished = set(), []


def connect():
    options = [("grpc.use_local_subchannel_pool", 1)]
    return GameServiceStub(grpc.insecure_channel(os.environ["SCOPA_SERVER"], options))


def choose(view):
    move = max(view.legal_moves, key=lambda move: len(move.captures))
    if FAULT == "names-only-the-card":
        del move.captures[:]
    if FAULT == "needs-a-table":
        print(view.table[0])
    return move


def commands(update):
    snapshot, event = update.snapshot, update.event
    if FAULT == "rejects-the-unknown" and not (update.HasField("snapshot") or event.WhichOneof("kind")):
        raise ValueError("unexpected update")
    match_id = snapshot.match.id or event.match_id
    view = snapshot.view if snapshot.match.id and FAULT != "ignores-snapshots" else event.turn_started.view
    if snapshot.invited and FAULT != "never-accepts":
        unfinished.append(match_id)
        if FAULT != "one-at-a-time" or len(unfinished) == 1:
            yield pb.Command(join_match={"match_id": match_id})
    if event.HasField("match_ended") and FAULT == "plays-only-once":
        sys.exit()
    skip = {
        "seat-zero-is-nobody": not view.seat,
        "always-seat-one": view.seat != 1,
        "never-answers-twice": (match_id, view.turn) in answered,
    }
    if view.legal_moves and FAULT == "resigns":
        yield pb.Command(resign={"match_id": match_id, "detail": "no idea"})
    elif view.legal_moves and not skip.get(FAULT):
        answered.add((match_id, view.turn))
        turn = view.turn + (FAULT == "counts-turns-wrongly")
        yield pb.Command(make_move={"match_id": match_id, "turn": turn, "move": choose(view)})


def play():
    outbox = queue.SimpleQueue()
    if FAULT != "waits-to-be-spoken-to":
        outbox.put(pb.PlayRequest())
    stream = connect().Play(iter(outbox.get, None), metadata=METADATA if FAULT != "anonymous" else [])
    patience = 3600
    while True:
        watchdog = threading.Timer(patience, stream.cancel)
        watchdog.daemon = True
        watchdog.start()
        response = next(stream)
        watchdog.cancel()
        if response.heartbeat.interval_ms and FAULT != "ignores-heartbeats":
            patience = 3 * response.heartbeat.interval_ms / 1000
        if answers := [each for update in response.updates for each in commands(update)]:
            outbox.put(pb.PlayRequest(commands=answers))


def follow(match_id):
    request = pb.WatchMatchRequest(match_id=match_id)
    while True:
        try:
            stub = connect()
            for response in stub.WatchMatch(request, metadata=METADATA):
                for update in response.updates:
                    sequence = update.snapshot.sequence or update.event.sequence
                    if update.HasField("event") and sequence != request.after_sequence + 1:
                        os._exit(9)
                    view = (
                        update.snapshot.view
                        if update.HasField("snapshot")
                        else update.event.turn_started.view
                    )
                    if view.legal_moves:
                        move = pb.MakeMoveRequest(match_id=match_id, turn=view.turn, move=choose(view))
                        stub.MakeMove(move, metadata=METADATA)
                    request.after_sequence = sequence or request.after_sequence
            return
        except grpc.RpcError:
            time.sleep(0.05)


def poll():
    stub = connect()
    while True:
        for match in stub.ListMatches(pb.ListMatchesRequest(mine=True), metadata=METADATA).matches:
            if match.id not in unfinished:
                stub.JoinMatch(pb.JoinMatchRequest(match_id=match.id), metadata=METADATA)
                unfinished.append(match.id)
                threading.Thread(target=follow, args=[match.id], daemon=True).start()
        time.sleep(0.05)


failures = 0
while True:
    try:
        poll() if FAULT == "unary" else play()
    except grpc.RpcError:
        failures += 1
        if failures > {"never-reconnects": 0, "retries-once": 1}.get(FAULT, 1000):
            sys.exit("error: gave up")
        time.sleep(0.05)
