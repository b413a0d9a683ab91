"""Past decisions as one viewer may know them."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from conference.models import Document, Member
from scoring import policy
from scoring.models import Decision, DecisionBatch, Run
from scoring.rules import storage


class PastDecision(NamedTuple):
    document: str
    before: str
    after: str
    rank: int | None
    is_override: bool | None
    reason: str
    undone: bool
    replaced: bool  # by a later decision, a file or a withdrawal

    @property
    def stands(self) -> bool:
        return not (self.undone or self.replaced)


class PastBatch(NamedTuple):
    """A batch of past decisions, as one viewer may know it.

    `run`, `top`, `draw` and each rank are None unless the viewer may open the run.
    """

    id: UUID
    at: datetime
    actor: str
    run: UUID | None
    top: int | None
    draw: dict[str, Any] | None
    decisions: list[PastDecision]
    method: str  # of the run

    @property
    def tally(self) -> dict[str, int]:
        return dict(Counter(decision.after for decision in self.decisions))

    @property
    def overrides(self) -> int:
        """How many of its decisions went against the ranking, and still stand."""
        return sum(bool(each.is_override and each.stands) for each in self.decisions)

    @property
    def replaced(self) -> int:
        return sum(decision.replaced for decision in self.decisions)

    @property
    def stands(self) -> bool:
        return any(decision.stands for decision in self.decisions)

    @property
    def undone(self) -> bool:
        return all(decision.undone for decision in self.decisions)


def batches(viewer: Member, document: Document | None = None) -> QuerySet[DecisionBatch]:
    found = (
        policy.visible_batches(viewer)
        .filter(from_file=False)
        .select_related("actor", "run")
        .defer("run__data", "run__inputs")
    )
    return found.filter(decisions__document=document) if document else found


def with_standing(viewer: Member) -> QuerySet[Decision]:
    """Return the decisions, each with `stands`: it is the one that its paper has now."""
    later = Decision.objects.filter(
        document=OuterRef("document"), undone_at=None, batch__at__gt=OuterRef("batch__at")
    )
    stands = Q(~Exists(later), undone_at=None, after=F("document__decision"))
    return policy.visible_decisions(viewer).annotate(stands=stands)


def run_decided_on(viewer: Member, tracks: Collection[str]) -> Run | None:
    """Return the run of these tracks, or of all, that the most standing decisions were made on."""
    standing = with_standing(viewer).filter(Q(stands=True)).exclude(batch__run=None)
    made_on = Counter(standing.order_by("-batch__at").values_list("batch__run", flat=True))
    runs = policy.kept_runs(viewer).defer("data", "inputs").in_bulk()
    fitting = (runs[pk] for pk, _ in made_on.most_common() if pk in runs)
    return next((run for run in fitting if {*run.tracks} == {*tracks}), None)


def described(
    viewer: Member, some: Iterable[DecisionBatch], document: Document | None = None
) -> list[PastBatch]:
    if not (some := list(some)):
        return []
    decisions = with_standing(viewer).filter(batch__in=some).order_by("document__sort_key")
    decisions = decisions.filter(document=document) if document else decisions
    by_batch: dict[UUID, list[Any]] = {each.pk: [] for each in some}
    columns = ("document__identifier", "before", "after", "rank", "is_override", "reason")
    for batch, *row in decisions.values_list("batch", *columns, "undone_at", "stands"):
        by_batch[batch].append(row)
    opened = policy.openable(viewer, (each.run for each in some if each.run))
    return [_described(each, by_batch[each.pk], opens=each.run in opened) for each in some]


def _described(made: DecisionBatch, decisions: list[Any], *, opens: bool) -> PastBatch:
    past = [
        PastDecision(
            paper,
            before,
            after,
            rank if opens else None,
            is_override if opens else None,
            reason,
            undone_at is not None,
            undone_at is None and not stands,
        )
        for paper, before, after, rank, is_override, reason, undone_at, stands in decisions
    ]
    run, top, draw = (made.run_id, made.top, made.draw) if opens else (None, None, None)
    method = storage.unpack_options(made.run.options).method if opens and made.run else ""
    return PastBatch(made.pk, made.at, str(made.actor or ""), run, top, draw, past, method)
