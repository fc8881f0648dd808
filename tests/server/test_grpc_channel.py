"""Writes that are started without a task, which relies on how gRPC's own write works."""

import asyncio
import contextlib
import gc

import grpc
import pytest

from scopa.server.transport.grpc_channel import GrpcChannel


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
