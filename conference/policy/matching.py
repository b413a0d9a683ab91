"""Query filters for the documents that a member manages, sees, or may read the reviews of.

The rest of the policy builds on these.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from conference.models import (
    Conference,
    Conflict,
    Document,
    Member,
    MetaReview,
    PaperRole,
    Review,
    Track,
)
from conference.models.prepared import UUID, Prepared

ReviewAccess, Kind = Conference.ReviewAccess, PaperRole.Kind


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


def hidden_keys(viewer: Member) -> set[int]:
    return {key for (key,) in _HIDDEN.all(viewer)}


def _keys(rows: QuerySet[Any], column: str = "document") -> QuerySet[Any, Any]:
    return rows.order_by().values_list(column)


def _managed(viewer: Member) -> list[QuerySet[Any, Any]]:
    led = Track.chairs.through.objects.filter(member=viewer).values("track")
    return [
        _keys(Document.objects.filter(part), "pk") for part in (Q(handler=viewer), Q(track__in=led))
    ]


def _held(viewer: Member, *kinds: str) -> QuerySet[Any, Any]:
    return _keys(PaperRole.objects.filter(member=viewer, kind__in=kinds))


def _with_a_part(
    viewer: Member, kinds: Sequence[str], part: Q | None = None, owed: Keys | None = None
) -> QuerySet[Any, Any]:
    """Return the documents that the viewer reviews, summarises, manages or has such a role for.

    `part` narrows their reviews. Only an area chair's role opens one that is `owed`.
    """
    own = Review.objects.filter(part or Q(), ~Q(state=Review.State.DECLINED), referee=viewer)
    summarised, held = MetaReview.objects.filter(author=viewer), _held(viewer, *kinds)
    if owed is not None:
        summarised = summarised.exclude(document__in=owed)
        held = held.filter(Q(kind=Kind.AREA_CHAIR) | ~Q(document__in=owed))
    return _keys(own).union(_keys(summarised), held, *_managed(viewer), all=True)


def _after_own(viewer: Member, kinds: Sequence[str]) -> QuerySet[Any, Any]:
    # Other scores open only once the viewer's own is in, so they cannot anchor it.
    by_subreviewer = _keys(Review.objects.submitted().filter(passed_by=viewer))
    is_in = Q(state=Review.State.SUBMITTED) | Q(document__in=by_subreviewer)
    awaited = [Review.State.ASSIGNED, Review.State.PASSED, Review.State.ABSTAINED]
    owed = _keys(Review.objects.filter(referee=viewer, state__in=awaited))
    return _with_a_part(viewer, [kind for kind in kinds if kind != Kind.LEAD], is_in, owed)


def _opened_by(*kinds: str) -> dict[bool, Prepared[Any]]:
    """Prepare the documents that these roles help to open, by whether a referee must wait."""
    return {
        waits: Prepared(partial(_after_own if waits else _with_a_part, kinds=kinds), UUID)
        for waits in (True, False)
    }


# Nearly every query has one or two of these inside it, so they are compiled once.
_HIDDEN = Prepared(lambda viewer: _keys(Conflict.objects.filter(member=viewer)), UUID)
_MANAGED = Prepared(lambda viewer: QuerySet.union(*_managed(viewer), all=True), UUID)
_OVERSEEN = Prepared(lambda v: _held(v, Kind.AREA_CHAIR).union(*_managed(v), all=True), UUID)
_OPEN = _opened_by(*Kind.values)
_DISCUSSED = _opened_by(Kind.AREA_CHAIR, Kind.LEAD)
_VISIBLE = _OPEN[False]


def is_managed(viewer: Member, path: str = "document") -> Q:
    return among(viewer, path, None if viewer.is_sitting_chair else _MANAGED.inside(viewer))


def is_overseen(viewer: Member, path: str = "document") -> Q:
    """Match the documents that the viewer manages, or is the area chair of."""
    return among(viewer, path, None if viewer.is_sitting_chair else _OVERSEEN.inside(viewer))


def has_role(viewer: Member, *kinds: str, path: str = "document") -> Q:
    return among(viewer, path, _held(viewer, *kinds))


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
    return _as_the_chair_sets(viewer, path, _OPEN)


def is_discussed(viewer: Member, path: str = "document") -> Q:
    """Match the open documents, less those that the viewer only shepherds."""
    return _as_the_chair_sets(viewer, path, _DISCUSSED)


def _as_the_chair_sets(viewer: Member, path: str, opened: dict[bool, Prepared[Any]]) -> Q:
    own = opened[viewer.conference.review_access == ReviewAccess.AFTER_OWN]
    return among(viewer, path, None if _reads_all(viewer) else own.inside(viewer))


def _reads_all(viewer: Member) -> bool:
    all_are_open = viewer.conference.review_access == ReviewAccess.ALL
    return viewer.is_sitting_chair or (all_are_open and viewer.is_on_committee)
