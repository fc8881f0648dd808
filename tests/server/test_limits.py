import contextlib

import grpc
import psutil
import pytest

from scopa.engine import Rules
from scopa.server.api.streams import Stream
from scopa.server.api.usage import Usage
from scopa.server.errors import Refusal
from scopa.server.settings import Limits
from tests.harness import wait_until
from tests.server.calls import Caller, PlayStream, Table, refused, register, updates


@pytest.mark.every_transport
def test_matches_streams_and_request_size_are_limited(start_server):
    server = start_server(
        "--max-matches-per-player", 2, "--max-streams-per-player", 2, "--max-request-bytes", 1000
    )
    anna, bruno, carla = (register(server) for _ in range(3))
    invitations = [host.CreateMatch(invitees=[anna.name]).snapshot.match.id for host in (bruno, bruno, carla)]
    with PlayStream(anna, commands=[{"join_match": {"match_id": each}} for each in invitations]) as stream:
        stream.until(lambda: len(stream.replies) == 3)
        assert [reply.error.reason for reply in stream.replies] == ["", "", "TOO_MANY_MATCHES"]
        for call in (anna.CreateMatch, anna.FindMatch):
            with refused("TOO_MANY_MATCHES", "2"):
                call()
        anna.Resign(match_id=invitations[0])
        assert anna.CreateMatch().snapshot.match.id

        with PlayStream(anna), refused("TOO_MANY_STREAMS", "2"):
            PlayStream(anna)
    wait_until(lambda: server.metrics()['scopa_open_streams{method="Play"}'] == 0)
    assert anna.events(invitations[0])
    with pytest.raises(grpc.RpcError) as caught:
        anna.Resign(match_id=invitations[1], detail="x" * 1000)
    assert caught.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED


@pytest.mark.every_transport
def test_rates_are_limited_for_each_caller_but_accepted_moves_on_play_are_free(start_server):
    server = start_server(
        "--max-requests-per-second", 10, "--max-registrations-per-minute", 3, "--trust-proxy"
    )
    anna, bruno, carla = (register(server) for _ in range(3))
    with refused("RATE_LIMITED", "registrations"):
        register(server)
    assert Caller(server, metadata=[("x-real-ip", "proxied-client")]).Register(name="dora").token
    with refused("RATE_LIMITED", "requests"):
        for _ in range(1000):
            anna.GetCaller()
    assert bruno.GetCaller().name == bruno.name

    table = Table(carla, carla)
    with PlayStream(carla) as stream:
        while not table.game.outcome:
            assert not stream.command(make_move=table.next_move()).HasField("error")
            table.game = table.game.play(table.game.legal_moves[0])
        stream.send(commands=[{}] * 1000)
        stream.until(lambda: stream.replies[-1].error.reason == "RATE_LIMITED")


def test_a_client_that_stops_reading_is_dropped_and_can_resume(start_server):
    server = start_server("--max-stream-backlog-bytes", 20_000)
    anna = register(server)
    table = Table(anna, anna, rules=Rules.of(target=121))
    narrow = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    stalled = updates(Caller(server, options=narrow).WatchMatch(match_id=table.id, after_sequence=0))
    sequences = [next(stalled).event.sequence]
    while not server.metrics()["scopa_slow_readers_total"]:
        assert table.play(50), "the match ended with the reader's whole backlog still held"
    assert table.play(1), "the players go on"
    with refused("SLOW_READER"):
        for update in stalled:
            sequences.append(update.event.sequence)
    last = anna.Resign(match_id=table.id).sequence
    while sequences[-1] < last:  # what it missed is more than the backlog holds
        with contextlib.suppress(grpc.RpcError):
            before = len(sequences)
            for update in updates(anna.WatchMatch(match_id=table.id, after_sequence=sequences[-1])):
                sequences.append(update.event.sequence)
        assert len(sequences) > before, "each attempt must get further"
    assert sequences == list(range(1, last + 1))


def test_a_reader_may_resume_more_than_its_backlog_holds(start_server):
    server = start_server("--max-stream-backlog-bytes", 20_000, "--max-matches-per-player", 1)
    anna = register(server)
    resume = []
    for _ in range(160):
        resume.append({"match_id": anna.CreateMatch(invitees=[anna.name]).snapshot.match.id})
        last = anna.Resign(match_id=resume[-1]["match_id"]).sequence
    with PlayStream(anna, resume=resume) as stream:
        stream.until(lambda: len(stream.updates) == len(resume) * last)
    assert sum(update.ByteSize() for update in stream.updates) > 2 * 20_000


@pytest.mark.every_transport("connect")
def test_an_idle_stream_keeps_nothing_of_its_last_request(start_server):
    server = start_server()
    anna, process = register(server), psutil.Process(server.process.pid)
    request = {"commands": [{"make_move": {"match_id": "x" * 2**19, "turn": 1, "move": {"card": 1}}}]}

    def memory_with(count):
        for _ in range(count):
            stream = stack.enter_context(PlayStream(anna, **request))
            stream.until(lambda stream=stream: stream.replies)
        return process.memory_info().rss

    with contextlib.ExitStack() as stack:
        before = memory_with(10)
        assert memory_with(40) - before < 40 * 2**19 / 3


def test_a_players_streams_times_their_matches_are_limited_but_the_first_stream_always_stays(start_server):
    server = start_server("--max-matches-per-player", 26, "--max-streams-per-player", 26)
    anna = register(server)
    with contextlib.ExitStack() as stack:
        first, *_, last = (stack.enter_context(PlayStream(anna)) for _ in range(26))
        for _ in range(26):
            anna.CreateMatch()
        register(server).CreateMatch(invitees=[anna.name])
        with refused("TOO_MANY_STREAMS", "650"):
            last.until(lambda: False)
        first.until(lambda: len(first.updates) == 27)


@pytest.mark.one_transport
def test_joining_and_leaving_cannot_make_a_log_of_any_length(anna, bruno):
    match_id = anna.CreateMatch(rules={"preset": "pairs"}).snapshot.match.id
    for _ in range(260):
        bruno.JoinMatch(match_id=match_id)
        bruno.LeaveMatch(match_id=match_id)
    snapshot = anna.snapshot(match_id)
    assert (snapshot.sequence, snapshot.match.outcome.detail) == (501, f"{bruno.name} left")


def test_a_callers_large_requests_and_unread_streams_are_limited_together():
    usage = Usage(Limits())
    with contextlib.ExitStack() as stack:
        for _ in range(16):
            stack.enter_context(usage.holding(bytes(2**20)))
        stack.enter_context(usage.holding(b"an ordinary request"))
        with pytest.raises(Refusal, match="unanswered requests"):
            stack.enter_context(usage.holding(bytes(2**20)))

    streams = [Stream(None, usage, None, max_backlog=2**20) for _ in range(100)]
    for _ in range(100):
        for stream in streams:
            stream.send(bytes(10_000))
    assert usage.backlog <= 8 * 2**20 + 100 * 2**14
    for stream in streams:
        stream.discard()
    assert usage.backlog == 0
