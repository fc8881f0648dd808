"""Bare requests and WebSockets to the HTTP port."""

import contextlib
import http.client

from websockets.sync import client as websockets

GAME = "/scopa.v1.GameService/"
JSON = {"content-type": "application/json"}


def request(server, path, body=None, headers=JSON, method="POST"):
    with contextlib.closing(http.client.HTTPConnection(server.http_address, timeout=30)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()


def open_socket(server, token, format="json", path=f"{GAME}Play", **options):
    protocols = [f"scopa.v1.{format}", *[f"bearer.{token}"] * bool(token)]
    url = f"ws://{server.http_address}{path}"
    return websockets.connect(url, subprotocols=protocols, proxy=None, **options)
