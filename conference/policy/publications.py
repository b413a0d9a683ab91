"""Who may see referees' publications, and the affinities that come of them."""

from django.db.models import QuerySet

from conference.models import Affinities, Member, Publication
from conference.policy.areas import askable_members
from conference.policy.committee import visible_members
from conference.policy.rights import Right, can


def own_publications(viewer: Member) -> QuerySet[Publication]:
    return Publication.objects.filter(member=viewer)


def visible_publications(viewer: Member) -> QuerySet[Publication]:
    if not can(viewer, Right.MATCH_REFEREES):
        return own_publications(viewer)
    return Publication.objects.filter(member__in=visible_members(viewer).order_by().values("pk"))


def publications_to_choose_by(viewer: Member) -> QuerySet[Publication]:
    """Return the publications whose titles may explain a referee's affinity to the viewer."""
    return Publication.objects.filter(member__in=askable_members(viewer).order_by().values("pk"))


def own_affinities(viewer: Member) -> QuerySet[Affinities]:
    """Return the viewer's row. They may learn of the pairs with documents that they can read."""
    return Affinities.objects.filter(member=viewer)


def affinities_to_choose_by(viewer: Member) -> QuerySet[Affinities]:
    """Return the rows of those whom the viewer may ask, for the documents that they oversee."""
    return Affinities.objects.filter(member__in=askable_members(viewer).order_by().values("pk"))
