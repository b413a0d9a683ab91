"""What each member is expected to do now. Each learns only their own, and nothing more than that.

It is for the worker, not for a viewer. Notices compare this with what a member was last told,
so no action has to announce itself.
"""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum, auto
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from conference import policy
from conference.models import AuditEntry, Conference, Member, MetaReview, PaperRole, Review, Track
from conference.models.decisions import running
from conference.policy import Right
from conference.reads import places, progress
from conference.rules import deadlines, revisions

Duties = dict[str, str]  # by key, each with the detail whose change is news too


class Kind(StrEnum):
    ROLE = auto()
    TRACK = auto()
    BID = auto()
    REVIEW = auto()
    REQUEST = auto()  # for a subreviewer, which awaits an answer
    REVISE = auto()
    RESCORE = auto()  # the authors' revision
    SHEPHERD = auto()
    SUMMARISE = auto()
    HANDLE = auto()
    HOLD = auto()  # a role for a paper
    APPROVE = auto()
    REPLACE = auto()  # a referee who gave the paper back
    CONCLUDE = auto()  # a revision that is approved
    REFILL = auto()  # the place of an accepted paper that is withdrawn


class Duty(NamedTuple):
    kind: str
    document: int | None = None
    other: str = ""  # what tells two of one kind apart

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.document or ''}:{self.other}"

    @classmethod
    def of(cls, key: str) -> "Duty":
        kind, document, other = key.split(":")
        return cls(kind, int(document) if document else None, other)


class News(NamedTuple):
    """A change in one duty. A detail of None means not having it."""

    key: str
    detail: str | None
    before: str | None

    @property
    def duty(self) -> Duty:
        return Duty.of(self.key)


Entry = tuple[Any, Duty, str]  # a member's key, their duty, and its detail


def of(conference: Conference, only: Member | None = None) -> dict[Any, Duties]:
    """Return the duties of each member who has joined, by that member's key."""
    members = conference.members.accepted().filter(**{"pk": only.pk} if only else {})
    found: defaultdict[Any, Duties] = defaultdict(dict)
    chairs = policy.managers(conference).filter(pk__in=members)
    for entries in (
        _of_roles(members),
        _on_papers(members),
        _of_revisions(conference, members),
        *map(_of_a_chair, chairs),
    ):
        for member, duty, detail in entries:
            found[member][duty.key] = detail
    return found


def _of_roles(members: QuerySet[Member]) -> Iterator[Entry]:
    for member in members.select_related("conference"):
        role = member.role if member.is_on_committee else "subreviewer"
        yield member.pk, Duty(Kind.ROLE), role
        if member.is_referee and policy.can(member, Right.BID):
            yield member.pk, Duty(Kind.BID), ""
    chairing = Track.chairs.through.objects.filter(member__in=members)
    for member, track in chairing.values_list("member", "track"):
        yield member, Duty(Kind.TRACK, other=str(track)), ""


def _on_papers(members: QuerySet[Member]) -> Iterator[Entry]:
    reviews = Review.objects.filter(referee__in=members)
    columns = ("referee", "document", "subreviewer_email", "deadline")
    for member, paper, asked, due in deadlines.annotated(reviews.due()).values_list(*columns):
        yield member, Duty(Kind.REVIEW, paper), due.isoformat() if due else ""
        if asked:
            yield member, Duty(Kind.REQUEST, paper), ""
    reopened = reviews.admitted().filter(is_reopened=True).exclude(state=Review.State.DECLINED)
    for member, paper, at in reopened.values_list("referee", "document", "submitted_at"):
        yield member, Duty(Kind.REVISE, paper), str(at)  # so that a second reopening is news too
    unwritten = MetaReview.objects.filter(
        running("document__decision"), author__in=members, text=""
    )
    for kind, pairs in (
        (Kind.SUMMARISE, unwritten.values_list("author", "document")),
        (Kind.HANDLE, members.filter(handled__isnull=False).values_list("pk", "handled")),
    ):
        yield from ((member, Duty(kind, paper), "") for member, paper in pairs)
    held = PaperRole.objects.filter(member__in=members)
    for member, paper, role in held.values_list("member", "document", "kind"):
        yield member, Duty(Kind.HOLD, paper, role), ""


def _of_revisions(conference: Conference, members: QuerySet[Member]) -> Iterator[Entry]:
    reviews = revisions.to_score_again(Review.objects.filter(referee__in=members), conference)
    unapproved = revisions.received(conference).exclude(revisions.is_approved())
    shepherds = PaperRole.objects.filter(kind=PaperRole.Kind.SHEPHERD, document__in=unapproved)
    metas = MetaReview.objects.filter(author__in=members, document__in=unapproved)
    standing_in = metas.exclude(document__in=shepherds.values("document"))
    for kind, pairs in (
        (Kind.RESCORE, reviews.values_list("referee", "document")),
        (Kind.SHEPHERD, shepherds.filter(member__in=members).values_list("member", "document")),
        (Kind.SHEPHERD, standing_in.values_list("author", "document")),
    ):
        yield from ((member, Duty(kind, paper), "") for member, paper in pairs)


def _of_a_chair(chair: Member) -> Iterator[Entry]:
    for review in progress.subreviewer_requests(chair).exclude(referee=chair):
        yield chair.pk, Duty(Kind.APPROVE, review.document_id, review.pk.hex), ""
    gave_back = AuditEntry.objects.filter(
        document=OuterRef("pk"), action__in=["review.declined", "review.abstained"]
    )
    short = progress.short_of_reviews(chair, Exists(gave_back))
    for paper in progress.needing_referees(short):
        yield chair.pk, Duty(Kind.REPLACE, paper), ""
    approved = revisions.received(chair.conference).filter(revisions.is_approved())
    for paper in (
        policy.managed_documents(chair).filter(pk__in=approved).values_list("pk", flat=True)
    ):
        yield chair.pk, Duty(Kind.CONCLUDE, paper), ""
    for gone in places.given_up(chair):
        yield chair.pk, Duty(Kind.REFILL, gone.document_id), ""
