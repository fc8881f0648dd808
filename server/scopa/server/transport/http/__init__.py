"""The HTTP port: Connect, gRPC-Web, and Play over a WebSocket. It is imported only with --http-listen.

From the socket inwards: `port` listens, `connection` paces what a client sends, and `requests` parses HTTP.
A request goes through `routes` to `connect`, and an upgrade goes to `websocket`.
"""
