"""Extend the authors' deadline for one paper."""

from datetime import datetime
from typing import Any

from django.db import transaction

from conference import policy
from conference.models import Member, Submission
from conference.policy import Right
from conference.services import audit, triggers
from conference.services.locks import lock
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted


@transaction.atomic
def extend(actor: Member, document: str, phase: str, until: datetime | None) -> Submission:
    """Give one paper a later deadline. A draft goes by the code that its authors give the chair."""
    actor, name = lock(actor, Right.TELL_AUTHORS), document.strip()
    found = policy.managed_submissions(actor).filter(document__identifier=name).first()
    if found is None:
        found = policy.extendable_drafts(actor).filter(code=name).first()
    if found is None:
        raise InputError(f"There is no submission {quoted(name)}.", option="document")
    set_until(actor, found, phase, until)
    return found


def set_until(actor: Member, submission: Submission, phase: str, until: datetime | None) -> None:
    """Store an extension, log it, and have its authors told. For other services."""
    Submission.objects.filter(pk=submission.pk).update(**{f"{phase}_extension": until})
    details: dict[str, Any] = {"paper": str(submission), "phase": phase, "until": until}
    audit.record(actor, "submission.extended", submission.document, **details)
    triggers.update_authors(phase, submission)
