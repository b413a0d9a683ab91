from typing import TypeVar

from django.db.models import F, Model, QuerySet

from conference.models import (
    Conflict,
    Document,
    Member,
    Track,
)
from conference.models.documents import DocumentQuerySet
from conference.policy.matching import (
    among,
    is_managed,
    is_open,
    is_overseen,
    is_visible,
    not_hidden,
)
from conference.policy.rights import Right, require
from conference.policy.roles import manages

M = TypeVar("M", bound=Model)


def not_in_conflict(viewer: Member) -> DocumentQuerySet:
    return Document.objects.filter(among(viewer, "pk"))


def managed_documents(viewer: Member) -> DocumentQuerySet:
    return Document.objects.filter(is_managed(viewer, "pk"))


def overseen_documents(viewer: Member) -> DocumentQuerySet:
    """Return the documents whose referees the viewer knows, and may add to."""
    return Document.objects.filter(is_overseen(viewer, "pk"))


def about_managed_documents(viewer: Member, rows: QuerySet[M]) -> QuerySet[M]:
    """Keep the rows whose `document` the viewer manages. For another app's rows."""
    return rows.filter(is_managed(viewer))


def visible_documents(viewer: Member) -> DocumentQuerySet:
    """Return the documents whose title and abstract the viewer may read."""
    return Document.objects.filter(is_visible(viewer, "pk"))


def handled_documents(viewer: Member) -> DocumentQuerySet:
    handled = among(viewer, "pk", viewer.handled.values("pk"))
    return Document.objects.filter(handled).select_related("conference")


def open_documents(viewer: Member) -> DocumentQuerySet:
    """Return the documents whose reviews and discussion the viewer may read."""
    return Document.objects.filter(is_open(viewer, "pk"))


def declarable_documents(viewer: Member) -> DocumentQuerySet:
    """Return the documents that the viewer can declare a conflict with, which is all of them.

    This tells them only each one's identifier.
    """
    documents = viewer.conference.documents.only("identifier", "conference")
    # A subreviewer's conflict elsewhere would name them to a chair who cannot see their paper.
    return (
        documents
        if viewer.is_on_committee
        else documents.filter(pk__in=viewer.reviews.values("document"))
    )


def hidden_identifiers(viewer: Member) -> set[str]:
    return set(viewer.conflicts.values_list("document__identifier", flat=True))


def in_need_of_a_handler(viewer: Member) -> DocumentQuerySet:
    """Return the documents that a chair is in conflict with, or that still have a handler.

    This tells only the identifier and the handler.
    """
    require(viewer, Right.OVERSEE_CONFLICTS)
    # From the few chairs and handlers, so as not to go through every paper's conflicts.
    members, conflicts = viewer.conference.members.order_by(), Conflict.objects.order_by()
    leading = Track.chairs.through.objects.filter(track__conference=viewer.conference)
    of_chairs = conflicts.filter(member__in=members.filter(is_chair=True))
    in_own_track = conflicts.filter(
        member__in=leading.values("member"), member__chaired_tracks=F("document__track")
    )
    handled = Document.objects.filter(handler__in=members).order_by().values("pk")
    keys = handled.union(of_chairs.values("document"), in_own_track.values("document"), all=True)
    documents = viewer.conference.documents.filter(pk__in=keys)
    return documents.only("identifier", "conference", "handler")


def authors_of(viewer: Member, document: Document) -> str:
    is_shown = manages(viewer, document) or not viewer.conference.double_blind
    return document.authors if is_shown else ""


def visible_tracks(viewer: Member) -> QuerySet[Track]:
    """Return the tracks whose ranking, quota and chairs the viewer may see."""
    tracks = viewer.conference.tracks.all()
    return tracks if viewer.is_sitting_chair else tracks.filter(pk__in=viewer.led_tracks)


def documents_of_both(one: Member, another: Member) -> DocumentQuerySet:
    """Return the documents that a person with these two places sees, once they are merged."""
    either = visible_documents(one) | visible_documents(another)
    return either.filter(not_hidden(one, "pk"), not_hidden(another, "pk"))
