"""Asking people onto the committee. Unlike `members.add`, this waits for their answer."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from conference import letters, policy
from conference.models import Document, Mail, Member, User
from conference.policy import Right
from conference.services import access, audit, checks, joining, mail, members
from conference.services.locks import between_operations, lock, lock_conference
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted
from fairchair.formats.people import ADDRESS

MOST_AT_ONCE = 5000
PAUSE_BETWEEN_LINKS = timedelta(hours=1)


class Invited(NamedTuple):
    member: Member
    path: str  # of a link for the chair to pass on; empty if it went by mail, or they had joined


def people_in(text: str) -> dict[str, str]:
    """Read names by address from a pasted list: a mail's To line, or rows of a spreadsheet."""
    people: dict[str, str] = {}
    for number, line in enumerate(text.splitlines(), start=1):
        addresses, around = ADDRESS.findall(line), ADDRESS.split(line)
        if line.strip() and not (addresses and all(map(checks.is_address, addresses))):
            raise InputError(
                f"Line {number}, {quoted(line)}, has no valid address.", option="people"
            )
        names = [" ".join(around)] if len(addresses) == 1 else around
        for email, name in zip(addresses, names, strict=False):
            name = " ".join(re.sub(r"[<>\"()]", " ", name).split()).strip(",; ")
            people[email.lower()] = name[:200] or people.get(email.lower(), "")
    if not 0 < len(people) <= MOST_AT_ONCE:
        raise InputError(f"Give from 1 to {MOST_AT_ONCE:,} addresses.", option="people")
    return people


@transaction.atomic
def invite(actor: Member, text: str, *, is_chair: bool = False) -> list[Invited]:
    actor = lock(actor, Right.MANAGE_COMMITTEE)
    invited = []
    for email, name in people_in(text).items():
        member = members.enrol(actor, email, name, is_chair=is_chair)
        audit.record(actor, "member.invited", member=email, chair=is_chair)
        if member.status != Member.Status.JOINED:
            member.status = Member.Status.INVITED
            member.save(update_fields=["status"])
        invited.append(send(actor, member))
    return invited


def send(actor: Member, member: Member, about: Sequence[Document] = ()) -> Invited:
    """Mail an invited member their link, or return one to copy. For other services."""
    if member.is_invited and mail.can_send():
        mail.queue(letters.template(member.conference, Mail.Kind.INVITATION), member, about)
    # A link opens all of its member's papers, so only a chair of the conference passes one on.
    elif member.is_invited and policy.can(actor, Right.MANAGE_COMMITTEE):
        return Invited(member, access.link_to_copy(actor, member))
    return Invited(member, "")


@transaction.atomic
def send_again(email: str) -> None:
    """Mail a new link for each open invitation to this address, at most once in a while.

    Anyone may ask, so the caller is told nothing.
    """
    email, since = checks.address(email), timezone.now() - PAUSE_BETWEEN_LINKS
    for member in policy.open_invitations().filter(email=email).order_by("conference_id"):
        lock_conference(member.conference_id, about=[])
        if not member.mail.filter(kind=Mail.Kind.INVITATION, created_at__gt=since).exists():
            is_secret = member.own_role == "subreviewer"
            mail.invite_again(member, [each.document for each in member.reviews.all() if is_secret])


@between_operations
@transaction.atomic
def answer(user: User, member: Member, *, accept: bool) -> None:
    """Answer an invitation to one of the user's verified addresses."""
    lock_conference(member.conference_id, about=[])
    member = checks.still_among(policy.invitations(user), member)
    if accept:
        joining.join(member, user)
    else:
        joining.decline(member)
