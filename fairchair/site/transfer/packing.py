"""Have the worker pack a conference's export, which is then a plain file to download."""

import os
import time
from typing import Any
from uuid import UUID

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import transaction
from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404

from conference import policy
from conference.downloads.responses import attachment
from conference.models import Member, Operation
from conference.policy import Right
from conference.services import files, operations
from conference.services.steps import Work
from fairchair.core.errors import InputError
from fairchair.site.transfer.writing import Export

State = Operation.State
PROGRESS_SECONDS = 0.5
FLUSHED_BYTES = 4 * 10**6  # at a time, as a commit on the same disk waits behind a flush


class Packing(Work):
    kind, title, right = "export", "Exporting the conference", Right.EXPORT

    @classmethod
    def do(cls, operation: Operation) -> None:
        actor, form = operation.member, operation.arguments["form"]
        this = Operation.objects.filter(pk=operation.pk, state=State.PREPARING)
        export, due, flushed = Export(actor, with_pdfs=form == "zip"), 0.0, 0
        with TemporaryUploadedFile(f"export.{form}", None, 0, None) as packed:
            for chunk in export:
                packed.write(chunk)
                if packed.tell() > flushed + FLUSHED_BYTES:
                    os.fsync(packed.fileno())
                    flushed = packed.tell()
                if export.pdfs_done and time.monotonic() > due:  # the tables' snapshot has ended
                    this.update(done=export.pdfs_done, total=len(export.pdfs))
                    due = time.monotonic() + PROGRESS_SECONDS
            outcome: dict[str, Any] = {"form": form, "size": packed.tell()}
            packed.flush()
            outcome |= files.keep_for_a_day(packed) | {"hidden": sorted(export.hidden)}
        with transaction.atomic():  # a chair keeps one export at a time
            operations.forget(actor.operations.filter(kind=cls.kind, state=State.DONE))
            message = "The export is ready. It is kept for a day."
            if not this.update(state=State.DONE, outcome=outcome, message=message):
                files.let_go(outcome["mark"])  # someone in it has been erased meanwhile


def start(actor: Member, form: str) -> Operation:
    return operations.start(actor, Packing, form=form)


def download(viewer: Member, key: UUID) -> FileResponse:
    """Send an export that is ready, unless it holds what has since been hidden from the viewer."""
    policy.require(viewer, Right.EXPORT)
    ready = policy.own_operations(viewer).filter(kind=Packing.kind, state=State.DONE)
    found = operations.as_seen_by(viewer, get_object_or_404(ready, pk=key))
    if not (outcome := found.outcome):
        raise InputError(found.message)
    if not default_storage.exists(outcome["file"]):  # as on a site that was restored
        raise Http404
    form = outcome["form"]
    response = FileResponse(
        default_storage.open(outcome["file"]), content_type=f"application/{form}"
    )
    return attachment(response, f"{viewer.conference.slug}.fairchair.{form}")
