"""The plan for extra reviews and the triage, as pages and REST both show them."""

from collections.abc import Collection
from dataclasses import replace

from django.db.models import Count, Q

from conference import policy
from conference.models import Member
from conference.models.decisions import unsettled
from conference.reads import progress
from conference.rules import decision_kinds
from fairchair.core import decisions, planning, triage
from fairchair.core.ranking import Ranking


def settled(viewer: Member) -> dict[str, str]:
    """Return the decision of each paper that is done with, or is with its authors.

    Where a file has decided them all, it is of a past event, and what follows is a what-if.
    """
    papers = policy.ranked_documents(viewer)
    revising = decision_kinds.asking_for_a_revision(viewer.conference)
    decided = papers.filter(~unsettled() | Q(decision__in=revising))
    if not papers.filter(unsettled()).exists():
        decided = decided.filter(decided_here=True)
    return dict(decided.values_list("identifier", "decision"))


def promised(viewer: Member) -> dict[str, int]:
    """Count each paper's awaited reviews."""
    due = progress.due_reviews(viewer).order_by()
    return dict(due.values_list("document__identifier").annotate(Count("pk")))


def plan_for(
    viewer: Member, ranking: Ranking, budget: int | str, max_reviews: int | str | None = None
) -> planning.Plan:
    """Plan among the papers that are not decided, beyond the reviews that are awaited."""
    most = max_reviews or planning.DEFAULT_MAX_REVIEWS
    return planning.plan_for(ranking, budget, most, settled(viewer), promised(viewer))


def triage_of(
    ranking: Ranking, decided: dict[str, str], risk: float | str, spared: Collection[str] = ()
) -> triage.Triage:
    """Triage the papers that are not `decided`. One that is `spared` makes room for no other."""
    rejected = [name for name, decision in decided.items() if decisions.is_rejected(decision)]
    found = triage.triage_of(ranking, risk, decided, rejected)
    return replace(found, documents=[row for row in found.documents if row.document not in spared])
