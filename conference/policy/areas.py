"""Who may see the roles that are held for papers, and whom an area chair may ask."""

from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from conference.models import (
    Approval,
    Bid,
    Document,
    Mail,
    Member,
    PaperRole,
    Review,
    Separation,
)
from conference.models.committee import MemberQuerySet
from conference.models.documents import DocumentQuerySet
from conference.policy.committee import visible_members
from conference.policy.matching import has_role, is_managed, is_open, is_overseen, not_hidden
from conference.policy.reviews import own_meta_reviews
from conference.policy.rights import Right, can, require
from conference.policy.roles import holds_role, manages, oversees
from conference.rules import separations

Kind = PaperRole.Kind
_ON_THE_COMMITTEE = (Member.Status.JOINED, Member.Status.ADDED)


def documents_as(viewer: Member, *kinds: str) -> DocumentQuerySet:
    """Return the documents for which the viewer holds one of these roles."""
    return Document.objects.filter(has_role(viewer, *kinds, path="pk"))


def visible_roles(viewer: Member) -> QuerySet[PaperRole]:
    """Return the viewer's own roles, and all those of the documents that they oversee."""
    return PaperRole.objects.filter(is_overseen(viewer) | (Q(member=viewer) & not_hidden(viewer)))


def managed_roles(viewer: Member) -> QuerySet[PaperRole]:
    return PaperRole.objects.filter(is_managed(viewer))


def visible_approvals(viewer: Member) -> QuerySet[Approval]:
    return Approval.objects.filter(is_open(viewer))


def may_approve(viewer: Member, document: Document) -> bool:
    """Tell whether the viewer may approve the revision of a document that is open to them.

    Its shepherd may, those who oversee it, and whoever is asked for its meta-review.
    """
    return (
        oversees(viewer, document)
        or holds_role(viewer, Kind.SHEPHERD, document)
        or own_meta_reviews(viewer).filter(document=document).exists()
    )


def visible_separations(viewer: Member) -> QuerySet[Separation]:
    """Return, to a chair, those between two members whom they may know of."""
    if not can(viewer, Right.CHECK_INTEGRITY):
        return Separation.objects.none()
    rows = Separation.objects.filter(member__conference=viewer.conference_id)
    known = visible_members(viewer).filter(pk__in=rows.values("member")).order_by().values("pk")
    return rows.filter(member__in=known, author__in=known)


def askable_members(viewer: Member) -> MemberQuerySet:
    """Return whom the viewer may name as a referee. For an area chair, that is the committee."""
    require(viewer, Right.FIND_REFEREES)
    if manages(viewer):
        return visible_members(viewer)
    return viewer.conference.members.filter(status__in=_ON_THE_COMMITTEE, is_subreviewer=False)


def members_free_for(viewer: Member, document: Document) -> MemberQuerySet:
    """Return those of them who could take a document that the viewer oversees.

    This does not tell why any other cannot.
    """
    rows = Separation.objects.filter(member__conference=viewer.conference_id)
    apart = separations.barred(rows, Document.objects.filter(pk=document.pk))
    declined = document.reviews.filter(state=Review.State.DECLINED)
    members = _seated(viewer).exclude(pk__in=[member for _, member in apart])
    for barred in (document.conflicts.values("member"), declined.values("referee")):
        members = members.exclude(pk__in=barred.order_by())
    return members


def _seated(viewer: Member) -> MemberQuerySet:
    return askable_members(viewer).filter(
        status__in=_ON_THE_COMMITTEE, is_subreviewer=False, merged_into=None
    )


def members_to_suggest(viewer: Member, document: Document, *, by_name: bool) -> MemberQuerySet:
    """Return those who are free, and do not have the document.

    A search `by_name` would be a silent test of who wrote it. So it finds those who are not free
    too, for someone who may not know the authors.
    """
    is_blind = by_name and viewer.conference.double_blind and not manages(viewer, document)
    members = _seated(viewer) if is_blind else members_free_for(viewer, document)
    holding = document.reviews.exclude(state=Review.State.DECLINED)
    return members.exclude(pk__in=holding.values("referee"))


def reminded_lately(viewer: Member, since: datetime) -> set[tuple[Any, int]]:
    """Return each member with each document of the viewer's that a recent reminder was about."""
    about = Mail.documents.through.objects.filter(
        is_overseen(viewer),
        mail__conference=viewer.conference_id,
        mail__created_at__gte=since,
        mail__kind=Mail.Kind.REMINDER,
        mail__state__in=[Mail.State.WAITING, Mail.State.SENT],
    )
    return set(about.values_list("mail__recipient", "document"))


def bids_to_choose_by(viewer: Member, document: Document) -> QuerySet[Bid]:
    """Return the bids on one document, to someone who finds its referees."""
    return Bid.objects.filter(is_overseen(viewer), document=document)
