"""What is missing on an area chair's papers, and how far each area chair is."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from conference import policy
from conference.models import Conflict, Document, Member, MetaReview, PaperRole, Review
from conference.models.decisions import unsettled
from conference.models.documents import DocumentQuerySet
from conference.policy import Right
from conference.reads import progress
from conference.rules import deadlines, decision_kinds, rounds
from fairchair.core.wording import counted

AREA_CHAIR = PaperRole.Kind.AREA_CHAIR


@dataclass
class Standing:
    """One paper, as the person who oversees it needs it."""

    document: Document
    wanted: int
    submitted: list[Review] = field(default_factory=list)
    awaited: list[Review] = field(default_factory=list)  # each with `is_late`
    comments: int = 0
    meta: MetaReview | None = None
    is_recommended: bool = False

    @property
    def lacking(self) -> int:
        """How many referees it needs beyond those that it has."""
        is_open = not self.document.is_settled
        return max(self.wanted - len(self.submitted) - len(self.awaited), 0) * is_open

    @property
    def late(self) -> int:
        return sum(bool(vars(review)["is_late"]) for review in self.awaited)

    @property
    def awaits_a_recommendation(self) -> bool:
        return not (self.document.is_settled or self.is_recommended)


def own_papers(viewer: Member) -> DocumentQuerySet:
    policy.require(viewer, Right.FOLLOW_AN_AREA)
    return policy.documents_as(viewer, AREA_CHAIR)


def standings(viewer: Member, papers: DocumentQuerySet) -> list[Standing]:
    """Say how some papers that the viewer oversees stand."""
    wanted = rounds.reviews_wanted(viewer.conference)
    listed = papers.defer("abstract").select_related("track").annotate(wanted=wanted)
    found = {paper.pk: Standing(paper, vars(paper)["wanted"]) for paper in listed}
    reviews = policy.overseen_reviews(viewer).filter(document__in=papers.order_by().values("pk"))
    brief = reviews.select_related("referee").only("document", "score", "state", "referee")
    brief = brief.order_by("referee__identifier")
    for review in brief.submitted().outside_conflicts():
        found[review.document_id].submitted.append(review)
    for review in deadlines.annotated(brief.due()):
        review.is_late = review.deadline is not None and review.deadline < timezone.now()
        found[review.document_id].awaited.append(review)
    comments = policy.visible_comments(viewer).filter(document__in=found).exclude(text="")
    for key, count in comments.order_by().values_list("document").annotate(Count("pk")):
        found[key].comments = count
    metas = policy.visible_meta_reviews(viewer).filter(document__in=found)
    for meta in metas.select_related("recommended_by"):
        found[meta.document_id].meta = meta
    for key in _concluded(metas):
        found[key].is_recommended = True
    return list(found.values())


def recommended(viewer: Member) -> dict[str, str]:
    """Return the decision that is recommended for each running paper that the viewer manages.

    One in words that stand for no decision of the conference is left out, as is one by someone who
    is now in conflict, or one that the paper's area chair has yet to confirm.
    """
    papers = policy.managed_documents(viewer).running().order_by().values("pk")
    metas = _counting(policy.visible_meta_reviews(viewer).filter(document__in=papers))
    with_an_area_chair = policy.managed_roles(viewer).filter(kind=AREA_CHAIR).values("document")
    metas = metas.filter(policy.is_concluded() | ~Q(document__in=with_an_area_chair))
    given = dict(metas.values_list("document__identifier", "recommendation"))
    meant = decision_kinds.recommendations(viewer.conference, given.values())
    keys = decision_kinds.by_key(viewer.conference)
    known = {keys[key] for key in decision_kinds.recommendable(viewer.conference)}
    return {name: meant[text] for name, text in given.items() if meant[text] in known}


class Held(NamedTuple):
    """The papers for which a member has one role."""

    kind: str
    papers: list[str]

    def __str__(self) -> str:
        return f"the {PaperRole.name_of(self.kind)} of {counted(len(self.papers), 'paper')}"


def roles_of(viewer: Member, member: Member) -> list[Held]:
    """List a member's roles on the papers that the viewer manages."""
    held = defaultdict(list)
    roles = policy.managed_roles(viewer).filter(member=member)
    for kind, paper in roles.values_list("kind", "document__identifier"):
        held[kind].append(paper)
    return [Held(*each) for each in sorted(held.items())]


class Area(NamedTuple):
    member: Member
    papers: int
    short: int  # of referees
    late_reviews: int
    unrecommended: int
    is_late: bool


def areas(viewer: Member) -> list[Area]:
    """List the area chairs of the papers that the viewer manages, those with most to do first."""
    policy.require(viewer, Right.FOLLOW_PROGRESS)
    roles = policy.managed_roles(viewer).filter(kind=AREA_CHAIR).order_by()
    holders = dict(roles.values_list("document", "member"))
    counts = defaultdict(Counter[object], papers=Counter[object](holders.values()))
    if holders:
        late = progress.due_reviews(viewer, late=True).values_list("document", flat=True)
        short = progress.needing_referees(progress.short_of_reviews(viewer))
        for name, keys in (
            ("late", late),
            ("short", short),
            ("open", unrecommended(viewer).values_list("pk", flat=True)),
        ):
            counts[name].update(holders.get(key) for key in keys)
    deadline = viewer.conference.recommendation_deadline
    is_overdue = deadline is not None and deadline < timezone.now()
    members = policy.invited_members(viewer)
    found = [
        Area(
            member,
            counts["papers"][member.pk],
            counts["short"][member.pk],
            counts["late"][member.pk],
            counts["open"][member.pk],
            is_overdue and counts["open"][member.pk] > 0,
        )
        for member in members.filter(Q(is_area_chair=True) | Q(pk__in=roles.values("member")))
    ]
    return sorted(found, key=lambda area: (-area.unrecommended, -area.short - area.late_reviews))


def unrecommended(viewer: Member) -> DocumentQuerySet:
    """Return the undecided papers of the viewer's whose area chair has recommended nothing."""
    papers = policy.managed_documents(viewer).filter(unsettled(), roles__kind=AREA_CHAIR)
    return papers.exclude(pk__in=_concluded(policy.visible_meta_reviews(viewer))).order_by()


def _concluded(metas: QuerySet[MetaReview]) -> QuerySet[MetaReview, Any]:
    return _counting(metas).filter(policy.is_concluded()).values_list("document", flat=True)


def _counting(metas: QuerySet[MetaReview]) -> QuerySet[MetaReview]:
    barred = Conflict.objects.filter(
        document=OuterRef("document"), member=OuterRef("recommended_by")
    )
    return metas.exclude(recommendation="").exclude(Exists(barred))
