"""Queries that are built and compiled once. For the few that every request or every save makes.

Django takes several times as long to build and compile such a query as a database takes to run it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from itertools import chain
from operator import itemgetter
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import (
    BigIntegerField,
    Expression,
    Model,
    QuerySet,
    TextField,
    UUIDField,
    Value,
)
from django.db.models.base import ModelState
from django.db.models.expressions import RawSQL
from django.db.models.query import FlatValuesListIterable, ModelIterable

Row = TypeVar("Row")
# The kinds of argument. A row stands for its primary key.
NUMBER: Any = BigIntegerField()
TEXT: Any = TextField()
UUID: Any = UUIDField()
Statement = tuple[str, list[Any]]
_held = ContextVar[list[Statement] | None]("held", default=None)


class Blank(Expression):
    """Stands for one of a prepared query's arguments, in a filter."""

    def __init__(self, position: int, kind: Any) -> None:
        super().__init__(output_field=kind)
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]

    def filled(self, arguments: tuple[Any, ...], connection: Any) -> Any:
        value = arguments[self.position]
        if isinstance(value, Blank):  # of a prepared query that this one is inside
            return value
        plain = value.pk if isinstance(value, Model) else value
        return self.output_field.get_db_prep_value(plain, connection)


class Fixed(Value):
    """One of our own words or numbers, written into the SQL.

    SQLite plans a query anew at each run if a parameter decides whether a partial index serves.
    """

    def __init__(self, value: str | int) -> None:
        if not str(value).isalnum():
            raise ValueError("Only letters and digits can be written into SQL.")
        super().__init__(value)

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return repr(self.value), []


class Prepared(Generic[Row]):
    """A query, given as a function of its arguments, and the kind of each.

    The function is called once, with blanks. So it can put its arguments in filters, and fails if
    it tries to look into one.
    """

    def __init__(self, build: Callable[..., "QuerySet[Any, Row]"], *kinds: Any) -> None:
        self._build, self._kinds = build, kinds

    @cached_property
    def _compiled(self) -> tuple[Any, str, Any, Any, Callable[[Any], Any]]:
        query = self._build(*(Blank(*each) for each in enumerate(self._kinds)))
        compiler = query.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([part[0] for part in compiler.select])
        return compiler, sql, parameters, converters, _maker(query, compiler)

    def _sql(self, arguments: tuple[Any, ...], connection: Any) -> tuple[str, list[Any]]:
        _, sql, parameters, *_ = self._compiled
        return sql, [
            each.filled(arguments, connection) if isinstance(each, Blank) else each
            for each in parameters
        ]

    def inside(self, *arguments: Any) -> RawSQL:
        """Return it as a subquery, for `__in`. It cannot refer to the query around it."""
        return RawSQL(*self._sql(arguments, connections[DEFAULT_DB_ALIAS]))  # noqa: S611 (Django's own SQL)

    def all(self, *arguments: Any) -> list[Row]:
        compiler, _, _, converters, make = self._compiled
        connection = connections[DEFAULT_DB_ALIAS]
        with connection.cursor() as cursor:
            cursor.execute(*self._sql(arguments, connection))
            rows = cursor.fetchall()
        return [make(row) for row in compiler.apply_converters(rows, converters)]

    def first(self, *arguments: Any) -> Row | None:
        return next(iter(self.all(*arguments)), None)


def _maker(query: "QuerySet[Any, Any]", compiler: Any) -> Callable[[Any], Any]:
    """Return the function that turns a row into what the query gives: objects, or `values_list`."""
    if query._iterable_class is not ModelIterable:
        return itemgetter(0) if query._iterable_class is FlatValuesListIterable else tuple
    return _object_maker(compiler.klass_info, compiler.select)


def _object_maker(part: dict[str, Any], columns: list[Any]) -> Callable[[Any], Any]:
    """Return the function that makes one model's object of a row, with those that it links to.

    It fills them in as unpickling does, since `Model.__init__` costs more than the query.
    """
    model, own = part["model"], slice(part["select_fields"][0], part["select_fields"][-1] + 1)
    names = [column.target.attname for column, *_ in columns[own]]
    linked = [(each, _object_maker(each, columns)) for each in part.get("related_klass_infos", ())]

    def make(row: Any) -> Model | None:
        values = dict(zip(names, row[own], strict=True))
        if values[model._meta.pk.attname] is None:  # of an outer join
            return None
        instance: Model = model.__new__(model)
        vars(instance).update(values, _state=ModelState())
        instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS
        for link, make_other in linked:
            link["local_setter"](instance, other := make_other(row))
            if other is not None:
                link["remote_setter"](other, instance)
        return instance

    return make


def insert(instance: Model) -> None:
    """Insert a row that has its key already. No signal is sent."""
    _write(instance, *_insertion(type(instance)))
    instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS


def update(instance: Model, *names: str) -> None:
    """Save these fields of a row. No signal is sent."""
    _write(instance, *_updating(type(instance), names))


@cache
def _insertion(model: type[Model]) -> tuple[str, Sequence[Any]]:
    fields, quote = model._meta.concrete_fields, connections[DEFAULT_DB_ALIAS].ops.quote_name
    columns, blanks = (quote(str(field.column)) for field in fields), ["%s"] * len(fields)
    table = quote(model._meta.db_table)
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(blanks)})", fields  # noqa: S608 (a model's own names)


@cache
def _updating(model: type[Model], names: tuple[str, ...]) -> tuple[str, Sequence[Any]]:
    fields: list[Any] = [*map(model._meta.get_field, names), model._meta.pk]
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    *changes, key = (f"{quote(field.column)} = %s" for field in fields)
    return f"UPDATE {quote(model._meta.db_table)} SET {', '.join(changes)} WHERE {key}", fields  # noqa: S608 (a model's own names)


def _write(instance: Model, sql: str, fields: Sequence[Any]) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    values = [
        field.get_db_prep_save(getattr(instance, field.attname), connection) for field in fields
    ]
    if (held := _held.get()) is not None:
        held.append((sql, values))
    else:
        with connection.cursor() as cursor:
            cursor.execute(sql, values)


@contextmanager
def together() -> Iterator[None]:
    """Send the block's prepared writes at its end, in one trip. Nothing in it may read them back.

    On PostgreSQL a trip costs more than a small write does. SQLite makes no trips.
    """
    connection, held = connections[DEFAULT_DB_ALIAS], list[Statement]()
    holding = _held.set(held if connection.vendor == "postgresql" else None)
    try:
        yield
    finally:
        _held.reset(holding)
    if held:
        statements, values = zip(*held, strict=True)
        with connection.cursor() as cursor:
            cursor.execute("; ".join(statements), [*chain(*values)])
