"""The procedures that import a file and undo that, for every kind of importer."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from conference import policy
from conference.models import Member, Upload
from conference.policy import Right
from conference.rules import staleness
from conference.services import audit, checks, conflicts
from conference.services.imports import creation
from conference.services.imports.importer import Importer
from conference.services.imports.kinds import IMPORTERS
from conference.services.imports.ledger import Heirs
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.errors import InputError
from fairchair.core.wording import counted

State = Upload.State
UNDOING_IS_SLOWER = 3  # as Django looks for what links to each row that it deletes
_OF_NO_PAPER = ("listed_subreviewers", "hidden_people", "scales")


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
        self.items, self.is_by_paper = importer.items(actor), importer.is_by_paper
        self.outcome = {"upload": str(upload.pk), "kind": upload.kind, "barred": 0}

    def milliseconds(self, item: Any) -> float:
        return _importer_of(self.outcome).milliseconds(item)

    def files(self, item: Any) -> Iterable[str]:
        return _importer_of(self.outcome).files(item)

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        by_referees = (change for change in changes if change.is_a_referees)
        return super().holds(actor, changes) and not any(
            map(self._importer.is_moved_by, by_referees)
        )

    def begin(self, actor: Member) -> None:
        if not self._this.exists():
            raise OvertakenError
        upload, members = self._importer.upload, actor.conference.members
        subreviewers = members.filter(is_subreviewer=True).values_list("pk", flat=True)
        before = set(subreviewers)
        summary, record = self._importer.account | self._effect.summary, self._importer.apply(actor)
        record["listed_subreviewers"] = sorted(map(str, before - set(subreviewers.all())))
        if record["listed_subreviewers"] and self.items:  # who could otherwise see their papers
            conflicts.bar_authors(actor.conference)
        counts = {name: summary[name] for name in ("reviews", "entries") if name in summary}
        audit.record_privately(
            actor, "import.applied", file=upload.name, kind=upload.kind, **counts
        )
        self._this.update(
            summary=summary, undo=record, applied_at=timezone.now(), content=b"", companion=b""
        )

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        outcome["barred"] += _importer_of(outcome).take(actor, UUID(outcome["upload"]), items)

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        if outcome["kind"] != Upload.Kind.PAPERS:  # whose steps have done so
            conflicts.bar_authors(actor.conference)  # who may be among the new members
        this = Upload.objects.filter(pk=outcome["upload"])
        if barred := outcome["barred"]:
            this.update(undo=this.values_list("undo", flat=True).get() | {"barred": barred})
        this.update(state=State.APPLIED)
        return f"{this.values_list('name', flat=True).get()} is imported."

    @classmethod
    def fail(cls, outcome: Outcome, message: str) -> None:
        Upload.objects.filter(pk=outcome["upload"]).update(state=State.APPLIED, error=message)


class Undoing(Procedure):
    """Take an import back, and leave alone what has changed since."""

    kind, title, right = "undo import", "Undoing an import", Right.IMPORT_SCORES

    def __init__(self, actor: Member, *, upload: str) -> None:
        self._upload = found = checks.still_among(policy.own_uploads(actor), Upload(pk=upload))
        if found.state == State.UNDONE:
            raise InputError("This import is undone already.")
        if found.state != State.APPLIED:
            raise InputError("This file is not imported, so there is nothing to undo.")
        policy.require(actor, (importer := IMPORTERS[found.kind]).right)
        record, self._heirs = found.undo, Heirs(found)
        self.items = importer.items_to_undo(actor, found, self._heirs)
        self.is_by_paper, self.loose_ends = importer.is_by_paper, record.get("new_members", [])
        lost = record.get("barred", 0) + record.get("ended_roles", 0)
        self.outcome = {"upload": upload, "kind": found.kind, "kept": self._heirs.handed + lost}

    def milliseconds(self, item: Any) -> float:
        return _importer_of(self.outcome).milliseconds(item) * UNDOING_IS_SLOWER

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        # It rests only on the records of imports, as each step looks at its papers itself.
        return all(change.paper for change in changes)

    def begin(self, actor: Member) -> None:
        found = self._upload
        self._heirs.save()
        audit.record_privately(actor, "import.undone", file=found.name)
        # What `end` needs of the record stays until then.
        found.state, found.undo = (
            State.UNDONE,
            {n: v for n, v in found.undo.items() if n in _OF_NO_PAPER},
        )
        found.save(update_fields=["state", "undo"])

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        outcome["kept"] += _importer_of(outcome).undo_some(actor, UUID(outcome["upload"]), items)

    @classmethod
    def tie_up(cls, actor: Member, loose_ends: Sequence[Any]) -> None:
        creation.remove_unused_people(actor.conference, loose_ends)

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        this = Upload.objects.filter(pk=outcome["upload"])
        name, record = this.values_list("name", "undo").get()
        outcome["kept"] += _importer_of(outcome).conclude_undoing(actor, record)
        this.update(undo={})
        why = "changed since, held by a later import too, or on a paper of your conflict"
        but = f", except for {counted(outcome['kept'], 'thing')} {why}" if outcome["kept"] else ""
        return f"The import of {name} is undone{but}."


def _importer_of(outcome: Outcome) -> type[Importer]:
    return IMPORTERS[outcome["kind"]]
