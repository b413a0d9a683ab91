"""Which documents a referee should see first, and which still lack bids."""

from collections.abc import Iterable

from django.db.models import QuerySet

from conference import policy
from conference.models import Bid, Document, Member
from conference.policy import Right
from conference.reads import affinities
from conference.reads.queries import count_of
from conference.reads.search import Search


def likely_first(viewer: Member, search: Search, only: str = "") -> list[int]:
    """Order the biddable documents by affinity, then shared topics. A bid never moves one."""
    documents = search.among(policy.biddable_documents(viewer))
    own = policy.visible_bids(viewer).filter(member=viewer)
    bids = {
        pk: (wish, affinity)
        for pk, wish, affinity in own.values_list("document", "wish", "affinity")
    }
    # Most of the work is reading topics and titles, which order nothing unless some are chosen.
    chosen, keys, matches = set(viewer.topics), {}, affinities.own(viewer)
    for pk, *texts in documents.values_list("pk", *(["topics", "title"] if chosen else [])):
        wish, affinity = bids.get(pk, ("", None))
        if not only or only == (wish or "none"):
            shared, in_title = _likeness(chosen, *texts) if chosen else (0, 0)
            from_text = matches[pk].affinity if pk in matches else 0
            keys[pk] = (-from_text, -shared, -(affinity or 0), -in_title)
    return sorted(keys, key=keys.__getitem__)


def closest_publications(viewer: Member, documents: Iterable[int]) -> dict[int, tuple[float, str]]:
    """Give some biddable documents the viewer's affinity, and their closest publication."""
    matches = affinities.own(viewer)
    matches = {key: matches[key] for key in documents if key in matches}
    titles = affinities.titles(policy.own_publications(viewer), matches)
    return {key: (match.affinity, titles[key]) for key, match in matches.items()}


def _likeness(chosen: set[str], topics: list[str], title: str) -> tuple[int, int]:
    """Count the chosen topics that a document has, and those that its title names."""
    title = title.casefold()
    return len(chosen.intersection(topics)), sum(topic.casefold() in title for topic in chosen)


def lacking_bids(viewer: Member) -> QuerySet[Document]:
    """Return the documents that fewer referees want than they need, the least wanted first."""
    policy.require(viewer, Right.MATCH_REFEREES)
    running = policy.managed_documents(viewer).running()
    wishes = Bid.objects.filter(wish__in=[Bid.Wish.YES, Bid.Wish.MAYBE])
    willing = running.only("identifier", "title").annotate(willing=count_of(wishes, "document"))
    return willing.filter(willing__lt=viewer.conference.reviews_wanted).order_by(
        "willing", "sort_key"
    )
