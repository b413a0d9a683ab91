"""Passing a paper to a subreviewer.

A chair approves each request. Checking it at once would tell a referee who else reviews the
paper, and would let them show it to anyone.
"""

from django.db import transaction

from conference import policy
from conference.models import Member, Review
from conference.policy import Right
from conference.rules import staleness
from conference.services import assignments, audit, checks, invitations, members
from conference.services.locks import lock
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted


@transaction.atomic
def request(actor: Member, review: Review, *, email: str, name: str = "") -> None:
    actor = lock(actor, about=[review.document_id])
    review = checks.still_among(policy.own_reviews(actor), review)
    if review.state != Review.State.ASSIGNED or review.passed_by_id:
        raise InputError(
            "Only a paper that a chair gave you, and that is still to do, can be passed on."
        )
    review.subreviewer_email, review.subreviewer_name = checks.address(email), name[:200]
    review.save(update_fields=["subreviewer_email", "subreviewer_name"])
    audit.record(actor, "subreviewer.requested", review.document, email=review.subreviewer_email)


@transaction.atomic
def take_back(actor: Member, review: Review) -> None:
    """Take back a request for a subreviewer, or the paper from one who has yet to submit."""
    actor = lock(actor, about=[review.document_id])
    review = checks.still_among(policy.own_reviews(actor), review)
    if not review.subreviewer_email:
        return
    for passed in review.document.reviews.filter(passed_by=actor):
        if passed.state != Review.State.ASSIGNED:
            raise InputError("Your subreviewer has submitted, so the paper stays theirs.")
        assignments.release(passed)
    audit.record(actor, "subreviewer.taken_back", review.document, email=review.subreviewer_email)
    Review.objects.filter(pk=review.pk).update(**assignments.NO_REQUEST)


def _requested(actor: Member, review: Review, seen: str | None) -> Review:
    review = checks.still_among(policy.managed_reviews(actor), review)
    if review.state != Review.State.ASSIGNED or not review.subreviewer_email:
        raise InputError("This referee is not asking for a subreviewer.")
    asked = review.subreviewer_email
    staleness.expect(seen, asked, f"{review.referee} now asks for {asked} instead.")
    return review


@transaction.atomic
def approve(actor: Member, review: Review, seen: str | None = None) -> invitations.Invited:
    actor = lock(actor, Right.ASSIGN)
    review = _requested(actor, review, seen)
    if review.referee == actor and not policy.can(actor, Right.MANAGE_COMMITTEE):
        raise InputError("Another chair must approve your own request.")
    document = review.document
    if not document.is_running:
        raise InputError(f"Paper {quoted(document)} is out of the running.")
    member = members.subreviewer(actor, review.subreviewer_email, review.subreviewer_name)
    if (
        assignments.is_in_conflict(document, member)
        or document.reviews.filter(referee=member).exists()
    ):
        raise InputError(f"{member} has this paper already, or is in conflict with it.")
    Review.objects.create(
        document=document,
        referee=member,
        passed_by=review.referee,
        despite_decision=document.is_settled,
    )
    review.state = Review.State.PASSED
    review.save(update_fields=["state"])
    audit.record(
        actor,
        "subreviewer.approved",
        document,
        email=member.email,
        referee=review.referee.identifier,
    )
    if member.own_role != "subreviewer":
        return invitations.Invited(member, "")
    return invitations.send(actor, member, [document])


@transaction.atomic
def refuse(actor: Member, review: Review, seen: str | None = None) -> None:
    actor = lock(actor, Right.ASSIGN)
    review = _requested(actor, review, seen)
    audit.record(actor, "subreviewer.refused", review.document, email=review.subreviewer_email)
    Review.objects.filter(pk=review.pk).update(**assignments.NO_REQUEST)
