"""Lists and counts that pages and REST share. Each one narrows what the policy has allowed."""

from datetime import date
from email.utils import quote
from typing import Any

from django.db.models import Count, IntegerField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from conference import policy
from conference.models import AuditEntry, Document, Member, Review
from conference.policy import Right
from conference.rules import rounds


def count_of(rows: QuerySet[Any], of: str) -> Coalesce:
    """Count those of the rows whose link `of` is the outer query's row."""
    counted = rows.filter(**{of: OuterRef("pk")}).order_by().values(of).annotate(n=Count("*"))
    return Coalesce(Subquery(counted.values("n"), output_field=IntegerField()), 0)


def documents(viewer: Member) -> QuerySet[Document]:
    return policy.visible_documents(viewer).select_related("track")


def decisions_among(documents: QuerySet[Document]) -> list[str]:
    """List the decisions in use among these documents.

    It makes one leap through the index for each, where DISTINCT would read every row.
    """
    words, found = documents.order_by("decision").values_list("decision", flat=True), [""]
    while word := words.filter(decision__gt=found[-1]).first():
        found.append(word)
    return found[1:]


def with_review_counts(
    viewer: Member, rows: QuerySet[Document], submitted: QuerySet[Review] | None = None
) -> QuerySet[Document]:
    """Add `submitted` and `pending`, counting only the reviews that the viewer may know of."""
    submitted = policy.visible_reviews(viewer) if submitted is None else submitted
    return rows.annotate(
        submitted=count_of(submitted, "document"),
        pending=count_of(policy.visible_assignments(viewer).due(), "document"),
    )


def with_load(viewer: Member, members: QuerySet[Member]) -> QuerySet[Member]:
    reviews = policy.visible_assignments(viewer)
    return members.annotate(
        submitted=count_of(reviews.submitted(), "referee"),
        pending=count_of(reviews.due(), "referee"),
    )


def members_by(viewer: Member, members: QuerySet[Member], sort: str) -> QuerySet[Member]:
    """Order members that have their load. A leading - reverses; by default chairs are first."""
    orders: dict[str, list[Any]] = {
        "member": [],
        "submitted": ["-submitted"],
        "pending": ["-pending"],
        "quota": [rounds.quota_as_set(viewer.conference).desc()],
    }
    ordered = members.order_by(
        *orders.get(sort.removeprefix("-"), ["-is_chair", "status"]), "identifier"
    )
    return ordered.reverse() if sort.startswith("-") else ordered


def reviews_of(viewer: Member, document: Document) -> QuerySet[Review]:
    """Return the reviews of a document that the viewer may read.

    Their order says nothing of who wrote them, or when.
    """
    reviews = policy.visible_reviews(viewer).filter(document=document)
    return reviews.select_related("referee", "document").order_by("pk")


def log(
    viewer: Member,
    *,
    actor: str = "",
    action: str = "",
    document: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[AuditEntry]:
    wanted = {
        "actor_name__icontains": actor,
        "action__startswith": action,
        "document__identifier": document,
        "at__date__gte": since,
        "at__date__lte": until,
    }
    entries = policy.visible_log(viewer).select_related("document")
    return entries.filter(**{lookup: value for lookup, value in wanted.items() if value})


def committee_list(viewer: Member) -> str:
    """Write the other members of the viewer's committee as a list that can be invited."""
    policy.require(viewer, Right.MANAGE_COMMITTEE)
    on_it = [Member.Status.JOINED, Member.Status.ADDED]
    members = policy.visible_members(viewer).filter(status__in=on_it, is_subreviewer=False)
    others = members.exclude(pk=viewer.pk).select_related("user")
    return "\n".join(f'"{quote(m.name)}" <{m.known_address}>'.removeprefix('"" ') for m in others)
