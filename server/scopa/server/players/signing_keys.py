"""The identity provider's public keys, read from a JWKS file or URL and kept up to date."""

import asyncio
import concurrent.futures
import json
import math
import threading
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jwt

from scopa.server.errors import StartupError
from scopa.server.logs import log

_MAX_BYTES, _MAX_KEYS = 1 << 20, 100
_TIMEOUT = 5  # seconds
# Seconds between regular readings, and between the extra ones that tokens with an unknown key cause.
_URL_PERIODS, _FILE_PERIODS = (60.0, 10.0), (1.0, 0.1)
_EXTRA_BURST = 3
_PRIVATE_FIELDS = ("d", "p", "q", "dp", "dq", "qi")  # left out, because PyJWT verifies only with a public key
# A key signs with the algorithm that it names. One that names none can use those of its type.
_ALGORITHMS_BY_TYPE = {
    "RSA": ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512"),
    "oct": ("HS256", "HS384", "HS512"),
}


class SigningKeys:
    def __init__(self, source: str, on_change: Callable[[], None]) -> None:
        """Raises StartupError for a file that cannot be used. A URL is first read by `refresh`."""
        self._source, self._on_change = source, on_change
        self._is_url = source.lower().startswith(("http://", "https://"))
        self._period, self._extra_period = _URL_PERIODS if self._is_url else _FILE_PERIODS
        self.keys: list[jwt.PyJWK] = []  # the last that could be read; one for each key and algorithm
        self.failure: str | None = None  # why the last reading failed
        self._document = b""
        self._reading: asyncio.Task[None] | None = None
        self._started_at = self._extras_paid_at = -math.inf
        if not self._is_url:
            try:
                self._document, self.keys = self._read()
            except (OSError, ValueError) as error:
                raise StartupError(f"cannot use --jwt-keys {source}: {error}") from None

    async def refresh(self) -> None:
        """Read the keys again if that is due. Call it every second."""
        period = self._extra_period if self.failure else self._period
        if time.monotonic() - self._started_at >= period:
            await asyncio.shield(self._start_reading())

    async def look_for_new_keys(self) -> None:
        """For a token that no known key has signed. Callers share a reading, and readings are limited."""
        now = time.monotonic()
        paid_at = max(self._extras_paid_at, now) + self._extra_period
        if not self._reading and paid_at <= now + _EXTRA_BURST * self._extra_period:
            self._extras_paid_at = paid_at
            self._start_reading()
        if self._reading:
            await asyncio.shield(self._reading)

    def _start_reading(self) -> asyncio.Task[None]:
        if self._reading is None:
            self._started_at, self._reading = time.monotonic(), asyncio.create_task(self._update())
        return self._reading

    async def _update(self) -> None:
        try:
            document, keys = await asyncio.wait_for(self._read_on_thread(), _TIMEOUT)
        except Exception as error:  # whatever the provider does, the known keys stay in use
            failure = str(error) or f"no answer in {_TIMEOUT} seconds"
            if failure != self.failure:
                log.warning("the identity provider's keys cannot be read", cause=failure)
            self.failure = failure
        else:
            self.failure = None
            if document != self._document:
                self._document, self.keys = document, keys
                log.info("the identity provider's keys were read", key_ids=list({k.key_id for k in keys}))
                self._on_change()
        finally:
            self._reading = None

    def _read_on_thread(self) -> asyncio.Future[tuple[bytes, list[jwt.PyJWK]]]:
        """On a daemon thread, so that a provider that hangs delays neither other work nor the exit."""
        future: concurrent.futures.Future[tuple[bytes, list[jwt.PyJWK]]] = concurrent.futures.Future()
        future.set_running_or_notify_cancel()

        def read() -> None:
            try:
                future.set_result(self._read())
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=read, name="jwks", daemon=True).start()
        return asyncio.wrap_future(future)

    def _read(self) -> tuple[bytes, list[jwt.PyJWK]]:
        if self._is_url:
            request = urllib.request.Request(self._source, headers={"User-Agent": "scopa"})
            opened = urllib.request.urlopen(request, timeout=_TIMEOUT)
        else:
            opened = Path(self._source).expanduser().open("rb")
        with opened as source:
            document = source.read(_MAX_BYTES + 1)
        if len(document) > _MAX_BYTES:
            raise ValueError(f"it has more than {_MAX_BYTES} bytes")
        if document and document == self._document:
            return document, self.keys
        return document, _parse(document, allow_secrets=not self._is_url)


def _parse(document: bytes, allow_secrets: bool) -> list[jwt.PyJWK]:
    """A shared secret that anyone can fetch from a URL would let anyone sign, so only a file may hold one."""
    try:
        listed = json.loads(document)["keys"][:_MAX_KEYS]
    except (ValueError, LookupError, TypeError):
        raise ValueError('it is not a JSON Web Key Set, which is JSON of the form {"keys": [...]}') from None
    keys = [key for each in listed for key in _usable(each) if allow_secrets or key.key_type != "oct"]
    if listed and not keys:
        raise ValueError("none of its keys can check a signature")
    return keys


def _usable(fields: Any) -> list[jwt.PyJWK]:
    """Nothing for a key that is for encryption, damaged, or of an unknown type."""
    try:
        if fields.get("use", "sig") != "sig" or fields.get("alg") == "none":
            return []
        public = {name: value for name, value in fields.items() if name not in _PRIVATE_FIELDS}
        algorithms = [fields["alg"]] if "alg" in fields else _ALGORITHMS_BY_TYPE.get(fields["kty"], [None])
        return [jwt.PyJWK(public, algorithm) for algorithm in algorithms]
    except (jwt.PyJWTError, AttributeError, LookupError, TypeError, ValueError):
        return []
