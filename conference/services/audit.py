from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import uuid4

from django.utils import timezone

from conference.models import AuditEntry, Conference, Document, Member, database, prepared
from conference.services import triggers

THE_AUTHORS, THE_SITE = "The authors", "fairchair"
_OF_NO_BEARING = (
    "member.described_self",
    "member.link_made",
    "mail.queued",
    "mail.written",
    "mail.tested",
    "list.shared",
    "list.removed",
    "meeting.started",
    "meeting.voted",
    "meeting.ended",
    "publication.added",
    "publication.removed",
)
_SAYING = (
    *("review.submitted", "review.abstained", "review.declined"),
    *("bid.", "comment.", "meta_review.written", "revision.approved", "tag."),
)


def _by(actor: Member, action: str, **fields: Any) -> None:
    triggers.after(actor.conference, action)
    who = {"actor_id": actor.pk, "actor_name": actor.identifier}
    prepared.insert(AuditEntry(conference_id=actor.conference_id, action=action, **who, **fields))


def record(actor: Member, action: str, document: Document | None = None, **details: Any) -> None:
    """Log a change. Details that concern a document must name it, so that they hide with it."""
    _by(actor, action, document=document, details=details)


def record_privately(actor: Member, action: str, **details: Any) -> None:
    """Log, for the actor alone, an action whose effect on each document is logged as well."""
    _by(actor, action, private=True, details=details)


def record_about(member: Member, actor: Member, action: str, /, **details: Any) -> None:
    """Log a change to a member, for the actor alone if other chairs may not know of that member."""
    _by(actor, action, private=may_be_hidden(member), details=details)


def may_be_hidden(member: Member) -> bool:
    return member.status == Member.Status.LISTED or member.is_subreviewer


def record_each(
    actor: Member, action: str, entries: Iterable[tuple[Any, Mapping[str, Any]]]
) -> None:
    """Log one action on many documents, each given by its key with its details."""
    _each(actor.conference, action, entries, actor=actor.pk, actor_name=actor.identifier)


def record_each_for_authors(
    conference: Conference, action: str, entries: Iterable[tuple[Any, Mapping[str, Any]]]
) -> None:
    """Log as `record_for_authors` does, for many documents."""
    _each(conference, action, entries, actor_name=THE_AUTHORS)


def record_each_consequence(
    conference: Conference, action: str, entries: Iterable[tuple[Any, Mapping[str, Any]]]
) -> None:
    """Log what follows by itself, for many documents. Its cause has an entry of its own."""
    _each(conference, action, entries, actor_name=THE_SITE)


def _each(
    conference: Conference, action: str, entries: Iterable[tuple[Any, Mapping[str, Any]]], **by: Any
) -> None:
    rows = [(uuid4(), *entry) for entry in entries]
    same = {"conference": conference.pk, "action": action, **by}
    database.insert(AuditEntry, ("id", "document", "details"), rows, same)
    triggers.after(conference, action)


def record_for_authors(document: Document, action: str, **details: Any) -> None:
    """Log a change that a document's authors made.

    Authors go unnamed, as a chair in conflict can read who declared that conflict.
    """
    triggers.after(document.conference, action)
    AuditEntry.objects.create(
        conference_id=document.conference_id,
        actor_name=THE_AUTHORS,
        action=action,
        document=document,
        details=details,
    )


def changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    """Describe for the log each value that differs."""
    return {
        name: {"was": before.get(name), "now": after.get(name)}
        for name in dict.fromkeys([*after, *before])
        if after.get(name) != before.get(name)
    }


class Change(NamedTuple):
    """What one log entry tells a service. Its paper and its actor go by their identifiers."""

    action: str
    paper: str | None
    actor: str

    @property
    def is_a_referees(self) -> bool:
        """Whether it only adds to what the committee has said of a paper."""
        return self.action.startswith(_SAYING)

    @property
    def is_an_authors(self) -> bool:
        """Whether it is of a kind that authors make, and so bears on no paper but its own."""
        return self.paper is not None and self.action.startswith(("submission.", "conflict."))


class Bookmark:
    """A place in a conference's log, hidden entries too. It tells a service what has changed."""

    def __init__(self, conference_id: int) -> None:
        self._entries = AuditEntry.objects.filter(conference=conference_id).order_by()
        # An entry has its time before it commits, so the latest ones are known by their keys.
        self._recent = self._entries.filter(at__gte=timezone.now() - timedelta(seconds=1))
        with database.snapshot():
            self._length = self._entries.count()
            self._known = set(self._recent.values_list("pk", flat=True))

    def changes(self) -> list[Change] | None:
        """List what has changed since, or return None if anything may have.

        The caller holds the conference's lock.
        """
        recent = self._recent.values_list("pk", "action", "document__identifier", "actor_name")
        changes = [Change(*entry) for key, *entry in recent if key not in self._known]
        if self._entries.count() != self._length + len(changes):
            return None
        return [change for change in changes if change.action not in _OF_NO_BEARING]
