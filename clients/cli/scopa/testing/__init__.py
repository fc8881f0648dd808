"""A real Scopa server for your own tests. docs/backend.md shows it in use."""

from scopa.testing.server import LocalServer, local_server

__all__ = ["LocalServer", "local_server"]
