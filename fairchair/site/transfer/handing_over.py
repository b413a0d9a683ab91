"""Have the worker import a large export, while its sender waits.

Parsing it keeps Python's own lock for seconds, which in a web process would stall other requests.
"""

from time import monotonic, sleep
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.shortcuts import get_object_or_404

from conference.models import Member, Operation, User
from conference.policy import Right
from conference.services import files, moving_in, operations
from conference.services.steps import Work
from fairchair.core.errors import InputError
from fairchair.formats.containers.limits import MOST_BYTES
from fairchair.site.transfer import reading, staging

State = Operation.State
INLINE_BYTES = 1_000_000  # a larger file goes to the worker
POLL_SECONDS, LONGEST_QUEUE_SECONDS = 0.2, 300


class Restoring(Work):
    kind, title, right = "restore", "Importing a conference", Right.CONFIGURE

    @classmethod
    def do(cls, operation: Operation) -> None:
        given = operation.arguments
        user = get_object_or_404(User, pk=given["user"])
        outcome: dict[str, Any]
        try:
            with default_storage.open(given["file"]) as content:
                chair = reading.restore(user, File(content, given["name"]), given["slug"])
            outcome = {"chair": str(chair.pk)}
        except InputError as error:
            outcome = {"cause": error.cause, "source": error.source, "option": error.option}
        except operations.PartlySavedError as error:  # which must not be tried again
            outcome = {"cause": str(error)}
        Operation.objects.filter(pk=operation.pk).update(state=State.DONE, outcome=outcome)


def restore(user: User, file: "File[bytes]", slug: str = "") -> Member:
    """Do as `reading.restore` does, for a request."""
    if not INLINE_BYTES < file.size <= MOST_BYTES:
        return reading.restore(user, file, slug)
    # An operation needs a member, and the file's own conference is not known until it is read.
    stand_in = moving_in.create(user, slug=uuid4().hex, name=Restoring.title)
    asked = {"user": user.pk, "name": file.name, "slug": slug}
    kept = files.keep_for_a_day(file)
    outcome = _outcome_of(operations.start(stand_in, Restoring, file=kept["file"], **asked))
    files.let_go(kept["mark"])
    staging.discard(stand_in.conference_id)
    if "chair" not in outcome:
        raise InputError(**outcome)
    return Member.objects.select_related("conference").get(pk=outcome["chair"])


def _outcome_of(operation: Operation) -> dict[str, Any]:
    until = monotonic() + LONGEST_QUEUE_SECONDS
    while operation.is_under_way:
        sleep(POLL_SECONDS)
        if monotonic() > until:
            message = "The site's worker is busy or stopped, so nothing was done. Try again later."
            unbegun = Operation.objects.filter(pk=operation.pk, state=State.WAITING)
            unbegun.update(state=State.FAILED, message=message)
            until = float("inf")
        operation.refresh_from_db()
    return operation.outcome or {"cause": operation.message}
