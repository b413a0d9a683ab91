"""The fields of a conference's review form: the built-in ones, and the chair's questions.

The page, REST, the offline form, the committee's view and the authors' all follow from this list.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conference.models import Audience, Conference, Document, Question
from conference.models.answers import Asked
from conference.models.prepared import NUMBER, Prepared
from conference.models.reviews import BUILT_IN
from conference.rules import answer_kinds, limits
from fairchair.core.errors import InputError
from fairchair.core.numbers import finite
from fairchair.core.scales import Scale
from fairchair.core.wording import number, quoted


@dataclass(frozen=True)
class ReviewField:
    key: str
    asked: Asked
    audience: str
    scale: Scale | None  # None for text
    decimals: bool  # whether a number may lie between two whole ones
    question: Question | None = None  # None for a built-in field
    is_of_another_round: bool = False  # than the paper's that it is listed for

    @property
    def label(self) -> str:
        return self.asked.label

    @property
    def store(self) -> str:
        """The column that holds the answer under `key`, or "" if `key` is a column itself."""
        return self.question.store if self.question else ""

    @property
    def is_asked(self) -> bool:
        return not (self.is_of_another_round or (self.question and self.question.retired))

    def is_in(self, answers: Mapping[str, Any]) -> bool:
        return self.key in self._holder(answers)

    def value_in(self, answers: Mapping[str, Any]) -> Any:
        """Return this field's answer: None for no number, and "" for no text."""
        value = self._holder(answers).get(self.key, None if self.scale else "")
        return answer_kinds.now(self.question, value) if self.question else value

    def text_in(self, answers: Mapping[str, Any]) -> str:
        """Return this field's answer as it is typed into a form."""
        value = self.value_in(answers)
        return number(value) if isinstance(value, float | int) else value or ""

    def _holder(self, answers: Mapping[str, Any]) -> Mapping[str, Any]:
        return dict(answers.get(self.store, {})) if self.store else answers

    def put(self, answers: dict[str, Any], value: Any) -> None:
        (answers.setdefault(self.store, {}) if self.store else answers)[self.key] = value

    def read(self, given: Any, *earlier: Mapping[str, Any]) -> Any:
        """Check an answer, and return it as it is stored.

        A decimal or a long text that is in the `earlier` answers may stay: a file, or an older
        setting or release, let it in.
        """
        if self.scale is None and self.question:
            kept = map(self.value_in, earlier)
            return answer_kinds.read(self.question, given, *kept, option=self.key) or ""
        if self.scale is None:
            text = given.replace("\r\n", "\n").strip()
            limit = replace(limits.ANSWER, what=quoted(self.label))
            limit.check(text, *map(self.value_in, earlier), option=self.key)
            return text
        value = on_scale(self.key, given, self.scale)
        if value and value % 1 and not self.decimals and value not in map(self.value_in, earlier):
            cause = f"The {self.key} {number(value)} must be a whole number in this conference."
            raise InputError(cause, option=self.key)
        return value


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


_QUESTIONS = Prepared(
    lambda conference: Question.objects.of_reviews().filter(conference=conference), NUMBER
)


def fields_of(conference: Conference) -> list[ReviewField]:
    """List the fields in the form's order, with the retired ones, whose answers stay readable."""
    fields = [_field(conference, key, asked) for key, asked in BUILT_IN.items()]
    fields += [field_of(conference, question) for question in _QUESTIONS.all(conference)]
    return sorted(fields, key=_place)


def for_paper(fields: Iterable[ReviewField], document: Document) -> list[ReviewField]:
    """Mark those of the fields that a paper's round does not ask. Their answers stay readable."""
    asking = (None, document.round_id)
    return [
        replace(f, is_of_another_round=True)
        if f.question and f.question.round_id not in asking
        else f
        for f in fields
    ]


def field_of(conference: Conference, question: Question) -> ReviewField:
    return _field(conference, question.key, _asked_by(question), question)


def _asked_by(question: Question) -> Asked:
    return Asked(
        question.label,
        question.label + " (required)" * question.required,
        audience=question.audience,
        scale="scale" if question.kind == Question.Kind.CRITERION else "",
        if_missing=f"{question.label} needs an answer." if question.required else "",
    )


def _field(
    conference: Conference, key: str, asked: Asked, question: Question | None = None
) -> ReviewField:
    audience = asked.audience or getattr(conference, asked.audience_setting)
    scale = getattr(conference, asked.scale) if asked.scale else None
    decimals = bool(scale and (conference.decimal_scores or _needs_decimals(scale)))
    return ReviewField(key, asked, audience, scale, decimals, question)


def _needs_decimals(scale: Scale) -> bool:
    """Tell whether the scale itself has fractions, as one from 0 to 1 does, or a step of 2.5."""
    values = [level.value for level in scale.levels] or [scale.low, scale.high]
    return (scale.is_unit and not scale.levels) or any(value % 1 for value in values)


def _place(field: ReviewField) -> tuple[bool, bool]:
    """Sort numbers before text, and the built-in remarks for the committee last."""
    is_text = field.scale is None
    return is_text, is_text and not field.question and field.audience != Audience.AUTHORS
