"""Which account an address stands for. Only an address that is proved stands for one."""

from collections.abc import Iterable

from allauth.account.models import EmailAddress
from django.db.models import Case, EmailField, Exists, F, OuterRef, Q, Value, When

from conference.models import Member, User

NO_ADDRESS = "@unproved.invalid"  # of an account whose address another has proved
_HAS_MOVED = Q(~Q(email=F("user__email")), user__email_is_proved=True)


def holder_of(address: str) -> User | None:
    """Return the account that has proved this address."""
    proved = EmailAddress.objects.filter(email=address.lower(), verified=True)
    return User.objects.filter(pk__in=proved.values("user")).first()


def holders_of(addresses: Iterable[str]) -> dict[str, int]:
    """Return the key of the account that has proved each of these, where one has."""
    wanted = list(addresses)
    found: dict[str, int] = {}
    for start in range(0, len(wanted), 5000):
        proved = EmailAddress.objects.filter(email__in=wanted[start : start + 5000], verified=True)
        found |= dict(proved.values_list("email", "user"))
    return found


def proved_addresses(user: User) -> list[str]:
    proved = EmailAddress.objects.filter(user=user, verified=True)
    return list(proved.order_by("email").values_list("email", flat=True))


def account_for(address: str) -> User | None:
    """Return the account that signs in with this address: its holder, or else one made with it."""
    return holder_of(address) or User.objects.filter(email__iexact=address).first()


def invitation_address(member: Member) -> str:
    """Return where an invitation goes: the listed address, unless its holder has given it up."""
    has_moved = (
        member.user
        and not member.is_provisional
        and member.email not in proved_addresses(member.user)
    )
    return member.address if has_moved else member.email


def members_address() -> Case:
    """Express a joined member's address as it is now, for another site to know them by.

    It is empty if another member is listed under it, as the listed one may be a stranger's by now.
    """
    twin = Member.objects.filter(conference=OuterRef("conference"), email=OuterRef("user__email"))
    has_moved = Q(_HAS_MOVED, status=Member.Status.JOINED)
    return Case(
        When(has_moved & Exists(twin), Value("")),
        When(has_moved, "user__email"),
        default="email",
        output_field=EmailField(),
    )


def authors_new_address() -> Case:
    return Case(When(_HAS_MOVED, "user__email"), default="moved_to")


def authors_address() -> Case:
    """Return `Author.address` as an expression."""
    return Case(
        When(user__email_is_proved=True, then="user__email"),
        When(Q(user=None) & ~Q(moved_to=""), then="moved_to"),
        default="email",
    )
