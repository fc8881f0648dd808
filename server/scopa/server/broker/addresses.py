"""The value of --broker: the servers of one NATS cluster."""

from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from scopa.server.setting_types import SettingsError, TextOrOff

_DEFAULT_PORT = 4222
_FORM = "nats://HOST:PORT or tls://HOST:PORT, with USER:PASSWORD@ or TOKEN@ before the host if needed"


@dataclass(frozen=True)
class Address:
    url: str  # without credentials, so it may be logged
    credentials: dict[str, str] = field(repr=False)  # as options of the NATS client


class BrokerUrls(TextOrOff):
    def check(self, value: str) -> None:
        parse(value)


def parse(text: str) -> list[Address]:
    """Raises SettingsError, which never quotes the text, because it may hold a password."""
    addresses = []
    for number, url in enumerate(urls := text.split(","), 1):
        try:
            addresses.append(_address(url.strip()))
        except ValueError:
            which = f"URL {number} of {len(urls)} is wrong: " if len(urls) > 1 else ""
            rest = "a port is 1 to 65535; %-encode special characters, and put commas between servers"
            raise SettingsError(f"{which}write {_FORM}; {rest}") from None
    return addresses


def _address(url: str) -> Address:
    parts = urlsplit(url)
    host, port = parts.hostname, _DEFAULT_PORT if parts.port is None else parts.port
    has_more = parts.path.strip("/") or parts.query or parts.fragment or len(url.split()) != 1
    if parts.scheme not in ("nats", "tls") or not host or not port or has_more:
        raise ValueError
    credentials = {}
    if parts.password is not None:
        credentials = {"user": unquote(parts.username or ""), "password": unquote(parts.password)}
    elif parts.username:
        credentials = {"token": unquote(parts.username)}
    return Address(f"{parts.scheme}://{f'[{host}]' if ':' in host else host}:{port}", credentials)
