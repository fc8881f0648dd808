"""The entry point for transports. It does what every call needs: token, rate limit, errors and metrics."""

import contextlib
import time
from functools import cache

from google.protobuf.message import Message
from prometheus_client import Counter

from scopa.server import metrics, tracing
from scopa.server.api.admin import enforce_revocations
from scopa.server.api.authentication import Authenticator, Caller, Origin
from scopa.server.api.call import Call
from scopa.server.api.call_queue import CallQueue
from scopa.server.api.channel import Channel, ClientGone, EncodedChannel
from scopa.server.api.rates import RateLimits
from scopa.server.api.requests import decode
from scopa.server.api.rpcs import RPCS, Rpc, ServerStream, Token, Unary
from scopa.server.api.streams import Streams
from scopa.server.api.usage import SMALL_REQUEST, Usages
from scopa.server.core import Core
from scopa.server.errors import Code, Reason, Refusal
from scopa.server.logs import log
from scopa.server.pacing import Cost


class CallFailed(Exception):
    """The status that a transport ends a call with."""

    def __init__(self, code: Code, message: str, reason: Reason | None = None) -> None:
        super().__init__(message)
        self.code, self.reason = code, reason


class Dispatcher:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._streams, self._rates = Streams(core.settings, core.pacer), RateLimits(core.settings)
        self._usages, self._queue = Usages(core.settings.limits), CallQueue(core.pacer)
        self._authenticator = Authenticator(core.settings, core.players, self._rates.requests, self._queue)
        core.periodic_tasks.append((1, lambda: enforce_revocations(core, self._streams, core.clock.agenda)))
        core.periodic_tasks.append((1, self._authenticator.refresh_keys))
        rpc: Rpc
        for rpc in RPCS:  # start these series at 0, or an alert on their increase would miss the first one
            _counter(rpc.name, Code.OK)
            _counter(rpc.name, Code.INTERNAL)
            if not isinstance(rpc, Unary):
                metrics.OPEN_STREAMS.labels(rpc.name)
                metrics.TRANSPORT_STREAMS.labels("grpc", rpc.name)

    async def dispatch(
        self, rpc: Rpc, origin: Origin, request: bytes | None, channel: Channel
    ) -> bytes | None:
        """Run one call, and return a unary call's response. Raises CallFailed or ClientGone.

        A two-way stream reads its requests from `channel`, and has an empty `request`. For any other call,
        None means that its request is still to be read from `channel`.
        """
        if tracing.tracer:
            with tracing.tracer.call(rpc.service, rpc.name, origin.transport, origin.headers):
                return await self._dispatch(rpc, origin, request, channel)
        return await self._dispatch(rpc, origin, request, channel)

    async def _dispatch(
        self, rpc: Rpc, origin: Origin, request: bytes | None, channel: Channel
    ) -> bytes | None:
        code, reason, player, received = Code.CANCELLED, None, None, time.monotonic()
        try:
            with self._held_by_address(origin, request or b""):
                caller = await self._admit(rpc, origin)
            if request is None:
                admitting = time.monotonic() - received
                request = await self._queue.read_request(caller.key, channel)
                received = time.monotonic() - admitting  # or a player could open a call, and then think
            call = Call(caller, received, self._usages.of(caller.key), self._core, self._streams, self._rates)
            if player := caller.player:
                self._core.presence.called(player)
            with call.usage.holding(request):
                cost = Cost.CALL + Cost.REQUEST_BYTE * len(request)
                if isinstance(rpc, Unary) and rpc.at_once:
                    async with self._queue.turn(caller.key, rpc.name, rpc.at_once, cost):
                        response = await _run(rpc, call, origin, request, channel)
                else:
                    await self._queue.wait(caller.key, cost)
                    response = await _run(rpc, call, origin, request, channel)
            code = Code.OK
            return response
        except ClientGone:
            raise
        except Refusal as refusal:
            code, reason = refusal.reason.code, refusal.reason
            log.debug(
                "call refused",
                method=rpc.name,
                transport=origin.transport,
                player=player,
                reason=refusal.reason.name,
            )
            raise CallFailed(code, str(refusal), refusal.reason) from None
        except Exception:
            code = Code.INTERNAL
            log.exception("call failed", method=rpc.name, transport=origin.transport, player=player)
            raise CallFailed(code, "the server had an internal error") from None
        finally:
            _counter(rpc.name, code).inc()
            _transport_counter(origin.transport, rpc.name, code).inc()
            if tracing.tracer:
                tracing.tracer.record_status(code, reason, player)

    def drain(self) -> None:
        """End every stream with DRAINING, and refuse new ones."""
        self._streams.drain()

    def _held_by_address(self, origin: Origin, request: bytes) -> contextlib.AbstractContextManager[None]:
        """While its token is looked up, a large request counts against the address that it came from."""
        if len(request) <= SMALL_REQUEST:
            return contextlib.nullcontext()
        return self._usages.of(self._authenticator.anonymous(origin).key).holding(request)

    async def _admit(self, rpc: Rpc, origin: Origin) -> Caller:
        if rpc.token is Token.IGNORED:
            caller = self._authenticator.anonymous(origin)
        else:
            caller = await self._authenticator.identify(origin)
        self._rates.requests.take(caller.key)
        if caller.results_only:
            if rpc.token is not Token.RESULTS:
                raise Refusal(Reason.ADMIN_ONLY, "the results token can only read the results feed")
        elif rpc.token in (Token.ADMIN, Token.RESULTS):
            caller.require_admin()
        return caller


async def _run(rpc: Rpc, call: Call, origin: Origin, request: bytes, channel: Channel) -> bytes | None:
    key, encoding = call.caller.key, origin.encoding
    if encoding:
        request = await encoding.decode(rpc.request, request, key)
        channel = EncodedChannel(channel, encoding, rpc.request, rpc.response, key)
    if isinstance(rpc, Unary):
        response: Message = await rpc.handler(call, decode(rpc.request, request))
        data = response.SerializeToString()
        return await encoding.encode(rpc.response, data, key) if encoding else data
    with metrics.TRANSPORT_STREAMS.labels(origin.transport, rpc.name).track_inprogress():
        if isinstance(rpc, ServerStream):
            await rpc.handler(call, decode(rpc.request, request), channel)
        else:
            await rpc.handler(call, channel)
    return None


@cache
def _counter(method: str, code: Code) -> Counter:
    return metrics.RPCS.labels(method, code.name)


@cache
def _transport_counter(transport: str, method: str, code: Code) -> Counter:
    return metrics.TRANSPORT_RPCS.labels(transport, method, code.name)
