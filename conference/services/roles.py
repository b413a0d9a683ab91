"""Name a paper's area chair, lead and shepherd, and approve a revision as its shepherd."""

from collections.abc import Collection, Mapping
from typing import Any
from uuid import uuid4

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from conference import policy
from conference.models import Approval, Conference, Document, Member, PaperRole, database
from conference.policy import Right
from conference.reads import naming
from conference.rules import staleness
from conference.services import assignments, audit, checks
from conference.services.locks import lock
from conference.services.signals import standing_changed
from fairchair.core.errors import InputError
from fairchair.core.wording import listed, quoted


def check_kind(kind: str) -> None:
    if kind not in PaperRole.Kind.values:
        raise InputError(f"The roles are {listed(PaperRole.Kind.values)}.", option="role")


@transaction.atomic
def give(
    actor: Member, document: Document, kind: str, name: str, *, seen: str | None = None
) -> PaperRole | None:
    """Give a role to the member of this name, in place of whoever has it, or with "" to nobody.

    `seen` is the identifier of the holder that the actor saw.
    """
    actor = lock(actor, Right.ASSIGN)
    check_kind(kind)
    document = checks.still_among(policy.managed_documents(actor), document)
    holder = naming.on_committee(actor, name) if name else None
    role = policy.managed_roles(actor).filter(document=document, kind=kind)
    before = next((each.member for each in role), None)
    if holder != before:
        now = f"{before or 'Nobody'} is now the {PaperRole.name_of(kind)} of paper {document}."
        staleness.expect(seen, before.identifier if before else "", now)
        if holder:
            check_can_hold(document, holder)
        write(actor, kind, {document.pk: holder and holder.pk})
    return role.all().first()


def check_can_hold(document: Document, member: Member) -> None:
    if not document.is_running:
        raise InputError(f"Paper {quoted(document)} is out of the running.", option="document")
    assignments.check_no_conflict(document, member)


def holders(kind: str, documents: Collection[int]) -> dict[int, Any]:
    """Return the key of the member who has this role, for each of these documents. For services."""
    held = PaperRole.objects.filter(kind=kind, document__in=database.many(documents))
    return dict(held.order_by().values_list("document", "member"))


def write(actor: Member, kind: str, wanted: Mapping[int, Any]) -> None:
    """Give these documents' role to other members, or to None, and log it. For other services."""
    before = PaperRole.objects.filter(kind=kind, document__in=database.many(wanted)).order_by()
    ended = list(before.values_list("document", "member__identifier"))
    before.delete()
    rows = [(uuid4(), document, member) for document, member in wanted.items() if member]
    database.insert(PaperRole, ("id", "document", "member"), rows, {"kind": kind})
    given = list(before.values_list("document", "member__identifier"))
    for action, pairs in (("role.ended", ended), ("role.given", given)):
        audit.record_each(actor, action, [(d, {"role": kind, "member": m}) for d, m in pairs])
    standing_changed.send(Document, conference=actor.conference, documents=wanted.keys())


def end(conference: Conference, held: QuerySet[PaperRole]) -> None:
    """End roles that their members can no longer hold, and log it. For other services."""
    if ended := list(held.order_by().values_list("document", "kind", "member__identifier")):
        held.delete()
        entries = [(paper, {"role": kind, "member": name}) for paper, kind, name in ended]
        audit.record_each_consequence(conference, "role.ended", entries)


@transaction.atomic
def approve(
    actor: Member, document: Document, *, seen: str | None = None, is_approved: bool = True
) -> None:
    """Say that a paper's latest revision has the required changes, or take that back.

    `seen` is the number of the version that the actor saw.
    """
    actor = lock(actor, about=[document.identifier])
    document = checks.still_among(policy.open_documents(actor), document)
    if not policy.may_approve(actor, document):
        raise PermissionDenied("A paper’s shepherd approves its revision.")
    if (versions := policy.revised_versions(actor, document)) is None:
        raise InputError(f"Paper {quoted(document)} has no revision.")
    number = versions[1].number
    staleness.expect(seen, number, "The authors have sent a newer revision.")
    standing = policy.visible_approvals(actor).filter(document=document, revision=number)
    if is_approved and not standing.exists():
        Approval.objects.create(document=document, revision=number, member=actor)
        audit.record(actor, "revision.approved", document)
    elif not is_approved and standing.delete()[0]:
        audit.record(actor, "revision.approval_withdrawn", document)
