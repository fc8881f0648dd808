"""The browser client's built files, for a server to serve. Their source is in clients/web/src."""

from pathlib import Path

FILES = Path(__file__).with_name("static")
