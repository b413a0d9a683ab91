from django.db.models import Q, QuerySet

from conference.models import (
    Bid,
    Clearance,
    Conflict,
    Member,
    Separation,
)
from conference.models.documents import DocumentQuerySet
from conference.policy.documents import (
    not_in_conflict,
)
from conference.policy.matching import (
    is_managed,
    is_managed_or,
)
from conference.policy.rights import Right, require
from conference.rules import separations


def biddable_documents(viewer: Member) -> DocumentQuerySet:
    """Return the documents that the viewer may bid on, or refuse unless bidding is open.

    They may read every title, abstract and topic, and nothing else of the document.
    """
    require(viewer, Right.BID)
    running = not_in_conflict(viewer).running()
    return running.only("identifier", "conference", "title", "abstract", "topics")


def visible_bids(viewer: Member) -> QuerySet[Bid]:
    return Bid.objects.filter(is_managed_or(viewer, Q(member=viewer)))


def visible_clearances(viewer: Member) -> QuerySet[Clearance]:
    return Clearance.objects.filter(is_managed(viewer))


def offerable_documents(viewer: Member) -> DocumentQuerySet:
    """Return the documents that could be offered to the viewer, who learns only of one given."""
    documents = not_in_conflict(viewer)
    barred = separations.barred(Separation.objects.filter(member=viewer), documents)
    return documents.exclude(pk__in=[key for key, _ in barred])


def visible_conflicts(viewer: Member) -> QuerySet[Conflict]:
    """Return the viewer's own conflicts, and those of the documents that they manage."""
    found = Conflict.objects.filter(Q(member=viewer) | is_managed(viewer))
    # This narrows nothing, but lets a database read a chair's many in the papers' order.
    return (
        found.filter(document__conference=viewer.conference_id)
        if viewer.is_sitting_chair
        else found
    )


def require_say_in_conflicts(viewer: Member, member: Member) -> None:
    """Check that the viewer may lift this member's conflicts, or declare one for another.

    Otherwise a track's chair could shed their own conflict, or hide a paper from a chair.
    """
    is_delicate = member == viewer or member.is_chair
    require(viewer, Right.OVERSEE_CONFLICTS if is_delicate else Right.ASSIGN)
