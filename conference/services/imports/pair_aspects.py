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
    Document,
    Member,
    MetaReview,
    PaperRole,
    Review,
    database,
)
from conference.services import assignments, audit
from conference.services.imports.creation import keys_of
from conference.services.imports.ledger import Aspect, Key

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
        assignments.lift_conflict(actor, Conflict(pk=lifted.pop(own)))
    Member.objects.filter(conflicts__in=[*lifted.values()]).end_tenure()
    Conflict.objects.filter(pk__in=lifted.values()).delete()
    new = [pair for pair, value in pairs.items() if value and pair not in stored]
    database.insert_objects([Conflict(document_id=d, member_id=m, from_file=True) for d, m in new])
    names = _names(pairs)
    for action, some in (("conflict.lifted", lifted), ("conflict.declared", new)):
        audit.record_each(actor, action, [(d, {"member": names[m]}) for d, m in some])
    _end_what_they_forbid(set(new))
    if changed := {document for document, _ in (*lifted, *new)}:
        assignments.after_conflicts_changed(actor.conference, changed)
    return 0


def _end_what_they_forbid(barred: set[tuple[Any, Any]]) -> None:
    """End roles and assignments, also on a paper that the file has just hidden from the actor."""
    papers = {paper for paper, _ in barred}
    for paper in Document.objects.filter(pk__in=papers).exclude(handler=None).only("handler"):
        if (paper.pk, paper.handler_id) in barred:
            Document.objects.filter(pk=paper.pk).update(handler=None)
    for meta in MetaReview.objects.filter(document__in=papers).exclude(author=None):
        if (meta.document_id, meta.author_id) in barred:
            MetaReview.objects.filter(pk=meta.pk).update(author=None)
    held = PaperRole.objects.filter(document__in=papers).values_list("document", "member", "pk")
    PaperRole.objects.filter(pk__in=[key for *pair, key in held if tuple(pair) in barred]).delete()
    assignments.release_the_impossible(Review.objects.filter(document__in=papers))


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
    conflicts = policy.visible_conflicts(actor).filter(document__in=papers)
    barred = set(conflicts.values_list("document", "member"))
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


WISHES = Aspect("wishes", partial(_bids, "wish"), partial(_set_bids, "wish"))
AFFINITIES = Aspect("affinities", partial(_bids, "affinity"), partial(_set_bids, "affinity"), None)
ASSIGNMENTS = Aspect("assignments", _assignments, _set_assignments)
CONFLICTS = Aspect("conflicts", _conflicts, _set_conflicts)
