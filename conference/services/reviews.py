"""A referee's own review, and a chair's say in whether it counts."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.http import Http404
from django.utils import dateformat, timezone

from conference import policy
from conference.models import Conference, Document, Member, PaperRole, Review, SentReview, prepared
from conference.models.reviews import BUILT_IN, UNASKED
from conference.policy import Right
from conference.rules import deadlines, limits, review_terms, revisions, staleness
from conference.rules.review_fields import ReviewField, fields_of
from conference.rules.staleness import StaleVersionError
from conference.services import assignments, audit, checks, digests, roles
from conference.services.answers import check_complete, merged
from conference.services.locks import as_of_now, lock, lock_conference
from fairchair.core.errors import InputError

Answers = Mapping[str, Any]  # one that is not given keeps its last saved value
_STANDING = ("state", "submitted_at", "version", "draft", "imported", "is_reopened")


@transaction.atomic
def save_draft(
    actor: Member, review: Review, answers: Answers, *, version: int | None = None, seen: str = ""
) -> Review:
    """Save without submitting. This works after the deadline too, so that no work is lost.

    A draft bears on nobody else, so it locks only its review, and not the conference.
    """
    is_new = review._state.adding
    review = _locked(actor, review) if is_new else _current(actor, review, actor.conference)
    as_of_now(actor, actor.conference)  # again, as the review's lock may have waited for an erasure
    fields = fields_of(actor.conference)
    given = merged(fields, review, answers)
    if given == review.latest_answers:  # as when the reply to a save was lost
        return review
    review_terms.check(seen, fields, review, given)
    _advance(review, version)
    review.draft = None if given == review.answers else given
    prepared.update(review, "draft", "version")
    return review


@transaction.atomic
def discard_draft(
    actor: Member, review: Review, answers: Answers, *, version: int | None = None, seen: str = ""
) -> Review:
    review = _locked(actor, review)
    if review.draft is None:
        return review
    _advance(review, version)
    review.draft = None
    prepared.update(review, "draft", "version")
    return review


@transaction.atomic
def submit(
    actor: Member, review: Review, answers: Answers, *, version: int | None = None, seen: str = ""
) -> Review:
    """Submit a review, or revise it. `seen` is the mark of the terms that its form showed."""
    review = _locked(actor, review)
    actor = review.referee
    fields = fields_of(actor.conference)
    given = merged(fields, review, answers)
    review_terms.check(seen, fields, review, given)
    return _conclude(actor, review, Review.State.SUBMITTED, given, version, fields)


@transaction.atomic
def abstain(
    actor: Member, review: Review, answers: Answers, *, version: int | None = None, seen: str = ""
) -> Review:
    """Conclude a review without a score. Whatever was written is kept for the referee."""
    review = _locked(actor, review)
    actor = review.referee
    no_numbers = {name: None for name, asked in BUILT_IN.items() if asked.scale}
    fields = fields_of(actor.conference)
    given = merged(fields, review, {**answers, **no_numbers})
    review_terms.check(seen, fields, review, given)
    review = _conclude(actor, review, Review.State.ABSTAINED, given, version)
    assignments.hand_back(review)
    return review


@transaction.atomic
def decline(actor: Member, review: Review, reason: str = "") -> None:
    """Give a paper back. It closes to the referee, and a chair can ask someone else."""
    review = _locked(actor, review)
    actor = review.referee
    if review.state != Review.State.ASSIGNED:
        raise InputError("You have answered already. You can abstain instead.")
    limits.REASON.check(reason, option="reason")
    _advance(review, None)
    review.state, review.declined_because = Review.State.DECLINED, reason
    review.save()
    assignments.hand_back(review)
    audit.record(actor, "review.declined", review.document, reason=reason)
    leading = actor.paper_roles.filter(document=review.document, kind=PaperRole.Kind.LEAD)
    roles.end(actor.conference, leading)


@transaction.atomic
def leave_out(actor: Member, review: Review, reason: str) -> None:
    if not reason.strip():
        raise InputError("Say why the review should not count.", option="reason")
    limits.REASON.check(reason, option="reason")
    _set_left_out(actor, review, reason.strip(), "review.left_out")


@transaction.atomic
def count_again(actor: Member, review: Review) -> None:
    _set_left_out(actor, review, "", "review.counted_again")


@transaction.atomic
def reopen(actor: Member, review: Review, is_open: bool = True, seen: str | None = None) -> None:
    """Let a referee submit once more although the deadline has passed, or take that back."""
    actor = lock(actor, Right.MODERATE_REVIEWS)
    review = checks.still_among(policy.managed_reviews(actor), review)
    if review.is_reopened == is_open:
        return
    if is_open:
        at = dateformat.format(review.submitted_at, "U u") if review.submitted_at else ""
        staleness.expect(seen, at, f"{review.referee} has submitted since.")
    if is_open and review.state in (Review.State.DECLINED, Review.State.PASSED):
        raise InputError("This referee does not have the paper any more.")
    Review.objects.filter(pk=review.pk).update(is_reopened=is_open)
    action = "review.reopened" if is_open else "review.locked_again"
    audit.record(actor, action, review.document, referee=review.referee.identifier)


def _set_left_out(actor: Member, review: Review, reason: str, action: str) -> None:
    actor = lock(actor, Right.MODERATE_REVIEWS)
    review = checks.still_among(policy.managed_reviews(actor).submitted(), review)
    review.left_out_because = reason
    review.save(update_fields=["left_out_because"])
    audit.record(actor, action, review.document, referee=review.referee.identifier, reason=reason)
    digests.refresh(actor.conference, review.document)


def _locked(actor: Member, review: Review) -> Review:
    return _current(actor, review, lock_conference(actor.conference_id, [review.document_id]))


def _current(actor: Member, review: Review, conference: Conference) -> Review:
    """Lock the actor's review, and return it as it is now, with them as its `referee`."""
    if not review.is_held:
        return _chosen(as_of_now(actor, conference), review.document)
    if (current := policy.own_review_locked(actor, review)) is None:
        as_of_now(actor, conference)  # which tells one who has lost their place
        raise Http404
    current.referee.conference = current.document.conference = conference
    return current


def _chosen(actor: Member, document: Document) -> Review:
    """Lock the review of a paper that the actor has chosen.

    Until it is submitted it is stored as a closed one. So nobody awaits it, it opens nothing once
    papers can no longer be chosen, and an assignment resumes it.
    """
    document.reviews.filter(referee=actor).hold_drafts()
    review = policy.review_to_write(actor, document.identifier)
    if review._state.adding:
        if Review.objects.filter(pk=review.pk).exists():  # as a merge has passed it on
            review.pk = uuid4()
        closed = {"state": Review.State.DECLINED, "declined_because": UNASKED}
        document.reviews.create(pk=review.pk, referee=actor, **closed)
        review._state.adding = False
    review.referee, review.document.conference = actor, actor.conference
    return review


def _advance(review: Review, version: int | None) -> None:
    """Count one more save, unless it would overwrite a version that its sender has not seen."""
    if version is not None and version != review.version:
        raise StaleVersionError
    review.version += 1


def _conclude(
    actor: Member,
    review: Review,
    state: str,
    answers: Answers,
    version: int | None,
    required: Sequence[ReviewField] = (),
) -> Review:
    is_unfinished = review.draft or review.imported or review.is_reopened
    is_the_same = (review.state, review.answers) == (state, answers) and not is_unfinished
    if is_the_same and not revisions.is_due_again(review):
        return review  # it is sent twice
    _advance(review, version)
    check_complete(required, review, answers)
    if review.state == Review.State.PASSED:
        raise InputError("Your subreviewer has this paper now.")
    if deadlines.is_closed(review):
        passed = deadlines.written(deadlines.of(review), actor.conference)
        raise InputError(f"The deadline passed on {passed}. Ask a chair for an extension.")
    if review.imported:  # what the file held is a version too
        review.revisions.create(answers=review.answers, at=review.submitted_at or timezone.now())
    before = {"score": review.score, "expertise": review.expertise}
    for name, value in answers.items():
        setattr(review, name, value)
    review.state, review.submitted_at, review.declined_because = state, timezone.now(), ""
    review.draft, review.imported, review.is_reopened = None, False, False
    after = {name: answers[name] for name in before}
    with prepared.together():
        prepared.update(review, *answers, *_STANDING, "declined_because")
        prepared.insert(SentReview(review=review, answers=review.answers))
        audit.record(actor, f"review.{state}", review.document, before=before, after=after)
    digests.refresh(actor.conference, review.document, is_fresh=True)
    return review
