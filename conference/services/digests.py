"""Keep a conference's fingerprint true. The caller holds the conference's lock."""

from collections.abc import Collection

from django.db import connection
from django.db.models import Q, QuerySet

from conference.models import Conference, Document, Member, Review, prepared
from conference.rules import fingerprint
from conference.services.signals import scores_changed

MANY = 2000  # beyond which it is as quick to digest the whole conference


def refresh(conference: Conference, document: Document, *, is_fresh: bool = False) -> None:
    """Update the fingerprint after one document's scores or standing may have changed.

    A document `is_fresh` if it was read under this lock, and has not been refreshed since.
    """
    before, after = fingerprint.stored_and_true_digest(document, is_fresh=is_fresh)
    if after != before:
        document.digest = after
        with prepared.together():
            prepared.update(document, "digest")
            _settle(conference, fingerprint.total([conference.fingerprint, after, -before]))


def refresh_some(conference: Conference, keys: Collection[int]) -> None:
    """Update the fingerprint after the documents with these keys may have changed, or come."""
    if len(keys) > MANY:
        refresh_all(conference)
    elif keys:
        conference.refresh_from_db(fields=["fingerprint"])  # which a nested service may have moved
        before, after = _refreshed(Document.objects.filter(pk__in=keys))
        _settle(conference, fingerprint.total([conference.fingerprint, after, -before]))


def refresh_reviewed_by(member: Member, conference: Conference) -> None:
    """Update the fingerprint after a member's name, or whose their reviews are, has changed."""
    referees = conference.members.filter(Q(pk=member.pk) | Q(merged_into=member))
    reviews = Review.objects.filter(referee__in=referees)
    refresh_some(conference, set(reviews.values_list("document", flat=True)))


def refresh_all(conference: Conference) -> None:
    """Update the fingerprint after any document may have changed, come or gone."""
    _settle(conference, _refreshed(conference.documents.all())[1])


def fill_in(documents: QuerySet[Document]) -> None:
    """Store the digests of an unopened conference's documents. It gets their total as it opens."""
    _refreshed(documents)


def _refreshed(documents: QuerySet[Document]) -> tuple[int, int]:
    """Store these documents' true digests, and return their total before and after."""
    stored = dict(documents.order_by().values_list("pk", "digest"))
    current = {pk: entry.digest for pk, entry in fingerprint.entries(documents).items()}
    _store([(digest, pk) for pk, digest in current.items() if digest != stored[pk]])
    return fingerprint.total(stored.values()), fingerprint.total(current.values())


def forget(conference: Conference, keys: Collection[int]) -> None:
    """Update the fingerprint for documents that are about to be deleted."""
    gone = sum(Document.objects.filter(pk__in=keys).values_list("digest", flat=True))
    _settle(conference, fingerprint.total([conference.fingerprint, -gone]))


def _store(changed: list[tuple[int, int]]) -> None:
    with connection.cursor() as cursor:  # bulk_update builds a CASE, many times slower here
        cursor.executemany("UPDATE conference_document SET digest = %s WHERE id = %s", changed)


def _settle(conference: Conference, value: int) -> None:
    if value != conference.fingerprint:
        conference.fingerprint = value
        prepared.update(conference, "fingerprint")
        if conference.series is None:  # or else its last step does so
            scores_changed.send(Conference, conference=conference)
