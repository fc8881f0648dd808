"""The ASGI application: checks a request's origin, and answers it or hands it to `connect`."""

import json
from collections.abc import Iterable, Mapping
from http import HTTPStatus
from typing import Any

from scopa.server.api.rpcs import RPCS, TwoWayStream
from scopa.server.pacing import Cost
from scopa.server.transport.http.connect import ConnectCalls, Receive, Send, content_types
from scopa.server.transport.http.files import File
from scopa.server.transport.http.site import OTHER_ORIGIN, Site, headers_of, plain_address

_Headers = Iterable[tuple[bytes, bytes]]

_HEALTH_PATHS = ("/healthz", "/readyz")
# A page of another origin can read only the response headers that are named here.
_EXPOSED = b"grpc-status, grpc-message, grpc-status-details-bin, scopa-reason"
_PREFLIGHT_LIFETIME = b"7200"  # seconds; the most that Chromium accepts


class Routes:
    def __init__(self, site: Site, files: Mapping[str, File]) -> None:
        self._site, self._files, self._calls = site, files, ConnectCalls(site)
        self._rpcs = {f"/{rpc.service}/{rpc.name}": rpc for rpc in RPCS}

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        headers, path, method = headers_of(scope["headers"]), scope["path"], scope["method"]
        if not self._site.allows_origin(headers):
            return await _refuse(send, HTTPStatus.FORBIDDEN, "permission_denied", OTHER_ORIGIN)
        if origin := headers.get("origin"):
            send = _allowing(origin, send)
        if method == "OPTIONS":
            return await _answer_preflight(send, headers)
        if path in self._files or path in _HEALTH_PATHS:
            if method not in ("GET", "HEAD"):
                return await _refuse_method(send, "GET")
            if path in _HEALTH_PATHS:
                return await self._answer_health(send, path)
            return await self._send_file(send, self._files[path], headers, plain_address(scope["client"][0]))
        rpc = self._rpcs.get(path)
        if rpc is None:
            message = "there is no such method: a path is like /scopa.v1.GameService/GetServerInfo"
            return await _refuse(send, HTTPStatus.NOT_FOUND, "unimplemented", message)
        if isinstance(rpc, TwoWayStream):
            message = f"on this port {rpc.name} is a WebSocket; without one, use WatchMyMatches and MakeMove"
            return await _refuse(send, HTTPStatus.NOT_IMPLEMENTED, "unimplemented", message)
        if method != "POST":
            return await _refuse_method(send, "POST")
        content_type = headers.get("content-type", "").partition(";")[0].strip().lower()
        if content_type not in content_types(rpc):
            accepted = ", ".join(content_types(rpc))
            message = f"the Content-Type of {rpc.name} is one of {accepted}; not {content_type[:100]!r}"
            extra = [(b"accept-post", accepted.encode())]
            return await _refuse(send, HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "invalid_argument", message, extra)
        return await self._calls.serve(scope, headers, content_type, receive, send)

    async def _answer_health(self, send: Send, path: str) -> None:
        healthy = self._site.ready or path == "/healthz"
        status, text = (HTTPStatus.OK, "ok\n") if healthy else (HTTPStatus.SERVICE_UNAVAILABLE, "not ready\n")
        await _respond(send, status, b"text/plain; charset=utf-8", text)

    async def _send_file(self, send: Send, file: File, headers: Mapping[str, str], peer: str) -> None:
        status, response_headers, body = file.response(headers)
        cost = Cost.CALL + Cost.FILE_BYTE * len(body)
        await self._site.pacer.wait(self._site.pacing_key(headers, peer), cost)
        await send({"type": "http.response.start", "status": status.value, "headers": response_headers})
        await send({"type": "http.response.body", "body": body})


def _allowing(origin: str, send: Send) -> Send:
    """Add the CORS headers to whatever response is sent."""
    added = [
        (b"access-control-allow-origin", origin.encode("latin-1")),
        (b"access-control-expose-headers", _EXPOSED),
        (b"vary", b"Origin"),
    ]

    async def send_allowed(event: dict[str, Any]) -> None:
        if event["type"] == "http.response.start":
            event["headers"] = [*event["headers"], *added]
        await send(event)

    return send_allowed


async def _answer_preflight(send: Send, headers: dict[str, str]) -> None:
    allowed = [
        (b"access-control-allow-methods", b"GET, POST"),
        (
            b"access-control-allow-headers",
            headers.get("access-control-request-headers", "").encode("latin-1"),
        ),
        (b"access-control-max-age", _PREFLIGHT_LIFETIME),
    ]
    await send({"type": "http.response.start", "status": HTTPStatus.NO_CONTENT.value, "headers": allowed})
    await send({"type": "http.response.body"})


async def _refuse_method(send: Send, allowed: str) -> None:
    message, extra = f"this path takes {allowed}", [(b"allow", allowed.encode())]
    await _refuse(send, HTTPStatus.METHOD_NOT_ALLOWED, "unimplemented", message, extra)


async def _refuse(send: Send, status: HTTPStatus, code: str, message: str, extra: _Headers = ()) -> None:
    await _respond(send, status, b"application/json", json.dumps({"code": code, "message": message}), extra)


async def _respond(send: Send, status: HTTPStatus, kind: bytes, text: str, extra: _Headers = ()) -> None:
    body = text.encode()
    headers = [
        (b"content-type", kind),
        (b"content-length", b"%d" % len(body)),
        (b"cache-control", b"no-store"),
        (b"x-content-type-options", b"nosniff"),
        *extra,
    ]
    await send({"type": "http.response.start", "status": status.value, "headers": headers})
    await send({"type": "http.response.body", "body": body})
