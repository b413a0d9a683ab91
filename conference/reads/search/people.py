"""The search of the committee, in the same language as that of papers."""

from collections import Counter
from collections.abc import Callable, Collection

from django.db.models import QuerySet

from conference import policy
from conference.models import Member, Track
from conference.reads import progress
from conference.reads.search.evaluation import (
    Keys,
    Searching,
    chosen,
    comparison,
    keys_of,
    matching,
    themselves,
)
from conference.rules import rounds
from conference.rules.folding import folded

Status = Member.Status


class PeopleSearch(Searching):
    keywords, more_keywords = {}, []
    noun, ticks = "member", "members"

    @property
    def listed(self) -> QuerySet[Member]:
        return policy.visible_members(self.viewer)

    def with_words(self, words: str) -> Keys:
        people = self.listed.order_by().values_list("pk", "identifier", "name", "email")
        return [key for key, *names in people if words in folded(" ".join(names))]

    def numbered(self, values: Collection[str]) -> Keys:
        return {key for value in values for key in self.with_words(value)}


keyword = PeopleSearch.keyword


def _among(**condition: object) -> Callable[[PeopleSearch], Keys]:
    return lambda search: keys_of(search.listed.filter(**condition))


_STANDINGS: dict[str, tuple[str, Callable[[PeopleSearch], Keys]]] = {
    "joined": ("Joined", _among(status=Status.JOINED)),
    "invited": ("Has not answered", _among(status__in=[Status.INVITED, Status.ADDED])),
    "declined": ("Declined", _among(status=Status.DECLINED)),
    "listed": ("From a file", _among(status=Status.LISTED)),
    "chair": ("Chair", _among(is_chair=True)),
    "area_chair": ("Area chair", _among(is_area_chair=True)),
    "referee": ("Referee", _among(is_referee=True, is_subreviewer=False)),
    "subreviewer": ("Subreviewer", _among(is_subreviewer=True)),
    "late": ("Late", lambda s: keys_of(progress.due_reviews(s.viewer, late=True), "referee")),
}


@keyword(
    "is:late",
    "by standing; also joined, invited, declined, listed, chair, area_chair, referee "
    "and subreviewer",
    offers=lambda _: [(name, label) for name, (label, _) in _STANDINGS.items()],
    menu="Standing",
)
def standing(search: PeopleSearch, word: str) -> Keys:
    return _STANDINGS[chosen(word, _STANDINGS, "such standing as")][1](search)


def _by_count(search: PeopleSearch, value: str, theirs: Keys) -> Keys:
    holds, counts = comparison(value), Counter(theirs)
    return [key for key in keys_of(search.listed) if holds(counts[key])]


_SOME_OR_NONE = [(">0", "Some"), ("0", "None")]


@keyword("todo:>0", "by reviews to do", offers=lambda _: _SOME_OR_NONE, menu="To do")
def to_do(search: PeopleSearch, value: str) -> Keys:
    due = policy.visible_assignments(search.viewer).due()
    return _by_count(search, value, keys_of(due, "referee"))


@keyword("done:<2", "by reviews submitted", offers=lambda _: _SOME_OR_NONE, menu="Submitted")
def done(search: PeopleSearch, value: str) -> Keys:
    submitted = policy.visible_assignments(search.viewer).submitted()
    return _by_count(search, value, keys_of(submitted, "referee"))


@keyword("bids:0", "by bids placed", offers=lambda _: _SOME_OR_NONE, menu="Bids")
def bids(search: PeopleSearch, value: str) -> Keys:
    placed = policy.visible_bids(search.viewer).exclude(wish="")
    return _by_count(search, value, keys_of(placed, "member"))


@keyword("publications:0", "by publications given")
def publications(search: PeopleSearch, value: str) -> Keys:
    return _by_count(search, value, keys_of(policy.visible_publications(search.viewer), "member"))


@keyword("quota:<5", "by the most papers that they take")
def quota(search: PeopleSearch, value: str) -> Keys:
    holds, quota = comparison(value), rounds.quota_as_set(search.viewer.conference)
    return [key for key, own in search.listed.order_by().values_list("pk", quota) if holds(own)]


@keyword(
    "topic:vision",
    "who have chosen this topic",
    offers=lambda viewer: themselves(viewer.conference.topics),
    menu="Topic",
)
def topic(search: PeopleSearch, words: str) -> Keys:
    wanted = matching(words, search.viewer.conference.topics, "topic")
    people = search.listed.order_by().values_list("pk", "topics")
    return [key for key, topics in people if not wanted.isdisjoint(topics)]


def _tracks(viewer: Member) -> list[str]:
    return list(policy.visible_tracks(viewer).values_list("name", flat=True))


@keyword(
    "track:theory",
    "who review or chair this track",
    offers=lambda viewer: themselves(_tracks(viewer)),
    menu="Track",
)
def track(search: PeopleSearch, words: str) -> Keys:
    viewer = search.viewer
    tracks = policy.visible_tracks(viewer).filter(
        name__in=matching(words, _tracks(viewer), "track")
    )
    roles = (Track.chairs.through.objects, Track.referees.through.objects)
    return {key for role in roles for key in keys_of(role.filter(track__in=tracks), "member")}
