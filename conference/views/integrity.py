"""The page of hints on integrity."""

from collections import Counter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from conference import policy
from conference.forms.committee import TwoMembersForm
from conference.models import Member
from conference.policy import Right
from conference.reads import integrity as found
from conference.services import integrity
from conference.views.base import (
    back,
    first_error,
    paged,
    refusal_as_message,
    right_required,
    show,
)
from fairchair.core.integrity.brevity import LEAST_USUAL

Kind = found.Kind
MOST_SUGGESTIONS = 500
# What each kind is called, and how it may have come about innocently.
WORDS: dict[str, tuple[str, str]] = {
    Kind.DUPLICATE_PAPERS: ("Near duplicates", "Authors may have submitted twice by mistake."),
    Kind.MUTUAL_BIDS: ("Bids on each other", "Colleagues in a small field do this innocently."),
    Kind.FEW_BIDS: ("Very few bids", "They may have run out of time."),
    Kind.COPIED_REVIEWS: ("Reviews that are alike", "A referee may reuse their own wording."),
    Kind.SHORT_REVIEW: (
        "Very short reviews",
        "The rest may be in the discussion. "
        f"None is short where the usual review has under {LEAST_USUAL} words.",
    ),
}


@right_required(Right.CHECK_INTEGRITY)
def overview(request: HttpRequest, viewer: Member) -> HttpResponse:
    if request.method == "POST":
        integrity.start(viewer)
        return redirect(request.path)
    latest = integrity.latest(viewer)
    hints = found.stored(latest.outcome) if latest else []
    counts = Counter(hint.kind for hint in hints)
    kind = asked if (asked := request.GET.get("kind")) in WORDS else next(iter(counts), "")
    page = paged(request, [hint for hint in hints if hint.kind == kind], 20)
    return show(
        request,
        viewer,
        "conference/integrity.html",
        operation=latest,
        kinds=[(name, label, counts[name]) for name, (label, _) in WORDS.items()],
        kind=kind,
        words=WORDS.get(kind or ""),
        is_cut_short=counts[kind or ""] == found.MOST_OF_A_KIND,
        page=page,
        hints=found.shown(viewer, page),
        apart=found.kept_apart(viewer),
        form=TwoMembersForm(),
        members=policy.invited_members(viewer).values_list("identifier", "name")[:MOST_SUGGESTIONS],
        hidden=len(policy.hidden_identifiers(viewer)),
    )


@require_POST
@right_required(Right.CHECK_INTEGRITY)
def keep_apart(request: HttpRequest, viewer: Member) -> HttpResponse:
    with refusal_as_message(request):
        if not (form := TwoMembersForm(request.POST)).is_valid():
            raise first_error(form)
        act = integrity.reunite if "undo" in request.POST else integrity.keep_apart
        messages.success(request, act(viewer, *form.cleaned_data.values()))
    return back(request, viewer)
