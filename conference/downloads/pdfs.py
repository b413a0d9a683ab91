"""Sending papers' files, one at a time or as a zip."""

from collections.abc import Iterable, Iterator
from itertools import chain
from uuid import UUID

from django.db.models import Q
from django.http import FileResponse, Http404, StreamingHttpResponse

from conference import policy
from conference.downloads.responses import attachment
from conference.models import Conference, Document, Member, PaperFile, User, database
from conference.reads import paper_answers
from conference.reads.search import Search
from conference.rules.file_names import neutral_name
from fairchair.formats.containers.archives import zip_chunks


def sent(file: PaperFile, name: str) -> FileResponse:
    """Send a file, always as a download, with nothing in it allowed to run."""
    kind = "application/pdf" if file.pages else "application/octet-stream"
    name += ".pdf" * bool(file.pages and not name.lower().endswith(".pdf"))
    response = FileResponse(file.content.open("rb"), content_type=kind)
    response["Content-Security-Policy"] = "sandbox; default-src 'none'"
    return attachment(response, name)


def for_referees(document: Document) -> FileResponse:
    if document.file is None:
        raise Http404
    return sent(document.file, neutral_name(document.conference, document))


def by_key(user: User, conference: Conference, key: UUID) -> FileResponse:
    """Send any version's file to its authors or its chairs, and a field's file to its readers."""
    allowed = policy.own_files(user)
    if viewer := policy.memberships(user).filter(conference=conference).first():
        allowed |= policy.managed_files(viewer)
    if file := allowed.filter(pk=key, submission__conference=conference).first():
        return sent(file, file.name)
    for name, file in _attached(viewer, Q(file=key)) if viewer else ():
        return sent(file, name)
    for name, file in _compared(viewer, key) if viewer else ():
        return sent(file, name)
    raise Http404


def _compared(viewer: Member, key: UUID) -> Iterator[tuple[str, PaperFile]]:
    """Yield this PDF, under a neutral name, if it is of a revision or of what that revises."""
    for paper in policy.open_documents(viewer).filter(submission__files=key):
        versions = policy.revised_versions(viewer, paper) or ()
        for word, version in zip(("before", "revised"), versions, strict=False):
            if version.file and version.file.pk == key:
                yield f"{word}-{neutral_name(viewer.conference, paper)}", version.file


def _attached(viewer: Member, which: Q) -> Iterator[tuple[str, PaperFile]]:
    """Yield the files in the fields that the viewer may read, under their neutral names."""
    answers = policy.visible_answers(viewer).filter(which).exclude(file=None)
    for own in paper_answers.among(viewer, answers).values():
        yield from ((each.value, each.file) for each in own if each.file)


def zipped(name: str, files: Iterable[tuple[str, Iterable[bytes]]]) -> StreamingHttpResponse:
    return attachment(
        StreamingHttpResponse(zip_chunks(files), content_type="application/zip"), name
    )


def zip_for(viewer: Member, search: Search, *, own: bool) -> StreamingHttpResponse:
    """Zip the files of the papers that the viewer reviews or, unless `own`, of all they see."""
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
    theirs = Q(**{f"{policy.ANSWERS_PAPER}__in": documents.order_by().values("pk")})
    attached = ((name, file.chunks()) for name, file in _attached(viewer, theirs))
    return zipped(f"{viewer.conference.slug}-papers.zip", chain(files, attached))
