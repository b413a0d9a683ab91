from typing import Any

from allauth.account.models import EmailAddress
from django.db import transaction

from conference.models import Member, User
from conference.services import audit, checks
from fairchair.core.errors import InputError


def holder_of(email: str) -> User | None:
    """Find the account that has shown this address to be its own."""
    return User.objects.filter(emailaddress__email=email, emailaddress__verified=True).first()


def find(email: str) -> User | None:
    """Find the account that signs in with this address, verified or not."""
    return holder_of(email) or User.objects.filter(email__iexact=email).first()


@transaction.atomic
def create(
    email: str, *, name: str = "", password: str | None = None, verified: bool, admin: bool = False
) -> User:
    email = checks.address(email)
    if find(email):
        raise InputError("An account with this address exists already. Sign in.", option="email")
    user = User(email=email, name=name, may_create_conferences=admin)
    user.set_password(password)
    checks.validate(user)
    user.save()
    EmailAddress.objects.create(user=user, email=email, primary=True, verified=verified)
    if verified:
        _claim_places(user, email)
    return user


@transaction.atomic
def ensure_account(email: str, *, admin: bool = False, name: str = "") -> User:
    """Find or make an account for the server's operator, whose word counts as verification."""
    user = find(checks.address(email)) or create(email, name=name, verified=True)
    if admin and not user.may_create_conferences:
        user.may_create_conferences = True
        user.save(update_fields=["may_create_conferences"])
    return user


def join(member: Member, user: User) -> None:
    member.user, member.status = user, Member.Status.JOINED
    member.name = member.name or user.name
    member.save(update_fields=["user", "status", "name"])
    member.links.all().delete()
    audit.record(member, "member.joined", account=user.email)


@transaction.atomic
def on_email_confirmed(email_address: EmailAddress, **kwargs: Any) -> None:
    _claim_places(email_address.user, email_address.email.lower())


def _claim_places(user: User, email: str) -> None:
    invited = Member.objects.filter(email=email, status=Member.Status.INVITED)
    for member in invited.exclude(conference__members__user=user):
        join(member, user)
