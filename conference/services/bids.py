from collections.abc import Mapping
from typing import Any

from django.core.files import File
from django.db import transaction

from conference import policy
from conference.models import Bid, Clearance, Document, Member, Upload
from conference.policy import Right
from conference.rules import limits
from conference.services import audit, checks, conflicts, imports
from conference.services.locks import lock
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

CONFLICT = "conflict"
WISHES = (*Bid.Wish.values, CONFLICT, "")


@transaction.atomic
def place(actor: Member, wishes: Mapping[str, str]) -> None:
    """Record the actor's bids, by document's identifier. "" takes one back."""
    actor = lock(actor, about=wishes)
    biddable = policy.biddable_documents(actor).filter(identifier__in=wishes)
    documents = {document.identifier: document for document in biddable}
    for name, wish in wishes.items():
        if name not in documents:
            raise InputError(f"There is no paper {quoted(name)} to bid on.", option="document")
        if wish not in WISHES:
            raise InputError("A bid is yes, maybe, no or conflict.", option="bid")
        if wish == CONFLICT:
            conflicts.declare_conflict(actor, name, actor)
        elif wish != (
            actor.bids.filter(document=documents[name]).values_list("wish", flat=True).first() or ""
        ):
            Bid.objects.update_or_create(
                document=documents[name], member=actor, defaults={"wish": wish}
            )
            actor.bids.filter(wish="", affinity=None).delete()
            audit.record(actor, "bid.placed", documents[name], bid=wish)


@transaction.atomic
def describe_self(actor: Member, **profile: Any) -> Member:
    """Set the actor's `topics`, `institution` or `collaborators`."""
    actor = lock(actor)
    profile = checks.with_known_topics(actor.conference, profile)
    collaborators = profile.get("collaborators", "")
    limits.COLLABORATORS.check(collaborators, actor.collaborators, option="collaborators")
    for name, value in profile.items():
        setattr(actor, name, value)
    checks.validate(actor)
    actor.save()
    audit.record_privately(actor, "member.described_self")
    return actor


@transaction.atomic
def clear(actor: Member, document: Document, member: Member) -> None:
    """Record that a suggested conflict is none."""
    actor = lock(actor, Right.MATCH_REFEREES)
    document = checks.still_among(policy.managed_documents(actor), document)
    member = checks.still_among(policy.visible_members(actor), member)
    Clearance.objects.get_or_create(document=document, member=member)
    audit.record(actor, "conflict.ruled_out", document, member=member.identifier)


def take_file(
    actor: Member,
    file: "File[bytes]",
    referees: "File[bytes] | None" = None,
    *,
    conflicts: bool = False,
) -> dict[str, int]:
    """Import bids, conflicts and affinities with no preview, and count them."""
    kind = Upload.Kind.CONFLICTS if conflicts else Upload.Kind.BIDS
    summary = imports.take_at_once(actor, kind, [file], {}, referees).summary
    return dict(summary["counts"], left_out=len(summary["skipped"]))
