"""When a paper's revision is awaited, and when its referees and its shepherd have work from it.

All follows from the decision and the dates, so it ends with the decision that asked for it.
"""

from django.db.models import Exists, OuterRef, Q, Subquery

from conference.models import Approval, AuditEntry, Conference, Document, Release, Review, Version
from conference.models.documents import DocumentQuerySet
from conference.models.reviews import ReviewQuerySet
from conference.rules import decision_kinds

_REVISIONS = Version.objects.filter(kind=Version.Kind.REVISION)


def asked(papers: DocumentQuerySet, conference: Conference) -> DocumentQuerySet:
    """Keep the papers whose decision asks for a revision."""
    return papers.filter(decision__in=decision_kinds.asking_for_a_revision(conference))


def is_in() -> Q:
    """Match documents with a revision that came after their authors were last told anything."""
    told = Release.objects.filter(submission=OuterRef("submission")).values("at")[:1]
    return Q(Exists(_REVISIONS.filter(submission__document=OuterRef("pk"), at__gte=Subquery(told))))


def is_approved() -> Q:
    """Match documents whose latest revision is approved."""
    newer = _REVISIONS.filter(
        submission__document=OuterRef("document"), number__gt=OuterRef("revision")
    )
    return Q(Exists(Approval.objects.filter(~Exists(newer), document=OuterRef("pk"))))


def received(conference: Conference) -> DocumentQuerySet:
    """Return the papers whose revision is in, and awaits a decision."""
    return asked(Document.objects.filter(conference=conference), conference).filter(is_in())


def after_the_decision(papers: DocumentQuerySet, conference: Conference) -> DocumentQuerySet:
    """Keep the papers that were revised once more, between their decision and its release.

    Such a revision is taken, as a refusal would tell its authors of the decision.
    """
    decided = AuditEntry.objects.filter(action="decision.set", document=OuterRef(OuterRef("pk")))
    last = Subquery(decided.order_by("-at").values("at")[:1])
    later = _REVISIONS.filter(submission__document=OuterRef("pk"), at__gt=last)
    asking = ["", *decision_kinds.asking_for_a_revision(conference)]
    revised = papers.filter(pk__in=_REVISIONS.values("submission__document"))
    return revised.exclude(decision__in=asking).filter(is_in(), Exists(later))


def to_score_again(reviews: ReviewQuerySet, conference: Conference) -> ReviewQuerySet:
    """Keep the reviews that are older than such a revision."""
    newer = _REVISIONS.filter(
        submission__document=OuterRef("document"), at__gt=OuterRef("submitted_at")
    )
    return reviews.counted().filter(Exists(newer), document__in=received(conference))


def is_due_again(review: Review) -> bool:
    return to_score_again(Review.objects.filter(pk=review.pk), review.document.conference).exists()
