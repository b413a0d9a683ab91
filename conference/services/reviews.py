"""A referee's own review, and a chair's say in whether it counts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from conference import policy
from conference.models import Conference, Member, Review
from conference.services import audit, checks, digests
from conference.services.locks import lock, lock_as_chair
from fairchair.core.errors import InputError
from fairchair.core.numbers import finite
from fairchair.core.scales import Scale
from fairchair.core.wording import quoted


class StaleVersionError(Exception):
    """The review was saved from somewhere else since the caller read it."""

    def __init__(self, current: Review) -> None:
        super().__init__("This review has changed since you loaded it. Load it again.")
        self.current = current


@transaction.atomic
def save_draft(
    actor: Member, review: Review, answers: Mapping[str, Any], *, version: int | None = None
) -> Review:
    actor = lock(actor)
    review = _editable(actor, review, version)
    review.draft = (review.draft or {}) | _checked(actor.conference, answers)
    review.save()
    return review


@transaction.atomic
def submit(
    actor: Member, review: Review, answers: Mapping[str, Any], *, version: int | None = None
) -> Review:
    """Submit a review, or revise it. An answer that is not given keeps its last saved value."""
    actor = lock(actor)
    review = _editable(actor, review, version)
    given = _checked(actor.conference, review.latest_answers | dict(answers))
    if given["score"] is None:
        raise InputError("Give a score, or else abstain.", option="score")
    return _conclude(actor, review, Review.State.SUBMITTED, given)


@transaction.atomic
def abstain(
    actor: Member, review: Review, answers: Mapping[str, Any], *, version: int | None = None
) -> Review:
    """Give no score. Whatever was written is kept for the referee."""
    actor = lock(actor)
    review = _editable(actor, review, version)
    given = review.latest_answers | dict(answers) | {"score": None, "expertise": None}
    return _conclude(actor, review, Review.State.ABSTAINED, _checked(actor.conference, given))


@transaction.atomic
def leave_out(actor: Member, review: Review, reason: str) -> None:
    if not reason.strip():
        raise InputError("Say why the review should not count.", option="reason")
    _set_left_out(actor, review, reason.strip(), "review.left_out")


@transaction.atomic
def count_again(actor: Member, review: Review) -> None:
    _set_left_out(actor, review, "", "review.counted_again")


def _set_left_out(actor: Member, review: Review, reason: str, action: str) -> None:
    actor = lock_as_chair(actor)
    review = checks.still_among(policy.visible_reviews(actor), review)
    review.left_out_because = reason
    review.save(update_fields=["left_out_because"])
    audit.record(actor, action, review.document, referee=review.referee.identifier, reason=reason)
    digests.refresh(actor.conference, review.document)


def _editable(actor: Member, review: Review, version: int | None) -> Review:
    current = checks.still_among(policy.own_reviews(actor), review)
    if version is not None and version != current.version:
        raise StaleVersionError(current)
    current.version += 1
    return current


def _conclude(actor: Member, review: Review, state: str, answers: Mapping[str, Any]) -> Review:
    before = [review.score, review.expertise]
    for name, value in answers.items():
        setattr(review, name, value)
    review.state, review.submitted_at = state, timezone.now()
    review.draft, review.imported = None, False
    review.save()
    after = [review.score, review.expertise]
    audit.record(actor, f"review.{state}", review.document, before=before, after=after)
    digests.refresh(actor.conference, review.document)
    return review


def _checked(conference: Conference, answers: Mapping[str, Any]) -> dict[str, Any]:
    checked = {name: answers[name] for name in Review.ANSWERS if name in answers}
    for name, scale in (("score", conference.scale), ("expertise", conference.expertise_scale)):
        if name in checked:
            checked[name] = on_scale(name, checked[name], scale)
    return checked


def on_scale(name: str, given: Any, scale: Scale) -> float | None:
    """Read a number, or a label of the scale."""
    if given is None or given == "":
        return None
    value = finite(given)
    if value is None and isinstance(given, str):
        value = scale.value_of(given)
    if value is None:
        raise InputError(f"The {name} {quoted(given)} is not a number.", option=name)
    if not scale.allows(np.array([value]))[0]:
        refusal = scale.refusal(name, value)
        raise InputError(refusal[0].upper() + refusal[1:], option=name)
    return value + 0.0  # never -0.0
