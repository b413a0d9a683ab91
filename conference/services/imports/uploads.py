"""The life of an upload: received, previewed, corrected, confirmed, and perhaps undone."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from conference import policy
from conference.models import Job, Member, Operation, Upload, database
from conference.policy import Right
from conference.rules import limits, staleness
from conference.rules.paper_fields import questions_of
from conference.services import jobs, operations
from conference.services.imports.kinds import IMPORTERS
from conference.services.imports.matching import IN_CONFLICT
from conference.services.imports.saving import Importing, OvertakenError, Undoing
from conference.services.locks import catch_up, lock
from fairchair.core.errors import InputError
from fairchair.core.wording import counted
from fairchair.formats import publications
from fairchair.formats.containers.limits import MOST_BYTES
from fairchair.formats.papers import zipped
from fairchair.formats.reading import ChoiceNeeded

State = Upload.State
INLINE_BYTES = 300_000  # a larger file goes to the worker
UNCONFIRMED_LIFETIME = timedelta(days=7)
READING, COMPARING, SAVING = 1, 2, 3  # indices into Upload.STAGES


def receive(
    actor: Member,
    file: "File[bytes] | Sequence[File[bytes]]",
    choices: Mapping[str, Any],
    *,
    confirmed: bool = False,
    kind: str = Upload.Kind.SCORES,
    companion: "File[bytes] | None" = None,
    at_once: bool = False,
) -> Upload:
    """Take a file in, or several for papers or publications.

    Unless it is `confirmed`, the result is a preview.

    `at_once` keeps even a large file from the worker.
    """
    policy.require(actor, right := IMPORTERS[kind].right)
    upload = Upload(member=actor, kind=kind, confirmed=confirmed, choices=_checked(choices))
    upload.name, upload.content = _packed(actor, kind, [file] if isinstance(file, File) else file)
    upload.companion = contents_of(companion)[0][1] if companion else b""
    upload.choices.setdefault("match_names", not confirmed)  # a guess, which someone must see
    with transaction.atomic():
        database.insert_with_bytes(upload, "content")  # which is slow, and so comes before the lock
        abandoned = _open(lock(actor, right, about=[])).filter(applied_at=None)
        abandoned.filter(created_at__lt=timezone.now() - UNCONFIRMED_LIFETIME).delete()
        queued = _queue_if_large(upload, at_once=at_once)
    return upload if queued else _process_now(upload)


def pasted(text: str, name: str = "Pasted rows") -> "File[bytes]":
    """Make a file of rows that were pasted from a spreadsheet."""
    return ContentFile(text.encode("utf-8-sig", "replace"), name)


def _name_of(file: "File[bytes]") -> str:
    return "".join(filter(str.isprintable, file.name or "file"))[-255:]


def contents_of(*files: "File[bytes]") -> list[tuple[str, bytes]]:
    if sum(file.size for file in files) > MOST_BYTES:
        cause = f"The upload is over {MOST_BYTES // 10**6} MB."
        raise InputError(cause, source=_name_of(files[0]), option="file")
    return [(_name_of(file), file.read()) for file in files]


def _packed(actor: Member, kind: str, files: "Sequence[File[bytes]]") -> tuple[str, bytes]:
    """Return the name and the bytes to keep. Several files become one zip."""
    if not files or (len(files) > 1 and kind not in Upload.OF_SEVERAL_FILES):
        raise InputError("Choose one file, or paste its rows.", option="file")
    contents = contents_of(*files)
    if len(files) == 1:
        return contents[0]
    if kind == Upload.Kind.PUBLICATIONS:
        return counted(len(files), "file"), publications.zipped(contents)
    endings = [e for each in questions_of(actor.conference).values() for e in each.file_types]
    return counted(len(files), "file"), zipped(contents, endings)


def correct(
    actor: Member,
    upload: Upload,
    choices: Mapping[str, Any],
    companion: "File[bytes] | None" = None,
) -> Upload:
    """Read the file again with these corrections, for a new preview."""
    second = {"companion": contents_of(companion)[0][1]} if companion else {}
    choices = {"match_names": upload.choices.get("match_names", False)} | _checked(choices)
    return _restart(actor, upload, choices=choices, confirmed=False, **second)


def _checked(choices: Mapping[str, Any]) -> dict[str, Any]:
    for name, value in choices.items():
        several = [*value, *value.values()] if isinstance(value, dict) else value
        for each in several if isinstance(several, list) else [value]:
            limits.SETTING.check(str(each), option=name)
    return {name: value for name, value in choices.items() if value is not None}


def confirm(actor: Member, upload: Upload, *, seen: str = "", **options: bool | None) -> Upload:
    """Import a previewed file. If the conference has changed since, it gets a new preview.

    `options` are the choices that leave the preview as it is: `remove_missing` and `invite`.
    """
    if not upload.confirmed and seen not in ("", report(actor, upload)["seen"]):
        raise staleness.StalePreviewError("This is the file's latest preview. Look at it again.")
    choices = upload.choices | _checked(options)
    return _restart(actor, upload, choices=choices, confirmed=True)


@transaction.atomic
def discard(actor: Member, upload: Upload) -> None:
    _open(lock(actor, Right.IMPORT_SCORES)).filter(pk=upload.pk).delete()


def undo(actor: Member, upload: Upload) -> int:
    """Take an import back. Return how many things stayed because they were changed since."""
    _, done = operations.carry_out(actor, Undoing, upload=str(upload.pk))
    return int(done.outcome["kept"])


def start_undoing(actor: Member, upload: Upload, *, is_left: bool = False) -> Operation:
    """Take an import back, or leave that to the worker if it was large or `is_left`."""
    size = upload.summary.get("entries", upload.summary.get("reviews", 0))
    is_left |= size > operations.MANY_PAPERS
    return operations.start_or_do(actor, Undoing, is_left, upload=str(upload.pk))


def report(viewer: Member, upload: Upload) -> dict[str, Any]:
    """Return the upload's summary, less the papers that its sender is now in conflict with."""
    hidden = policy.hidden_identifiers(viewer)
    shown = {
        name: [row for row in upload.summary.get(name, []) if row.get("document") not in hidden]
        for name in ("sample", "changes", "guesses")
    }
    shown["skipped"] = [
        row | {"reason": IN_CONFLICT} if row.get("document") in hidden else row
        for row in upload.summary.get("skipped", [])
    ]
    seen = staleness.digest([upload.summary.get("seen"), upload.choices])
    return dict(upload.summary) | shown | {"seen": seen}


def _open(actor: Member) -> QuerySet[Upload]:
    return policy.own_uploads(actor).exclude(state__in=[State.APPLIED, State.UNDONE])


def _restart(actor: Member, upload: Upload, **changes: Any) -> Upload:
    with transaction.atomic():
        waiting = _open(lock(actor, Right.IMPORT_SCORES)).filter(pk=upload.pk)
        if not waiting.update(state=State.WORKING, stage=0, error="", **changes):
            raise InputError("This file has been imported already.")
        upload = Upload.objects.get(pk=upload.pk)
        queued = _queue_if_large(upload)
    return upload if queued else _process_now(upload)


def _queue_if_large(upload: Upload, *, at_once: bool = False) -> bool:
    """Queue the upload's job, and tell whether the file is large enough to leave to the worker.

    A small file is read in the request, and gets its job only in case the server dies first.
    """
    large, key = len(upload.content) > INLINE_BYTES and not at_once, f"upload:{upload.pk}"
    delay = 0 if large else jobs.LEASE_SECONDS
    task = "conference.process_upload"
    jobs.enqueue(task, key, lane=Job.Lane.LONG, delay=delay, upload_id=str(upload.pk))
    return large


def _process_now(upload: Upload) -> Upload:
    try:
        process(str(upload.pk))
    except Exception:
        give_up(str(upload.pk), "The server's log has the details.")
        raise
    upload = Upload.objects.get(pk=upload.pk)
    if upload.state != State.WORKING:
        jobs.cancel(f"upload:{upload.pk}")
    return upload


def _unsaved(upload_id: str) -> QuerySet[Upload]:
    """Find an upload that is being worked on, unless its steps have begun, which finish it."""
    return Upload.objects.filter(pk=upload_id, state=State.WORKING, applied_at=None)


def give_up(upload_id: str, error: str) -> None:
    message = f"The import failed, and nothing was changed. {error}"
    _unsaved(upload_id).update(state=State.FAILED, error=message)


def process(upload_id: str) -> None:
    """Read the file, and then preview or import it."""
    if (upload := _unsaved(upload_id).first()) is None:
        for conference in Upload.objects.filter(pk=upload_id).values_list("member__conference"):
            catch_up(*conference)
        return
    # Matches nothing once the chair has corrected or discarded it, which ends this work quietly.
    this = _unsaved(upload_id).filter(choices=upload.choices, confirmed=upload.confirmed)
    found: dict[str, Any] = {}
    try:
        this.update(stage=READING)
        importer = IMPORTERS[upload.kind](upload)
        found = importer.account
        this.update(stage=SAVING if upload.confirmed else COMPARING)
        stale = ""
        if upload.confirmed:
            try:
                with importer.staged(), suppress(OvertakenError, operations.PartlySavedError):
                    operations.carry_out(upload.member, Importing, importer=importer, this=this)
                return
            except staleness.StalePreviewError as error:
                stale, upload.member = str(error), Member.objects.get(pk=upload.member_id)
        effect = importer.compare(upload.member)
        found = found | effect.summary | {"seen": staleness.mark(effect.facts)}
        this.update(state=State.PREVIEW, summary=found, confirmed=False, error=stale)
    except (InputError, PermissionDenied) as error:
        if isinstance(error, ChoiceNeeded):
            found = {
                "headers": error.headers,
                "sheets": error.sheets,
                "candidates": error.candidates,
            }
        if isinstance(error, InputError):
            found |= {"row": error.row, "option": error.option}
        this.update(state=State.FAILED, error=str(error), summary=found)


def take_at_once(
    actor: Member,
    kind: str,
    files: "Sequence[File[bytes]]",
    choices: Mapping[str, Any],
    companion: "File[bytes] | None" = None,
) -> Upload:
    """Import without a preview, or raise InputError. It can be undone as any import can."""
    upload = receive(
        actor, files, choices, confirmed=True, kind=kind, companion=companion, at_once=True
    )
    if upload.state == State.APPLIED and upload.error:
        raise operations.PartlySavedError(upload.error)
    if upload.state != State.APPLIED:
        discard(actor, upload)
        raise InputError(upload.error, option=upload.summary.get("option", ""))
    return upload
