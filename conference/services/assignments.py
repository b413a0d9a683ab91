"""Who reviews a document, and who must not."""

from django.db import transaction

from conference import policy
from conference.models import Conflict, Document, Member, Review
from conference.services import audit, checks, digests
from conference.services.locks import lock, lock_as_chair
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted


@transaction.atomic
def assign(actor: Member, document: Document, referee: Member) -> Review:
    """Assign a referee. Doing so twice changes nothing."""
    actor = lock_as_chair(actor)
    document = checks.still_among(policy.visible_documents(actor), document)
    referee = checks.still_among(policy.visible_members(actor), referee)
    if document.conflicts.filter(member=referee).exists():
        message = f"{referee} is in conflict with paper {quoted(document)}."
        raise InputError(message, option="referee")
    review, created = Review.objects.get_or_create(document=document, referee=referee)
    if created:
        audit.record(actor, "review.assigned", document, referee=referee.identifier)
    return review


@transaction.atomic
def unassign(actor: Member, review: Review) -> None:
    actor = lock_as_chair(actor)
    review = checks.still_among(policy.visible_assignments(actor), review)
    if review.state == Review.State.SUBMITTED:
        raise InputError("This review is submitted. You can leave it out of the ranking instead.")
    if review.draft:
        raise InputError(f"{review.referee} has a draft, which would be lost. Ask them to abstain.")
    audit.record(actor, "review.unassigned", review.document, referee=review.referee.identifier)
    review.delete()


@transaction.atomic
def declare_conflict(actor: Member, identifier: str, member: Member) -> Conflict:
    """Anyone can declare their own conflict, and a chair anyone's. Their review stops counting."""
    actor = lock(actor)
    documents = policy.declarable_documents(actor)
    if member != actor:
        policy.require_chair(actor)
        member = checks.still_among(policy.visible_members(actor), member)
        documents = policy.visible_documents(actor)
    document = documents.filter(identifier=identifier.strip()).first()
    if document is None:
        raise InputError(f"There is no paper {quoted(identifier)}.", option="document")
    conflict, created = Conflict.objects.get_or_create(document=document, member=member)
    if created:
        unstarted = {"state": Review.State.ASSIGNED, "draft__isnull": True}
        document.reviews.filter(referee=member, **unstarted).delete()
        audit.record(actor, "conflict.declared", document, member=member.identifier)
        digests.refresh(actor.conference, document)
    return conflict


@transaction.atomic
def lift_conflict(actor: Member, conflict: Conflict) -> None:
    """Only a chair lifts a conflict. Lifting their own is logged as such, for the other chairs."""
    actor = lock_as_chair(actor)
    conflict = checks.still_among(policy.visible_conflicts(actor), conflict)
    document, member = conflict.document, conflict.member
    conflict.delete()
    action = "conflict.lifted_own" if member == actor else "conflict.lifted"
    audit.record(actor, action, document, member=member.identifier)
    digests.refresh(actor.conference, document)
