"""Database helpers: the little that is done differently on SQLite and on PostgreSQL."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from itertools import accumulate
from operator import attrgetter
from typing import Any, TypeVar, cast

from django.db import DEFAULT_DB_ALIAS, OperationalError, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.expressions import RawSQL

Row = TypeVar("Row")
BRIEF_MILLISECONDS = 25
PATIENCE_SECONDS = 30
# Within a brief wait, SQLite tries for its lock at least every 10 ms. This gives it two tries.
GIVE_WAY_SECONDS, MOST_TIMES_GIVING_WAY = 0.02, 4
_patience = ContextVar("patience", default=PATIENCE_SECONDS)
_SENT_AS_THEY_ARE = (models.CharField, models.TextField, models.FloatField, models.IntegerField)


@contextmanager
def snapshot() -> Iterator[None]:
    """Read every table as of one moment, and hold up no writer."""
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        if connection.in_atomic_block:
            yield
        elif connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock
            try:
                yield
            finally:
                connection.rollback()


def streamed(rows: "models.QuerySet[Any, Row]", batch: int = 2000) -> Iterator[Row]:
    """Read a query's rows a batch at a time, as of one moment.

    A pooler such as PgBouncer keeps a cursor only while its transaction lasts.
    """
    with snapshot():
        yield from rows.iterator(batch)


@contextmanager
def if_there_is_time() -> Iterator[None]:
    """Write only if that needs next to no wait, and else skip the block. It is for a GET's chores.

    A full disk skips it too, as that must not stop anyone from reading.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        if connection.in_atomic_block:  # its caller is a writer, who has waited already
            yield
        elif connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute(f"SET LOCAL lock_timeout = {BRIEF_MILLISECONDS}")
                with suppress(OperationalError), transaction.atomic():
                    yield
        else:
            impatient = _patience.set(0)
            try:
                with suppress(OperationalError):
                    yield
            finally:
                _patience.reset(impatient)


def give_way() -> None:
    """Let waiting writers in, between two transactions. On PostgreSQL they queue by themselves."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        # Two long jobs would fill each other's gaps, if each queued for the lock as a save does.
        for _ in range(MOST_TIMES_GIVING_WAY):
            time.sleep(GIVE_WAY_SECONDS)
            if connection.connection is None or _is_free(connection.connection):
                return


def _is_free(sqlite: sqlite3.Connection) -> bool:
    """Tell, without waiting, whether nobody is writing."""
    sqlite.execute("PRAGMA busy_timeout = 0")
    try:
        sqlite.execute("BEGIN IMMEDIATE")
        sqlite.rollback()
    except sqlite3.OperationalError:
        return False
    finally:
        sqlite.execute(f"PRAGMA busy_timeout = {BRIEF_MILLISECONDS}")
    return True


def _wait_in_turns(execute: Callable[..., Any], sql: str, parameters: Any, *rest: Any) -> Any:
    """Wait for SQLite's lock in brief turns.

    In one long wait SQLite would look only every 100 ms, and miss the gaps between an operation's
    steps. It would also keep the connection's mutex, for which the lock's holder can come to wait
    if Python collects one of that connection's cursors in its thread.
    """
    until = time.monotonic() + _patience.get()
    while True:
        try:
            return execute(sql, parameters, *rest)
        except OperationalError as error:
            code = getattr(error.__cause__, "sqlite_errorcode", None)
            is_busy = code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_BUSY_RECOVERY)
            is_many = rest[0]  # whose rows may be spent by now
            if not is_busy or is_many or time.monotonic() >= until:
                raise
        time.sleep(0.001)  # as SQLite does not wait at all while this connection is reading


def insert(
    model: type[models.Model],
    names: Sequence[str],
    rows: Iterable[Sequence[Any]],
    same: Mapping[str, Any] | None = None,
) -> None:
    """Insert rows by the hundred thousand, where bulk_create spends its time on building SQL.

    Each row gives the named fields. The others take their value from `same`, or their default.
    """
    connection, same = connections[DEFAULT_DB_ALIAS], same or {}
    by_name = {field.name: field for field in model._meta.concrete_fields}
    varying = [by_name.pop(name) for name in names]
    fixed = [field for field in by_name.values() if not isinstance(field, models.AutoField)]
    tail = [
        field.get_db_prep_save(same.get(field.name, field.get_default()), connection)
        for field in fixed
    ]
    needs_preparing = [
        (index, _preparer(field, connection))
        for index, field in enumerate(varying)
        if not isinstance(getattr(field, "target_field", field), _SENT_AS_THEY_ARE)
    ]

    def prepared(row: Sequence[Any]) -> list[Any]:
        values = [*row, *tail]
        for index, prepare in needs_preparing:
            values[index] = prepare(values[index])
        return values

    quote = connection.ops.quote_name
    columns = [quote(str(field.column)) for field in (*varying, *fixed)]
    target = f"{quote(model._meta.db_table)} ({', '.join(columns)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(prepared(row))
        else:
            blanks = ", ".join(["%s"] * len(columns))
            sql = f"INSERT INTO {target} VALUES ({blanks})"  # noqa: S608 (a model's own names)
            cursor.executemany(sql, cast("list[Any]", map(prepared, rows)))


def insert_objects(objects: Sequence[models.Model]) -> None:
    """Insert instances of one model as `insert` does. They must have their keys already."""
    if objects:
        fields = objects[0]._meta.concrete_fields
        values = attrgetter(*(field.attname for field in fields))
        insert(type(objects[0]), [field.name for field in fields], map(values, objects))


def _preparer(field: "models.Field[Any, Any]", connection: Any) -> Callable[[Any], Any]:
    prepare = partial(getattr(field, "target_field", field).get_db_prep_save, connection=connection)
    if not isinstance(field, models.JSONField):
        return prepare
    empty = prepare({})  # which most are
    return lambda value: empty if value == {} else prepare(value)


def set_up(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """Prepare a new connection."""
    if connection.vendor == "postgresql":
        # The policy's subqueries look costly, so PostgreSQL would spend seconds compiling them.
        connection.connection.execute("SET jit = off")
    else:
        connection.connection.execute(f"PRAGMA busy_timeout = {BRIEF_MILLISECONDS}")
        if _wait_in_turns not in connection.execute_wrappers:
            connection.execute_wrappers.insert(0, _wait_in_turns)


def insert_with_bytes(row: models.Model, name: str) -> None:
    """Insert a row that has megabytes in this binary field, without stopping the other threads.

    For PostgreSQL, Django would write the bytes out as text, and hold the GIL for as long.
    """
    connection, content = connections[DEFAULT_DB_ALIAS], getattr(row, name)
    if connection.vendor != "postgresql":
        row.save(force_insert=True)
        return
    import psycopg  # which a site on SQLite need not load

    setattr(row, name, b"")
    row.save(force_insert=True)
    setattr(row, name, content)
    table, column = map(connection.ops.quote_name, (row._meta.db_table, name))
    sql = f"UPDATE {table} SET {column} = %b WHERE id = %s"  # noqa: S608 (a model's own names)
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        cursor.execute(sql, [content, row.pk])


def note_growth(*tables: type[models.Model]) -> None:
    """Have PostgreSQL measure these tables now.

    PostgreSQL plans a query by a table's size, which it would learn only a minute later.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor == "postgresql":
        names = ", ".join(connection.ops.quote_name(table._meta.db_table) for table in tables)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {names}")


_BROAD_COLUMNS = {"conference_id", "track_id", "decision", "status", "state", "lane"}


def advise_sqlite(using: str = DEFAULT_DB_ALIAS, **kwargs: Any) -> None:
    """Tell SQLite which columns hardly narrow a search. This runs after every migration.

    It assumes that any indexed value matches ten rows, and so would go through a whole conference
    for each referee. Fixed statistics, unlike measured ones, are right before a conference grows.
    """
    connection = connections[using]
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE sqlite_master")  # which makes the table of statistics
        cursor.execute("DELETE FROM sqlite_stat1")
        cursor.execute("SELECT tbl_name, name FROM sqlite_master WHERE type = 'index'")
        for table, index in cursor.fetchall():
            cursor.execute("SELECT name FROM pragma_index_info(%s) ORDER BY seqno", [index])
            columns = [name for (name,) in cursor.fetchall()]
            if columns[0] in _BROAD_COLUMNS:
                is_broad = accumulate((name in _BROAD_COLUMNS for name in columns), min)
                rows = " ".join(["1000000", *("20000" if broad else "1" for broad in is_broad)])
                cursor.execute("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", [table, index, rows])
        cursor.execute("ANALYZE sqlite_master")  # which reads it


def many(keys: Iterable[int]) -> RawSQL:
    """Return any number of keys for `__in`, as one parameter. Django is slow to bind thousands."""
    if connections[DEFAULT_DB_ALIAS].vendor == "postgresql":
        return RawSQL("SELECT unnest(%s::bigint[])", [sorted(keys)])
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(sorted(keys))])
