import base64
import io
import zipfile
import zlib
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import DataError, IntegrityError, models, transaction

from conference import results
from conference.models import (
    Document,
    Member,
    Release,
    Review,
    Revision,
    User,
    Version,
)
from conference.services import (
    accounts,
    answers,
    assignments,
    audit,
    checks,
    conferences,
    digests,
    versions,
)
from fairchair.core.errors import InputError
from fairchair.core.numbers import finite
from fairchair.core.scales import Scale
from fairchair.formats.limits import MOST_BYTES, load_json
from scoring import storage
from scoring.models import Run
from scoring.services.transfer.tables import (
    FORMAT,
    SETTINGS,
    TABLES,
    VERSION,
    Keys,
)


@transaction.atomic
def restore(user: User, file: "File[bytes]", slug: str = "") -> Member:
    """Make a new conference from an export, with the user as a chair."""
    name = file.name or ""
    if file.size > MOST_BYTES:
        raise InputError(f"The file is over {MOST_BYTES // 10**6} MB.", source=name)
    data = load_json(file.read(), name)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError("This is not an export of a whole fairchair conference.", source=name)
    if data.get("version") != VERSION:
        raise InputError(
            "A newer version of fairchair made this export. Upgrade first.", source=name
        )
    place = "conference"
    try:
        settings = {field.name: _incoming(field, data[place], {}) for field in SETTINGS}
        for scale in ("scale_data", "expertise_scale_data"):
            Scale.from_dict(settings[scale]).describe()
        chair = conferences.create(user, **settings | {"slug": slug or settings["slug"]})
        made: Keys = {}
        for table_name, table in TABLES.items():
            made[table.model] = rows = []
            for number, row in enumerate(data[place := table_name], start=1):
                place = f"{table_name}, row {number}"
                values = {field.name: _incoming(field, row, made) for field in table.fields}
                rows.append(_settled(table.model(**values), chair))
            place = table_name
            table.model._default_manager.bulk_create([r for r in rows if r is not chair], 2000)
        if chair.conference.submissions.filter(versions=None).exists():
            raise ValueError("a submission has no version")
    except InputError as error:
        raise InputError(error.cause, source=f"{name}, {place}", option=error.option) from None
    except _DAMAGE as error:
        cause = " ".join(error.messages) if isinstance(error, ValidationError) else repr(error)
        raise InputError(f"The export is damaged: {cause}", source=f"{name}, {place}") from None
    audit.record(chair, "conference.imported")
    digests.refresh_all(chair.conference)
    assignments.bar_authors(chair.conference)
    for member in chair.conference.members.filter(status=Member.Status.ADDED):
        accounts.let_in(member)
    return chair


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


def _incoming(field: Any, row: dict[str, Any], made: Keys) -> Any:
    value = row[field.name]
    if value is None and field.null:
        return None
    if field.is_relation:
        if not isinstance(value, int) or value < 0:
            raise ValueError(f"{field.name} must be a position in a list")
        return made[field.related_model][value]
    if isinstance(field, models.BinaryField):
        return zlib.decompressobj().decompress(base64.b64decode(value), MOST_BYTES)
    if isinstance(field, models.JSONField) and field.has_default():
        if type(value) is not type(field.get_default()):
            raise ValueError(f"{field.name} has the wrong type")
        item = dict if field.name in ("authors", "reviews") else str
        if isinstance(value, list) and not all(isinstance(each, item) for each in value):
            raise ValueError(f"{field.name} holds something of the wrong type")
        return value
    return field.clean(value, None)


def _settled(row: models.Model, chair: Member) -> models.Model:
    """Fill in what belongs to this installation, and check what a field alone cannot."""
    conference = chair.conference
    if hasattr(row, "conference_id"):
        row.conference_id = conference.pk
    if isinstance(row, Member):
        if chair.email in (row.email, row.identifier):
            chair.identifier, chair.name, chair.is_referee = (
                row.identifier,
                row.name,
                row.is_referee,
            )
            chair.save()
            return chair
        if row.status == Member.Status.JOINED:
            row.status = Member.Status.ADDED
    elif isinstance(row, Document):
        row.identifier = checks.paper_identifier(row.identifier)
        row.sort_key = Document.sort_key_of(row.identifier)
    elif isinstance(row, Review):
        row.score = answers.on_scale("score", row.score, conference.scale)
        row.expertise = answers.on_scale("expertise", row.expertise, conference.expertise_scale)
        _check_answers(row.answers)
    elif isinstance(row, Revision):
        _check_answers(row.answers)
    elif isinstance(row, Version):
        row.authors = versions.author_list(row.people)
    elif isinstance(row, Release):
        results.as_text(row)  # which fails on a damaged one
    elif isinstance(row, Run):
        with zipfile.ZipFile(io.BytesIO(row.data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise ValueError("a ranking is too large")
        ranked = {each["document"] for each in storage.load(bytes(row.data)).to_dict()["documents"]}
        row.inputs = [
            pk
            for pk, name in conference.documents.values_list("pk", "identifier")
            if name in ranked
        ]
        row.scope = row.pk.hex  # kept for its decisions, and never served as the current ranking
    return row


def _check_answers(given: dict[str, Any]) -> None:
    numbers = [*given["criteria"].values(), given["score"] or 0, given["expertise"] or 0]
    if any(isinstance(value, str) or finite(value) is None for value in numbers):
        raise ValueError("a score is not a number")
    if not all(
        isinstance(v, str) for v in [*given["texts"].values(), given["text"], given["confidential"]]
    ):
        raise ValueError("an answer is not text")
