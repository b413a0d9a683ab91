"""The keywords of a search, apart from those about the ranking, which `scoring` adds."""

from collections.abc import Callable, Iterable

from django.db.models import Count, QuerySet

from conference import policy
from conference.models import Document, Member, Review, Version
from conference.models.decisions import DECISION_NAMES
from conference.reads import progress
from conference.reads.search.evaluation import (
    Search,
    chosen,
    comparison,
    keys_of,
    keyword,
    texts_of,
)
from conference.rules.folding import folded
from fairchair.core import decisions

Keys = Iterable[int]
_OUTCOMES: dict[str, Callable[[str], bool]] = {
    "accept": decisions.is_accepted,
    "reject": decisions.is_rejected,
    "none": lambda decision: not decision,
    "undecided": lambda decision: not decision,
    "any": bool,
}


@keyword('ti:"deep learning"', "in the title", "title")
def title(search: Search, words: str) -> Keys:
    return keys_of(texts_of(policy.with_known_texts(search.viewer)).filter(title__contains=words))


@keyword("ab:graph", "in the abstract", "abstract")
def abstract(search: Search, words: str) -> Keys:
    known = texts_of(policy.with_known_texts(search.viewer))
    return keys_of(known.filter(abstract__contains=words))


@keyword("au:lovelace", "in an author’s name, address or institution", "author")
def author(search: Search, words: str) -> Keys:
    known = texts_of(policy.with_known_authors(search.viewer))
    return keys_of(known.filter(authors__contains=words))


def _meant(words: str, names: Iterable[str]) -> set[str]:
    """Find the names that are just these words, or if there is none, that contain them."""
    containing = {name for name in names if words in folded(name)}
    return {name for name in containing if folded(name) == words} or containing


@keyword("topic:vision", "with this topic")
def topic(search: Search, words: str) -> Keys:
    meant = _meant(words, search.viewer.conference.topics)
    rows = policy.with_known_texts(search.viewer).order_by().values_list("pk", "topics")
    return (key for key, topics in rows if not meant.isdisjoint(topics))


@keyword("track:theory", "in this track")
def track(search: Search, words: str) -> Keys:
    papers = policy.visible_documents(search.viewer).order_by()
    in_use = papers.exclude(track=None).values_list("track__name", flat=True).distinct()
    return keys_of(papers.filter(track__name__in=_meant(words, in_use)))


@keyword("re:ada", "reviewed by, or assigned to; re:me for your own", "referee")
def referee(search: Search, words: str) -> Keys:
    viewer = search.viewer
    reviews = policy.with_known_referees(viewer).exclude(state=Review.State.DECLINED)
    if words == "me":
        return keys_of(reviews.filter(referee=viewer), "document")
    people = viewer.conference.members.order_by().values_list("pk", "identifier", "name")
    # A whole address must not find a longer one too, such as tada@… for ada@….
    meant = [
        key
        for key, identifier, name in people
        if (
            folded(identifier).startswith(words)
            if "@" in words[1:]
            else words in folded(f"{identifier} {name}")
        )
    ]
    return keys_of(reviews.filter(referee__in=meant), "document")


@keyword("reviews:<2", "by how many reviews are in")
def reviews(search: Search, value: str) -> Keys:
    viewer, holds = search.viewer, comparison(value)
    submitted = policy.visible_reviews(viewer).order_by().values_list("document")
    counts = dict(submitted.annotate(n=Count("*")))
    return (key for key in keys_of(policy.open_documents(viewer)) if holds(counts.get(key, 0)))


def _is_decided_as(word: str) -> Callable[[str], bool]:
    """Return a test of a decision: by its outcome, its key or its name."""
    if outcome := _OUTCOMES.get(word):
        return outcome
    return lambda own: word in (folded(own), folded(DECISION_NAMES.get(own, own)))


@keyword("dec:accept", "by decision; also reject, waitlist, withdrawn, any and none", "decision")
def decision(search: Search, word: str) -> Keys:
    rows = policy.with_known_decisions(search.viewer).order_by().values_list("pk", "decision")
    meant = set(filter(_is_decided_as(word), {own for _, own in rows}))
    if not meant and word not in map(folded, DECISION_NAMES.values()):
        chosen(word, dict.fromkeys([*_OUTCOMES, *DECISION_NAMES]), "decision")
    return (key for key, own in rows if own in meant)


@keyword("rec:accept", "by the meta-review’s recommendation", "recommendation")
def recommendation(search: Search, word: str) -> Keys:
    viewer, is_meant = search.viewer, _is_decided_as(word)
    given = dict(policy.visible_meta_reviews(viewer).values_list("document", "recommendation"))
    meant = {
        text
        for text in {"", *given.values()}
        if is_meant(decisions.committee_decision(text)) or word == folded(text)
    }
    return (key for key in keys_of(policy.open_documents(viewer)) if given.get(key, "") in meant)


def _with_a_final_version(viewer: Member) -> Keys:
    finals = policy.managed_versions(viewer).filter(kind=Version.Kind.FINAL)
    return keys_of(finals, "submission__document")


_THINGS: dict[str, Callable[[Member], Keys]] = {
    "pdf": lambda viewer: keys_of(policy.visible_documents(viewer).exclude(file=None)),
    "response": lambda viewer: keys_of(policy.visible_responses(viewer), "document"),
    "final": _with_a_final_version,
    "comment": lambda v: keys_of(policy.visible_comments(v).exclude(text=""), "document"),
    "meta": lambda v: keys_of(policy.visible_meta_reviews(v).exclude(text=""), "document"),
}


@keyword("has:pdf", "by what is there; also response, final, comment and meta")
def has(search: Search, thing: str) -> Keys:
    return _THINGS[chosen(thing, _THINGS, "such thing as")](search.viewer)


def _missing_reviews(search: Search) -> Keys:
    return keys_of(progress.short_of_reviews(search.viewer))


def _without_a_pdf(search: Search) -> Keys:
    return keys_of(policy.visible_documents(search.viewer).filter(file=None))


def _without_a_final_version(search: Search) -> Keys:
    accepted: QuerySet[Document] = policy.managed_documents(search.viewer).accepted()
    return {*keys_of(accepted)} - {*_with_a_final_version(search.viewer)}


LISTS: dict[str, Callable[[Search], Keys]] = {
    "missing_reviews": _missing_reviews,
    "no_pdf": _without_a_pdf,
    "no_final": _without_a_final_version,
}


@keyword("list:missing_reviews", "a ready-made list; also no_pdf, no_final, borderline and more")
def ready_made(search: Search, name: str) -> Keys:
    return LISTS[chosen(name.replace(" ", "_").replace("-", "_"), LISTS, "list")](search)
