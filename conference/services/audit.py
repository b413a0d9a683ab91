from typing import Any

from conference.models import AuditEntry, Document, Member


def entry(actor: Member, action: str, document_id: int | None = None, **details: Any) -> AuditEntry:
    """Make an entry without saving it, for `record_all`."""
    return AuditEntry(
        conference_id=actor.conference_id,
        actor=actor,
        actor_name=actor.identifier,
        action=action,
        document_id=document_id,
        details=details,
    )


def record(actor: Member, action: str, document: Document | None = None, **details: Any) -> None:
    """Log a change. Details that concern a document must name it, so that they hide with it."""
    entry(actor, action, document.pk if document else None, **details).save(force_insert=True)


def record_privately(actor: Member, action: str, **details: Any) -> None:
    """Log, for the actor alone, an action whose effect on each document is logged as well."""
    private = entry(actor, action, **details)
    private.private = True
    private.save(force_insert=True)


def record_for_authors(document: Document, action: str, **details: Any) -> None:
    """Authors go unnamed, as a chair in conflict can read who declared that conflict."""
    AuditEntry.objects.create(
        conference_id=document.conference_id,
        actor_name="The authors",
        action=action,
        document=document,
        details=details,
    )


def record_all(entries: list[AuditEntry]) -> None:
    AuditEntry.objects.bulk_create(entries, batch_size=2000)
