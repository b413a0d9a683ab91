"""Who may see what. Every read of a conference's data starts from a function here.

What a function does not return is denied. A conflict hides a document from every role, the
chair's too. docs/architecture.md has the rules as a table.
"""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet

from conference import fingerprint
from conference.models import (
    AuditEntry,
    Conference,
    Conflict,
    Document,
    Member,
    Review,
    Track,
    Upload,
    User,
)
from conference.models.reviews import ReviewQuerySet

ReviewAccess = Conference.ReviewAccess


def memberships(user: User) -> QuerySet[Member]:
    """A conference does not exist for anyone who is not a member of it."""
    return Member.objects.filter(user=user).select_related("conference")


def require_chair(viewer: Member) -> None:
    if not viewer.is_chair:
        raise PermissionDenied("Only a chair of this conference can do that.")


def _not_in_conflict(viewer: Member) -> QuerySet[Document]:
    return viewer.conference.documents.exclude(pk__in=viewer.conflicts.values("document"))


def visible_documents(viewer: Member) -> QuerySet[Document]:
    """The documents whose title and abstract the viewer may read."""
    documents = _not_in_conflict(viewer)
    if viewer.is_chair or viewer.conference.review_access == ReviewAccess.ALL:
        return documents
    return documents.filter(pk__in=viewer.reviews.values("document"))


def declarable_documents(viewer: Member) -> QuerySet[Document]:
    """A member can declare a conflict with any document. This tells them only its identifier."""
    return viewer.conference.documents.only("identifier", "conference")


def visible_tracks(viewer: Member) -> QuerySet[Track]:
    used = visible_documents(viewer).filter(track=OuterRef("pk"))
    return viewer.conference.tracks.filter(Exists(used))


def _reviews(viewer: Member) -> ReviewQuerySet:
    return Review.objects.filter(document__conference=viewer.conference).exclude(
        document__in=viewer.conflicts.values("document")
    )


def own_reviews(viewer: Member) -> ReviewQuerySet:
    return _reviews(viewer).filter(referee=viewer)


def visible_assignments(viewer: Member) -> ReviewQuerySet:
    """The reviews, in any state, that the viewer may know of. A draft is still its writer's own."""
    return _reviews(viewer) if viewer.is_chair else own_reviews(viewer)


def visible_reviews(viewer: Member) -> ReviewQuerySet:
    """The submitted reviews that the viewer may read."""
    reviews = _reviews(viewer).submitted()
    access = viewer.conference.review_access
    if viewer.is_chair or access == ReviewAccess.ALL:
        return reviews
    own = viewer.reviews.all()
    if access == ReviewAccess.AFTER_OWN:
        # Other scores open only once the viewer's own is in, so they cannot anchor it.
        own = own.filter(state=Review.State.SUBMITTED)
    return reviews.filter(document__in=own.values("document"))


def may_name_referee(viewer: Member, review: Review) -> bool:
    is_own = review.referee_id == viewer.pk
    return viewer.is_chair or viewer.conference.show_referee_names or is_own


def visible_members(viewer: Member) -> QuerySet[Member]:
    """The committee, for a chair. A name that came only with hidden reviews is hidden with them."""
    members = viewer.conference.members.all()
    if not viewer.is_chair:
        return members.filter(pk=viewer.pk)
    reviewing = visible_assignments(viewer).filter(referee=OuterRef("pk"))
    return members.filter(~Q(status=Member.Status.LISTED) | Exists(reviewing))


def visible_conflicts(viewer: Member) -> QuerySet[Conflict]:
    """A member's own conflicts, and for a chair those of the documents that they see."""
    allowed = Q(member=viewer)
    if viewer.is_chair:
        allowed |= ~Q(document__in=viewer.conflicts.values("document"))
    return Conflict.objects.filter(allowed, document__conference=viewer.conference)


def visible_log(viewer: Member) -> QuerySet[AuditEntry]:
    require_chair(viewer)
    entries = AuditEntry.objects.filter(Q(private=False) | Q(actor=viewer))
    return entries.filter(conference=viewer.conference).exclude(
        document__in=viewer.conflicts.values("document")
    )


def own_uploads(viewer: Member) -> QuerySet[Upload]:
    """A file may hold what another chair is in conflict with, so it stays with its sender."""
    require_chair(viewer)
    return viewer.uploads.defer("content", "undo")


def hidden_identifiers(viewer: Member) -> set[str]:
    return set(viewer.conflicts.values_list("document__identifier", flat=True))


def may_see_ranking(viewer: Member) -> bool:
    """The ranking brings with it every document's scores and decision, but no title or name."""
    return viewer.is_chair or viewer.conference.ranking_open


def may_see_leniency(viewer: Member) -> bool:
    return viewer.is_chair


def ranked_documents(viewer: Member) -> QuerySet[Document]:
    """The documents whose identifier, scores and decision the viewer may know."""
    return _not_in_conflict(viewer) if may_see_ranking(viewer) else Document.objects.none()


@dataclass(frozen=True)
class Scope:
    """What one ranking may be computed from.

    Hiding a row is not enough: its scores move its referees' leniency, and so every other rank.
    """

    conference: Conference
    hidden: tuple[int, ...] = ()  # documents' primary keys, sorted

    @property
    def documents(self) -> QuerySet[Document]:
        return self.conference.documents.exclude(pk__in=self.hidden)

    def fingerprint(self) -> int:
        # One query, so that a change to a hidden document cannot slip in between the two parts.
        current = Conference.objects.filter(pk=self.conference.pk)
        if self.hidden:
            rows = current.filter(documents__in=self.hidden)
            if found := list(rows.values_list("fingerprint", "documents__digest")):
                return fingerprint.total([found[0][0], *(-digest for _, digest in found)])
        return current.values_list("fingerprint", flat=True).get()


def ranking_scope(viewer: Member) -> Scope:
    if not may_see_ranking(viewer):
        raise PermissionDenied("The chairs have not opened the ranking to referees.")
    hidden = viewer.conflicts.order_by("document_id").values_list("document", flat=True)
    return Scope(viewer.conference, tuple(hidden))


def visible_referees(viewer: Member) -> QuerySet[Member]:
    """The members who review, as opposed to chairs who only chair."""
    reviewing = visible_assignments(viewer).filter(referee=OuterRef("pk"))
    return visible_members(viewer).filter(Q(is_referee=True) | Exists(reviewing))
