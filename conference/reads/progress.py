"""How far the reviewing has come, as far as one chair may see."""

from collections import Counter
from typing import NamedTuple

from django.db.models import F, QuerySet

from conference import policy
from conference.models import AuditEntry, Document, Mail, Member, Review
from conference.models.decisions import running
from conference.models.reviews import ReviewQuerySet
from conference.policy import Right
from conference.reads import queries
from conference.rules import deadlines


class Debt(NamedTuple):
    member: Member
    due: int
    late: int


def due_reviews(viewer: Member, *, late: bool = False) -> ReviewQuerySet:
    # By their documents, or SQLite would go through every conference's reviews.
    managed = policy.managed_documents(viewer).order_by().values("pk")
    due = Review.objects.filter(document__in=managed).due()
    return deadlines.late(due) if late else due


def debts(viewer: Member) -> list[Debt]:
    """List who still owes reviews, those with the most late ones first."""
    due = Counter(due_reviews(viewer).order_by().values_list("referee", flat=True))
    if not due:
        return []
    late = Counter(due_reviews(viewer, late=True).order_by().values_list("referee", flat=True))
    owing = [member for member in policy.visible_members(viewer) if member.pk in due]
    found = [Debt(member, due.get(member.pk, 0), late.get(member.pk, 0)) for member in owing]
    return sorted(found, key=lambda debt: (-debt.late, -debt.due))


def short_of_reviews(viewer: Member) -> QuerySet[Document]:
    """Return the documents with fewer reviews than wanted, those with fewest on the way first."""
    wanting = policy.managed_documents(viewer).unsettled()
    counted = queries.with_review_counts(viewer, wanting, policy.managed_reviews(viewer).counted())
    short = counted.filter(submitted__lt=viewer.conference.reviews_wanted)  # type: ignore[misc]
    return short.order_by(F("submitted") + F("pending"), "sort_key")


def subreviewer_requests(viewer: Member) -> QuerySet[Review]:
    asking = due_reviews(viewer).exclude(subreviewer_email="")
    return asking.select_related("document", "referee").order_by("document__sort_key", "pk")


def own_conflicts_lifted(viewer: Member) -> QuerySet[AuditEntry]:
    """Return the log entries in which another chair lifted a conflict of their own."""
    lifted = policy.visible_log(viewer).filter(action="conflict.lifted_own")
    return lifted.exclude(actor=viewer).select_related("document")


def unreached(viewer: Member) -> QuerySet[Mail]:
    """Return the mail that has failed, or is held up by the mail server."""
    unsent = policy.visible_mail(viewer).filter(state__in=[Mail.State.FAILED, Mail.State.WAITING])
    return unsent.exclude(error="")


def unsent_messages(viewer: Member) -> QuerySet[Mail]:
    """Return the reminders and messages that chairs have written, and that have yet to go."""
    kinds = [Mail.Kind.REMINDER, Mail.Kind.MESSAGE, Mail.Kind.REFEREES, Mail.Kind.AUTHORS]
    unsent = [Mail.State.WAITING, Mail.State.FAILED]
    return policy.visible_mail(viewer).filter(kind__in=kinds, state__in=unsent)


def standing_assignments(viewer: Member) -> ReviewQuerySet:
    """Return who has which paper, reviewed or not. A subreviewer's goes under its referee."""
    policy.require(viewer, Right.MATCH_REFEREES)
    # As an exclusion, or SQLite would start from the index of `passed_by`, which is mostly empty.
    own = policy.managed_reviews(viewer).exclude(passed_by__isnull=False)
    reviews = own.filter(running("document__decision"), referee__merged_into=None)
    held = reviews.exclude(state=Review.State.DECLINED).exclude(
        referee__conflicts__document=F("document")
    )
    return held.select_related("document", "referee").order_by(
        "document__sort_key", "referee__identifier"
    )
