"""The keywords of a search for papers, apart from `list:` and those about the ranking."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import partial
from typing import Any

from django.db.models import Count, QuerySet

from conference import policy
from conference.models import Conference, Member, PaperRole, Review, Round, Version
from conference.policy import Right
from conference.reads import places, tagging
from conference.reads.search.evaluation import (
    Keys,
    chosen,
    comparison,
    keys_of,
    meant,
    themselves,
    unknown,
)
from conference.reads.search.papers import Search, keyword, texts_of
from conference.rules import decision_kinds, revisions
from conference.rules.decision_kinds import name_of
from conference.rules.folding import folded
from conference.rules.paper_fields import questions_of
from fairchair.core import decisions
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

_OUTCOMES: dict[str, Callable[[str], bool]] = {
    "accept": decisions.is_accepted,
    "reject": decisions.is_rejected,
    "pending": decisions.is_waiting,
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


@keyword(
    "#discuss",
    "with this tag",
    offers=lambda viewer: [(tag.name, str(tag)) for tag in policy.visible_tags(viewer)],
    menu="Tag",
)
def tag(search: Search, name: str) -> Keys:
    known = tagging.by_name(search.viewer)
    if found := known.get(name.removeprefix("#")):
        return keys_of(policy.visible_taggings(search.viewer).filter(tag=found), "document")
    advice = [f"Did you mean #{near}?" for near in get_close_matches(name, known, n=1)]
    raise InputError(" ".join([f"No paper has the tag #{name}.", *advice]))


@keyword(
    "topic:vision",
    "with this topic",
    offers=lambda viewer: themselves(viewer.conference.topics),
    menu="Topic",
)
def topic(search: Search, words: str) -> Keys:
    conference = search.viewer.conference
    wanted = _now(words, "topic", conference.topics, conference.former_topics)
    rows = policy.with_known_texts(search.viewer).order_by().values_list("pk", "topics")
    return (key for key, topics in rows if not wanted.isdisjoint(topics))


def _tracks(viewer: Member) -> list[str]:
    return list(policy.known_tracks(viewer).values_list("name", flat=True))


@keyword("track:theory", "in this track", offers=lambda v: themselves(_tracks(v)), menu="Track")
def track(search: Search, words: str) -> Keys:
    viewer = search.viewer
    wanted = _now(words, "track", _tracks(viewer), viewer.conference.former_tracks)
    return keys_of(policy.visible_documents(viewer).filter(track__name__in=wanted))


def _rounds(viewer: Member) -> Iterable[tuple[str, str]]:
    later = [*map(str, policy.known_rounds(viewer))]
    return [("none", Round.FIRST), *themselves(later)] if later else []


@keyword("round:R2", "in this round of reviewing now", offers=_rounds, menu="Round")
def in_round(search: Search, name: str) -> Keys:
    known: dict[str, Round | None] = dict.fromkeys(Round.NAMES_OF_THE_FIRST)
    known |= {folded(each.name): each for each in policy.known_rounds(search.viewer)}
    papers = policy.with_known_decisions(search.viewer)
    return keys_of(papers.filter(round=known[chosen(name, known, "round")]))


def _now(words: str, what: str, names: list[str], former: dict[str, str]) -> set[str]:
    """Find the names that words stand for. A saved search may be older than a renaming."""
    aliases = {old: new for old, new in former.items() if new in names}
    exact = [old for old in aliases if folded(old) == words]
    found = meant(words, [*names, *exact]) or meant(words, aliases)
    if not found:
        raise unknown(words, names, what)
    return {aliases.get(name, name) for name in found}


def _referees(viewer: Member) -> Iterable[tuple[str, str]]:
    people = policy.known_referees(viewer).exclude(pk=viewer.pk).values_list("identifier", "name")
    return [("me", "My own"), *((identifier, name or identifier) for identifier, name in people)]


@keyword("re:ada", "reviewed by, or assigned to; re:me for your own", "referee", offers=_referees)
def referee(search: Search, words: str) -> Keys:
    viewer = search.viewer
    reviews = policy.with_known_referees(viewer).exclude(state=Review.State.DECLINED)
    if words == "me":
        return keys_of(reviews.filter(referee=viewer), "document")
    wanted = _called(words, policy.known_referees(viewer))
    if not (wanted or _called(words, policy.visible_members(viewer))):
        raise InputError(f"You know of no referee {quoted(words)}.")
    return keys_of(reviews.filter(referee__in=wanted), "document")


def _called(words: str, members: QuerySet[Member]) -> list[Any]:
    people = members.order_by().values_list("pk", "identifier", "name")
    # A whole address must not find a longer one too, such as tada@… for ada@….
    return [key for key, identifier, _ in people if folded(identifier) == words] or [
        key
        for key, identifier, name in people
        if (
            folded(identifier).startswith(words)
            if "@" in words[1:]
            else words in folded(f"{identifier} {name}")
        )
    ]


def _holders(kind: str, viewer: Member) -> Iterable[tuple[str, str]]:
    held = policy.visible_roles(viewer).filter(kind=kind).order_by("member__identifier")
    people = held.values_list("member__identifier", "member__name").distinct()
    return [*[("none", "Nobody")] * bool(people), *((who, name or who) for who, name in people)]


def _held_by(kind: str, search: Search, words: str) -> Keys:
    viewer, held = search.viewer, policy.visible_roles(search.viewer).filter(kind=kind)
    if words == "none":
        return {*keys_of(policy.overseen_documents(viewer))} - {*keys_of(held, "document")}
    if words in ("me", "any"):
        return keys_of(held.filter(member=viewer) if words == "me" else held, "document")
    wanted = _called(words, viewer.conference.members.filter(pk__in=held.values("member")))
    if not (wanted or _called(words, policy.visible_members(viewer))):
        raise InputError(f"You know of no {PaperRole.name_of(kind)} {quoted(words)}.")
    return keys_of(held.filter(member__in=wanted), "document")


for _name, _kind in zip(("ac", "lead", "shepherd"), PaperRole.Kind, strict=True):
    keyword(
        f"{_name}:ada",
        f"with this {_kind.label.lower()}; also me, any and none",
        offers=partial(_holders, _kind),
    )(partial(_held_by, _kind))


def _counts(viewer: Member) -> Iterable[tuple[str, str]]:
    if not policy.can(viewer, Right.FOLLOW_PROGRESS):
        return []
    wanted = viewer.conference.reviews_wanted
    return [("0", "None"), (f"<{wanted}", f"Under {wanted}"), (f">={wanted}", f"{wanted} or more")]


@keyword("reviews:<2", "by how many reviews are in", offers=_counts, menu="Reviews")
def reviews(search: Search, value: str) -> Keys:
    viewer, holds = search.viewer, comparison(value)
    submitted = policy.visible_reviews(viewer).order_by().values_list("document")
    counts = dict(submitted.annotate(n=Count("*")))
    return (key for key in keys_of(policy.open_documents(viewer)) if holds(counts.get(key, 0)))


def _is_decided_as(conference: Conference, word: str) -> Callable[[str], bool]:
    """Return a test of a decision: by its outcome, its key or its name."""
    if outcome := _OUTCOMES.get(word):
        return outcome
    return lambda own: (
        word
        in map(folded, (decisions.key_of(own), decisions.word_of(own), name_of(conference, own)))
    )


def _decisions(viewer: Member) -> Iterable[tuple[str, str]]:
    if policy.can(viewer, Right.SEE_RANKING):
        yield from {"none": "Undecided", **decision_kinds.offered(viewer.conference)}.items()


@keyword(
    "dec:accept",
    "by a decision’s key, or its outcome; also reject, pending, withdrawn, any and none",
    "decision",
    offers=_decisions,
    menu="Decision",
)
def decision(search: Search, word: str) -> Keys:
    conference = search.viewer.conference
    rows = policy.with_known_decisions(search.viewer).order_by().values_list("pk", "decision")
    known = decision_kinds.by_key(conference)
    wanted = set(filter(_is_decided_as(conference, word), {*known.values(), *(d for _, d in rows)}))
    if not wanted:
        chosen(word, dict.fromkeys([*_OUTCOMES, *known]), "decision")
    return (key for key, own in rows if own in wanted)


@keyword(
    "rec:accept",
    "by the meta-review’s recommendation",
    "recommendation",
    offers=lambda _: [("accept", "Accept"), ("reject", "Reject"), ("none", "None yet")],
)
def recommendation(search: Search, word: str) -> Keys:
    viewer, is_meant = search.viewer, _is_decided_as(search.viewer.conference, word)
    given = dict(policy.visible_meta_reviews(viewer).values_list("document", "recommendation"))
    decided = decision_kinds.recommendations(viewer.conference, ["", *given.values()])
    wanted = {text for text, own in decided.items() if is_meant(own) or word == folded(text)}
    return (key for key in keys_of(policy.open_documents(viewer)) if given.get(key, "") in wanted)


def with_a_final_version(viewer: Member) -> Keys:
    finals = policy.managed_versions(viewer).filter(kind=Version.Kind.FINAL)
    return keys_of(finals, "submission__document")


def with_a_revision(viewer: Member) -> Keys:
    revised = policy.open_documents(viewer).filter(submission__versions__kind=Version.Kind.REVISION)
    return keys_of(revised)


THINGS: dict[str, Callable[[Member], Keys]] = {
    "pdf": lambda viewer: keys_of(policy.visible_documents(viewer).exclude(file=None)),
    "response": lambda viewer: keys_of(policy.visible_responses(viewer), "document"),
    "revision": with_a_revision,
    "approved": lambda viewer: keys_of(
        policy.open_documents(viewer).filter(revisions.is_approved())
    ),
    "final": with_a_final_version,
    "confirmed": lambda viewer: keys_of(places.confirmed(viewer)),
    "comment": lambda v: keys_of(policy.visible_comments(v).exclude(text=""), "document"),
    "meta": lambda v: keys_of(policy.visible_meta_reviews(v).exclude(text=""), "document"),
}


_THING_NAMES = {
    "pdf": "A PDF",
    "response": "The authors’ response",
    "revision": "A revision",
    "final": "A final version",
    "comment": "A comment",
    "meta": "A meta-review",
}


@keyword(
    "has:pdf",
    "by what is there; also response, revision, approved, final, comment, meta, confirmed, "
    "and a field’s key",
    offers=lambda _: _THING_NAMES.items(),
    menu="Has",
)
def has(search: Search, thing: str) -> Keys:
    viewer = search.viewer
    if thing in THINGS:
        return THINGS[thing](viewer)
    key = chosen(thing, [*THINGS, *questions_of(viewer.conference)], "such thing as")
    return keys_of(policy.visible_answers(viewer).filter(question__key=key), policy.ANSWERS_PAPER)
