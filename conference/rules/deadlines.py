"""When a review is due, and how to write that."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Case, Q, QuerySet, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import LessThan
from django.utils import timezone

from conference.models import Conference, Release, Review
from conference.models.conferences import zones
from conference.models.reviews import ReviewQuerySet
from conference.rules import arrival, revisions


def written(moment: datetime | None, conference: Conference) -> str:
    if moment is None:
        return "no deadline"
    local = moment.astimezone(ZoneInfo(conference.time_zone))
    return f"{local.day} {local:%B %Y, %H:%M} ({zones()[conference.time_zone]})"


def of(review: Review) -> datetime | None:
    """Return when a review is due.

    That is the deadline of a later round, or else the track's, or else the conference's, unless
    the referee has a later one.
    """
    document, extension = review.document, review.referee.extension
    usual = (
        (document.round and document.round.deadline)
        or (document.track and document.track.review_deadline)
        or document.conference.review_deadline
    )
    return max(usual, extension) if usual and extension else usual or None


def of_a_document(path: str = "") -> Coalesce:
    """Return when the reviews of the document at `path` are due, for a query."""
    columns = ("round__deadline", "track__review_deadline", "conference__review_deadline")
    return Coalesce(*(path + column for column in columns))


def _of_a_review() -> Case:
    usual = of_a_document("document__")
    return Case(When(referee__extension__gt=usual, then="referee__extension"), default=usual)


def annotated(reviews: QuerySet[Review]) -> QuerySet[Any]:
    """Give each review its `deadline`: `of`, as a query."""
    return reviews.annotate(deadline=_of_a_review())


def is_late() -> Q:
    return Q(LessThan(_of_a_review(), timezone.now()))


def late(reviews: ReviewQuerySet) -> ReviewQuerySet:
    return reviews.filter(is_late())


def is_closed(review: Review) -> bool:
    is_first = review.state == Review.State.ASSIGNED
    if review.is_reopened or arrival.is_in_time(of(review), review.document.conference):
        return False
    if is_first and review.document.conference.late_reviews:
        return False
    if revisions.received(review.document.conference).filter(pk=review.document_id).exists():
        return False
    # While the authors are answering their reviews, referees can revise them.
    released = Release.objects.filter(submission__document=review.document_id)
    return released.values_list("kind", flat=True).first() != Release.Kind.REVIEWS
