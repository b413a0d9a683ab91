"""Query filters for the documents that a member manages, sees, or may read the reviews of.

The rest of the policy builds on these.
"""

from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from conference.models import (
    Conference,
    Conflict,
    Document,
    Member,
    MetaReview,
    Review,
    Track,
)
from conference.models.prepared import UUID, Prepared

ReviewAccess = Conference.ReviewAccess


Keys = QuerySet[Any, Any] | RawSQL  # of documents


def among(viewer: Member, path: str, keys: Keys | None = None) -> Q:
    """Match rows whose document, at `path`, is one of these or else any, and not in conflict.

    Keys are of the viewer's conference already. To say so again would have a database go through
    all of that conference's documents to find a referee's few.
    """
    conference = "conference" if path == "pk" else f"{path}__conference"
    inside = {conference: viewer.conference_id} if keys is None else {f"{path}__in": keys}
    return Q(**inside) & not_hidden(viewer, path)


def not_hidden(viewer: Member, path: str = "document") -> Q:
    return ~Q(**{f"{path}__in": _HIDDEN.inside(viewer)})


def _keys(rows: QuerySet[Any], column: str = "document") -> QuerySet[Any, Any]:
    return rows.order_by().values_list(column)


def _managed(viewer: Member) -> list[QuerySet[Any, Any]]:
    led = Track.chairs.through.objects.filter(member=viewer).values("track")
    return [
        _keys(Document.objects.filter(part), "pk") for part in (Q(handler=viewer), Q(track__in=led))
    ]


def _with_a_part(viewer: Member, part: Q, owed: Keys | None = None) -> QuerySet[Any, Any]:
    """Return the documents that the viewer reviews in this way, summarises or manages.

    A meta-review opens none that is `owed`.
    """
    own = Review.objects.filter(part, ~Q(state=Review.State.DECLINED), referee=viewer)
    summarised = MetaReview.objects.filter(author=viewer)
    if owed is not None:
        summarised = summarised.exclude(document__in=owed)
    return _keys(own).union(_keys(summarised), *_managed(viewer), all=True)


def _open_after_own(viewer: Member) -> QuerySet[Any, Any]:
    # Other scores open only once the viewer's own is in, so they cannot anchor it.
    by_subreviewer = _keys(Review.objects.submitted().filter(passed_by=viewer))
    is_in = Q(state=Review.State.SUBMITTED) | Q(document__in=by_subreviewer)
    awaited = [Review.State.ASSIGNED, Review.State.PASSED, Review.State.ABSTAINED]
    return _with_a_part(
        viewer, is_in, _keys(Review.objects.filter(referee=viewer, state__in=awaited))
    )


# Nearly every query has one or two of these inside it, so they are compiled once.
_HIDDEN = Prepared(lambda viewer: _keys(Conflict.objects.filter(member=viewer)), UUID)
_MANAGED = Prepared(lambda viewer: QuerySet.union(*_managed(viewer), all=True), UUID)
_VISIBLE = Prepared(lambda viewer: _with_a_part(viewer, Q()), UUID)
_OPEN_AFTER_OWN = Prepared(_open_after_own, UUID)


def is_managed(viewer: Member, path: str = "document") -> Q:
    return among(viewer, path, None if viewer.is_sitting_chair else _MANAGED.inside(viewer))


def is_managed_or(viewer: Member, own: Q) -> Q:
    return (
        is_managed(viewer)
        if viewer.is_sitting_chair
        else is_managed(viewer) | (own & not_hidden(viewer))
    )


def is_visible(viewer: Member, path: str = "document") -> Q:
    sees_all = _reads_all(viewer) or (viewer.conference.open_reviewing and viewer.is_on_committee)
    return among(viewer, path, None if sees_all else _VISIBLE.inside(viewer))


def is_open(viewer: Member, path: str = "document") -> Q:
    waits = viewer.conference.review_access == ReviewAccess.AFTER_OWN
    own = _OPEN_AFTER_OWN if waits else _VISIBLE
    return among(viewer, path, None if _reads_all(viewer) else own.inside(viewer))


def _reads_all(viewer: Member) -> bool:
    all_are_open = viewer.conference.review_access == ReviewAccess.ALL
    return viewer.is_sitting_chair or (all_are_open and viewer.is_on_committee)
