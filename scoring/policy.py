"""The conference's policy, carried over to runs and decisions. It adds no rule of its own."""

from django.db.models import Exists, OuterRef, QuerySet

from conference import policy
from conference.models import Member
from scoring.models import Decision, Round, Run


def may_open(viewer: Member, run: Run) -> bool:
    """A run opens only for someone who may see all its inputs."""
    if run.conference_id != viewer.conference_id or not viewer.is_chair:
        return False
    return set(policy.ranking_scope(viewer).hidden) <= set(run.hidden)


def visible_decisions(viewer: Member) -> QuerySet[Decision]:
    policy.require_chair(viewer)
    return Decision.objects.filter(document__in=policy.visible_documents(viewer).values("pk"))


def visible_rounds(viewer: Member) -> QuerySet[Round]:
    decisions = visible_decisions(viewer).filter(round=OuterRef("pk"))
    return viewer.conference.rounds.filter(Exists(decisions))
