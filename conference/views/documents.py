from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from conference import policy
from conference.downloads import pdfs
from conference.downloads.reviews import reviews_download
from conference.forms.committee import DocumentForm, NewDocumentForm
from conference.models import Member
from conference.policy import Right
from conference.reads import editions
from conference.rules.staleness import StaleVersionError
from conference.services import documents
from conference.views.base import (
    document_or_404,
    member_required,
    refusal_as_message,
    refusal_in,
    right_required,
    search_of,
    show,
)


@require_safe
@member_required
def pdf(request: HttpRequest, viewer: Member, document: str) -> FileResponse:
    return pdfs.for_referees(document_or_404(viewer, document))


@require_safe
@member_required
def pdf_zip(request: HttpRequest, viewer: Member) -> StreamingHttpResponse:
    return pdfs.zip_for(viewer, search_of(request, viewer), own="all" not in request.GET)


@require_safe
@member_required
def reviews_csv(request: HttpRequest, viewer: Member) -> StreamingHttpResponse:
    return reviews_download(
        viewer, search_of(request, viewer), with_texts="scores" not in request.GET
    )


@right_required(Right.MANAGE_DOCUMENTS)
def add(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = NewDocumentForm(request, viewer)
    if form.is_valid():
        with refusal_in(form):
            document = documents.add(viewer, **form.cleaned_data)
            messages.success(request, f"Paper {document} is added. Assign its referees below.")
            return redirect(document)
    return show(request, viewer, "conference/paper_form.html", form=form)


@right_required(Right.EDIT_DOCUMENT)
def edit(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    paper = get_object_or_404(policy.managed_documents(viewer), identifier=document)
    form = DocumentForm(request, viewer, paper)
    if form.is_valid():
        edition = editions.of_document(viewer, paper)
        try:
            with refusal_in(form):
                return redirect(documents.update(viewer, paper, edition=edition, **form.changes()))
        except StaleVersionError:
            form.add_error(None, "Someone else saved this paper in the same moment. Save again.")
    return show(request, viewer, "conference/paper_form.html", form=form, paper=paper)


@require_POST
@right_required(Right.MANAGE_DOCUMENTS)
def remove(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    paper = document_or_404(viewer, document)
    with refusal_as_message(request):
        documents.remove(viewer, paper)
        messages.success(request, f"Paper {paper} is deleted.")
        return redirect("papers", viewer.conference.slug)
    return redirect(paper)
