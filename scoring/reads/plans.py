"""The plan for extra reviews and the triage, as pages and REST both show them."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from django.db.models import Count, Q

from conference import policy
from conference.models import Member
from conference.models.decisions import unsettled
from conference.reads import progress
from conference.rules import decision_kinds
from conference.rules.scope import Scope
from fairchair.core import decisions, planning, triage
from fairchair.core.contests import Contest, Field, OwnCut, fields_of, own_cuts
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


def contests(scope: Scope) -> tuple[Contest, ...]:
    """List the tracks that have their own places, unless the ranking is of one track alone."""
    tracks = scope.conference.tracks.exclude(accept=None)
    if scope.tracks:
        tracks = tracks.filter(pk__in=scope.tracks if len(scope.tracks) > 1 else [])
    names = scope.documents.order_by().values_list("identifier", flat=True)
    shown = {track: frozenset(names.filter(track=track)) for track in tracks}
    return tuple(
        Contest(own, scope.share_of(t.accept or 0, len(own), t)) for t, own in shown.items()
    )


@dataclass(frozen=True)
class OwnCuts:
    """Holds a ranking against these contests' cuts. Equal ones share what a run has derived."""

    contests: tuple[Contest, ...]

    def __call__(self, ranking: Ranking) -> dict[str, OwnCut]:
        return own_cuts(ranking, self.contests)


def plan_for(
    viewer: Member,
    scope: Scope,
    ranking: Ranking,
    budget: int | str,
    max_reviews: int | str | None = None,
) -> planning.Plan:
    """Plan among the papers that are not decided, beyond the reviews that are awaited."""
    most = max_reviews or planning.DEFAULT_MAX_REVIEWS
    return planning.plan_for(
        ranking, budget, most, settled(viewer), promised(viewer), contests(scope)
    )


def at_the_cut_of(scope: Scope, ranking: Ranking) -> Field:
    """Return the papers that compete for a ranking's places, and not for their track's."""
    return fields_of(ranking, contests(scope))[0]


def triage_of(
    field: Field, decided: dict[str, str], risk: float | str, spared: Collection[str] = ()
) -> triage.Triage:
    """Triage the papers that are not `decided`. One that is `spared` makes room for no other."""
    rejected = [name for name, decision in decided.items() if decisions.is_rejected(decision)]
    found = triage.triage_of(field.ranking, risk, decided, rejected, field)
    return replace(found, documents=[row for row in found.documents if row.document not in spared])
