"""Which places in conferences belong to an account."""

from functools import cache

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404

from conference.models import Member, Review, User
from conference.models.prepared import NUMBER, TEXT, Prepared
from conference.rules import identity


def _with_a_cause(members: QuerySet[Member]) -> QuerySet[Member]:
    """Leave out the subreviewers who have no paper any more."""
    papers = Review.objects.filter(~Q(state=Review.State.DECLINED), referee=OuterRef("pk"))
    asked = [Member.Status.INVITED, Member.Status.JOINED]
    return members.filter(Q(status__in=asked, is_subreviewer=False) | Exists(papers))


def memberships(user: User) -> QuerySet[Member]:
    """Return the user's memberships, one for each conference that they have joined.

    The committee's side of a conference does not exist for anyone who is not a member.
    """
    return _everyones_memberships().filter(user=user)


_MEMBERSHIP = Prepared(
    lambda user, slug: memberships(user).filter(conference__slug=slug).order_by(), NUMBER, TEXT
)


def membership(user: User, slug: str) -> Member:
    """Return the user's membership of one conference. Raise Http404 for an outsider."""
    if member := _MEMBERSHIP.first(user.pk, slug):
        return member
    raise Http404


@cache  # the query and not its rows, as every request would build it again
def _everyones_memberships() -> QuerySet[Member]:
    return _with_a_cause(Member.objects.accepted()).select_related("conference")


def has_a_part(member: Member) -> bool:
    """Tell whether a member is in: on the committee, or a subreviewer who still has a paper."""
    return _everyones_memberships().filter(pk=member.pk).exists()


def past_and_present_places(user: User) -> QuerySet[Member]:
    """Return every Member that stands for this person, even one that a file made."""
    return Member.objects.filter(Q(user=user) | Q(merged_into__user=user)).select_related(
        "conference"
    )


def open_invitations() -> QuerySet[Member]:
    """Return the members whose invitation can still be answered, by whoever it is for."""
    return _with_a_cause(Member.objects.invited()).select_related("conference")


def awaited_members() -> QuerySet[Member]:
    """Return the members who can still come in: the invited, and those who were added."""
    return open_invitations() | Member.objects.filter(status=Member.Status.ADDED)


def invitations(user: User) -> QuerySet[Member]:
    elsewhere = Member.objects.accepted().filter(user=user, conference=OuterRef("conference"))
    own = open_invitations().filter(user=user, is_provisional=False)
    return own.filter(~Exists(elsewhere.exclude(pk=OuterRef("pk"))))


def accounts_claiming(user: User) -> QuerySet[User]:
    """Return the accounts that were made with an address that this user has proved since."""
    set_aside = User.objects.filter(email__endswith=identity.NO_ADDRESS)
    return set_aside.filter(emailaddress__email__in=identity.proved_addresses(user)).distinct()


def chaired_by(user: User) -> QuerySet[Member]:
    """Return the user's places as a chair, the latest conference first."""
    places = memberships(user).filter(is_chair=True, status=Member.Status.JOINED)
    return places.order_by("-conference__created_at")
