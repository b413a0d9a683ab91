"""A ranking as a download, the same from a page and from REST."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

from conference import policy
from conference.downloads.responses import XLSX, attachment
from conference.models import Member
from conference.policy import Right
from fairchair.core.arrays import Ints
from fairchair.core.decisions import key_of, word_of
from fairchair.core.errors import InputError
from fairchair.core.ranking import Ranking
from fairchair.core.wording import listed
from fairchair.formats import results
from fairchair.formats.containers.writing import csv_chunks, xlsx_bytes
from fairchair.formats.systems import hotcrp
from scoring.reads import listing

FORMATS = ("json", "csv", "xlsx", "hotcrp")


def as_json(viewer: Member, ranking: Ranking, chosen: Ints) -> dict[str, Any]:
    data = ranking.to_dict(chosen)
    return data if policy.can(viewer, Right.ANALYSE) else data | {"referees": []}


def download(
    viewer: Member, ranking: Ranking, chosen: Ints, form: str, *, excel: bool
) -> HttpResponseBase:
    """Send the chosen rows of a ranking as a file.

    `excel` gives a CSV file the byte order mark that Excel needs and programs dislike.
    """
    name = f"{viewer.conference.slug}-ranking"
    rows = listing.rows(viewer, ranking, chosen)
    header = [*results.RANKING_HEADER, "scores", "decision", "title", "track", "opinion"]
    cells = (
        [
            *results.ranking_cells(row.ranked),
            " / ".join(row.scores),
            key_of(row.decision),
            row.title,
            row.track,
            None if row.opinion is None else round(row.opinion, results.DIGITS),
        ]
        for row in rows
    )
    if form == "csv":
        chunks = csv_chunks(header, cells, excel=excel)
        return attachment(
            StreamingHttpResponse(chunks, content_type="text/csv; charset=utf-8"), f"{name}.csv"
        )
    if form == "xlsx":
        return attachment(HttpResponse(xlsx_bytes(header, cells, "Ranking"), XLSX), f"{name}.xlsx")
    if form == "json":
        chunks = _json_chunks(viewer, ranking, chosen)
        return attachment(StreamingHttpResponse(chunks, "application/json"), f"{name}.json")
    if form == "hotcrp":
        brief = [(row.ranked.document, row.ranked.rank, word_of(row.decision)) for row in rows]
        text = hotcrp.bulk_update(
            {document: rank for document, rank, _ in brief if rank},
            {document: decision for document, _, decision in brief if decision},
            _own_wordings(viewer),
        )
        return attachment(HttpResponse(text, "text/csv; charset=utf-8"), f"{name}-hotcrp.csv")
    raise InputError(f"The formats are {listed(FORMATS)}.", option="format")


def _own_wordings(viewer: Member) -> dict[str, str]:
    """Return the name that a file gave to each paper's decision, where that decision stands.

    A paper that was decided here gets the files' plainest name for its decision, if they have one.
    """
    columns = ("identifier", "decision", "worded_decision", "decision_wording")
    rows = list(policy.visible_documents(viewer).values_list(*columns))
    plain = {
        worded: name for *_, worded, name in rows if name.casefold() in (worded, f"{worded}ed")
    }
    return {
        paper: name if decision == worded else plain.get(word_of(decision), "")
        for paper, decision, worded, name in rows
    }


def _json_chunks(viewer: Member, ranking: Ranking, chosen: Ints) -> Iterator[str]:
    """Yield the JSON text of `as_json`, a batch of rows at a time."""
    head = as_json(viewer, ranking, chosen[:0])
    batches = np.array_split(chosen, len(chosen) // listing.BATCH + 1)
    referees: dict[str, Any] = {}
    yield '{"documents": ['
    for number, batch in enumerate(batches):
        part = as_json(viewer, ranking, batch)
        referees |= {row["referee"]: row for row in part["referees"]}
        yield "," * bool(number) + json.dumps(part["documents"])[1:-1]
    del head["documents"]
    head["referees"] = [referees[name] for name in ranking.board.referees if name in referees]
    yield "], " + json.dumps(head)[1:]
