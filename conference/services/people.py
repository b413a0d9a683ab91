"""Tie places to accounts: whoever proves an address gets every place that awaited it."""

from typing import Any

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import Q

from conference.models import Author, Conference, Member, User
from conference.rules import authorship, identity
from conference.services import conflicts, joining
from conference.services.locks import lock_conference


def lock(*users: User | None, address: str = "") -> list[Conference]:
    """Lock these accounts, and then each conference that has a place for them or for the address.

    Whatever changes an account takes its locks here first, in one order, so none can deadlock.
    """
    accounts = User.objects.filter(pk__in=[user.pk for user in users if user]).order_by("pk")
    theirs = Q(user__in=list(accounts.select_for_update(no_key=True)))
    members = Member.objects.filter(theirs | Q(email=address) if address else theirs)
    keys = {*members.values_list("conference", flat=True)}
    keys |= {author.submission.conference_id for author in _authors_awaiting(address)}
    own_papers = authorship.documents_of(users, address)
    return [lock_conference(key, about=own_papers) for key in sorted(keys)]


@transaction.atomic
def prove(user: User, address: str) -> None:
    """Record that the address is the account's own, and give it the places listed under it."""
    conferences = lock(user, address=address)
    addresses = EmailAddress.objects.filter(user=user)
    if not addresses.filter(email=address).update(verified=True):
        EmailAddress.objects.bulk_create([EmailAddress(user=user, email=address, verified=True)])
    for claimant in User.objects.filter(email__iexact=address).exclude(pk=user.pk):
        _set_aside(claimant)
    user.refresh_from_db(fields=["email", "email_is_proved"])
    if not user.email_is_proved:
        _lead_with(user, address)
    _claim(user, address)
    bar_from_own_papers(user, conferences)


def bar_from_own_papers(user: User, conferences: list[Conference]) -> None:
    """Put the account's members in conflict with its papers, in conferences that are locked."""
    for conference in conferences:
        for member in conference.members.filter(user=user):
            conflicts.bar_authors(conference, member=member)


def _set_aside(claimant: User) -> None:
    """Free the address that an account was made with, now that another account has proved it.

    The address stays among its unproved ones, by which that other account can find and merge it.
    """
    EmailAddress.objects.filter(user=claimant).update(primary=False)
    claimant.email = f"account-{claimant.pk}{identity.NO_ADDRESS}"
    claimant.save(update_fields=["email"])


def _lead_with(user: User, address: str) -> None:
    """Make the first proved address the account's main one.

    Otherwise the owner of the unproved one could take over an account that is someone else's.
    """
    EmailAddress.objects.filter(user=user).update(primary=False)
    EmailAddress.objects.filter(user=user, email=address).update(primary=True)
    user.email, user.email_is_proved = address, True
    user.save(update_fields=["email", "email_is_proved"])


def _authors_awaiting(address: str) -> list[Author]:
    """List the authors' places that go to whoever proves this address.

    The place of one who has left does so only if the address was still theirs.
    """
    if not address:
        return []
    unclaimed = Author.objects.filter(Q(user=None) | Q(is_provisional=True))
    listed = unclaimed.filter(Q(moved_to=address) | Q(moved_to="", email=address))
    return [
        author
        for author in listed.select_related("submission")
        if not author.has_left or authorship.digest(address) in author.former_addresses
    ]


def _claim(user: User, address: str) -> None:
    authors = Author.objects.filter(pk__in=[author.pk for author in _authors_awaiting(address)])
    authors.update(user=user, is_provisional=False, has_left=False, former_addresses=[])
    members = Member.objects.filter(email=address)
    members.filter(Q(user=None) | Q(user=user)).update(user=user, is_provisional=False)
    for member in members.filter(status=Member.Status.ADDED):
        joining.let_in(member)


def on_address_saved(instance: EmailAddress, **kwargs: Any) -> None:
    """Follow allauth, whichever of its pages or providers has verified an address."""
    if instance.verified:
        prove(instance.user, instance.email)


def on_signed_in(user: User, **kwargs: Any) -> None:
    """Claim any place that was listed at the very moment when its address was proved."""
    for address in identity.proved_addresses(user):
        if _authors_awaiting(address) or Member.objects.filter(email=address, user=None):
            prove(user, address)
