"""Secret links: to make the first account, to sign in without mail, and to join a conference."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.http import Http404
from django.urls import reverse
from django.utils import timezone

from conference import policy
from conference.models import AccessLink, Mail, Member, User
from conference.policy import Right
from conference.rules import identity
from conference.services import accounts, audit, checks, joining, people, secrets
from conference.services.locks import catch_up, lock
from fairchair.core.errors import InputError

Purpose = AccessLink.Purpose
LIFETIMES = {
    Purpose.SETUP: timedelta(days=1),
    Purpose.SIGN_IN: timedelta(days=1),
    Purpose.INVITATION: timedelta(days=30),
}


def _issue(purpose: Purpose, subject: dict[str, Any], *replaced: Q, **details: Any) -> str:
    """Make a link, which replaces any earlier one for its subject, and return its path.

    `replaced` narrows which of the earlier ones.
    """
    AccessLink.objects.filter(*replaced, purpose=purpose, **subject).delete()
    secret, digest = secrets.new()
    expires_at = timezone.now() + LIFETIMES[purpose]
    AccessLink.objects.create(
        digest=digest, purpose=purpose, expires_at=expires_at, **subject, **details
    )
    return reverse("enter", args=[secret])


def _is_set_up() -> bool:
    return User.objects.filter(may_create_conferences=True).exists()


@transaction.atomic
def setup_link() -> str | None:
    return None if _is_set_up() else _issue(Purpose.SETUP, {})


@transaction.atomic
def sign_in_link(user: User, *, reusable: bool = False) -> str:
    return _issue(Purpose.SIGN_IN, {"user": user}, reusable=reusable)


@transaction.atomic
def invitation_link(actor: Member, member: Member) -> str:
    actor = lock(actor, Right.MANAGE_COMMITTEE)
    member = checks.still_among(policy.visible_members(actor), member)
    if member.status == Member.Status.JOINED:
        raise InputError(f"{member} has joined already.")
    if not member.email:
        raise InputError(f"Give {member} an email address first.", option="email")
    if member.status != Member.Status.ADDED:
        member.status = Member.Status.INVITED
        joining.ask_anew(member)
        member.save(update_fields=["status", "subreviewing"])
    audit.record_about(member, actor, "member.link_made", member=member.email)
    return link_to_copy(actor, member)


@transaction.atomic
def revoke_link(actor: Member, member: Member) -> None:
    """End a member's invitation link. They stay invited, and can be given another."""
    actor = lock(actor, Right.MANAGE_COMMITTEE)
    member = checks.still_among(policy.visible_members(actor), member)
    if policy.invitation_links(actor, member).delete()[0]:
        waiting = member.mail.filter(kind=Mail.Kind.INVITATION, state=Mail.State.WAITING)
        waiting.update(state=Mail.State.DROPPED)  # or it would bring a new link
        audit.record_about(member, actor, "member.link_revoked", member=member.email)


def link_to_copy(maker: Member, member: Member) -> str:
    """Make an invitation link for a chair to pass on. For other services.

    The chair sees it, so it proves no address, and it ends with their role.
    """
    return _issue(Purpose.INVITATION, {"member": member}, maker=maker, address=member.email)


@transaction.atomic
def link_for_mail(member: Member, address: str, queued_at: datetime | None = None) -> str:
    """Make an invitation link that proves the one address that it is mailed to.

    One that a chair has copied while the mail was waiting stays, as the mail may never arrive.
    """
    older = Q(expires_at__lte=(queued_at or timezone.now()) + LIFETIMES[Purpose.INVITATION])
    subject, replaced = {"member": member}, older | Q(proves_address=True)
    return _issue(Purpose.INVITATION, subject, replaced, address=address, proves_address=True)


def find(secret: str) -> AccessLink | None:
    valid = AccessLink.objects.filter(expires_at__gt=timezone.now())
    link = valid.filter(digest=secrets.digest(secret)).first()
    return link if link and _still_holds(link) else None


def _still_holds(link: AccessLink) -> bool:
    """Tell whether what the link was made for is still so."""
    if (member := link.member) is None:
        return link.purpose != Purpose.SETUP or not _is_set_up()
    is_open = policy.awaited_members().filter(pk=member.pk).exists()
    address = identity.invitation_address(member) if link.proves_address else member.email
    is_backed = link.maker is None or policy.may_pass_link_on(link.maker, member)
    return is_open and is_backed and link.address == address


def _spend(link: AccessLink) -> None:
    """Use a link up. Of two requests that race, only one finds a row to delete."""
    if not link.reusable and not AccessLink.objects.filter(pk=link.pk).delete()[0]:
        raise Http404


@transaction.atomic
def set_up(link: AccessLink, *, email: str, name: str, password: str) -> User:
    _spend(link)
    return accounts.create(email, name=name, password=password, verified=True, admin=True)


@transaction.atomic
def sign_in(link: AccessLink) -> User:
    _spend(link)
    return User.objects.get(pk=link.user_id or 0)


def _spend_invitation(link: AccessLink, member: Member, user: User | None = None) -> Member:
    """Use an invitation up, under the lock, and return its member as they are now."""
    people.lock(user, identity.account_for(link.address), address=member.email)
    link = checks.still_among(AccessLink.objects.all(), link)
    if not (link.member and _still_holds(link)):
        raise Http404
    _spend(link)
    return link.member


@transaction.atomic
def accept_invitation(link: AccessLink, member: Member, user: User) -> None:
    """Join with the account that is signed in.

    A mailed link may have been passed on, so it proves only an account made with its address.
    """
    _join(link, _spend_invitation(link, member, user), user)
    if link.proves_address and identity.account_for(link.address) == user:
        people.prove(user, link.address)


def _join(link: AccessLink, member: Member, user: User) -> None:
    if joining.is_in_elsewhere(member, user):
        raise InputError(
            f"You are in this conference already, as {user.email}. Sign out, or pass the link on "
            "to the person it is for."
        )
    is_anothers = member.user_id not in (None, user.pk) and policy.holds_own_work(member)
    if is_anothers and not link.proves_address:
        raise InputError("This place belonged to another account. Sign in with that one.")
    joining.join(member, user)


def offers_a_password(link: AccessLink) -> bool:
    """Tell whether the link's holder can choose a password for its address.

    They can if it has no account, or only one that anyone may have made and the link is proof.
    """
    account = identity.account_for(link.address)
    return account is None or (link.proves_address and not account.email_is_proved)


@transaction.atomic
def accept_with_new_account(link: AccessLink, member: Member, *, name: str, password: str) -> User:
    member, user = _spend_invitation(link, member), identity.account_for(link.address)
    if user and offers_a_password(link):
        accounts.take_over(user, password=password)
        accounts.rename(user, name)
    else:
        user = accounts.create(
            link.address, name=name, password=password, verified=link.proves_address
        )
    member.refresh_from_db()
    if member.status != Member.Status.JOINED:  # as it is by now, if it was added
        _join(link, member, user)
    return user


def decline_invitation(link: AccessLink, member: Member) -> None:
    catch_up(member.conference_id)
    with transaction.atomic():
        joining.decline(_spend_invitation(link, member))
