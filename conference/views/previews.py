"""Read-only previews for chairs: the forms, and a paper as its authors see it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from conference import policy
from conference.forms.papers import FinalForm, PaperForm, SubmissionForm
from conference.forms.reviews import ReviewForm
from conference.models import Document, Member, Review
from conference.policy import Right
from conference.reads import authoring, rounds
from conference.rules import decision_kinds, phases
from conference.views.base import right_required, show, user_of


@require_safe
@right_required(Right.CONFIGURE)
def submission_form(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Show the form of a new submission or, given a `decision`, that of its final version."""
    conference, with_finals = viewer.conference, phases.with_final_versions(viewer.conference)
    kinds = [k for k in decision_kinds.kinds_of(conference) if k.decision in with_finals]
    chosen = next((kind for kind in kinds if kind.key == request.GET.get("decision")), None)
    form: PaperForm = (
        FinalForm(request, conference, None, chosen.decision)
        if chosen
        else SubmissionForm(request, user_of(request), conference, None)
    )
    context = {"form": form, "kinds": [k for k in kinds if not k.retired], "chosen": chosen}
    return show(request, viewer, "conference/previews/submission_form.html", **context)


@require_safe
@right_required(Right.CONFIGURE)
def review_form(request: HttpRequest, viewer: Member) -> HttpResponse:
    paper = Document(round=rounds.latest(viewer))
    form = ReviewForm(None, viewer.conference, Review(document=paper))
    return show(request, viewer, "conference/previews/review_form.html", form=form)


@require_safe
@right_required(Right.TELL_AUTHORS)
def as_authors(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Show a paper's page as its authors have it, less their drafts and their links."""
    name = request.GET.get("paper", "").replace("\0", "")
    found = get_object_or_404(policy.managed_submissions(viewer), document__identifier=name)
    context = authoring.page_of(found, policy.managed_versions(viewer).filter(submission=found))
    return show(request, viewer, "conference/previews/as_authors.html", **context)
