"""The accepted papers, for a programme or a publisher."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import Prefetch, QuerySet
from django.http import StreamingHttpResponse

from conference import pdfs, policy
from conference.downloads import attachment, csv_download
from conference.models import Document, Member, PaperFile, Version
from conference.models.documents import ACCEPT
from fairchair.core.errors import InputError
from fairchair.core.wording import listed
from fairchair.formats import bibtex
from fairchair.formats.people import Person, read_people
from fairchair.formats.tables import Cell, csv_chunks

FORMATS = ("json", "csv", "bib", "zip")
HEADER = ("paper", "title", "authors", "track", "topics", "abstract", "final", "file", "pages")


class Accepted(NamedTuple):
    document: Document
    people: list[Person]
    file: PaperFile | None
    is_final: bool

    @property
    def path(self) -> str:
        """In the zip. A paper still without its final version is set apart."""
        folder = "final" if self.is_final else "not-final"
        return (
            f"{folder}/{pdfs.neutral_name(self.document.conference, self.document)}"
            if self.file
            else ""
        )

    def to_dict(self) -> dict[str, Any]:
        document = self.document
        return {
            "document": document.identifier,
            "title": document.title,
            "authors": [person._asdict() for person in self.people],
            "track": document.track.name if document.track else None,
            "topics": document.topics,
            "abstract": document.abstract,
            "final": self.is_final,
            "file": self.path or None,
            "pages": self.file.pages if self.file else None,
        }

    def cells(self) -> list[Cell]:
        joined = {
            "authors": "; ".join(map(str, self.people)),
            "topics": "; ".join(self.document.topics),
            "final": "yes" if self.is_final else "no",
        }
        return list((self.to_dict() | joined).values())


def documents(viewer: Member) -> QuerySet[Document]:
    policy.require_leader(viewer)
    versions = policy.managed_versions(viewer).select_related("file")
    return (
        policy.managed_documents(viewer)
        .filter(decision=ACCEPT)
        .select_related("track", "file", "submission")
        .prefetch_related("conference", Prefetch("submission__versions", versions))
    )


def described(document: Document) -> Accepted:
    if not hasattr(document, "submission"):
        return Accepted(document, read_people(document.authors), None, False)
    versions = document.submission.versions.all()
    final = next((version for version in versions if version.kind == Version.Kind.FINAL), None)
    return Accepted(document, versions[0].people, (final or versions[0]).file, final is not None)


def download(viewer: Member, form: str) -> StreamingHttpResponse:
    found, name = documents(viewer), f"{viewer.conference.slug}-accepted.{form}"

    def papers() -> Iterator[Accepted]:
        return map(described, found.iterator(500))

    if form == "csv":
        return csv_download(name, HEADER, map(Accepted.cells, papers()))
    if form == "zip":
        table = csv_chunks(HEADER, map(Accepted.cells, papers()), excel=True)
        files = ((paper.path, pdfs.chunks_of(paper.file)) for paper in papers() if paper.file)
        return pdfs.zipped(name, chain([("accepted.csv", map(str.encode, table))], files))
    if form == "bib":
        chunks, kind = _bibtex(viewer, papers()), "application/x-bibtex; charset=utf-8"
    elif form == "json":
        chunks, kind = _json(papers()), "application/json"
    else:
        raise InputError(f"The formats are {listed(FORMATS)}.", option="format")
    return attachment(StreamingHttpResponse(chunks, content_type=kind), name)


def _bibtex(viewer: Member, papers: Iterable[Accepted]) -> Iterator[str]:
    conference = viewer.conference
    year = conference.year or (conference.final_deadline or conference.created_at).year
    for document, people, *_ in papers:
        key, names = f"{conference.slug}:{document}", [person.name for person in people]
        yield bibtex.inproceedings(key, document.title, names, conference.name, year)


def _json(papers: Iterable[Accepted]) -> Iterator[str]:
    yield '{"documents": ['
    for number, paper in enumerate(papers):
        yield f"{',' if number else ''}\n{json.dumps(paper.to_dict(), ensure_ascii=False)}"
    yield "]}\n"
