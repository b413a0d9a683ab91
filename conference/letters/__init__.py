"""The words of a conference's mail, filled in with what its recipient may see."""

from collections.abc import Sequence
from typing import NamedTuple

from conference import policy
from conference.letters import authors, committee
from conference.letters.templates import check, filled, for_decision, placeholders, template
from conference.models import Document, Mail, Member
from conference.rules import identity

__all__ = [
    "Rendered",
    "address_of",
    "as_read_by",
    "check",
    "for_decision",
    "placeholders",
    "render",
    "reply_addresses",
    "template",
]


class Rendered(NamedTuple):
    to: str
    subject: str
    body: str


def address_of(member: Member, kind: str) -> str:
    return identity.invitation_address(member) if kind == Mail.Kind.INVITATION else member.address


def reply_addresses(mail: Mail) -> list[str]:
    """Return where a reply goes: to the conference's own address, or else to its chairs.

    A reply quotes its mail. So one about a paper skips every chair who has any conflict, which
    unlike skipping those in conflict with that paper does not tell who they are.
    """
    if mail.conference is None:
        return []
    if mail.conference.contact:
        return [mail.conference.contact]
    return policy.chairs_addresses(mail.conference, without_conflicts=mail.documents.exists())


def render(mail: Mail, about: Sequence[Document] = (), invitation: str = "") -> Rendered | None:
    """Fill a mail in. None means that its recipient no longer needs it, or may no longer see it."""
    if mail.recipient:
        address = address_of(mail.recipient, mail.kind)
        values = committee.values(mail, mail.recipient, about, invitation)
    else:
        address, values = mail.author.address if mail.author else "", authors.values(mail)
    if values is None:
        return None
    subject, body = " ".join(filled(mail.subject, values).split()), filled(mail.body, values)
    if mail.release and authors.is_a_correction(mail.release):
        subject = f"Correction: {subject}"
        body = f"This replaces the decision that was released to you before.\n\n{body}"
    return Rendered(address, subject[:200], body)


def as_read_by(viewer: Member, mail: Mail) -> Rendered | None:
    """Fill a mail in for the outbox page.

    It reads as its recipient would get it now, less what the viewer cannot see.
    """
    return render(mail, list(policy.visible_documents(viewer).filter(pk__in=mail.documents.all())))
