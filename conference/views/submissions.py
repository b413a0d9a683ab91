"""The chairs' pages for the call, submissions, releases and accepted papers."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from conference import policy
from conference.downloads.accepted import accepted_download
from conference.forms.submissions import CallForm, ExtensionForm, ReleaseForm
from conference.letters.authors import kind_for
from conference.models import Member, Need, Release
from conference.policy import Right
from conference.reads import authoring, proceedings, queries
from conference.reads.news import revised as revised_documents
from conference.rules import decision_kinds, parts, phases
from conference.rules.revisions import after_the_decision
from conference.services import coauthors, conferences, extensions, mail, releases
from conference.views.base import (
    first_error,
    in_turn,
    paged,
    posted,
    refusal_as_message,
    refusal_in,
    right_required,
    search_of,
    show,
)
from conference.views.operations import follow, latest_of
from conference.views.uploads import take_in
from fairchair.core.decisions import key_of


@right_required(Right.CONFIGURE)
@in_turn
def call_settings(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = CallForm(posted(request), viewer.conference, vars(viewer.conference))
    if form.is_valid():
        with refusal_in(form):
            conferences.update(viewer, **form.cleaned_data)
            messages.success(request, "The call is saved.")
            return redirect(request.path)
    has_finals = parts.has_final_versions(viewer.conference)
    return show(
        request, viewer, "conference/call_settings.html", form=form, has_final_versions=has_finals
    )


@right_required(Right.TELL_AUTHORS)
def overview(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = ExtensionForm(posted(request), viewer.conference, {"document": request.GET.get("paper")})
    if form.is_valid():
        with refusal_in(form):
            found = extensions.extend(viewer, **form.cleaned_data)
            is_mailed = mail.can_send() and viewer.conference.mail_changes
            told = "Its authors get a mail." if is_mailed else "Tell its authors."
            messages.success(request, f"The deadline for {found} is saved. {told}")
            return redirect(request.path)
    documents = (search := search_of(request, viewer)).among(queries.documents(viewer))
    if "unfinished" in request.GET:
        documents = documents.filter(file=None)
    page = paged(request, authoring.listed(viewer, documents))
    return show(
        request,
        viewer,
        "conference/submissions.html",
        search=search,
        form=form,
        page=page,
        has_pdfs=viewer.conference.pdf_need != Need.OFF,
    )


@right_required(Right.MANAGE_DOCUMENTS)
def upload(request: HttpRequest, viewer: Member) -> HttpResponse:
    return take_in(request, viewer, "papers")


@right_required(Right.TELL_AUTHORS)
def release(request: HttpRequest, viewer: Member) -> HttpResponse:
    decisions = queries.decisions_among(policy.managed_documents(viewer))
    names = {key_of(each): decision_kinds.name_of(viewer.conference, each) for each in decisions}
    form = ReleaseForm(request.GET, names)
    news, search = releases.Preview(viewer), search_of(request, viewer)
    with refusal_as_message(request):
        if not form.is_valid():
            raise first_error(form)
        choice = form.choice()
        if search.is_narrow:
            choice["names"] = releases.found_by(search, **choice)
        if request.method == "POST":
            seen = request.POST.get("seen", "").replace("\0", "") or "-"
            begun = releases.start(viewer, **choice, seen=seen)
            return follow(request, begun, request.get_full_path())
        news = releases.preview_of(viewer, **choice)
    if request.method == "POST":
        return redirect(request.get_full_path())
    page = paged(request, news.papers)
    shown = news.releases(page.object_list)
    revised = revised_documents(viewer).order_by("sort_key").values_list("identifier", flat=True)
    late = after_the_decision(policy.managed_documents(viewer), viewer.conference)
    return show(
        request,
        viewer,
        "conference/release.html",
        form=form,
        news=news,
        search=search,
        page=page,
        shown=shown,
        left_out=[name for name in revised if name not in news.found.news],
        revised_late={*late.values_list("identifier", flat=True)}.intersection(news.papers),
        **latest_of(viewer, releases.Releasing.kind),
    )


@right_required(Right.TELL_AUTHORS)
def preview(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    """Show what one paper's authors see now or, given a `kind` of release, would see and get."""
    found = get_object_or_404(policy.managed_submissions(viewer), document__identifier=document)
    shown, copies = found.release, None
    if (kind := request.GET.get("kind")) in Release.Kind.values:
        with refusal_as_message(request):
            news = releases.preview_of(viewer, str(kind), [document])
            for shown in news.releases():
                copies = news.copies(shown)
    return show(
        request,
        viewer,
        "conference/preview.html",
        submission=found,
        release=shown,
        copies=copies,
        links=coauthors.links(viewer, found),
        letter=shown and kind_for(shown),
        own_letter=shown and decision_kinds.kind_of(viewer.conference, shown.decision),
    )


@right_required(Right.FOLLOW_PROGRESS)
def accepted(request: HttpRequest, viewer: Member) -> HttpResponseBase:
    if form := request.GET.get("format"):
        with refusal_as_message(request):
            return accepted_download(viewer, form)
    page = paged(request, proceedings.documents(viewer))
    rows = proceedings.described(viewer, page)
    return show(
        request,
        viewer,
        "conference/accepted.html",
        page=page,
        rows=rows,
        with_finals=phases.with_final_versions(viewer.conference),
    )
