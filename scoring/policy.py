"""The conference's policy, carried over to runs, decisions and meetings."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet

from conference import policy
from conference.models import Member
from conference.models.prepared import NUMBER, Prepared
from conference.policy import Right
from scoring.models import (
    Decision,
    DecisionBatch,
    Meeting,
    Proposal,
    ProposedPair,
    PublishedLeniency,
    Run,
    Vote,
)

Origin = ProposedPair.Origin
_MEETING = Prepared(lambda key: Meeting.objects.filter(conference=key), NUMBER)


def openable(viewer: Member, runs: Iterable[Run]) -> set[Run]:
    """Return those of the runs that the viewer may open.

    A run opens only for someone who may see all its inputs.
    """
    if not policy.can(viewer, Right.ANALYSE):
        return set()
    own = {run for run in runs if run.conference_id == viewer.conference_id and not run.is_brief}
    hidden = policy.unranked_keys(viewer) if own else set()
    return {run for run in own if not hidden or hidden.isdisjoint(run.inputs)}


def may_open(viewer: Member, run: Run) -> bool:
    return bool(openable(viewer, [run]))


def visible_decisions(viewer: Member) -> QuerySet[Decision]:
    policy.require(viewer, Right.DECIDE)
    return policy.about_managed_documents(viewer, Decision.objects.all())


def own_leniency(viewer: Member) -> PublishedLeniency | None:
    return PublishedLeniency.objects.filter(member=viewer).first()


def published_leniency(viewer: Member) -> QuerySet[PublishedLeniency]:
    """Return the published leniencies without their figures, which may rest on hidden reviews.

    It is for a chair to know whether leniency is published.
    """
    policy.require(viewer, Right.PUBLISH_LENIENCY)
    return PublishedLeniency.objects.filter(member__conference=viewer.conference).defer("row")


def visible_batches(viewer: Member) -> QuerySet[DecisionBatch]:
    decisions = visible_decisions(viewer).filter(batch=OuterRef("pk"))
    return viewer.conference.decision_batches.filter(Exists(decisions))


def kept_runs(viewer: Member) -> QuerySet[Run]:
    """Return the runs that the viewer's decisions rest on, and that they may open."""
    kept = Run.objects.filter(pk__in=visible_batches(viewer).values("run"))
    return kept.filter(pk__in=[run.pk for run in openable(viewer, kept.defer("data"))])


def own_proposals(viewer: Member) -> QuerySet[Proposal]:
    """Return the viewer's own proposals.

    A proposal rests on what its maker could see, so no other chair reads it.
    """
    policy.require(viewer, Right.MATCH_REFEREES)
    return viewer.proposals.defer("undo")


def proposed_pairs(viewer: Member, proposal: Proposal) -> QuerySet[ProposedPair]:
    pairs = policy.about_managed_documents(viewer, proposal.pairs.all())
    is_solved = proposal.progress == 1  # until when the solver's pairs are only partly stored
    return pairs.filter(origin__in=[Origin.ADDED, *[Origin.SOLVER] * is_solved])


def meeting_for(viewer: Member) -> Meeting | None:
    """Return the meeting that is under way, to a member of the committee.

    It holds only keys. What each follower learns of a paper is what they may see of it anyway.
    """
    return _MEETING.first(viewer.conference_id) if viewer.is_on_committee else None


def visible_votes(viewer: Member, meeting: Meeting) -> QuerySet[Vote]:
    """Return the votes on the present paper that the viewer may count.

    While the vote is open, only its chairs may. Who voted how is shown to nobody.
    """
    is_closed = meeting.voting == Meeting.Voting.CLOSED
    papers = (policy.visible_documents if is_closed else policy.managed_documents)(viewer)
    return meeting.standing_votes().filter(document__in=papers.filter(pk=meeting.key))
