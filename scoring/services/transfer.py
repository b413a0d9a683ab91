"""A whole conference as one JSON file, for moving it to another installation.

The file has one list of rows for each table. A row refers to another by its position in that
table's list, so no database key leaves the installation.
"""

import base64
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import DataError, IntegrityError, models, transaction
from django.db.models import QuerySet

from conference import policy, results
from conference.models import (
    AuditEntry,
    Author,
    Bid,
    Clearance,
    Comment,
    Conference,
    Conflict,
    Document,
    MailTemplate,
    Member,
    MetaReview,
    Question,
    Release,
    Review,
    Revision,
    Submission,
    Track,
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
from scoring import policy as scoring_policy
from scoring import storage
from scoring.models import Decision, Round, Run

FORMAT, VERSION = "fairchair-conference", 1
LOCAL = {
    "id",
    "conference",
    "user",
    "former_user",
    "digest",
    "sort_key",
    "scope",
    "inputs",
    "tracks",
    "file",
    "referees",
}
PRIVATE = {"draft"}  # a referee's unfinished words are not the chair's to take
Keys = dict[type[models.Model], Any]


class Table(NamedTuple):
    model: type[models.Model]
    visible: Callable[[Member], QuerySet[Any]]

    @property
    def fields(self) -> list["models.Field[Any, Any]"]:
        return [f for f in self.model._meta.concrete_fields if f.name not in LOCAL | PRIVATE]


def _kept_runs(viewer: Member) -> QuerySet[Run]:
    kept = Run.objects.filter(pk__in=scoring_policy.visible_rounds(viewer).values("run"))
    return kept.filter(
        pk__in=[run.pk for run in scoring_policy.openable(viewer, kept.defer("data"))]
    )


TABLES = {
    "tracks": Table(Track, policy.visible_tracks),
    "members": Table(Member, policy.visible_members),
    "track_chairs": Table(
        Track.chairs.through,
        lambda v: Track.chairs.through.objects.filter(track__conference=v.conference).order_by(
            "pk"
        ),
    ),
    "questions": Table(Question, lambda viewer: viewer.conference.questions.all()),
    "mail_templates": Table(
        MailTemplate, lambda viewer: viewer.conference.mail_templates.order_by("kind")
    ),
    "documents": Table(Document, policy.visible_documents),
    "conflicts": Table(Conflict, policy.visible_conflicts),
    "track_referees": Table(
        Track.referees.through,
        lambda v: Track.referees.through.objects.filter(track__conference=v.conference).order_by(
            "pk"
        ),
    ),
    "bids": Table(Bid, lambda viewer: policy.visible_bids(viewer).order_by("pk")),
    "clearances": Table(Clearance, lambda viewer: policy.visible_clearances(viewer).order_by("pk")),
    "reviews": Table(Review, lambda viewer: policy.visible_assignments(viewer).order_by("pk")),
    "revisions": Table(Revision, policy.visible_revisions),
    "comments": Table(Comment, policy.visible_comments),
    "meta_reviews": Table(
        MetaReview, lambda viewer: policy.visible_meta_reviews(viewer).order_by("pk")
    ),
    "submissions": Table(Submission, policy.managed_submissions),
    "declared_conflicts": Table(
        Submission.conflicts.through,
        lambda v: Submission.conflicts.through.objects.filter(
            submission__in=policy.managed_submissions(v)
        ).order_by("pk"),
    ),
    "authors": Table(
        Author,
        lambda v: Author.objects.filter(submission__in=policy.managed_submissions(v)).order_by(
            "pk"
        ),
    ),
    "versions": Table(Version, lambda viewer: policy.managed_versions(viewer).order_by("pk")),
    "releases": Table(Release, lambda viewer: policy.managed_releases(viewer).order_by("pk")),
    "runs": Table(Run, _kept_runs),
    "rounds": Table(Round, scoring_policy.visible_rounds),
    "decisions": Table(Decision, lambda v: scoring_policy.visible_decisions(v).order_by("pk")),
    "log": Table(AuditEntry, policy.visible_log),
}
SETTINGS = [f for f in Conference._meta.concrete_fields if f.name not in ("id", "fingerprint")]


def export(viewer: Member) -> Iterator[str]:
    """Stream all that a chair may see. The right is checked at once, and not at the first chunk."""
    policy.require_chair(viewer)
    pieces = _pieces(viewer)
    return iter(lambda: "".join(islice(pieces, 500)), "")


def _pieces(viewer: Member) -> Iterator[str]:
    settings = {field.name: getattr(viewer.conference, field.name) for field in SETTINGS}
    yield _json({"format": FORMAT, "version": VERSION, "conference": settings})[:-1]
    positions: Keys = {}
    rounds_without_run: set[int] = set()
    for name, table in TABLES.items():
        yield f',\n"{name}": ['
        known = positions[table.model] = {}
        names = [field.name for field in table.fields]
        links = [field for field in table.fields if field.is_relation]
        for pk, *values in table.visible(viewer).values_list("pk", *names).iterator():
            row = _outgoing(dict(zip(names, values, strict=True)), links, positions)
            if row is None:
                continue
            # What a closed run would tell stays closed with it.
            if table.model is Round and row["run"] is None:
                row |= {"top": None, "draw": None}
                rounds_without_run.add(len(known))
            if table.model is Decision and row["round"] in rounds_without_run:
                row |= {"rank": None, "is_override": False}
            yield f"{',' if known else ''}\n{_json(row)}"
            known[pk] = len(known)
        yield "]"
    yield "}\n"


def _outgoing(row: dict[str, Any], links: list[Any], positions: Keys) -> dict[str, Any] | None:
    for link in links:
        if row[link.name] is not None:
            row[link.name] = positions[link.related_model].get(row[link.name])
            if row[link.name] is None and not link.null:
                return None  # it hangs on something hidden
    return row


def _plain(odd: Any) -> str:
    if isinstance(odd, datetime):
        return odd.isoformat()
    return base64.b64encode(zlib.compress(bytes(odd))).decode()


_json = json.JSONEncoder(default=_plain, ensure_ascii=False).encode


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
