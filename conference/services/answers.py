"""Checking a review's answers against the conference's form."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from conference.models import Conference, Question, Review
from fairchair.core.errors import InputError
from fairchair.core.numbers import finite
from fairchair.core.scales import Scale
from fairchair.core.wording import quoted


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


def merged(conference: Conference, review: Review, given: Mapping[str, Any]) -> dict[str, Any]:
    """Lay new answers over the last saved ones. A field retired meanwhile still takes one."""
    answers = review.latest_answers
    for name, scale in (("score", conference.scale), ("expertise", conference.expertise_scale)):
        if name in given:
            answers[name] = on_scale(name, given[name], scale)
    for name in given.keys() & {"text", "confidential"}:
        answers[name] = _lines(given[name])
    questions = {(q.store, q.key): q for q in conference.questions.all()}
    for store in given.keys() & {"criteria", "texts"}:
        answers[store] = dict(answers[store])
        for key, value in given[store].items():
            if (store, key) in questions:
                value = (
                    on_scale(key, value, conference.scale) if store == "criteria" else _lines(value)
                )
                answers[store][key] = value
            elif answers[store].get(key) != value:
                raise InputError(f"The form has no field {quoted(key)}.", option=store)
        answers[store] = {key: v for key, v in answers[store].items() if v not in (None, "")}
    return answers


def _lines(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def check_complete(conference: Conference, answers: Mapping[str, Any]) -> None:
    """Check what is about to be submitted. A draft may be older than the scale."""
    if on_scale("score", answers["score"], conference.scale) is None:
        raise InputError("Give a score, or else abstain.", option="score")
    on_scale("expertise", answers["expertise"], conference.expertise_scale)
    for question in conference.questions.filter(retired=False):
        answer = answers[question.store].get(question.key)
        if question.required and answer is None:
            raise InputError(f"{question.label} needs an answer.", option=question.key)
        if question.kind == Question.Kind.CRITERION:
            on_scale(question.key, answer, conference.scale)
