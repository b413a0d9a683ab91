"""Write the rows of an unopened conference, or delete them, in transactions that hold nobody up."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.db import models, transaction
from django.utils import timezone

from conference.models import Conference, Document, PaperFile, Submission, database
from conference.models.participants import Participant
from conference.services import digests, files, locks, moving_in, operations, search_texts, steps
from fairchair.site import memory
from fairchair.site.transfer.tables import exported_tables

FEWEST_ROWS = 20  # in a transaction, whose own cost may be all that a step has
Model = type[models.Model]


class Writer:
    """A writer of tables in their order. A PDF waits until a row has said whose it is."""

    def __init__(self, pdfs: Sequence[PaperFile]) -> None:
        self._unwritten = set(pdfs)
        self._postponed: list[tuple[Model, str, list[tuple[Any, PaperFile]]]] = []

    def write(self, model: Model, rows: Sequence[Any]) -> None:
        owned = [pdf for pdf in self._unwritten if pdf.submission_id]
        _in_turns(PaperFile, owned, database.insert_objects)
        self._unwritten.difference_update(owned)
        for link in model._meta.concrete_fields:
            if link.related_model is PaperFile:
                self._postpone(model, link.name, rows)
        _in_turns(model, rows, partial(_insert, model))

    def _postpone(self, model: Model, link: str, rows: Sequence[Any]) -> None:
        early = [(row, pdf) for row in rows if (pdf := getattr(row, link)) in self._unwritten]
        for row, _ in early:
            setattr(row, link, None)
        self._postponed.append((model, link, early))

    def finish(self, conference: Conference) -> None:
        """Link to the PDFs that came late, and make what is derived from the rows."""
        if self._unwritten:
            raise ValueError("a PDF belongs to no version")
        for model, link, early in self._postponed:
            for row, pdf in early:
                setattr(row, link, pdf)
            update = partial(model._default_manager.bulk_update, fields=[link])
            _in_turns(model, [row for row, _ in early], update)
        locks.note_growth()
        _in_turns(Document, _keys(Document, conference.pk), _derive)


def _insert(model: Model, rows: Sequence[Any]) -> None:
    if issubclass(model, Participant):
        rows = [moving_in.veiled(row) for row in rows]
    if rows[0].pk:
        database.insert_objects(rows)
    else:  # which is slower, but learns their keys
        model._default_manager.bulk_create(rows)


def _derive(keys: Sequence[int]) -> None:
    documents = Document.objects.filter(pk__in=keys)
    search_texts.refresh(documents)
    digests.fill_in(documents)


def discard(conference_id: int) -> None:
    """Delete a conference with its files, unless it has opened."""
    if moving_in.abandon(conference_id):
        for model in reversed([table.model for table in exported_tables().values()]):
            _in_turns(model, _keys(model, conference_id), partial(_delete, model))
        Conference.objects.filter(pk=conference_id).delete()


def sweep() -> None:
    """Delete what is left of imports that were killed."""
    old = moving_in.unopened().filter(created_at__lt=timezone.now() - operations.LIFETIME)
    for key in list(old.values_list("pk", flat=True)):
        discard(key)


def _delete(model: Model, keys: Sequence[Any]) -> None:
    if model is Submission:
        files.delete_after_commit(PaperFile.objects.filter(submission__in=keys))
    model._default_manager.filter(pk__in=keys).delete()


def _keys(model: Model, conference_id: int) -> list[Any]:
    """List the keys of a conference's rows, by the shortest chain of links that every row has."""
    chains: deque[tuple[Any, list[str]]] = deque([(model, [])])
    while chains:
        end, names = chains.popleft()
        if end is Conference:
            rows = model._default_manager.filter(**{"__".join(names): conference_id})
            return list(rows.order_by().values_list("pk", flat=True))
        links = (field for field in end._meta.concrete_fields if field.is_relation)
        chains.extend((link.related_model, [*names, link.name]) for link in links if not link.null)
    return []  # they go with the conference


def _in_turns(model: Model, rows: Sequence[Any], work: Callable[[Sequence[Any]], object]) -> None:
    """Work through rows in transactions of about a step's time.

    Rows of one table differ a hundredfold in size, so each transaction is sized by the last.
    """
    is_bulky = any(isinstance(field, models.BinaryField) for field in model._meta.concrete_fields)
    size = fewest = 1 if is_bulky else FEWEST_ROWS
    start = 0
    while some := rows[start : start + size]:
        with memory.uncollected(), transaction.atomic():
            began = time.perf_counter()
            work(some)
            milliseconds = 1000 * (time.perf_counter() - began)
        start += size
        size = max(fewest, int(size * min(2, steps.STEP_MILLISECONDS / milliseconds)))
        database.give_way()
