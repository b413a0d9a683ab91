"""The list of papers, with its columns, as CSV."""

from collections.abc import Iterator
from typing import Any

from django.http import StreamingHttpResponse

from conference.downloads.responses import csv_download
from conference.reads.columns import Column
from conference.reads.paper_list import PaperList
from fairchair.core.wording import number
from fairchair.formats.containers.writing import Cell

BATCH = 2000


def list_download(papers: PaperList) -> StreamingHttpResponse:
    keys = list(papers.ordered())
    papers.values(keys[:1])  # so that a column which cannot be had is refused before the first row

    def rows() -> Iterator[list[Cell]]:
        for start in range(0, len(keys), BATCH):
            for document, values in papers.rows(keys[start : start + BATCH]):
                yield [document.identifier, document.title, *map(_cell, values.values())]

    header = ["paper", "title", *map(_heading, papers.columns.values())]
    return csv_download(f"{papers.viewer.conference.slug}-papers.csv", header, rows())


def _heading(column: Column) -> str:
    return column.label + " by the model (high ones are too high)" * (column.look == "chance")


def _cell(value: Any) -> Cell:
    if value is True:  # a ticked box
        return "yes"
    return "; ".join(map(_words, value)) if isinstance(value, list) else value


def _words(value: Any) -> str:
    if isinstance(value, dict):  # a referee
        return f"{value['name']}" + (
            "" if value["score"] is None else f" ({number(value['score'])})"
        )
    return number(value) if isinstance(value, float) else str(value)
