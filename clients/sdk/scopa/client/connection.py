"""A channel to one server, with calls that retry and streams that reopen."""

import asyncio
import contextlib
import random
import re
import secrets
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message
from grpc import StatusCode

from scopa.client.errors import UNREACHABLE, ScopaError, from_status
from scopa.client.tls import Tls, credentials

_R = TypeVar("_R", bound=Message)

_FIRST_DELAY, _LONGEST_DELAY = 0.05, 2.0
_FIRST_CONTACT_TIMEOUT = 5.0
_CALL_TIMEOUT = 20.0  # for one attempt, and for a stream's first message
_LIMIT_PATIENCE = 5.0  # how long a call that a limit refuses is retried, before its error is raised
_MISSED_HEARTBEATS = 3
_SHORTEST_CONNECTION = 0.5  # so that many failing calls do not each make a new connection
# What gRPC, or a proxy, reports when a connection breaks under a call.
_BROKEN = {StatusCode.UNAVAILABLE, StatusCode.DEADLINE_EXCEEDED, StatusCode.CANCELLED, StatusCode.INTERNAL}
_OPTIONS: list[tuple[str, int | str]] = [
    # The channel has a backoff of its own, which would otherwise grow to two minutes.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", int(_LONGEST_DELAY * 1000)),
    ("grpc.dns_min_time_between_resolutions_ms", int(_LONGEST_DELAY * 1000)),
    ("grpc.use_local_subchannel_pool", 1),  # so that a new channel is a new connection
    # Where a name has several addresses, a new channel would otherwise always choose the first.
    ("grpc.service_config", '{"loadBalancingConfig": [{"pick_first": {"shuffleAddressList": true}}]}'),
    ("grpc.enable_retries", 0),
    ("grpc.max_receive_message_length", 64 << 20),
]
_ADDRESS = re.compile(r"(\[[0-9a-fA-F:.]+\]|[\w.-]+):(?P<port>[0-9]{1,5})|unix:.+", re.ASCII)
_THIS_MACHINE = re.compile(r"(localhost|127[0-9.]+|0\.0\.0\.0|\[::1?\]):", re.IGNORECASE)
_TOKEN = re.compile(r"[!-~]+")


def new_request_id() -> str:
    return secrets.token_urlsafe(24)


class Connection:
    """Methods are named as "GameService/Register". Everything raises ScopaError."""

    def __init__(
        self,
        address: str,
        tls: Tls | None = None,
        patience: float | None = 60,
        on_outage: Callable[[ScopaError | None], None] | None = None,
        renew_token: Callable[[], Awaitable[str]] | None = None,
    ) -> None:
        self.address = address.strip()
        parts = _ADDRESS.fullmatch(self.address)
        if not parts or not 0 < int(parts["port"] or 1) < 1 << 16:
            raise ValueError(f"a server's address is HOST:PORT, such as localhost:50051, not {address!r}")
        self._credentials = credentials(tls) if tls else None
        self._options = list(_OPTIONS)
        if _THIS_MACHINE.match(self.address):  # gRPC would send even these to $http_proxy
            self._options.append(("grpc.enable_http_proxy", 0))
        if tls and tls.server_name:
            self._options.append(("grpc.ssl_target_name_override", tls.server_name))
        self._patience, self._on_outage, self._renew_token = patience, on_outage, renew_token
        self._metadata: tuple[tuple[str, str], ...] = ()
        self._reached = self._down = self._closed = False
        self._channel = self._open()

    def use_token(self, token: str | None) -> None:
        token = (token or "").strip()
        if token and not _TOKEN.fullmatch(token):
            raise ValueError("that is not a token: a token is one word of ASCII")
        self._metadata = (("authorization", f"Bearer {token}"),) if token else ()

    async def close(self) -> None:
        self._closed = True
        await self._channel.close()

    async def call(self, method: str, request: Message, response: type[_R]) -> _R:
        """Send `request` until it is answered. It must be safe to repeat: give it a `new_request_id()`."""
        backoff = _Backoff()
        while True:
            channel = self._channel
            try:
                with self._statuses():
                    answer: _R = await channel.unary_unary(*_method(method, response))(
                        request,
                        metadata=self._metadata,
                        timeout=_CALL_TIMEOUT if self._reached else _FIRST_CONTACT_TIMEOUT,
                    )
            except ScopaError as error:
                await self._wait_or_raise(error, backoff, channel)
            else:
                self._answered()
                return answer

    async def pages(self, method: str, request: Any, response: type[_R]) -> AsyncIterator[_R]:
        """Each page of a list, fetched as it is needed. This changes the request's `page_token`."""
        while True:
            page: Any = await self.call(method, request, response)
            yield page
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def stream(
        self, method: str, request: Callable[[], Message], response: type[_R]
    ) -> AsyncGenerator[_R, None]:
        """A server stream, until it ends with OK. `request` is called at each opening, so it can resume."""
        return self._reopening(
            lambda channel: channel.unary_stream(*_method(method, response))(
                request(), metadata=self._metadata
            )
        )

    def exchange(
        self, method: str, write: Callable[[Any], Coroutine[Any, Any, None]], response: type[_R]
    ) -> AsyncGenerator[_R, None]:
        """A bidirectional stream. Each opening runs `write(call)` as a task, until that call breaks."""
        return self._reopening(
            lambda channel: channel.stream_stream(*_method(method, response))(metadata=self._metadata), write
        )

    async def _reopening(
        self,
        start: Callable[[grpc.aio.Channel], Any],
        write: Callable[[Any], Coroutine[Any, Any, None]] | None = None,
    ) -> AsyncGenerator[Any, None]:
        backoff = _Backoff()
        while True:
            channel = self._channel
            try:
                with self._statuses():
                    call = start(channel)
                async with contextlib.aclosing(self._read(call, write)) as messages:
                    async for message in messages:
                        backoff.succeeded()
                        yield message
                return
            except ScopaError as error:
                await self._wait_or_raise(error, backoff, channel)

    async def _read(
        self, call: Any, write: Callable[[Any], Coroutine[Any, Any, None]] | None
    ) -> AsyncGenerator[Any, None]:
        writer = asyncio.create_task(write(call)) if write else None
        silence: float | None = _CALL_TIMEOUT
        try:
            while True:
                with self._statuses():
                    async with asyncio.timeout(silence):
                        message = await call.read()
                if message is grpc.aio.EOF:
                    if writer:  # the server never ends such a stream with OK, so a proxy has cut it
                        raise ScopaError(StatusCode.UNAVAILABLE, "", "the stream was closed")
                    return
                self._answered()
                if not hasattr(message, "heartbeat"):
                    silence = None
                elif interval := message.heartbeat.interval_ms:
                    silence = _MISSED_HEARTBEATS * interval / 1000
                yield message
        finally:
            call.cancel()
            if writer:
                # Ignore the writer's error: a write fails only with its call, which the read reports.
                writer.add_done_callback(lambda task: task.cancelled() or task.exception())
                writer.cancel()

    @contextlib.contextmanager
    def _statuses(self) -> Iterator[None]:
        """Turns each way in which a call can fail into a ScopaError."""
        task = asyncio.current_task()
        assert task
        cancellations = task.cancelling()
        try:
            try:
                yield
            finally:
                if task.cancelling() > cancellations:  # gRPC swallows a cancellation as a call ends
                    raise asyncio.CancelledError
        except grpc.aio.AioRpcError as error:
            raise from_status(error) from None
        except TimeoutError:
            raise ScopaError(StatusCode.DEADLINE_EXCEEDED, "", "it fell silent") from None
        except (asyncio.CancelledError, grpc.aio.UsageError):
            # Closing a channel cancels its calls, which gRPC reports as if their tasks were cancelled.
            if task.cancelling():
                raise
            raise ScopaError(StatusCode.CANCELLED, "", "the connection was closed") from None

    async def _wait_or_raise(self, error: ScopaError, backoff: "_Backoff", channel: grpc.aio.Channel) -> None:
        if self._closed:
            raise error
        if error.code is StatusCode.CANCELLED and channel is not self._channel:
            return  # another call has replaced the channel, which cancelled this one
        if error.reason in ("RATE_LIMITED", "TOO_MANY_STREAMS"):
            if backoff.waited() >= _LIMIT_PATIENCE and not self._down:
                raise error
        elif error.reason == "TOKEN_EXPIRED" and self._renew_token:
            self.use_token(await self._renew_token())
        elif not (self._reached or error.reason):
            raise ScopaError(StatusCode.UNAVAILABLE, UNREACHABLE, self._cannot_reach(error))
        elif error.code in _BROKEN or error.message.startswith("Stream removed"):
            self._note_outage(error)
        else:
            raise error
        if self._patience is not None and backoff.waited() >= self._patience:
            if error.reason:
                raise error
            raise ScopaError(StatusCode.UNAVAILABLE, UNREACHABLE, self._cannot_reach(error))
        if channel is self._channel and self._needs_new_connection(error):
            self._channel = self._open()
            await channel.close()
        await backoff.sleep()

    def _needs_new_connection(self, error: ScopaError) -> bool:
        """gRPC would go on using a connection that has died unnoticed, or that leads to a failing replica."""
        if error.reason in ("STORE_UNAVAILABLE", "DRAINING"):
            return time.monotonic() - self._opened_at >= _SHORTEST_CONNECTION
        return error.code is StatusCode.DEADLINE_EXCEEDED

    def _cannot_reach(self, error: ScopaError) -> str:
        verb = "lost the" if self._reached else "cannot reach a Scopa"
        return f"{verb} server at {self.address}: {_cause(error, secure=self._credentials is not None)}"

    def _note_outage(self, error: ScopaError) -> None:
        if not self._down and self._on_outage:
            self._on_outage(
                error if error.reason else ScopaError(error.code, UNREACHABLE, self._cannot_reach(error))
            )
        self._down = True

    def _answered(self) -> None:
        if self._down and self._on_outage:
            self._on_outage(None)
        self._reached, self._down = True, False

    def _open(self) -> grpc.aio.Channel:
        self._opened_at = time.monotonic()
        if self._credentials:
            return grpc.aio.secure_channel(self.address, self._credentials, self._options)
        return grpc.aio.insecure_channel(self.address, self._options)


class _Backoff:
    """Delays that double, with jitter so that the clients of a restarted server do not all come at once."""

    def __init__(self) -> None:
        self._delay = _FIRST_DELAY
        self._since: float | None = None
        self._working_since: float | None = None

    def succeeded(self) -> None:
        self._since, self._working_since = None, self._working_since or time.monotonic()

    def waited(self) -> float:
        self._since = self._since or time.monotonic()
        return time.monotonic() - self._since

    async def sleep(self) -> None:
        # A server that cannot write accepts a stream and ends it at once, so reset only after one has lasted.
        if self._working_since and time.monotonic() - self._working_since > _LONGEST_DELAY:
            self._delay = _FIRST_DELAY
        self._working_since = None
        await asyncio.sleep(random.SystemRandom().uniform(self._delay / 2, self._delay))
        self._delay = min(self._delay * 2, _LONGEST_DELAY)


def _method(name: str, response: type[Message]) -> tuple[str, Any, Any]:
    return f"/scopa.v1.{name}", lambda request: request.SerializeToString(), response.FromString


def _cause(error: ScopaError, secure: bool) -> str:
    """A short form of gRPC's message about a failure to connect."""
    text = error.message.lower()
    if error.code is StatusCode.DEADLINE_EXCEEDED:
        return "it does not answer"
    if error.code is StatusCode.UNIMPLEMENTED:
        return "that is some other service"
    if "connection refused" in text:
        return "nothing is listening there"
    if "resolving" in text or "dns" in text:
        return "no such host"
    if "hostname verification" in text or "peer name" in text:
        return "its certificate is for another host name"
    if "certificate_verify_failed" in text:
        return "its certificate is not signed by a trusted authority, or has expired"
    if "wrong_version_number" in text:
        return "it does not use TLS"
    if "alert_handshake_failure" in text:
        return "TLS failed (it may need a client certificate, or have a key that gRPC cannot use)"
    if "failed to connect" in text:
        return f"it closed the connection (does it need {'a client certificate' if secure else 'TLS'}?)"
    return error.message
