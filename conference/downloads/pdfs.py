"""Sending PDFs, one at a time or as a zip."""

from collections.abc import Iterable
from uuid import UUID

from django.http import FileResponse, Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404

from conference import policy
from conference.downloads.responses import attachment
from conference.models import Conference, Document, Member, PaperFile, User, database
from conference.reads.search import Search
from conference.rules.file_names import neutral_name
from fairchair.formats.containers.archives import zip_chunks


def pdf(file: PaperFile, name: str) -> FileResponse:
    """Send a PDF, always as a download, with nothing in it allowed to run."""
    name = name if name.lower().endswith(".pdf") else f"{name}.pdf"
    response = FileResponse(file.content.open("rb"), content_type="application/pdf")
    response["Content-Security-Policy"] = "sandbox; default-src 'none'"
    return attachment(response, name)


def for_referees(document: Document) -> FileResponse:
    if document.file is None:
        raise Http404
    return pdf(document.file, neutral_name(document.conference, document))


def by_key(user: User, conference: Conference, key: UUID) -> FileResponse:
    """Send any version's PDF, found by its key, to its authors or its chairs."""
    allowed = policy.own_files(user)
    if viewer := policy.memberships(user).filter(conference=conference).first():
        allowed |= policy.managed_files(viewer)
    file = get_object_or_404(allowed, pk=key, submission__conference=conference)
    return pdf(file, file.name)


def zipped(name: str, files: Iterable[tuple[str, Iterable[bytes]]]) -> StreamingHttpResponse:
    return attachment(
        StreamingHttpResponse(zip_chunks(files), content_type="application/zip"), name
    )


def zip_for(viewer: Member, search: Search, *, own: bool) -> StreamingHttpResponse:
    """Send a zip of the PDFs that the viewer reviews or, unless `own`, of all that they see."""
    documents = (
        search.among(policy.visible_documents(viewer))
        .select_related("file")
        .defer("abstract", "file__metadata")
    )
    if own:
        documents = documents.filter(pk__in=policy.own_reviews(viewer).values("document"))
    files = (
        (neutral_name(viewer.conference, d), d.file.chunks())
        for d in database.streamed(documents, 500)
        if d.file
    )
    return zipped(f"{viewer.conference.slug}-papers.zip", files)
