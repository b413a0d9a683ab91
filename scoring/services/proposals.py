"""Proposed assignments: asked for, edited by hand, applied and undone."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from django.db import transaction

from conference import policy as conference_policy
from conference.models import Document, Job, Member, Operation
from conference.policy import Right
from conference.reads import naming, rounds
from conference.reads.search import Search
from conference.services import assignments, documents, jobs, operations, roles
from conference.services.locks import lock
from conference.services.steps import Procedure
from fairchair.core.errors import InputError
from fairchair.core.lists import members_of
from fairchair.core.wording import quoted
from scoring import policy
from scoring.models import Proposal, ProposedPair
from scoring.reads import plans, specs
from scoring.services import runs
from scoring.services.applying import Applying, Unapplying, own
from scoring.services.applying_roles import GivingRoles, TakingRolesBack

Origin, Purpose, State = ProposedPair.Origin, Proposal.Purpose, Proposal.State
PATIENCE_SECONDS = 30


def start(
    actor: Member,
    options: Mapping[str, Any],
    *,
    purpose: str,
    objective: str = "",
    budget: int | None = None,
    max_reviews: int | None = None,
    referee: str = "",
    among: Search | None = None,
) -> Proposal:
    """Ask the worker for a proposal, for the papers of the latest round or `among` some.

    `options` are those of the ranking that a plan comes from.
    """
    conference_policy.require(actor, Right.MATCH_REFEREES)
    proposal = Proposal(member=actor, purpose=purpose, objective=objective or "total")
    if purpose == Purpose.REPLACE:
        proposal.leaving = naming.named(actor, referee)
    elif purpose != Purpose.FILL and not proposal.role:
        proposal.extra = _extra_reviews(actor, options, purpose, budget, max_reviews)
    area_chairs = conference_policy.invited_members(actor).filter(is_area_chair=True)
    if purpose == Purpose.AREA_CHAIR and not area_chairs.exists():
        raise InputError("First tick the area chairs under Committee, and choose “Area chairs”.")
    if among and among.is_narrow:
        proposal.extra = _narrowed(proposal, among.names())
    elif purpose == Purpose.FILL and (latest := rounds.latest(actor)):
        papers = conference_policy.managed_documents(actor).filter(round=latest)
        proposal.extra = dict.fromkeys(papers.values_list("identifier", flat=True), 0)
    with transaction.atomic():
        lock(actor, Right.MATCH_REFEREES)
        _queue(proposal)
    return proposal


def _narrowed(proposal: Proposal, names: list[str]) -> dict[str, int]:
    if proposal.purpose == Purpose.REPLACE:
        raise InputError("A referee is replaced on all their papers.", option="q")
    fills = proposal.purpose == Purpose.FILL or proposal.role
    extra = dict.fromkeys(names, 0) if fills else proposal.extra
    if not (found := {name: extra[name] for name in names if name in extra}):
        raise InputError("The search finds no paper that needs that.", option="q")
    return found


def _extra_reviews(
    actor: Member, options: Mapping[str, Any], purpose: str, budget: int | None, most: int | None
) -> dict[str, int]:
    lookup = runs.look_up(specs.asked_by(actor, options), PATIENCE_SECONDS)
    if lookup.stale:
        raise InputError("The ranking is still being brought up to date. Try again shortly.")
    ranking = lookup.ranking
    if purpose == Purpose.PLAN:
        wanted = "" if budget is None else budget
        plan = plans.plan_for(actor, lookup.spec.scope, ranking, wanted, most)
        due = plans.promised(actor)  # which a proposal counts among the extra ones
        extra = {
            row.document: row.extra_reviews + due.get(row.document, 0) for row in plan.documents
        }
    else:
        extra = {
            ranking.board.documents[i]: 1
            for i in np.flatnonzero(members_of(ranking, "low_expertise"))
        }
    if not extra:
        raise InputError("No paper needs that.")
    undecided = conference_policy.managed_documents(actor).unsettled()
    if extra.keys().isdisjoint(undecided.values_list("identifier", flat=True)):
        raise InputError("Those papers are decided, so they get no more referees.")
    return extra


def _queue(proposal: Proposal) -> None:
    proposal.state, proposal.progress = State.WORKING, 0
    proposal.attempt += 1
    proposal.save()
    key = f"assign:{proposal.pk}:{proposal.attempt}"
    jobs.enqueue(
        "scoring.assign",
        key,
        lane=Job.Lane.LONG,
        proposal_id=str(proposal.pk),
        attempt=proposal.attempt,
    )


@transaction.atomic
def cancel(actor: Member, proposal: Proposal) -> str:
    proposal = own(lock(actor, Right.MATCH_REFEREES), proposal.pk, State.WORKING, State.READY)
    Proposal.objects.filter(pk=proposal.pk).update(state=State.CANCELLED)
    return "The proposal is cancelled."


@transaction.atomic
def solve_again(actor: Member, proposal: Proposal) -> str:
    _queue(
        own(
            lock(actor, Right.MATCH_REFEREES),
            proposal.pk,
            State.READY,
            State.CANCELLED,
            State.FAILED,
            State.UNDONE,
        )
    )
    return "Solving again, around your changes."


@transaction.atomic
def edit(actor: Member, proposal: Proposal, *, document: str, referee: str, keep: bool) -> None:
    """Add a pair, or lock one in; or else take it out."""
    actor = lock(actor, Right.MATCH_REFEREES)
    proposal = own(actor, proposal.pk, State.READY)
    paper, member = documents.named(actor, document), naming.named(actor, referee)
    if keep and proposal.role:
        roles.check_can_hold(paper, naming.on_committee(actor, referee))
        if paper.roles.filter(kind=proposal.role).exists():
            cause = (
                f"Paper {quoted(paper)} has its {proposal.holder}. To change that, use its page."
            )
            raise InputError(cause, option="document")
        proposal.pairs.filter(document=paper).exclude(origin=Origin.REMOVED).delete()
    elif keep:
        _check_can_add(paper, member)
    origin = Origin.ADDED if keep else Origin.REMOVED
    proposal.pairs.update_or_create(document=paper, referee=member, defaults={"origin": origin})
    # If it is being checked for applying, that starts again.
    Proposal.objects.filter(pk=proposal.pk).update(attempt=proposal.attempt + 1)


def _check_can_add(paper: Document, member: Member) -> None:
    assignments.check_can_review(paper, member)
    if paper.is_settled:
        cause = f"Paper {quoted(paper)} is decided. To ask for a review even so, use its page."
        raise InputError(cause, option="document")
    if paper.reviews.filter(referee=member).exists():
        raise InputError(f"{member} has had paper {quoted(paper)} already.", option="referee")


def apply(actor: Member, proposal: Proposal) -> str:
    return _act(actor, proposal, "apply", is_left=False).message


def undo(actor: Member, proposal: Proposal) -> str:
    """Take the assignments back, except those that a referee has begun."""
    return _act(actor, proposal, "undo", is_left=False).message


def start_acting(
    actor: Member, proposal: Proposal, action: str, *, is_left: bool = False
) -> Operation:
    """Apply or undo a proposal, or leave that to the worker if it is large or `is_left`."""
    size = policy.proposed_pairs(actor, proposal).values("document").distinct().count()
    is_left |= size > operations.MANY_PAPERS
    return _act(actor, proposal, action, is_left=is_left)


def _act(actor: Member, proposal: Proposal, action: str, *, is_left: bool) -> Operation:
    procedure = (ON_ROLES if proposal.role else LONG_ACTIONS)[action]
    return operations.start_or_do(actor, procedure, is_left, proposal=str(proposal.pk))


ACTIONS = {"apply": apply, "undo": undo, "cancel": cancel, "solve": solve_again}
LONG_ACTIONS: dict[str, type[Procedure]] = {"apply": Applying, "undo": Unapplying}
ON_ROLES: dict[str, type[Procedure]] = {"apply": GivingRoles, "undo": TakingRolesBack}
KINDS_OF_OPERATION = [each.kind for each in (*LONG_ACTIONS.values(), *ON_ROLES.values())]
