from django.db import transaction
from django.db.models import Q

from conference import policy
from conference.models import Member, Review
from conference.services import accounts, audit, checks
from conference.services.locks import lock_as_chair
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted


def named(viewer: Member, text: str) -> Member:
    """Find a member by email address or identifier."""
    text = text.strip()
    matches = Q(identifier=text) | Q(email=text.lower()) | Q(user__email=text.lower())
    found = list(policy.visible_members(viewer).filter(matches)) if text else []
    if not found:
        raise InputError(f"{quoted(text)} is not on the committee.", option="referee")
    return max(found, key=lambda member: member.identifier == text)


@transaction.atomic
def add(actor: Member, *, email: str, name: str = "", is_chair: bool = False) -> Member:
    """Put someone on the committee. The account that has verified this address joins at once."""
    actor = lock_as_chair(actor)
    email = checks.address(email)
    members = actor.conference.members
    holder = accounts.holder_of(email)
    member = members.filter(Q(email=email) | Q(identifier=email)).first()
    if member is None and holder:
        member = members.filter(user=holder).first()
    member = member or Member(conference=actor.conference, identifier=email)
    member.name = name or member.name
    member.is_chair |= is_chair
    member.is_referee |= not is_chair
    _give_address(member, email)
    audit.record(actor, "member.added", member=email, chair=is_chair)
    return member


@transaction.atomic
def update(
    actor: Member,
    member: Member,
    *,
    name: str | None = None,
    email: str | None = None,
    is_chair: bool | None = None,
) -> Member:
    actor = lock_as_chair(actor)
    member = checks.still_among(policy.visible_members(actor), member)
    if is_chair is not None and is_chair != member.is_chair:
        if not is_chair:
            _check_another_chair_stays(member)
        member.is_chair = is_chair
        member.is_referee |= not is_chair
        if member.status == Member.Status.LISTED:
            member.status = Member.Status.INVITED
    if name is not None:
        member.name = name
    if email and (email := checks.address(email)) != member.email:
        if member.user_id:
            raise InputError(
                "Their address is theirs to change, now they have joined.", option="email"
            )
        taken = Q(email=email) | Q(identifier=email)
        if actor.conference.members.exclude(pk=member.pk).filter(taken).exists():
            raise InputError("Another member has this address.", option="email")
        member.links.all().delete()
        _give_address(member, email)
    checks.validate(member)
    member.save()
    if member.status != Member.Status.LISTED:  # whose name may be hidden from another chair
        audit.record(
            actor,
            "member.changed",
            member=member.identifier,
            email=member.email,
            chair=member.is_chair,
        )
    return member


@transaction.atomic
def remove(actor: Member, member: Member) -> None:
    """End someone's access and their open assignments. The reviews that they submitted stay."""
    actor = lock_as_chair(actor)
    member = checks.still_among(policy.visible_members(actor), member)
    if member.is_chair:
        _check_another_chair_stays(member)
    member.reviews.filter(state=Review.State.ASSIGNED, draft__isnull=True).delete()
    member.links.all().delete()
    if member.status != Member.Status.LISTED:
        audit.record(actor, "member.removed", member=member.identifier)
    # The row stays, with its conflicts, in case they come back.
    member.user, member.status, member.is_chair = None, Member.Status.LISTED, False
    member.save()


def _give_address(member: Member, email: str) -> None:
    if not member.user_id:
        member.email, member.status = email, Member.Status.INVITED
    checks.validate(member)
    member.save()
    holder = None if member.user_id else accounts.holder_of(email)
    if holder and not member.conference.members.filter(user=holder).exists():
        accounts.join(member, holder)


def _check_another_chair_stays(member: Member) -> None:
    chairs = member.conference.members.filter(is_chair=True, status=Member.Status.JOINED)
    if not chairs.exclude(pk=member.pk).exists():
        raise InputError("A conference needs a chair. Make someone else a chair first.")
