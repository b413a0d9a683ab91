"""The accepted papers as JSON, CSV or BibTeX, or as a zip with their files."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from django.http import StreamingHttpResponse

from conference.downloads import pdfs
from conference.downloads.responses import attachment, csv_download
from conference.models import Member, database
from conference.reads.proceedings import Accepted, described, documents
from conference.rules.paper_fields import questions_of
from fairchair.core.errors import InputError
from fairchair.core.wording import listed
from fairchair.formats import bibtex
from fairchair.formats.containers.writing import csv_chunks

FORMATS = ("json", "csv", "bib", "zip")
BATCH = 500

HEADER = (
    "paper",
    "title",
    "authors",
    "track",
    "topics",
    "abstract",
    "final",
    "file",
    "pages",
    "decision",
    "confirmed",
)


def accepted_download(viewer: Member, form: str) -> StreamingHttpResponse:
    found, name = documents(viewer), f"{viewer.conference.slug}-accepted.{form}"

    fields = questions_of(viewer.conference)
    header = [*HEADER, *(question.label for question in fields.values())]

    def papers() -> Iterator[Accepted]:
        streamed = iter(database.streamed(found, BATCH))
        while batch := list(islice(streamed, BATCH)):
            yield from described(viewer, batch)

    rows = (paper.cells(fields) for paper in papers())
    if form == "csv":
        return csv_download(name, header, rows)
    if form == "zip":
        table = csv_chunks(header, rows, excel=True)
        files = ((path, file.chunks()) for paper in papers() for path, file in paper.files)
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
