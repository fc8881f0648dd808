"""One open connection to PostgreSQL: sends statements, and gives their rows."""

import json
from collections.abc import Sequence
from typing import Any

import psycopg
from psycopg import generators
from psycopg.adapt import Transformer
from psycopg.pq import ExecStatus

from scopa.server.store.database import Row
from scopa.server.store.postgres.escapes import escape, unescape

AS_JSON = " AS jsonb)"  # follows the placeholder of a JSON parameter


class Session:
    def __init__(self, conninfo: str, escapes: bool) -> None:
        self.postgres = psycopg.connect(conninfo, autocommit=True, prepare_threshold=None)
        # Behind a transaction pooler, stray notifications can arrive here, and psycopg would keep them all.
        self.postgres.add_notify_handler(lambda _: None)
        self.direct = False  # whether it is known not to pass through a pooler
        self._escapes, self._encoding = escapes, self.postgres.info.encoding
        self._values = Transformer(self.postgres)
        self._prepared: dict[str, str] = {}  # the EXECUTE for each statement that has been prepared

    def prepare(self, sql: str) -> str:
        """SQL that does the same with the same parameters and, if possible, is not planned each time."""
        if not self.direct or self._escapes:  # escaping finds the JSON parameters by the SQL's text
            return sql
        if sql not in self._prepared:
            name, (first, *rest) = f"scopa_{len(self._prepared)}", sql.split("?")
            self.send(f"PREPARE {name} AS {first}" + "".join(f"${n}{text}" for n, text in enumerate(rest, 1)))
            self._prepared[sql] = (
                f"EXECUTE {name}({','.join('?' * len(rest))})" if rest else f"EXECUTE {name}"
            )
        return self._prepared[sql]

    def send(self, sql: str, params: Sequence[object] = ()) -> list[list[Any]]:
        """Send statements in one message, with the parameters written into it. Gives the rows of each.

        Every move comes this way. It does without a cursor, which would double its cost.
        """
        message = sql.encode(self._encoding)
        if params:
            if message.count(b"?") != len(params):
                raise psycopg.ProgrammingError("the number of parameters is not that of the placeholders")
            literals = tuple(map(self._values.as_literal, self._stored_params(sql, params)))
            message = message.replace(b"%", b"%%").replace(b"?", b"%s") % literals
        self.postgres.pgconn.send_query(message)
        results = []
        for result in self.postgres.wait(generators.execute(self.postgres.pgconn)):
            if result.status == ExecStatus.FATAL_ERROR:
                raise psycopg.errors.error_from_result(result, self._encoding)
            rows = []
            if result.ntuples:
                self._values.set_pgresult(result)
                rows = self._values.load_rows(0, result.ntuples, tuple)
            results.append(self._read(rows))
        return results

    def send_apart(self, sql: str, params: Sequence[object]) -> list[Any]:
        """Send one statement, with the parameters apart from its text. Gives its rows."""
        text = sql.replace("%", "%%").replace("?", "%s") if params else sql
        cursor = self.postgres.execute(text, self._stored_params(sql, params) or None)
        return [] if cursor.rownumber is None else self._read(cursor.fetchall())

    def stored(self, text: str) -> str:
        return escape(text, self._encoding) if self._escapes else text

    def _stored_params(self, sql: str, params: Sequence[object]) -> Sequence[object]:
        if not self._escapes:
            return params
        return [self._stored_param(*each) for each in zip(params, sql.split("?")[1:], strict=False)]

    def _stored_param(self, param: object, following_sql: str) -> object:
        if not isinstance(param, str):
            return param
        if following_sql.startswith(AS_JSON):  # PostgreSQL refuses a \u escape that its encoding lacks
            param = json.dumps(json.loads(param), ensure_ascii=False)
        return self.stored(param)

    def _read(self, rows: list[Row]) -> list[Row]:
        if not self._escapes:
            return rows
        return [tuple(unescape(each) if isinstance(each, str) else each for each in row) for row in rows]
