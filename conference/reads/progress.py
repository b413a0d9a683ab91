"""How far the reviewing has come, as far as one chair may see."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, F, Q, QuerySet

from conference import policy
from conference.models import AuditEntry, Mail, Member, Review
from conference.models.decisions import running
from conference.models.reviews import ReviewQuerySet
from conference.policy import Right
from conference.reads import queries
from conference.rules import deadlines, rounds

_ASKS_FOR_A_SUBREVIEWER = ~Q(subreviewer_email="")


class Debt(NamedTuple):
    key: UUID  # of the member
    identifier: str
    due: int
    late: int
    requests: int  # for a subreviewer, among those that are due


class Shortfall(NamedTuple):
    key: int  # of the document
    identifier: str
    submitted: int
    pending: int
    wanted: int

    @property
    def needs_a_referee(self) -> bool:
        """Whether it will stay short even when all that is due is in."""
        return self.submitted + self.pending < self.wanted


def due_reviews(viewer: Member, *, late: bool = False) -> ReviewQuerySet:
    # By their documents, or SQLite would go through every conference's reviews.
    managed = policy.managed_documents(viewer).order_by().values("pk")
    due = Review.objects.filter(document__in=managed).due()
    return deadlines.late(due) if late else due


def debts(viewer: Member) -> list[Debt]:
    """List who still owes reviews, those with the most late ones first."""
    by_referee = due_reviews(viewer).order_by().values_list("referee", "referee__identifier")
    counts = by_referee.annotate(
        due=Count("*"),
        late=Count("referee", filter=deadlines.is_late()),
        requests=Count("referee", filter=_ASKS_FOR_A_SUBREVIEWER),
    )
    found = [Debt(*each) for each in counts.order_by("referee__identifier")]
    return sorted(found, key=lambda debt: (-debt.late, -debt.due))


def with_members(viewer: Member, some: Iterable[Debt]) -> list[tuple[Member, Debt]]:
    """Read the members who have a few debts."""
    by_key = {debt.key: debt for debt in some}
    members = policy.visible_members(viewer).in_bulk(by_key)
    return [(members[key], debt) for key, debt in by_key.items() if key in members]


def short_of_reviews(viewer: Member, *conditions: Any) -> list[Shortfall]:
    """List the documents with fewer reviews than wanted, those with fewest on the way first.

    Reviews are counted once. To filter and sort by a count, a database would count again for each.
    """
    wanting = policy.managed_documents(viewer).unsettled().filter(*conditions)
    submitted = queries.count_of(Review.objects.counted(), "document")
    rows = wanting.values_list(
        "pk", "identifier", submitted, rounds.reviews_wanted(viewer.conference)
    )
    short = [(key, name, count, wanted) for key, name, count, wanted in rows if count < wanted]
    due = Counter(
        due_reviews(viewer).order_by().values_list("document", flat=True) if short else ()
    )
    found = [Shortfall(key, name, count, due[key], wanted) for key, name, count, wanted in short]
    return sorted(found, key=lambda each: each.submitted + each.pending)


def needing_referees(short: Iterable[Shortfall]) -> list[int]:
    return [each.key for each in short if each.needs_a_referee]


def with_titles(viewer: Member, some: Iterable[Shortfall]) -> list[tuple[Shortfall, str]]:
    some = list(some)
    papers = policy.managed_documents(viewer).filter(pk__in=[each.key for each in some])
    titles = dict(papers.values_list("pk", "title"))
    return [(each, titles[each.key]) for each in some if each.key in titles]


def subreviewer_requests(viewer: Member) -> QuerySet[Review]:
    asking = due_reviews(viewer).filter(_ASKS_FOR_A_SUBREVIEWER)
    return asking.select_related("document", "referee").order_by("document__sort_key", "pk")


def own_conflicts_lifted(viewer: Member) -> QuerySet[AuditEntry]:
    """Return the log entries in which another chair lifted a conflict of their own."""
    lifted = policy.visible_log(viewer).filter(action="conflict.lifted_own")
    return lifted.exclude(actor=viewer).select_related("document")


def unreached(viewer: Member) -> QuerySet[Mail]:
    """Return the mail that has failed, or is held up by the mail server."""
    unsent = policy.visible_mail(viewer).filter(state__in=[Mail.State.FAILED, Mail.State.WAITING])
    return unsent.exclude(error="")


def unsent_messages(viewer: Member) -> QuerySet[Mail]:
    """Return the reminders and messages that chairs have written, and that have yet to go."""
    kinds = [Mail.Kind.REMINDER, Mail.Kind.MESSAGE, Mail.Kind.REFEREES, Mail.Kind.AUTHORS]
    unsent = [Mail.State.WAITING, Mail.State.FAILED]
    return policy.visible_mail(viewer).filter(kind__in=kinds, state__in=unsent)


def standing_assignments(viewer: Member) -> ReviewQuerySet:
    """Return who has which paper, reviewed or not. A subreviewer's goes under its referee."""
    policy.require(viewer, Right.MATCH_REFEREES)
    # As an exclusion, or SQLite would start from the index of `passed_by`, which is mostly empty.
    own = policy.managed_reviews(viewer).exclude(passed_by__isnull=False)
    reviews = own.filter(running("document__decision"), referee__merged_into=None)
    held = reviews.exclude(state=Review.State.DECLINED).exclude(
        referee__conflicts__document=F("document")
    )
    return held.select_related("document", "referee").order_by(
        "document__sort_key", "referee__identifier"
    )
