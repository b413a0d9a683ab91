"""Asking people onto the committee. Unlike `members.add`, this waits for their answer."""

import re
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from conference import letters, policy
from conference.models import Document, Mail, Member, Operation, User
from conference.policy import Right
from conference.services import access, audit, checks, joining, mail, members, operations
from conference.services.locks import catch_up, lock, lock_conference
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.errors import InputError
from fairchair.core.wording import counted, quoted
from fairchair.formats.people import ADDRESS

MOST_AT_ONCE = 5000
MANY_PEOPLE = 100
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


class Inviting(Procedure):
    kind, title, right, is_by_paper = "invite", "Inviting people", Right.MANAGE_COMMITTEE, False

    def __init__(self, actor: Member, *, text: str, is_chair: bool) -> None:
        self.items = people_in(text)
        new = members.newcomers(actor, self.items)
        known = [email for email in self.items if email not in new]
        for email in known:
            members.found_or_new(actor, email)  # which refuses an address that is in doubt
        self._share_known = len(known) / len(self.items)
        self.outcome = {"is_chair": is_chair, "asked": 0}

    def milliseconds(self, item: Any) -> float:
        return 2 + 8 * self._share_known

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        # Each step looks at its people itself.
        return True

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        asked = ask(actor, items, is_chair=outcome["is_chair"])
        outcome["asked"] += sum(member.status != Member.Status.JOINED for member in asked)

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        return f"{counted(outcome['asked'], 'invitation')} on the way."


def ask(actor: Member, people: Mapping[str, str], *, is_chair: bool = False) -> list[Member]:
    """Invite a few people, named by address, by mail if the site sends any. For other services."""
    asked = members.enrol(actor, people, is_chair=is_chair)
    entries = ((None, {"member": email, "chair": is_chair}) for email in people)
    audit.record_each(actor, "member.invited", entries)
    awaited = [member for member in asked if member.status != Member.Status.JOINED]
    for member in awaited:
        member.status = Member.Status.INVITED
    Member.objects.filter(pk__in=[each.pk for each in awaited]).update(status=Member.Status.INVITED)
    if mail.can_send():
        letter = letters.template(actor.conference, Mail.Kind.INVITATION)
        mail.post_all({mail.addressed(letter, each): [] for each in asked if each.is_invited})
    return asked


def invite(actor: Member, text: str, *, is_chair: bool = False) -> list[Invited]:
    """Invite people now. Where no mail goes, each comes with a link to pass on."""
    done = operations.carry_out(actor, Inviting, text=text, is_chair=is_chair)
    listed = actor.conference.members.filter(email__in=done.procedure.items)
    by_address = {member.email: member for member in listed}
    return [
        _with_a_link(actor, by_address.get(email) or members.found_or_new(actor, email))
        for email in done.procedure.items
    ]


def start(actor: Member, text: str, *, is_chair: bool = False) -> Operation:
    """Invite people by mail, or leave that to the worker if they are many."""
    is_left = len(people_in(text)) > MANY_PEOPLE
    return operations.start_or_do(actor, Inviting, is_left, text=text, is_chair=is_chair)


def _with_a_link(actor: Member, member: Member) -> Invited:
    if mail.can_send():
        return Invited(member, "")
    with transaction.atomic():
        actor = lock(actor, Right.MANAGE_COMMITTEE, about=[])
        return send(actor, checks.still_among(actor.conference.members.all(), member))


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


def answer(user: User, member: Member, *, accept: bool) -> None:
    """Answer an invitation to one of the user's verified addresses."""
    if not accept:  # which may bear on any paper
        catch_up(member.conference_id)
    with transaction.atomic():
        lock_conference(member.conference_id, about=[])
        member = checks.still_among(policy.invitations(user), member)
        if accept:
            joining.join(member, user)
        else:
            joining.decline(member)
