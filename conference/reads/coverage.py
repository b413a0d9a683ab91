"""How well the papers are covered by reviews, which is all the progress that open reviewing has."""

from collections import Counter

from django.db.models import QuerySet

from conference import policy
from conference.models import Member, Review
from conference.reads import queries
from conference.rules import rounds


def of(viewer: Member) -> list[int]:
    """Count the papers in the running with no counted review, with one, and so on.

    The last count is of those with all that their round wants.
    """
    papers, wanted = policy.managed_documents(viewer).running(), viewer.conference.reviews_wanted
    # Paper by paper, or SQLite would go through every conference's reviews.
    reviews = queries.count_of(Review.objects.counted(), "document")
    given = papers.order_by().values_list(reviews, rounds.reviews_wanted(viewer.conference))
    counts = Counter(wanted if count >= own else min(count, wanted - 1) for count, own in given)
    return [counts[number] for number in range(wanted + 1)]


def by_referee(viewer: Member) -> QuerySet[Member]:
    """Return the referees, each with how many reviews they have `submitted`, the most first."""
    members = policy.visible_members(viewer).filter(is_referee=True, merged_into=None)
    return queries.with_load(viewer, members).order_by("-submitted", "identifier")
