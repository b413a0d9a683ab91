"""A referee's forms as one text file, to fill in with no connection."""

from collections.abc import Mapping
from typing import Any

from django.core.files import File
from django.db import transaction

from conference import policy
from conference.models import Conference, Member, Review
from conference.rules import review_terms
from conference.rules.review_fields import ReviewField, fields_of, for_paper
from conference.rules.staleness import StaleVersionError
from conference.services import reviews
from conference.services.locks import lock
from fairchair.core.errors import InputError
from fairchair.core.scales import Scale
from fairchair.core.wording import listed, number, quoted
from fairchair.formats import review_forms
from fairchair.formats.review_forms import Field, Form

MOST_BYTES = 10_000_000
READY = "Submit"
_YES, _NO = ("yes", "y"), ("no", "n", "")


def download(viewer: Member) -> str:
    own = policy.own_reviews(viewer).exclude(state=Review.State.PASSED).select_related("document")
    fields = _fields(viewer.conference)
    forms = [_form(review, fields) for review in own.order_by("document__sort_key")]
    return review_forms.write(viewer.conference.slug, forms)


def _fields(conference: Conference) -> list[ReviewField]:
    return sorted(fields_of(conference), key=lambda field: bool(field.question))


def _heading(field: ReviewField) -> str:
    return f"{field.question.kind.capitalize()}: {field.key}" if field.question else field.label


def _hint(field: ReviewField) -> str:
    steps = _steps(field.scale, field.decimals) if field.scale else ""
    if question := field.question:
        if question.choices:
            steps = f"One of: {', '.join(question.choices)}."
        readers = question.get_audience_display().lower()
        return f"{field.label}. {question.help} {steps} Read by: {readers}."
    return steps or f"For the {field.audience}."


def _steps(scale: Scale, decimals: bool) -> str:
    if labelled := [f"{number(step.value)} {step.label}" for step in scale.levels if step.label]:
        return f"One of: {', '.join(labelled)}."
    return f"{'From' if decimals else 'A whole number from'} {scale.describe()}."


def _form(review: Review, every: list[ReviewField]) -> Form:
    fields = [field for field in for_paper(every, review.document) if field.is_asked]
    filled = {_heading(f): Field(f.text_in(review.latest_answers), _hint(f)) for f in fields}
    is_in = review.state == Review.State.SUBMITTED and not review.draft
    filled[READY] = Field("yes" if is_in else "no", "yes submits it; no keeps it as a draft.")
    paper, seen = review.document, review_terms.mark(fields)
    return Form(paper.identifier, review.version, filled, paper.title, seen=seen)


@transaction.atomic
def upload(
    actor: Member, file: "File[bytes]", *, replace_newer: bool = False
) -> dict[str, list[str]]:
    """Take filled forms in, all or none. Return the papers `submitted` and the `drafts`."""
    actor, name = lock(actor), file.name or ""
    if file.size > MOST_BYTES:
        raise InputError("The file is too large to be review forms.", source=name)
    done: dict[str, list[str]] = {"submitted": [], "drafts": []}
    for form in review_forms.read(file.read(), name, actor.conference.slug):
        if not form.is_edited:
            continue
        try:
            done[_take(actor, form, replace_newer)].append(form.document)
        except InputError as error:
            cause = f"Paper {quoted(form.document)}: {error.cause} Nothing was saved."
            raise InputError(cause, source=f"{name}, line {form.line}") from None
    return done


def _take(actor: Member, form: Form, replace_newer: bool) -> str:
    review = policy.own_reviews(actor).filter(document__identifier=form.document).first()
    if review is None:
        raise InputError("It is not one of yours.")
    values = {heading: field.value for heading, field in form.fields.items()}
    ready = values.pop(READY, "").casefold()
    if ready not in (*_YES, *_NO):
        raise InputError(f"Under {READY}, write yes or no, not {quoted(ready)}.")
    save = reviews.submit if ready in _YES else reviews.save_draft
    answers = _answers(actor.conference, values)
    version = None if replace_newer else form.version
    try:
        save(actor, review, answers, version=version, seen=form.seen)
    except review_terms.ChangedTermsError as error:
        advice = "Download your forms again, and copy your answers into them."
        raise InputError(f"{error.cause} {advice}") from None
    except StaleVersionError:
        raise InputError(
            "Its review has changed since you downloaded this file. Look at it, and if the file "
            "should win, upload it again and say so."
        ) from None
    return "submitted" if ready in _YES else "drafts"


def _answers(conference: Conference, values: Mapping[str, str]) -> dict[str, Any]:
    fields = {_heading(field): field for field in _fields(conference)}
    answers: dict[str, Any] = {}
    for heading, value in values.items():
        if heading not in fields:
            known = listed(list(fields), most=20)
            raise InputError(f"The form has no field {quoted(heading)}. It has {known}.")
        fields[heading].put(answers, value)
    return answers
