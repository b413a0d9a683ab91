"""The chairs' pages for building the review form and the submission form."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from conference.forms.questions import PaperPartsForm, QuestionForm
from conference.models import Member, Question
from conference.policy import Right
from conference.reads import lacking
from conference.rules import decision_kinds
from conference.rules.paper_fields import conditions_of, questions_of
from conference.services import conferences, presets, questions
from conference.views.base import (
    in_turn,
    posted,
    refusal_as_message,
    refusal_in,
    right_required,
    show,
)
from fairchair.core.wording import quoted

Form = Question.Form


def _question_form(viewer: Member, form: str, key: UUID | None, data: Any) -> QuestionForm:
    chosen = get_object_or_404(viewer.conference.questions, form=form, pk=key) if key else None
    return QuestionForm(data, viewer.conference, form, chosen)


def _save_field(request: HttpRequest, viewer: Member, of: str, form: QuestionForm) -> bool:
    if form.is_valid():
        with refusal_in(form):
            if form.question:
                saved = questions.update(viewer, form.question, **form.cleaned_data)
            else:
                saved = questions.add(viewer, form=of, **form.cleaned_data)
            messages.success(request, f"The field {quoted(saved)} is saved.")
            return True
    return False


@right_required(Right.CONFIGURE)
@in_turn
def review_form(request: HttpRequest, viewer: Member, question: UUID | None = None) -> HttpResponse:
    form = _question_form(viewer, Form.REVIEW, question, posted(request))
    if _save_field(request, viewer, Form.REVIEW, form):
        return redirect("form", viewer.conference.slug)
    return show(
        request,
        viewer,
        "conference/form_builder.html",
        form=form,
        questions=viewer.conference.questions.of_reviews(),
        presets={} if conferences.may_have_scores(viewer) else presets.PRESETS,
    )


@right_required(Right.CONFIGURE)
@in_turn
def submission_form(
    request: HttpRequest, viewer: Member, question: UUID | None = None
) -> HttpResponse:
    conference, is_of_parts = viewer.conference, "parts" in request.POST
    parts = PaperPartsForm(posted(request) if is_of_parts else None, initial=vars(conference))
    form = _question_form(
        viewer, Form.SUBMISSION, question, None if is_of_parts else posted(request)
    )
    if parts.is_valid():
        conferences.update(viewer, **parts.cleaned_data)
        messages.success(request, "The form is saved.")
    if parts.is_valid() or _save_field(request, viewer, Form.SUBMISSION, form):
        return redirect("submission-fields", conference.slug)
    fields, missing = questions_of(conference), lacking.by_field(viewer)
    names = {kind.key: kind.label for kind in decision_kinds.kinds_of(conference)}
    return show(
        request,
        viewer,
        "conference/submission_builder.html",
        form=form,
        parts=parts,
        rows=[
            (each, conditions_of(each, fields), [names.get(key) for key in each.decisions])
            for each in fields.values()
        ],
        missing=[(key, fields.get(key), len(papers)) for key, papers in missing.items() if papers],
    )


@require_POST
@right_required(Right.CONFIGURE)
def form_options(request: HttpRequest, viewer: Member) -> HttpResponse:
    with refusal_as_message(request):
        if request.POST.get("preset") in presets.PRESETS:
            presets.apply(viewer, request.POST["preset"])
            messages.success(request, "The form has that preset’s scales and criteria now.")
        elif "rank_on" in request.POST:
            questions.rank_on_criteria(viewer, request.POST["rank_on"] == "criteria")
    return redirect("form", viewer.conference.slug)
