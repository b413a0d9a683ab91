"""Who could review a paper at short notice, and why each would suit it."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count

from conference import policy
from conference.models import Document, Member, PaperRole, Review
from conference.reads import affinities
from conference.rules import rounds
from conference.rules.folding import folded
from fairchair.core.next_review import fit_of, share_of

SHOWN = 10
FIT_OF_AN_OFFER = 0.3  # to take an emergency review

_COLUMNS = (
    "conference",
    "merged_into",
    "identifier",
    "name",
    "email",
    "institution",
    "topics",
    "quota",
    "is_area_chair",
    "takes_emergencies",
)


class Candidate(NamedTuple):
    member: Member
    wish: str
    topics: list[str]  # of the paper's, those that they have chosen
    affinity: float | None
    closest: str  # their publication's title
    load: int  # of the papers that the viewer oversees
    quota: int


def for_a_paper(viewer: Member, document: Document, words: str = "") -> list[Candidate]:
    """List those who fit a paper that the viewer oversees best, or whose name has these words.

    Nobody's load on papers that the viewer does not oversee bears on it.
    """
    if document.is_settled:
        return []
    conference, quotas = viewer.conference, rounds.Quotas(viewer.conference)
    wishes = dict(policy.bids_to_choose_by(viewer, document).values_list("member", "wish"))
    matches = affinities.of_a_paper(viewer, document)
    its_area_chair = policy.visible_roles(viewer).filter(
        document=document, kind=PaperRole.Kind.AREA_CHAIR
    )
    free = policy.members_to_suggest(viewer, document, by_name=bool(words)).exclude(
        pk__in=its_area_chair.values("member")
    )
    members = [
        member
        for member in free.filter(is_referee=True).only(*_COLUMNS).order_by("identifier")
        if wishes.get(member.pk) != "no"
        and quotas.of(member)
        and (not words or folded(words) in folded(f"{member.name} {member.identifier}"))
    ]
    held = policy.overseen_reviews(viewer).filter(
        state__in=[Review.State.ASSIGNED, Review.State.SUBMITTED]
    )
    loads = Counter(dict(held.order_by().values_list("referee").annotate(load=Count("*"))))

    def rank(member: Member) -> tuple[bool, float, int]:
        strength = matches[member.pk].strength if member.pk in matches else 0
        share = share_of(member.topics, document.topics)
        fit = fit_of(wishes.get(member.pk, ""), share, conference.affinity_weight * strength)
        is_full = loads[member.pk] >= quotas.of(member) and not member.takes_emergencies
        return is_full, -fit - FIT_OF_AN_OFFER * member.takes_emergencies, loads[member.pk]

    best = sorted(members, key=rank)[:SHOWN]
    matches = {member.pk: matches[member.pk] for member in best if member.pk in matches}
    titles = affinities.titles(policy.publications_to_choose_by(viewer), matches)
    return [
        Candidate(
            member,
            wishes.get(member.pk, ""),
            [topic for topic in document.topics if topic in member.topics],
            matches[member.pk].affinity if member.pk in matches else None,
            titles.get(member.pk, ""),
            loads[member.pk],
            quotas.of(member),
        )
        for member in best
    ]
