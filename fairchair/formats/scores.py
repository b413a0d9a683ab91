"""The one reader of score exports, behind the browser, REST, the command line and Python."""

import csv
import io
import os
from pathlib import Path
from typing import Any

from fairchair.core.errors import InputError
from fairchair.core.reviews import Document, Review, Reviews, decision_of
from fairchair.formats.reading import NO_HINTS, Hints, Reading


def read(path: str | os.PathLike[str], **hints: Any) -> Reviews:
    return examine(Path(path).read_bytes(), Path(path).name, Hints(**hints)).reviews


def examine(content: bytes, name: str, hints: Hints = NO_HINTS) -> Reading:
    items, documents = [], {}
    for row, cells in enumerate(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))), 2):
        try:
            document = cells.get("document") or cells["paper"]
            expertise = cells.get("expertise") or cells.get("confidence")
            score, level = float(cells["score"]), float(expertise) if expertise else None
            items.append(Review(document, cells["referee"], score, level, row=row))
        except (KeyError, ValueError):
            raise InputError("the row cannot be read.", source=name, row=row) from None
        decision = decision_of(cells.get("decision") or "")
        documents[document] = Document(cells.get("title") or "", decision)
    reviews = Reviews(items, documents, name)
    reviews.check_no_referee_twice()
    return Reading(reviews)


def examine_file(path: Path, hints: Hints = NO_HINTS) -> Reading:
    return examine(path.read_bytes(), path.name, hints)
