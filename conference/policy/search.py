"""Of which documents a member may know one thing, and so search for it."""

from django.db.models import Q, QuerySet

from conference.models import Document, Member, Review, Round, Track
from conference.models.decisions import running
from conference.models.documents import DocumentQuerySet
from conference.models.reviews import ReviewQuerySet
from conference.policy.documents import (
    managed_documents,
    not_in_conflict,
    visible_documents,
    visible_tracks,
)
from conference.policy.matching import among, is_managed, is_visible
from conference.policy.reviews import visible_assignments, visible_reviews
from conference.policy.rights import Right, can, is_shown_the_ranking
from conference.policy.roles import manages


def with_known_texts(viewer: Member) -> DocumentQuerySet:
    """Return the documents whose title, abstract and topics the viewer reads, if only to bid."""
    if viewer.is_sitting_chair or not can(viewer, Right.BID):
        return visible_documents(viewer)
    return Document.objects.filter(is_visible(viewer, "pk") | (among(viewer, "pk") & running()))


def with_known_authors(viewer: Member) -> DocumentQuerySet:
    """Ask of many documents what `authors_of` asks of one."""
    return (managed_documents if viewer.conference.double_blind else visible_documents)(viewer)


def with_known_decisions(viewer: Member) -> DocumentQuerySet:
    """Ask of many documents what `decision_on` asks of one."""
    if not is_shown_the_ranking(viewer):
        return managed_documents(viewer)
    known = not_in_conflict(viewer)
    if viewer.is_sitting_chair or not viewer.led_tracks:
        return known
    return known.filter(is_visible(viewer, "pk"))  # as a track's chair ranks only their tracks


def with_known_referees(viewer: Member) -> ReviewQuerySet:
    """Return the reviews, awaited or in, whose referee the viewer may know."""
    known = Q(pk__in=visible_assignments(viewer).values("pk"))
    if not viewer.is_sitting_chair and viewer.conference.show_referee_names:
        return Review.objects.filter(known | Q(pk__in=visible_reviews(viewer).values("pk")))
    return visible_assignments(viewer)


def known_referees(viewer: Member) -> QuerySet[Member]:
    """Return the members whom the viewer may know as the referee of some document."""
    return viewer.conference.members.filter(pk__in=with_known_referees(viewer).values("referee"))


def known_tracks(viewer: Member) -> QuerySet[Track]:
    """Return the tracks whose name the viewer may know."""
    if viewer.is_sitting_chair:
        return visible_tracks(viewer)
    return viewer.conference.tracks.filter(pk__in=visible_documents(viewer).values("track"))


def known_rounds(viewer: Member) -> QuerySet[Round]:
    """Return the rounds that the viewer may know. Going on tells as much as a decision."""
    rounds = viewer.conference.rounds.all()
    return rounds if manages(viewer) or is_shown_the_ranking(viewer) else rounds.none()


def knows_authors_with_texts(viewer: Member) -> bool:
    """Tell whether `with_known_authors` is sure to be the same as `with_known_texts`."""
    return viewer.is_sitting_chair


def telling_reviews(viewer: Member) -> ReviewQuerySet:
    """Return the reviews that the viewer may read, less those that they know not to count."""
    readable = visible_reviews(viewer)
    if viewer.is_sitting_chair:
        return readable.admitted()
    return readable.admitted() | readable.exclude(is_managed(viewer))
