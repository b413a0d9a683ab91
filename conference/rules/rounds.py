"""What a conference's rounds ask of a paper and of a referee."""

from django.db.models import Case, Expression, IntegerField, Sum, When
from django.db.models.functions import Coalesce

from conference.models import Conference, Member, Round
from conference.rules.folding import folded
from fairchair.core.errors import InputError
from fairchair.core.wording import listed, quoted


def reviews_wanted(conference: Conference) -> Coalesce:
    """Return how many reviews a document should have in all, for a query of documents."""
    return Coalesce("round__reviews_wanted", conference.reviews_wanted, output_field=IntegerField())


def named(conference: Conference, name: str | None) -> Round | None:
    """Find a round by its name. None stands for the first."""
    rounds = {folded(each.name): each for each in conference.rounds.all()}
    if (wanted := folded(name or "")) in rounds or wanted in ("", *Round.NAMES_OF_THE_FIRST):
        return rounds.get(wanted)
    known = listed([Round.FIRST, *map(str, rounds.values())], 12)
    raise InputError(f"There is no round {quoted(name)}. There are {known}.", option="round")


class Quotas:
    """The most papers that each referee takes, in all the rounds so far."""

    def __init__(self, conference: Conference) -> None:
        self.usual = conference.max_load
        self.extra: int = conference.rounds.aggregate(sum=Sum("extra_load", default=0))["sum"]

    def of(self, member: Member) -> int:
        usual = 0 if member.is_area_chair else self.usual
        own = usual if member.quota is None else member.quota
        return own and own + self.extra


def quota_as_set(conference: Conference) -> Expression:
    """Give a query each member's quota, before any round adds to it."""
    usual = Case(When(is_area_chair=True, then=0), default=conference.max_load)
    return Coalesce("quota", usual, output_field=IntegerField())


def role_quota(member: Member, conference: Conference) -> int:
    """Return the most papers that a member takes in any one role."""
    return conference.max_role_load if member.role_quota is None else member.role_quota
