from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from conference import policy
from conference.letters.changes import STANDING
from conference.models import (
    Bid,
    Conference,
    Conflict,
    Document,
    Member,
    PaperFile,
    Review,
    Submission,
    Tagging,
    Track,
    Version,
)
from conference.policy import Right
from conference.reads import editions
from conference.rules import limits, names, registry
from conference.rules.staleness import StaleVersionError
from conference.services import (
    audit,
    checks,
    digests,
    files,
    mail,
    paper_answers,
    search_texts,
    steps,
    triggers,
    versions,
)
from conference.services.locks import lock
from conference.services.paper_answers import Given, Staged
from conference.services.signals import standing_changed
from fairchair.core.decisions import (
    is_running,
    key_of,
)
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted
from fairchair.formats.containers.limits import MOST_BYTES
from fairchair.formats.pdf import Pdf

WORTH_KEEPING = ("decision.set", "conflict.lifted_own")  # in the log, which goes with its document


def named(viewer: Member, identifier: str) -> Document:
    document = policy.visible_documents(viewer).filter(identifier=identifier.strip()).first()
    if document is None:
        raise InputError(f"There is no paper {quoted(identifier)}.", option="document")
    return document


def track_named(conference: Conference, name: str) -> Track | None:
    name = names.track_now(conference, name.strip()[:200])
    return conference.tracks.get_or_create(name=name)[0] if name else None


def add(
    actor: Member, *, file: "File[bytes] | None" = None, fields: Given | None = None, **more: Any
) -> Document:
    """Add a document. Without an `identifier` it gets the next free number."""
    policy.require(actor, Right.MANAGE_DOCUMENTS)
    with _staged(actor, file, fields) as (stored, answers), transaction.atomic():
        return create(lock(actor, Right.MANAGE_DOCUMENTS), stored, fields=answers, **more)


def update(
    actor: Member,
    document: Document,
    *,
    file: "File[bytes] | None" = None,
    fields: Given | None = None,
    **more: Any,
) -> Document:
    """Change a document's title, abstract, authors, link, topics, track, file or fields."""
    policy.require(actor, Right.EDIT_DOCUMENT)
    with _staged(actor, file, fields) as (stored, answers), transaction.atomic():
        return change(lock(actor, Right.EDIT_DOCUMENT), document, stored, fields=answers, **more)


@contextmanager
def _staged(
    actor: Member, file: "File[bytes] | None", fields: Given | None
) -> Iterator[tuple[PaperFile | None, Staged]]:
    with (
        files.stored([_checked(file)]) as (stored,),
        paper_answers.staged(actor.conference, fields or {}, by_a_chair=True) as answers,
    ):
        yield stored, answers


def _checked(file: "File[bytes] | None") -> Pdf | None:
    """Check a PDF that a chair uploads, if there is one.

    The authors' limits do not bind a chair.
    """
    return files.checked(file, megabytes=MOST_BYTES // 10**6) if file else None


def create(
    actor: Member,
    file: PaperFile | None,
    *,
    identifier: str = "",
    track: str = "",
    fields: Staged | None = None,
    **texts: Any,
) -> Document:
    """Add a document as a chair, log it, and give it a submission if it needs one.

    For other services, under a chair's lock.
    """
    conference = actor.conference
    texts = checked_texts(conference, texts, Document())
    document = insert(conference, identifier, track=track_named(conference, track), **texts)
    audit.record(actor, "document.added", document, title=document.title)
    versions.after_chairs_edit(document, list(texts), file, fields)
    return document


def checked_texts(
    conference: Conference, texts: Mapping[str, Any], stored: Document
) -> dict[str, Any]:
    for name, limit in limits.OF_A_PAPER.items():
        limit.check(texts.get(name, ""), getattr(stored, name), option=name)
    return checks.with_known_topics(conference, texts)


def insert(conference: Conference, identifier: str = "", **fields: Any) -> Document:
    """Save a new document, under the next free number if it has no identifier.

    For other services, under the lock.
    """
    identifier = checks.paper_identifier(identifier.strip() or _next_number(conference))
    if conference.documents.filter(identifier=identifier).exists():
        raise InputError(f"There is a paper {quoted(identifier)} already.", option="document")
    sort_key = Document.sort_key_of(identifier)
    document = Document(conference=conference, identifier=identifier, sort_key=sort_key, **fields)
    check(document)
    document.save()
    search_texts.refresh_one(document)
    digests.refresh(conference, document)
    return document


def _next_number(conference: Conference) -> str:
    if conference.series:  # an upload that is being saved has its numbers already
        taken = {*conference.documents.values_list("identifier", flat=True)}
        taken |= steps.papers_left(conference)
        return next(n for n in map(str, count(len(taken) + 1)) if n not in taken)
    numbers = map(str, count(conference.documents.count() + 1))
    return next(n for n in numbers if not conference.documents.filter(identifier=n).exists())


def check(document: Document) -> None:
    """Check a document's own columns, with no query."""
    checks.validate(document, apart_from=["conference", "track", "file", "handler"])
    if document.link and not document.link.lower().startswith(("http://", "https://")):
        raise InputError("A link must start with https:// or http://.", option="link")


def change(
    actor: Member,
    document: Document,
    file: PaperFile | None,
    *,
    track: str | None = None,
    edition: str | None = None,
    fields: Staged | None = None,
    **texts: Any,
) -> Document:
    """Change a document, log it, and carry the change over to its submission.

    For other services, under a manager's lock.
    """
    document = checks.still_among(policy.managed_documents(actor), document)
    document.conference = actor.conference  # the locked one, whose fingerprint is kept true
    texts = checked_texts(actor.conference, texts, document)
    if edition not in (None, editions.of_document(actor, document)):
        raise StaleVersionError
    before = editions.facts_of(actor, document)
    changed = [name for name, value in texts.items() if value != getattr(document, name)]
    for name in changed:
        setattr(document, name, texts[name])
    if track is not None and names.track_now(actor.conference, track) != str(document.track or ""):
        policy.require(actor, Right.MANAGE_DOCUMENTS)
        document.track = track_named(actor.conference, track)
    check(document)
    document.save()
    search_texts.refresh_one(document)
    versions.after_chairs_edit(document, changed, file, fields)
    if (after := editions.facts_of(actor, document)) != before:
        titles = {"before": before["title"], "after": after["title"]}
        audit.record(
            actor, "document.changed", document, **titles, changes=audit.changes(before, after)
        )
    return document


@transaction.atomic
def remove(actor: Member, document: Document) -> None:
    """Delete a document that was added by mistake."""
    actor = lock(actor, Right.MANAGE_DOCUMENTS)
    document = checks.still_among(policy.visible_documents(actor), document)
    if not remove_bare(actor, Document.objects.filter(pk=document.pk)):
        raise InputError(
            "This paper has its authors’ work, a review, a comment or a decision. "
            "Desk-reject it, or mark it as withdrawn."
        )


def remove_bare(actor: Member, documents: QuerySet[Document]) -> int:
    """Delete those of a few documents that nobody has worked on, and count them.

    For other services, under a chair's lock.
    """
    Review.objects.filter(document__in=documents).hold_drafts()
    begun = ~Q(state=Review.State.ASSIGNED) | Q(draft__isnull=False)
    own, submitted = {"document": OuterRef("pk")}, {"submission__document": OuterRef("pk")}
    written = [
        Review.objects.filter(begun, **own),
        policy.visible_log(actor).filter(action__in=WORTH_KEEPING, **own),
        Version.objects.filter(**submitted).exclude(kind=Version.Kind.BY_CHAIR),
        policy.managed_releases(actor).filter(**submitted),
    ]
    bare = registry.without_work(
        documents.filter(*(~Exists(rows) for rows in written), decided_here=False),
        apart_from=[Bid, Conflict, Review, Submission, Tagging],
    )
    names = dict(bare.values_list("pk", "identifier"))
    Review.objects.filter(document__in=names).delete()
    digests.forget(actor.conference, names)
    entries = [(None, {"identifier": name}) for name in names.values()]
    audit.record_each(actor, "document.removed", entries)
    files.delete_after_commit(PaperFile.objects.filter(submission__document__in=names))
    Document.objects.filter(pk__in=names).delete()
    return len(names)


def set_decisions(
    actor: Member, decisions: Mapping[int, str], *, decided_here: bool = True, reason: str = ""
) -> None:
    """Store the decisions on a few documents, by their keys; "" takes one back.

    For scoring's services, which keep what they rested on, under a lock.
    """
    visible = policy.managed_documents(actor).order_by()
    now = dict(visible.filter(pk__in=decisions).values_list("pk", "decision"))
    changes = {key: after for key, after in decisions.items() if key in now}
    for decision in set(changes.values()):
        chosen = Document.objects.filter(pk__in=[k for k, a in changes.items() if a == decision])
        chosen.update(decision=decision, decided_here=decided_here and bool(decision))
    entries = [
        (key, {"before": key_of(now[key]), "after": key_of(after), "reason": reason})
        for key, after in changes.items()
    ]
    audit.record_each(actor, "decision.set", entries)
    if actor.conference.ranking_open:
        standing_changed.send(Document, conference=actor.conference, documents=changes)
    moved = [key for key, after in changes.items() if is_running(after) != is_running(now[key])]
    revived = [key for key in moved if is_running(changes[key])]
    for submission in Submission.objects.filter(document__in=revived).exclude(withdrawn_at=None):
        _set_withdrawal(submission, None)
    digests.refresh_some(actor.conference, moved)


def withdraw_again(document: Document, at: datetime) -> None:
    """Restore the authors' withdrawal of a paper that was brought back. For other services."""
    _set_withdrawal(document.submission, at)
    mail.drop_those_of_releases(document.submission)


def _set_withdrawal(submission: Submission, at: datetime | None) -> None:
    Submission.objects.filter(pk=submission.pk).update(withdrawn_at=at)
    triggers.update_authors(STANDING, submission)
