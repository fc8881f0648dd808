"""The two places where the transport relies on how gRPC's asyncio layer works inside."""

import asyncio
import contextlib
import gc
import socket

import grpc
import pytest

from scopa.server.transport.grpc_channel import GrpcChannel
from scopa.server.transport.grpc_wakeups import batched_wakeups


@contextlib.asynccontextmanager
async def call_to(handle):
    server = grpc.aio.server()
    handlers = {"Call": grpc.unary_stream_rpc_method_handler(handle)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Test", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    try:
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}", [("grpc.http2.bdp_probe", 0)]) as channel:
            yield channel.unary_stream("/Test/Call")(b"")
    finally:
        await server.stop(None)


async def test_immediate_and_awaited_writes_arrive_in_order_before_the_status():
    immediate = []

    async def handle(_, context):
        channel = GrpcChannel(context)
        for number in range(100):
            immediate.append(channel.write_now(b"%d" % number))
            if not immediate[-1]:
                await channel.write(b"%d" % number)
        await channel.finish_write()
        await context.abort(grpc.StatusCode.UNAVAILABLE, "the end")

    received = []
    async with call_to(handle) as call:
        with pytest.raises(grpc.aio.AioRpcError, match="the end"):
            async for message in call:
                received.append(int(message))
    assert received == list(range(100))
    assert immediate == [True, False] * 50  # only one write is under way at a time


async def test_a_client_that_leaves_during_a_write_causes_no_log_line():
    behind, ended, problems = asyncio.Event(), asyncio.Event(), []
    asyncio.get_running_loop().set_exception_handler(lambda _, problem: problems.append(problem))

    async def handle(_, context):
        channel = GrpcChannel(context)
        try:
            assert channel.write_now(b"last")
            behind.set()
            await asyncio.Event().wait()
        finally:
            channel.abandon_write()
            ended.set()

    async with call_to(handle) as call:
        await behind.wait()
        call.cancel()
        await ended.wait()
    gc.collect()
    assert problems == []


def test_one_iteration_of_the_loop_takes_all_of_grpcs_wakeups():
    async def first_wakeup():
        loop, readers = asyncio.get_running_loop(), []
        with batched_wakeups():
            add_reader = loop.add_reader
            loop.add_reader = lambda *args: readers.append(args)
            grpc.aio.server()
        [(grpcs_socket, *_)] = readers
        assert isinstance(grpcs_socket, socket.socket)

        reader, writer = socket.socketpair()  # in place of that one, which other tests' loops read too
        with reader, writer:
            calls = asyncio.Queue()
            add_reader(reader, lambda: calls.put_nowait(reader.recv(1)))
            writer.send(b"1" * 99 + b"2")
            return await calls.get()

    assert asyncio.run(first_wakeup()) == b"2"
