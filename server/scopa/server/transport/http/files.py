"""The web client's files, as responses that are ready to send."""

import gzip
import hashlib
import mimetypes
import re
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path

Headers = list[tuple[bytes, bytes]]

_CONTENT_SECURITY_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    b"manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_NAME_WITH_HASH = re.compile(r".+-[A-Z0-9]{8}\.\w+")  # the build gives changed content a new name
_TYPES = mimetypes.MimeTypes()  # Python's own table, since the system's can call JavaScript plain text


class File:
    def __init__(self, path: Path) -> None:
        self._plain = path.read_bytes()
        self._gzipped = gzip.compress(self._plain, compresslevel=6, mtime=0)
        self._tag = f'W/"{hashlib.sha256(self._plain).hexdigest()[:16]}"'
        kind = _TYPES.guess_type(path.name)[0] or "application/octet-stream"
        caching = b"max-age=31536000, immutable" if _NAME_WITH_HASH.fullmatch(path.name) else b"no-cache"
        self._headers = [
            (b"content-type", kind.encode()),
            (b"cache-control", caching),
            (b"etag", self._tag.encode()),
            (b"vary", b"Accept-Encoding"),
            (b"content-security-policy", _CONTENT_SECURITY_POLICY),
            (b"referrer-policy", b"no-referrer"),
            (b"x-content-type-options", b"nosniff"),
        ]

    def response(self, request_headers: Mapping[str, str]) -> tuple[HTTPStatus, Headers, bytes]:
        if self._tag in request_headers.get("if-none-match", ""):
            return HTTPStatus.NOT_MODIFIED, self._headers, b""
        headers, body = self._headers, self._plain
        if "gzip" in request_headers.get("accept-encoding", ""):
            headers, body = [*headers, (b"content-encoding", b"gzip")], self._gzipped
        return HTTPStatus.OK, [*headers, (b"content-length", b"%d" % len(body))], body


def files_in(folder: Path) -> dict[str, File]:
    """By the path of their URL. They are read once, so no request can name any other file."""
    files = {f"/{path.name}": File(path) for path in folder.glob("*.*")}
    return {"/" if url == "/index.html" else url: file for url, file in files.items()}
