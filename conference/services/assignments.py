"""Who reviews a document."""

from django.db import transaction

from conference import policy
from conference.models import Author, Document, Member, Review
from conference.models.reviews import ReviewQuerySet
from conference.policy import Right
from conference.rules import authorship, decision_kinds, rounds, staleness
from conference.services import audit, checks
from conference.services.locks import lock
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

State = Review.State

NO_REQUEST = {"subreviewer_email": "", "subreviewer_name": ""}


def is_author(document: Document, member: Member) -> bool:
    authors = Author.objects.filter(submission__document=document)
    return bool(authorship.pairs(authors, Member.objects.filter(pk=member.pk)))


def is_in_conflict(document: Document, member: Member) -> bool:
    """Tell whether there is a conflict, even one that is not recorded for a subreviewer."""
    is_recorded = document.conflicts.filter(member=member).exists()
    return is_recorded or (member.is_subreviewer and is_author(document, member))


def check_no_conflict(document: Document, member: Member) -> None:
    if is_in_conflict(document, member):
        raise InputError(
            f"{member} is in conflict with paper {quoted(document)}.", option="referee"
        )


def check_can_review(document: Document, member: Member) -> None:
    """Refuse a paper that is out of the running, or a member who is out or in conflict."""
    if not document.is_running:
        state = decision_kinds.name_of(document.conference, document.decision).lower()
        cause = f"Paper {quoted(document)} is marked “{state}”, so it gets no new referee."
        raise InputError(cause, option="document")
    check_no_conflict(document, member)
    check_is_in(member)


def check_is_in(member: Member) -> None:
    if Member.objects.out().filter(pk=member.pk).exists():
        cause = f"{member} has declined or was removed. Invite them again first."
        raise InputError(cause, option="referee")


@transaction.atomic
def assign(
    actor: Member,
    document: Document,
    referee: Member,
    *,
    by_hand: bool = True,
    seen: str | None = None,
) -> Review:
    """Assign a referee. Doing so twice changes nothing, except to ask again one who declined.

    What is assigned `by_hand` is awaited even if the paper is decided. `seen` is the decision
    that the actor saw.
    """
    actor = lock(actor, Right.FIND_REFEREES, about=[document.pk])
    document = checks.still_among(policy.overseen_documents(actor), document)
    referee = checks.still_among(policy.askable_members(actor), referee)
    if not policy.manages(actor, document):
        _check_for_an_area_chair(actor, document, referee)
    check_can_review(document, referee)
    if document.is_settled:
        state = decision_kinds.name_of(document.conference, document.decision).lower()
        staleness.expect(seen, document.decision, f"Paper {document} is now marked “{state}”.")
    review, created = Review.objects.get_or_create(document=document, referee=referee)
    if review.returns_at:  # which its referee took, and is now theirs for good
        review.returns_at = None
        review.save(update_fields=["returns_at"])
    despite = by_hand and document.is_settled
    is_wanted_again = despite and review.state == State.ASSIGNED and not review.despite_decision
    if created or review.state == State.DECLINED or is_wanted_again:
        review.state, review.declined_because, review.despite_decision = State.ASSIGNED, "", despite
        review.save(update_fields=["state", "declined_because", "despite_decision"])
        audit.record(actor, "review.assigned", document, referee=referee.identifier)
    return review


def _check_for_an_area_chair(actor: Member, document: Document, referee: Member) -> None:
    """Refuse what only a chair may override, in words that name no decision and no cause."""
    if document.is_settled:
        raise InputError(f"Paper {quoted(document)} takes no more referees.", option="document")
    if referee == actor:
        raise InputError("You read its reviews, so only a chair can make you its referee.")
    is_free = policy.members_free_for(actor, document).filter(pk=referee.pk).exists()
    if not (is_free and rounds.Quotas(actor.conference).of(referee)):
        cause = f"{referee} cannot be given paper {quoted(document)}. Choose someone else."
        raise InputError(cause, option="referee")


@transaction.atomic
def replace(actor: Member, review: Review, referee: Member) -> Review:
    """Give an open assignment to another referee, or else change nothing."""
    actor = lock(actor, Right.FIND_REFEREES, about=[review.document_id])
    standing = policy.overseen_reviews(actor).exclude(state=State.DECLINED)
    if standing.filter(document=review.document_id, referee=referee).exists():
        raise InputError(f"{referee} has this paper already.", option="referee")
    made = assign(actor, review.document, referee)
    unassign(actor, review)
    return made


@transaction.atomic
def unassign(actor: Member, review: Review) -> None:
    actor = lock(actor, Right.FIND_REFEREES, about=[review.document_id])
    review = checks.still_among(policy.overseen_reviews(actor), review)
    if review.state == State.SUBMITTED:
        raise InputError(
            "This review is submitted. A chair can leave it out of the ranking instead."
        )
    if review.state == State.PASSED:
        raise InputError("Take the paper from their subreviewer first.")
    if review.state != State.ASSIGNED and not policy.manages(actor, review.document):
        raise InputError("This referee has answered, so only a chair can take them off.")
    audit.record(actor, "review.unassigned", review.document, referee=review.referee.identifier)
    release(review)


def release(review: Review) -> None:
    """End an open assignment. For other services. Anything written is kept, should it resume."""
    hand_back(review)
    end(Review.objects.filter(pk=review.pk))


def end(reviews: ReviewQuerySet) -> None:
    """Delete assignments, but close those that hold any writing. For other services."""
    reviews.hold_drafts()
    reviews.filter(draft__isnull=True, revisions=None).delete()
    reviews.update(state=State.DECLINED, **NO_REQUEST)


def hand_back(review: Review) -> None:
    """Return a subreviewer's paper to the referee who passed it on. For other services."""
    if review.passed_by_id:
        passed = review.document.reviews.filter(referee=review.passed_by_id, state=State.PASSED)
        passed.update(state=State.ASSIGNED, **NO_REQUEST)
        Review.objects.filter(pk=review.pk).update(passed_by=None)
        release_the_impossible(
            Review.objects.filter(document=review.document_id, referee=review.passed_by_id)
        )


def release_the_impossible(reviews: ReviewQuerySet) -> None:
    """End those of these assignments that their referee cannot do. For other services."""
    for review in reviews.impossible():
        release(review)
