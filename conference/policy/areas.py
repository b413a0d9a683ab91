"""Who may see the roles that are held for papers, and whom an area chair may ask."""

from django.db.models import Q, QuerySet

from conference.models import Approval, Bid, Conflict, Document, Member, PaperRole, Separation
from conference.models.committee import MemberQuerySet
from conference.models.documents import DocumentQuerySet
from conference.policy.committee import visible_members
from conference.policy.matching import has_role, is_managed, is_open, is_overseen, not_hidden
from conference.policy.reviews import own_meta_reviews
from conference.policy.rights import Right, require
from conference.policy.roles import holds_role, manages, oversees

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
    members = askable_members(viewer).filter(is_subreviewer=False, merged_into=None)
    for model in (Conflict, Separation):
        barred = model.objects.filter(document=document).order_by().values("member")
        members = members.exclude(pk__in=barred)
    return members.exclude(pk__in=viewer.conference.members.out())


def members_to_suggest(viewer: Member, document: Document) -> MemberQuerySet:
    """Return those of them who are on the committee, and have never had the document."""
    free = members_free_for(viewer, document).filter(status__in=_ON_THE_COMMITTEE)
    return free.exclude(pk__in=document.reviews.values("referee"))


def bids_to_choose_by(viewer: Member, document: Document) -> QuerySet[Bid]:
    """Return the bids on one document, to someone who finds its referees."""
    return Bid.objects.filter(is_overseen(viewer), document=document)
