from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import Any

from django.db import transaction

from conference import policy
from conference.models import Member, Review
from conference.policy import Right
from conference.reads import naming
from conference.rules import identity
from conference.services import (
    addresses,
    assignments,
    audit,
    checks,
    conflicts,
    joining,
    mail,
    roles,
)
from conference.services.locks import lock
from fairchair.core.errors import InputError

Status = Member.Status


def found_or_new(actor: Member, email: str) -> Member:
    """Return the member that an address stands for, tied to its account if it has one."""
    members, holder = actor.conference.members.all(), identity.holder_of(email)
    member = naming.by_address(actor, members, email) or members.filter(identifier=email).first()
    member = member or Member(conference=actor.conference, identifier=email)
    if not policy.holds_own_work(member):
        if email not in member.aliases and member.email != email:
            member.email = email
        member.user, member.is_provisional = identity.holder_of(member.email), False
    elif member.has_joined and holder not in (None, member.user) and member.address != member.email:
        raise InputError(
            f"Here {email} stands for {member}, whose account does not have that address. "
            + ("Remove them first." if member.is_provisional else "Use another for this person."),
            option="email",
        )
    return member


def newcomers(actor: Member, emails: Collection[str]) -> dict[str, Member]:
    """Make an unsaved member for each of a few addresses that is sure to stand for nobody here.

    It spares most addresses of a long list the queries of `found_or_new`.
    """
    conference, holders = actor.conference, identity.holders_of(emails)
    sought = {"email": emails, "identifier": emails, "user": holders.values()}
    taken = set(chain(*conference.members.merged().order_by().values_list("aliases", flat=True)))
    for column, values in sought.items():
        found = conference.members.filter(**{f"{column}__in": values}).order_by()
        taken.update(found.values_list(column, flat=True))
    return {
        email: Member(
            conference=conference, identifier=email, email=email, user_id=holders.get(email)
        )
        for email in emails
        if email not in taken and holders.get(email) not in taken
    }


def enrol(actor: Member, people: Mapping[str, str], *, is_chair: bool) -> list[Member]:
    """Give a few addresses their names and role, and let nobody in yet. For other services."""
    new, enrolled = newcomers(actor, people), []
    for email, name in people.items():
        member = new.get(email) or found_or_new(actor, email)
        is_known = email not in new and policy.visible_members(actor).filter(pk=member.pk).exists()
        if member.is_subreviewer or member.subreviewing:
            member.links.all().delete()  # which was given for less, and would tell of their paper
        member.name = name or (member.name if is_known else "")
        member.is_chair |= is_chair
        member.is_referee = not is_chair or (member.is_referee and is_known)
        _bring_into_view(member)
        joining.ask_anew(member)
        checks.validate(member, apart_from=["conference", "user"])
        member.save()
        enrolled.append(member)
    conflicts.bar_among(actor.conference, enrolled)
    return enrolled


def _bring_into_view(member: Member) -> None:
    """Make a mere subreviewer look like anyone who is new here, and leave them their papers."""
    if member.is_subreviewer:
        if member.status in (Status.INVITED, Status.JOINED):
            member.subreviewing = member.status
        member.status, member.is_subreviewer = Status.LISTED, False


def list_hidden_subreviewers(
    actor: Member, identifiers: Iterable[str], names: Mapping[str, str]
) -> None:
    """List those whom a file names as it would list strangers. For other services."""
    hidden = actor.conference.members.filter(is_subreviewer=True).exclude(
        pk__in=policy.visible_members(actor)
    )
    wanted = set(identifiers)
    for member in (each for each in hidden if each.identifier in wanted):
        _bring_into_view(member)
        member.name, member.is_referee = names.get(member.identifier, "")[:200], True
        member.save()


def subreviewer(actor: Member, email: str, name: str) -> Member:
    """Find or make the member who takes a paper on, and invite one who is not here yet.

    For other services. Nothing that other chairs may see of an existing member changes.
    """
    member = found_or_new(actor, email)
    if member._state.adding:
        member.name, member.is_subreviewer, member.status = name, True, Status.INVITED
    elif member.has_accepted and not policy.has_a_part(member):  # so they are asked anew
        member.status = Status.INVITED if member.is_subreviewer else member.status
        member.subreviewing = "" if member.is_subreviewer else Status.INVITED
        member.save()
        joining.free_the_address(member)
    elif member.status in (Status.LISTED, Status.DECLINED) and not member.has_accepted:
        papers = member.reviews.exclude(state=Review.State.DECLINED).filter(passed_by=None)
        if papers.exists():  # which would open to them
            raise InputError(f"A chair must invite {email} to the committee first.")
        member.subreviewing = Status.INVITED
    member.save()
    return member


@transaction.atomic
def add(actor: Member, *, email: str, name: str = "", is_chair: bool = False) -> Member:
    """Put someone on the committee. The account that has verified this address joins at once."""
    actor = lock(actor, Right.MANAGE_COMMITTEE)
    (member,) = enrol(actor, {checks.address(email): name}, is_chair=is_chair)
    audit.record(actor, "member.added", member=member.email, chair=is_chair)
    if member.status != Status.JOINED:
        member.status = Status.ADDED
        member.save(update_fields=["status"])
        joining.let_in(member)
    return member


@transaction.atomic
def update(actor: Member, member: Member, *, email: str = "", **fields: Any) -> Member:
    """Change a member's details or role, or the address of one who has yet to join."""
    actor = lock(actor, Right.MANAGE_COMMITTEE)
    member = checks.still_among(policy.visible_members(actor), member)
    before = {name: getattr(member, name) for name in ("email", *fields)}
    if fields.get("is_chair", member.is_chair) != member.is_chair:
        if member.is_chair:
            _check_another_chair_stays(member)
            joining.end_chairing(member)
            member.is_referee = True
        else:
            naming.on_committee(actor, member.identifier, option="is_chair")
    if has_moved := email and (email := checks.address(email)) != member.email:
        addresses.change(actor, member, email)
    for name, value in fields.items():
        setattr(member, name, value)
    checks.validate(member)
    member.save()
    conflicts.bar_authors(actor.conference, member=member)
    if member.status == Status.ADDED:
        joining.let_in(member)
    elif has_moved and member.status == Status.INVITED and not member.is_subreviewer:
        mail.invite_again(member)
    details = {"member": member.identifier, "email": member.email, "chair": member.is_chair}
    details["changes"] = audit.changes(before, {name: getattr(member, name) for name in before})
    audit.record_about(member, actor, "member.changed", **details, extension=member.extension)
    return member


@transaction.atomic
def remove(actor: Member, member: Member) -> None:
    """End someone's access and their open assignments. The reviews that they submitted stay."""
    actor = lock(actor, Right.MANAGE_COMMITTEE)
    member = checks.still_among(policy.visible_members(actor), member)
    _check_another_chair_stays(member)
    for review in member.reviews.filter(state=Review.State.ASSIGNED):
        assignments.release(review)
    member.links.all().delete()
    joining.strip_roles(member)
    audit.record_about(member, actor, "member.removed", member=member.identifier)
    # The row stays, with its conflicts, in case they come back.
    member.status, member.subreviewing, member.is_referee = Status.LISTED, "", False
    member.is_on_a_list = False
    member.save()
    joining.free_the_address(member)


def uninvite(member: Member) -> bool:
    """Take an invitation back, unless they have been asked to chair since. For other services."""
    if not member.is_chair:
        member.links.all().delete()
        roles.end(member.conference, member.paper_roles.all())
        member.status = Status.LISTED
        member.save(update_fields=["status"])
    return not member.is_chair


def _check_another_chair_stays(member: Member) -> None:
    if policy.is_the_last_chair(member):
        raise InputError("A conference needs a chair. Make someone else a chair first.")
