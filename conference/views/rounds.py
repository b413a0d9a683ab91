"""The page on which chairs follow the rounds of reviewing, and start another."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from conference import policy
from conference.forms.rounds import RoundForm
from conference.models import Edit, Member, Round
from conference.policy import Right
from conference.reads.rounds import latest, lines
from conference.services import rounds
from conference.views.base import (
    in_turn,
    posted,
    refusal_as_message,
    refusal_in,
    right_required,
    show,
)

UNDECIDED = "dec:none OR dec:pending"


@right_required(Right.FOLLOW_PROGRESS)
@in_turn
def overview(request: HttpRequest, viewer: Member, round_key: UUID | None = None) -> HttpResponse:
    conference = viewer.conference
    chosen = get_object_or_404(policy.known_rounds(viewer), pk=round_key) if round_key else None
    form = RoundForm(posted(request), conference, chosen)
    if chosen and "remove" in request.POST:
        with refusal_as_message(request):
            rounds.remove(viewer, chosen)
        return redirect("rounds", conference.slug)
    if form.is_valid():
        with refusal_in(form):
            saved = rounds.save(viewer, chosen, **form.cleaned_data)
            messages.success(request, f"The round {saved} is saved.")
            here = reverse("rounds", args=[conference.slug])
            return redirect(here if chosen else _preview_of_moving(request, saved, here))
    context = {
        "lines": lines(viewer),
        "latest": latest(viewer),
        "chosen": chosen,
        "form": form,
        "undecided": UNDECIDED,
    }
    return show(request, viewer, "conference/rounds.html", **context)


def _preview_of_moving(request: HttpRequest, new: Round, afterwards: str) -> str:
    """Return the address that previews moving the selected papers, or else the undecided ones."""
    asked = request.GET.copy()
    asked.setdefault("q", UNDECIDED)
    for name, value in {
        "kind": Edit.Kind.ROUND,
        "round": new.name,
        "preview": "",
        "next": afterwards,
    }.items():
        asked[name] = value
    return reverse("edit", args=[new.conference.slug], query=asked)
