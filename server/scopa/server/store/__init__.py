"""The database. Queries are plain functions of a transaction, in SQL that SQLite and PostgreSQL share."""

import re

from scopa.server.errors import StartupError
from scopa.server.store.database import Database, QueryError, StoreError, Transaction

__all__ = ["Database", "QueryError", "StoreError", "Transaction", "open_database"]


def open_database(location: str) -> Database:
    """Open a SQLite file or a PostgreSQL URL, and bring its schema up to date. Raises StartupError."""
    scheme = re.match(r"([\w+]+)://", location)
    if scheme is None:
        from scopa.server.store.sqlite import SQLite

        return SQLite(location)
    if scheme[1] not in ("postgresql", "postgres"):
        raise StartupError(f"a database is a SQLite file's path or a postgresql:// URL, not {scheme[0]}")
    try:
        from scopa.server.store.postgres import PostgreSQL
    except ImportError:
        raise StartupError(
            "PostgreSQL needs an extra: run pip install -e '.[postgres]' in the checkout"
        ) from None
    return PostgreSQL(location)
