"""Spare a sweep the requests whose answer cannot have changed.

An answer follows from its request and from the rows that its queries return. So if a request wrote
nothing, and the same queries return the same rows, its answer stands. Running them bare takes a
tenth of the time.

The conference's fingerprint comes along with every row of the conference, and changes with every
score. It counts only for the requests that look at it.
"""

from contextlib import contextmanager
from unittest.mock import patch

from django.db import connection

from conference.models import Conference

_BRACKETS = ("SAVEPOINT", "RELEASE", "ROLLBACK")
_COLUMNS = [f'"{Conference._meta.db_table}"."{f.column}"' for f in Conference._meta.concrete_fields]
_WHOLE_ROW = ", ".join(_COLUMNS)
_ROW_BUT_FINGERPRINT = ", ".join(each for each in _COLUMNS if "fingerprint" not in each)


class Recall(dict):
    """One person's answers so far, each with the queries and the rows that it rests on."""

    def answer(self, request, ask):
        if request in self:
            queries, rows, answer = self[request]
            if _rows_of(queries) == rows:
                return answer
        queries = []

        def note(execute, sql, parameters, many, context):
            if not sql.startswith(_BRACKETS):
                queries.append((sql, parameters))
            return execute(sql, parameters, many, context)

        with connection.execute_wrapper(note), _looks_at_the_fingerprint() as looks:
            answer = ask()
        if not looks:
            queries = [(sql.replace(_WHOLE_ROW, _ROW_BUT_FINGERPRINT), p) for sql, p in queries]
        if all(sql.startswith("SELECT") for sql, _ in queries):
            self[request] = queries, _rows_of(queries), answer
        return answer


@contextmanager
def _looks_at_the_fingerprint():
    def get(conference):
        looks.append(conference)
        return usual.__get__(conference)

    def put(conference, value):
        vars(conference)["fingerprint"] = value

    looks, usual = [], Conference.fingerprint
    with patch.object(Conference, "fingerprint", property(get, put)):
        yield looks


def _rows_of(queries):
    with connection.cursor() as cursor:
        return [cursor.execute(*query).fetchall() for query in queries]
