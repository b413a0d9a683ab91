"""Read what holds between papers and members, and write a step's worth of it under the lock."""

from collections.abc import Collection, Iterable
from functools import partial
from typing import Any
from uuid import uuid4

from django.db.models import Q

from conference import policy
from conference.models import (
    Bid,
    Conflict,
    Member,
    PaperRole,
    Review,
    database,
)
from conference.services import assignments, audit, conflicts
from conference.services.imports.creation import keys_of
from conference.services.imports.ledger import Key, ListAspect

State = Review.State

FROM_FILE, DECLARED = "from a file", "declared"  # a conflict's values, beside none
BEGUN, PASSED_TO = "begun", "passed to them"  # an open assignment's, beside its state
_PAIR = ("document__identifier", "member__identifier")


def _keyed(actor: Member, values: dict[Key, Any]) -> dict[tuple[Any, Any], Any]:
    """Put values under the keys of their documents and members, where both are there."""
    papers = keys_of(actor.conference.documents.all(), {paper for paper, _ in values})
    people = keys_of(actor.conference.members.all(), {person for _, person in values})
    return {
        (papers[paper], people[person]): value
        for (paper, person), value in values.items()
        if paper in papers and person in people
    }


def _of(papers: Collection[str] | None, actor: Member) -> Q:
    """Match the rows of these papers, or with None of all."""
    if papers is None:
        return Q()
    return Q(document__in=actor.conference.documents.filter(identifier__in=papers).values("pk"))


def _names(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, str]:
    members = Member.objects.filter(pk__in={member for _, member in pairs}).order_by()
    return dict(members.values_list("pk", "identifier"))


def _bids(field: str, actor: Member, papers: Collection[str] | None = None) -> dict[Key, Any]:
    rows = policy.visible_bids(actor).filter(_of(papers, actor)).values_list(*_PAIR, field)
    return {(paper, person): value for paper, person, value in rows}


def _set_bids(field: str, actor: Member, values: dict[Key, Any]) -> int:
    """Set one field, so that a file of affinities leaves the bids as they are, and the reverse."""
    pairs = _keyed(actor, values)
    Bid.objects.bulk_create(
        (Bid(document_id=d, member_id=m, **{field: value}) for (d, m), value in pairs.items()),
        update_conflicts=True,
        unique_fields=["document", "member"],
        update_fields=[field],
    )
    Bid.objects.filter(document__in={d for d, _ in pairs}, wish="", affinity=None).delete()
    return 0


def _conflicts(actor: Member, papers: Collection[str] | None = None) -> dict[Key, str]:
    rows = policy.visible_conflicts(actor).filter(_of(papers, actor))
    return {
        (paper, person): FROM_FILE if from_file else DECLARED
        for paper, person, from_file in rows.values_list(*_PAIR, "from_file")
    }


def _set_conflicts(actor: Member, values: dict[Key, Any]) -> int:
    pairs = _keyed(actor, values)
    rows = policy.visible_conflicts(actor).filter(document__in={d for d, _ in pairs})
    stored = {(d, m): pk for d, m, pk in rows.values_list("document", "member", "pk")}
    lifted = {pair: pk for pair, pk in stored.items() if pairs.get(pair) == ""}
    for own in [pair for pair in lifted if pair[1] == actor.pk]:  # the other chairs are told
        conflicts.lift_conflict(actor, Conflict(pk=lifted.pop(own)))
    conflicts.lift(actor.conference, lifted.values())
    new = [pair for pair, value in pairs.items() if value and pair not in stored]
    made = [Conflict(document_id=d, member_id=m, from_file=True) for d, m in new]
    database.insert_objects(made)
    names = _names(pairs)
    for action, some in (("conflict.lifted", lifted), ("conflict.declared", new)):
        audit.record_each(actor, action, [(d, {"member": names[m]}) for d, m in some])
    conflicts.enforce(actor.conference, made)
    return 0


def roles(actor: Member) -> dict[Key, str]:
    """Name the role, beside reviewing, that each member has on a paper."""
    handled = policy.managed_documents(actor).values_list("identifier", "handler__identifier")
    summed_up = policy.visible_meta_reviews(actor).values_list(
        "document__identifier", "author__identifier"
    )
    held = policy.managed_roles(actor).values_list(*_PAIR, "kind")
    return (
        dict.fromkeys(summed_up, "writing its meta-review")
        | {(paper, who): f"being its {PaperRole.name_of(kind)}" for paper, who, kind in held}
        | dict.fromkeys(handled, "handling it")
    )


def _assignments(actor: Member, papers: Collection[str] | None = None) -> dict[Key, str]:
    reviews = policy.managed_reviews(actor).filter(_of(papers, actor))
    pair = ("document__identifier", "referee__identifier")
    found = {(paper, person): state for paper, person, state in reviews.values_list(*pair, "state")}
    still_open = reviews.filter(state=State.ASSIGNED)
    begun = still_open.exclude(draft__isnull=True, revisions=None)
    found |= dict.fromkeys(begun.values_list(*pair), BEGUN)
    return found | dict.fromkeys(still_open.exclude(passed_by=None).values_list(*pair), PASSED_TO)


def _set_assignments(actor: Member, values: dict[Key, Any]) -> int:
    wanted = _keyed(actor, values)
    papers, names = {paper for paper, _ in wanted}, _names(wanted)
    reviews = policy.managed_reviews(actor).filter(document__in=papers)
    stored = {(d, r): pk for d, r, pk in reviews.values_list("document", "referee", "pk")}
    documents = policy.managed_documents(actor).filter(pk__in=papers)
    running = set(documents.running().values_list("pk", flat=True))
    known = policy.visible_conflicts(actor).filter(document__in=papers)
    barred = set(known.values_list("document", "member"))
    out = set(Member.objects.filter(pk__in=names).out().values_list("pk", flat=True))
    ended = [pair for pair, value in wanted.items() if not value and pair in stored]
    begun = [
        (paper, person)
        for (paper, person), value in wanted.items()
        if value in (State.ASSIGNED, BEGUN) and paper in running
        if person not in out and (paper, person) not in barred
    ]
    assignments.end(Review.objects.filter(pk__in=[stored[pair] for pair in ended]))
    resumed = [stored[pair] for pair in begun if pair in stored]
    Review.objects.filter(pk__in=resumed).update(state=State.ASSIGNED)
    new = ((uuid4(), *pair) for pair in begun if pair not in stored)
    database.insert(Review, ("id", "document", "referee"), new)
    for action, some in (("review.unassigned", ended), ("review.assigned", begun)):
        audit.record_each(actor, action, [(d, {"referee": names[r]}) for d, r in some])
    return len(wanted) - len(ended) - len(begun)


WISHES = ListAspect("wishes", partial(_bids, "wish"), partial(_set_bids, "wish"))
AFFINITIES = ListAspect(
    "affinities", partial(_bids, "affinity"), partial(_set_bids, "affinity"), None
)
ASSIGNMENTS = ListAspect("assignments", _assignments, _set_assignments)
CONFLICTS = ListAspect("conflicts", _conflicts, _set_conflicts)
