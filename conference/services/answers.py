"""Check a review's answers against the conference's form."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from conference.models import Review
from conference.models.reviews import STORES
from conference.rules.review_fields import ReviewField, for_paper
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted


def merged(
    fields: Sequence[ReviewField], review: Review, given: Mapping[str, Any]
) -> dict[str, Any]:
    """Lay new answers over the last saved ones. A field retired meanwhile still takes one."""
    answers = deepcopy(review.latest_answers)
    for field in fields:
        if field.is_in(given):
            value = field.read(field.value_in(given), review.answers, review.latest_answers)
            field.put(answers, value)
    known = {(field.store, field.key) for field in fields}
    for store in STORES:
        for key, value in given.get(store, {}).items():
            if (store, key) not in known and answers[store].get(key) != value:
                raise InputError(f"The form has no field {quoted(key)}.", option=store)
        answers[store] = {key: v for key, v in answers[store].items() if v not in (None, "")}
    return answers


def check_complete(
    fields: Sequence[ReviewField], review: Review, answers: Mapping[str, Any]
) -> None:
    """Check what is about to be submitted. A draft may be older than the scale."""
    for field in (field for field in for_paper(fields, review.document) if field.is_asked):
        value = field.value_in(answers)
        if field.scale:
            value = field.read(value, review.answers)
        if field.asked.if_missing and value in (None, ""):
            raise InputError(field.asked.if_missing, option=field.key)
