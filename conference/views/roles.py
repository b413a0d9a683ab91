"""Give a paper's roles, find and remind its referees, and approve its revision."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from conference import policy
from conference.forms.committee import RoleForm, StaffingForm
from conference.models import Member, PaperRole
from conference.policy import Right
from conference.reads import areas, candidates, naming
from conference.services import assignments, documents, mail, mailings, roles
from conference.views.assignments import warn_if_kept_apart
from conference.views.base import (
    back,
    document_or_404,
    first_error,
    member_required,
    own_address,
    posted,
    refusal_as_message,
    right_required,
    show,
)
from fairchair.core.errors import InputError
from fairchair.core.wording import listed


@require_POST
@right_required(Right.ASSIGN)
def give(request: HttpRequest, viewer: Member) -> HttpResponse:
    with refusal_as_message(request):
        if not (form := RoleForm(request.POST)).is_valid():
            raise first_error(form)
        name, kind = form.cleaned_data["referee"], form.cleaned_data["role"]
        paper = documents.named(viewer, form.cleaned_data["document"])
        role = roles.give(viewer, paper, kind, name, seen=request.POST.get("seen"))
        said = f"{role.member if role else 'Nobody'} is the {PaperRole.name_of(kind)}"
        opens = f" {PaperRole.WHAT_IT_OPENS[kind]}" if role else ""
        messages.success(request, f"{said} of paper {paper}.{opens}")
        if role:
            warn_if_kept_apart(request, viewer, paper, role.member)
    return back(request, viewer)


@right_required(Right.FIND_REFEREES)
def find_referee(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    """Suggest referees for a paper, and on a POST add one, perhaps in another's place."""
    papers = policy.overseen_documents(viewer).filter(identifier=document)
    paper, form = get_object_or_404(papers), StaffingForm(posted(request))
    afterwards = own_address(request.GET.get("next") or paper.get_absolute_url(), viewer)
    if request.method == "POST":
        with refusal_as_message(request):
            if not form.is_valid():
                raise first_error(form)
            referee, replaced = naming.askable(viewer, form.cleaned_data["referee"]), ""
            if key := form.cleaned_data["replaces"]:
                open_ones = policy.overseen_reviews(viewer).filter(document=paper).due()
                if (review := open_ones.filter(pk=key).first()) is None:
                    raise InputError("That review is no longer awaited, so nothing was done.")
                assignments.replace(viewer, review, referee)
                replaced = f", in place of {review.referee}"
            else:
                assignments.assign(viewer, paper, referee, by_hand=False)
            told = "" if mail.can_send() else " This site sends no mail, so tell them yourself."
            messages.success(request, f"{referee} is assigned to paper {paper}{replaced}.{told}")
            return redirect(afterwards)
    (standing,), words = areas.standings(viewer, papers), request.GET.get("q", "")
    replacing = (each for each in standing.awaited if str(each.pk) == request.GET.get("replace"))
    return show(
        request,
        viewer,
        "conference/find_referee.html",
        paper=paper,
        standing=standing,
        replacing=next(replacing, None),
        candidates=candidates.for_a_paper(viewer, paper, words),
        sees_all_loads=policy.can(viewer, Right.MATCH_REFEREES),
        afterwards=afterwards,
    )


@require_POST
@right_required(Right.FIND_REFEREES)
def remind(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Remind those who owe reviews of the posted papers, or only the posted referees."""
    papers, people = (
        [name.replace("\0", "") for name in request.POST.getlist(key)]
        for key in ("document", "referee")
    )
    with refusal_as_message(request):
        sent = mailings.remind(viewer, papers, people or None)
        if sent.recipients:
            reminded = listed([*map(str, sent.recipients)], 10)
            messages.success(request, f"A reminder is on its way to {reminded}.")
        if skipped := [f"{who} ({why})" for who, why in sent.excuses]:
            messages.warning(request, f"Not sent to {listed(skipped, 10)}.")
        elif not sent.recipients:
            messages.info(request, "No such review is awaited any more, so nobody was reminded.")
    return back(request, viewer)


@require_POST
@member_required
def approve(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    paper, is_approved = document_or_404(viewer, document), "withdraw" not in request.POST
    with refusal_as_message(request):
        roles.approve(viewer, paper, seen=request.POST.get("seen"), is_approved=is_approved)
        done = "is approved. A chair decides" if is_approved else "is no longer approved"
        messages.success(request, f"The revision of paper {paper} {done}.")
    return back(request, viewer)
