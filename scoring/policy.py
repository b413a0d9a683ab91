"""The conference's policy, carried over to runs and decisions. It adds no rule of its own."""

from django.db.models import Exists, OuterRef, QuerySet

from conference import policy
from conference.models import Member
from scoring.models import Decision, Proposal, ProposedPair, PublishedLeniency, Round, Run


def may_open(viewer: Member, run: Run) -> bool:
    """A run opens only for someone who may see all its inputs."""
    if run.conference_id != viewer.conference_id or not viewer.leads:
        return False
    others = viewer.conference.documents.exclude(
        pk__in=policy.ranked_documents(viewer).values("pk")
    )
    hidden = set(others.order_by().values_list("pk", flat=True))
    return not hidden or hidden.isdisjoint(run.inputs)


def visible_decisions(viewer: Member) -> QuerySet[Decision]:
    policy.require_manager(viewer)
    return Decision.objects.filter(document__in=policy.managed_documents(viewer).values("pk"))


def own_leniency(viewer: Member) -> PublishedLeniency | None:
    return PublishedLeniency.objects.filter(member=viewer).first()


def published_leniency(viewer: Member) -> QuerySet[PublishedLeniency]:
    """For a chair to know whether it is published. Its rows may rest on hidden reviews."""
    policy.require_chair(viewer)
    return PublishedLeniency.objects.filter(member__conference=viewer.conference).defer("row")


def visible_rounds(viewer: Member) -> QuerySet[Round]:
    decisions = visible_decisions(viewer).filter(round=OuterRef("pk"))
    return viewer.conference.rounds.filter(Exists(decisions))


def own_proposals(viewer: Member) -> QuerySet[Proposal]:
    """A proposal rests on what its maker could see, so no other chair reads it."""
    policy.require_chair(viewer)
    return viewer.proposals.defer("undo")


def proposed_pairs(viewer: Member, proposal: Proposal) -> QuerySet[ProposedPair]:
    pairs = proposal.pairs.filter(document__in=policy.managed_documents(viewer))
    return pairs.exclude(origin=ProposedPair.Origin.REMOVED)
