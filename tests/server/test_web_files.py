"""How the HTTP port serves the web client."""

import contextlib
import gzip
import http.client
import re

import pytest

from scopa import web

pytestmark = pytest.mark.one_transport


def get(server, path, method="GET", **headers):
    with contextlib.closing(http.client.HTTPConnection(server.http_address, timeout=30)) as connection:
        connection.request(
            method, path, headers={name.replace("_", "-"): each for name, each in headers.items()}
        )
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def test_the_first_page_has_a_strict_policy_and_is_checked_on_each_visit(server):
    status, headers, body = get(server, "/?from=chat")
    assert (status, body) == (200, (web.FILES / "index.html").read_bytes())
    assert (headers["content-type"], headers["cache-control"]) == ("text/html", "no-cache")
    policy = headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';") and "unsafe" not in policy
    assert get(server, "/", if_none_match=headers["etag"])[::2] == (304, b"")
    assert get(server, "/", "HEAD")[::2] == (200, b"")


def test_its_script_is_compressed_and_cached_for_ever(server):
    name = re.search(r'src="(?:\./)?([^"]+\.js)"', get(server, "/")[2].decode())[1]
    _, headers, body = get(server, f"/{name}", accept_encoding="gzip, br")
    assert gzip.decompress(body) == (web.FILES / name).read_bytes()
    assert "javascript" in headers["content-type"] and "immutable" in headers["cache-control"]


@pytest.mark.parametrize("path", ["/../__init__.py", "/%2e%2e/__init__.py", "/static/index.html"])
def test_no_other_file_is_served(server, path):
    assert get(server, path)[0] == 404


def test_the_server_prints_the_address(start_server):
    server = start_server(http=True)
    assert (
        server.process.stdout.readline().decode() == f"play in a browser at http://{server.http_address}/\n"
    )
