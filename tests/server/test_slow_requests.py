"""gRPC calls whose request comes long after their headers."""

import contextlib
import queue

import grpc
import pytest

from scopa.server.api.call_queue import READS_AT_ONCE
from scopa.v1 import game_service_pb2 as pb
from tests.harness import wait_until
from tests.server.calls import Table, refused

pytestmark = pytest.mark.one_transport


@contextlib.contextmanager
def opened(caller, method):
    """Gives the call's future, and what sends its request. Sending None ends the call without one."""
    requests = queue.SimpleQueue()
    call = caller.channel.stream_unary(f"/scopa.v1.GameService/{method}").future(
        iter(requests.get, None), metadata=[("authorization", f"Bearer {caller.token}")]
    )
    try:
        yield call, requests.put
    finally:
        requests.put(None)


def test_only_so_many_of_a_callers_requests_are_read_at_once(anna, bruno):
    def is_read():
        try:
            return anna.send("GetCaller", b"", timeout=0.3)
        except grpc.RpcError as error:
            assert error.code() is grpc.StatusCode.DEADLINE_EXCEEDED

    with contextlib.ExitStack() as stack:
        calls = [stack.enter_context(opened(anna, "GetCaller")) for _ in range(READS_AT_ONCE)]
        wait_until(lambda: not is_read())
        assert bruno.GetCaller().name == bruno.name
        call, send = calls[0]
        send(None)
        with refused("INVALID_REQUEST", "no request"):
            call.result()
        assert anna.GetCaller().name == anna.name


def test_opening_a_call_before_choosing_the_move_saves_no_time(anna, bruno):
    table = Table(anna, bruno, time_control={"reserve_ms": 60_000})
    with opened(table.mover, "MakeMove") as (call, send):
        later = anna.snapshot(table.id).turn_elapsed_ms + 500
        wait_until(lambda: anna.snapshot(table.id).turn_elapsed_ms >= later)
        send(pb.MakeMoveRequest(**table.next_move()).SerializeToString())
        call.result()
    assert anna.snapshot(table.id).view.clocks_ms[table.game.to_move] <= 60_000 - later + 250
