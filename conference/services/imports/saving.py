"""The procedures that import a file and undo that, for every kind of importer."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from conference import policy
from conference.models import Member, Upload
from conference.policy import Right
from conference.rules import staleness
from conference.services import audit, checks
from conference.services.imports.importer import Importer
from conference.services.imports.kinds import IMPORTERS
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.errors import InputError
from fairchair.core.wording import counted

State = Upload.State


class OvertakenError(Exception):
    """Raised for an upload that its chair has corrected or discarded while it was being read."""


class Importing(Procedure):
    """Import a file that has been read. `this` finds its upload for as long as it is wanted."""

    kind, title, right = "import", "Importing a file", Right.IMPORT_SCORES

    def __init__(self, actor: Member, *, importer: Importer, this: QuerySet[Upload]) -> None:
        policy.require(actor, importer.right)
        self._importer, self._this, upload = importer, this, importer.upload
        self._effect = importer.compare(actor)
        staleness.check(upload.summary.get("seen", ""), self._effect.facts)
        self.items = importer.items(actor)
        self.outcome = {"upload": str(upload.pk), "kind": upload.kind, "kept": 0}

    def milliseconds(self, item: Any) -> float:
        return self._importer.milliseconds(item)

    def files(self, item: Any) -> Iterable[str]:
        return self._importer.files(item)

    def begin(self, actor: Member) -> None:
        if not self._this.exists():
            raise OvertakenError
        upload, members = self._importer.upload, actor.conference.members
        subreviewers = members.filter(is_subreviewer=True).values_list("pk", flat=True)
        before = set(subreviewers)
        summary, record = self._importer.account | self._effect.summary, self._importer.apply(actor)
        record["listed_subreviewers"] = sorted(map(str, before - set(subreviewers.all())))
        counts = {name: summary[name] for name in ("reviews", "entries") if name in summary}
        audit.record_privately(
            actor, "import.applied", file=upload.name, kind=upload.kind, **counts
        )
        self._this.update(
            summary=summary, undo=record, applied_at=timezone.now(), content=b"", companion=b""
        )

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        IMPORTERS[outcome["kind"]].take(actor, items, outcome)

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        this = Upload.objects.filter(pk=outcome["upload"])
        if outcome["kept"]:
            this.update(
                undo=this.values_list("undo", flat=True).get() | {"barred": outcome["kept"]}
            )
        this.update(state=State.APPLIED)
        return f"{this.values_list('name', flat=True).get()} is imported."


class Undoing(Procedure):
    """Take an import back. It writes as it goes, so it is worked out under the lock."""

    kind, title, right, tries = "undo import", "Undoing an import", Right.IMPORT_SCORES, 0

    def __init__(self, actor: Member, *, upload: str) -> None:
        found = checks.still_among(policy.own_uploads(actor), Upload(pk=upload))
        if found.state != State.APPLIED:
            raise InputError("This file is not imported, so there is nothing to undo.")
        self._importer = IMPORTERS[found.kind]
        policy.require(actor, self._importer.right)
        kept, self.items = self._importer.take_back(actor, found)
        self.outcome = {"name": found.name, "kind": found.kind, "kept": kept}
        audit.record_privately(actor, "import.undone", file=found.name)
        found.state, found.undo = State.UNDONE, {}
        found.save(update_fields=["state", "undo"])

    def milliseconds(self, item: Any) -> float:
        return self._importer.milliseconds(item)

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        IMPORTERS[outcome["kind"]].take(actor, items, outcome)

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        why = "changed since, held by a later import too, or on a paper of your conflict"
        but = f", except for {counted(outcome['kept'], 'thing')} {why}" if outcome["kept"] else ""
        return f"The import of {outcome['name']} is undone{but}."
