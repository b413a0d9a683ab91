"""How many of a conference's places are taken, confirmed and free, as far as a chair may know."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery

from conference import policy
from conference.models import DecisionKind, Document, Member, Release, Submission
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
    """List the kinds that are in use. If none has places, a plain accept has the conference's."""
    policy.require(viewer, Right.RANK_ALL_TRACKS)
    conference = viewer.conference
    kinds = decision_kinds.kinds_of(conference)
    places = {kind.key: kind.places for kind in kinds if not kind.retired}
    taken, yes = (
        _by_decision(each) for each in (policy.managed_documents(viewer), confirmed(viewer))
    )
    if not any(is_accepted(kind.decision) for kind in decision_kinds.with_places(conference)):
        named = sum(
            n for decision, n in taken.items() if is_accepted(decision) and decision != ACCEPT
        )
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
    """Count for each decision the places that were given up, less those given since."""
    told = Release.objects.filter(submission=OuterRef("pk")).values("decision")[:1]
    gone = list(given_up(viewer).values_list(Subquery(told), "withdrawn_at"))
    if not gone:
        return Counter()
    since = policy.visible_log(viewer).filter(
        action="decision.set", at__gt=min(at for _, at in gone)
    )
    refilled = _by_decision(
        policy.managed_documents(viewer).filter(pk__in=since.values("document"))
    )
    return Counter(decision for decision, _ in gone) - refilled


def _by_decision(documents: QuerySet[Document]) -> Counter[str]:
    return Counter(dict(documents.order_by().values_list("decision").annotate(Count("pk"))))


def confirmed(viewer: Member) -> QuerySet[Document]:
    """Return the accepted papers whose authors have confirmed that very decision."""
    papers = policy.managed_documents(viewer).accepted()
    return papers.filter(submission__confirmed_decision=F("decision"))


def on_the_waiting_list(viewer: Member) -> QuerySet[Document]:
    return policy.managed_documents(viewer).filter(waiting())


def given_up(viewer: Member) -> QuerySet[Submission]:
    """Return the papers that their authors withdrew, or declined, after being told of a place."""
    told = Release.objects.filter(accepted(), submission=OuterRef("pk"))
    return policy.managed_submissions(viewer).exclude(withdrawn_at=None).filter(Exists(told))
