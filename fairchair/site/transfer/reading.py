"""Make a conference from an export."""

import gc
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import DatabaseError, DataError, IntegrityError

from conference.models import Conference, Document, Member, PaperFile, User
from conference.services import conferences, files, moving_in, operations
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted
from fairchair.formats.pdf import Pdf
from fairchair.site.transfer import staging
from fairchair.site.transfer.rows import Made, check_known, columns_in, values_of
from fairchair.site.transfer.tables import FIRST_TABLES, SETTINGS, ExportedTable, exported_tables
from fairchair.site.transfer.unpacking import ExportFile


def restore(user: User, file: "File[bytes]", slug: str = "", *, any_size: bool = False) -> Member:
    """Make a new conference from an export, with the user as a chair.

    It is all or nothing, although it takes many transactions; see conference.services.moving_in.
    """
    conferences.require_creator(user)
    export, name = ExportFile(file, any_size), file.name or ""
    tables = exported_tables()
    with _refusing(name):
        data = export.tables()
        check_known(data, ["format", "version", "conference", *tables])
        if missing := FIRST_TABLES - data.keys():
            raise InputError(f"The export is damaged: it has no table {quoted(min(missing))}.")
    gc.collect(1)  # which goes through all that was parsed, and would else do so under the lock
    listed = _rows(name, tables["pdfs"], data, {})
    with files.stored(_pdfs(export, listed)) as stored:
        with _refusing(f"{name}, conference"):
            chair = _create(user, data["conference"], slug)
        try:
            _load(name, data, stored, chair)
            opening = moving_in.Opening(chair, without=[key for key in tables if key not in data])
            with _refusing(f"{name}, conference"):
                operations.carry_out_first(chair, opening)
        except BaseException:
            with suppress(DatabaseError):  # and then it is left to the sweep
                staging.discard(chair.conference_id)
            raise
    chair.conference.refresh_from_db()
    return chair


def _create(user: User, given: dict[str, Any], slug: str) -> Member:
    settings = values_of(given, columns_in([given], SETTINGS), {})
    stated = Conference(**settings)
    for scale in (stated.scale, stated.expertise_scale):
        scale.describe()  # which fails on a damaged one
    return moving_in.create(user, **settings | {"slug": slug or stated.slug})


def _pdfs(export: ExportFile, listed: list[PaperFile]) -> Iterator[Pdf]:
    with _refusing(export.file.name or ""):
        yield from export.pdfs(listed)


def _load(name: str, data: dict[str, Any], pdfs: list[Any], chair: Member) -> None:
    made: Made = {PaperFile: pdfs}
    writer = staging.Writer(pdfs)
    for table_name, table in exported_tables().items():
        if table.model is not PaperFile:
            rows = _rows(name, table, data, made, chair)
            with _refusing(f"{name}, {table_name}"):
                writer.write(table.model, [row for row in rows if row is not chair])
    with _refusing(name):
        writer.finish(chair.conference)
        if chair.conference.submissions.filter(versions=None).exists():
            raise ValueError("a submission has no version")
        if chair.conference.submissions.filter(document=None).exists():
            raise ValueError("a submission has no paper")
        if any(d.file and d.file.submission.document is not d for d in made[Document]):
            raise ValueError("a paper has another's PDF")


def _rows(
    name: str, table: ExportedTable, data: dict[str, Any], made: Made, chair: Member | None = None
) -> list[Any]:
    """Make a table's rows, unsaved, and add them to `made` for later rows to link to."""
    export, rows = table.export, made.setdefault(table.model, [])
    with _refusing(f"{name}, {export.key}"):
        given = list(data.get(export.key, []))  # an older release may not have had this table
        columns = columns_in(given, table.columns)
    for number, each in enumerate(given, start=1):
        with _refusing(f"{name}, {export.key}, row {number}"):
            row: Any = table.model(**values_of(each, columns, made, export.objects_in))
            if chair and hasattr(row, "conference_id"):
                row.conference = chair.conference
            rows.append(export.settle(row, chair) if chair and export.settle else row)
    return rows


@contextmanager
def _refusing(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, source=place, option=error.option) from None
    except _DAMAGE as error:
        cause = " ".join(error.messages) if isinstance(error, ValidationError) else repr(error)
        raise InputError(f"The export is damaged: {cause}", source=place) from None


_DAMAGE = (
    AttributeError,
    DataError,
    IntegrityError,
    LookupError,
    OverflowError,
    TypeError,
    ValidationError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)
