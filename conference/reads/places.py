"""How many of a conference's places are taken, confirmed and free, as far as a chair may know."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count, F, Max, QuerySet

from conference import policy
from conference.models import DecisionKind, Document, Member, Submission
from conference.models.decisions import accepted, waiting
from conference.policy import Right
from conference.rules import decision_kinds
from fairchair.core.decisions import ACCEPT, is_accepted


class Line(NamedTuple):
    """One kind of decision. A paper that is hidden from the viewer may hold a free place."""

    kind: DecisionKind
    places: int | None
    taken: int
    confirmed: int
    free: int  # without a number of places: those that were given up, and not given again

    @property
    def accepts(self) -> bool:
        return is_accepted(self.kind.decision)


def lines(viewer: Member) -> list[Line]:
    """List the kinds that are in use. A plain accept may have the rest of the number to accept."""
    policy.require(viewer, Right.RANK_ALL_TRACKS)
    conference = viewer.conference
    kinds = decision_kinds.kinds_of(conference)
    places = {kind.key: kind.places for kind in kinds if not kind.retired}
    taken, yes = (
        _by_decision(each) for each in (policy.managed_documents(viewer), confirmed(viewer))
    )
    if decision_kinds.accept_takes_the_rest(conference):
        others = [k for k in kinds if is_accepted(k.decision) and k.key != ACCEPT]
        named = sum(places.get(k.key) or taken[k.decision] for k in others)
        places[ACCEPT] = conference.accept and max(conference.accept - named, 0)
    free = _vacated(viewer)
    for kind in kinds:
        if (most := places.get(kind.key)) is not None:
            free[kind.decision] = most - taken[kind.decision]
    return [
        Line(k, places.get(k.key), taken[k.decision], yes[k.decision], max(free[k.decision], 0))
        for k in kinds
        if taken[k.decision] or not k.retired
    ]


def _vacated(viewer: Member) -> Counter[str]:
    """Count for each decision the places that were given up, and not given again since."""
    gone = list(given_up(viewer).values_list("document", policy.TOLD_DECISION, "withdrawn_at"))
    if not gone:
        return Counter()
    held = dict(policy.managed_documents(viewer).accepted().values_list("pk", "decision"))
    held |= {paper: decision for paper, decision, _ in gone}
    since = policy.visible_log(viewer).filter(
        action="decision.set", at__gt=min(at for *_, at in gone)
    )
    given = since.order_by().values_list("document").annotate(Max("at"))
    events = [(at, decision, 1) for _, decision, at in gone]
    events += [(at, held[paper], -1) for paper, at in given if paper in held]
    free: Counter[str] = Counter()
    for _, decision, change in sorted(events):
        free[decision] = max(free[decision] + change, 0)
    return free


def _by_decision(documents: QuerySet[Document]) -> Counter[str]:
    return Counter(dict(documents.order_by().values_list("decision").annotate(Count("pk"))))


def confirmed(viewer: Member) -> QuerySet[Document]:
    """Return the accepted papers whose authors have confirmed that very decision."""
    papers = policy.managed_documents(viewer).accepted()
    return papers.filter(submission__confirmed_decision=F("decision"))


def on_the_waiting_list(viewer: Member) -> QuerySet[Document]:
    revising = decision_kinds.asking_for_a_revision(viewer.conference)
    return policy.managed_documents(viewer).filter(waiting()).exclude(decision__in=revising)


def told_of_a_place(viewer: Member) -> QuerySet[Submission]:
    """Return the papers whose authors were last told of an acceptance."""
    return (
        policy.managed_submissions(viewer).alias(told=policy.TOLD_DECISION).filter(accepted("told"))
    )


def given_up(viewer: Member) -> QuerySet[Submission]:
    """Return the papers that their authors withdrew, or declined, after being told of a place."""
    return told_of_a_place(viewer).exclude(withdrawn_at=None)
