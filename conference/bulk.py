"""Insert rows by the hundred thousand. bulk_create spends most of its time building SQL."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from django.db import DEFAULT_DB_ALIAS, connections, models

_SENT_AS_THEY_ARE = (models.CharField, models.TextField, models.FloatField, models.IntegerField)


def insert(
    model: type[models.Model],
    names: Sequence[str],
    rows: Iterable[Sequence[Any]],
    same: Mapping[str, Any] | None = None,
) -> None:
    """Each row gives the named fields. The others take their value from `same`, or the default."""
    connection, same = connections[DEFAULT_DB_ALIAS], same or {}
    by_name = {field.name: field for field in model._meta.concrete_fields}
    varying = [by_name.pop(name) for name in names]
    fixed = [field for field in by_name.values() if not isinstance(field, models.AutoField)]
    tail = [
        field.get_db_prep_save(same.get(field.name, field.get_default()), connection)
        for field in fixed
    ]
    needs_preparing = [
        (index, field.get_db_prep_save)
        for index, field in enumerate(varying)
        if not isinstance(getattr(field, "target_field", field), _SENT_AS_THEY_ARE)
    ]

    def prepared(row: Sequence[Any]) -> list[Any]:
        values = [*row, *tail]
        for index, prepare in needs_preparing:
            values[index] = prepare(values[index], connection)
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
