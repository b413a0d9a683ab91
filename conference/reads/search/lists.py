"""Searches that have a name: the ready-made lists, and those that people save."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from conference import policy
from conference.models import Conference, Member, SavedList
from conference.models.documents import DocumentQuerySet
from conference.policy import Right
from conference.reads import areas, news, places, progress
from conference.reads.search.evaluation import Keys, chosen, keys_of
from conference.reads.search.keywords import with_a_final_version
from conference.reads.search.papers import Search, keyword
from conference.rules import decision_kinds, parts, phases, revisions
from conference.rules.folding import folded
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

DEEPEST = 10  # saved lists within one search


class ReadyMade(NamedTuple):
    label: str
    find: Callable[[Search], Keys]
    right: Right | None = Right.FOLLOW_PROGRESS  # to whom it is offered; None for nobody
    columns: Sequence[str] = ()
    sort: str = ""
    is_of_use: Callable[[Conference], bool] = lambda conference: True


def _needing_referees(search: Search) -> Keys:
    return progress.needing_referees(search.once(progress.short_of_reviews))


def _without_a_final_version(search: Search) -> Keys:
    asking = phases.with_final_versions(search.viewer.conference)
    accepted = policy.managed_documents(search.viewer).filter(decision__in=asking)
    return {*keys_of(accepted)} - {*with_a_final_version(search.viewer)}


def _unconfirmed(search: Search) -> Keys:
    accepted = (
        policy.managed_documents(search.viewer).accepted().exclude(pk__in=_to_be_revised(search))
    )
    return {*keys_of(accepted)} - {*keys_of(places.confirmed(search.viewer))}


def _to_be_revised(search: Search) -> DocumentQuerySet:
    return revisions.asked(policy.managed_documents(search.viewer), search.viewer.conference)


def _has_revisions(conference: Conference) -> bool:
    return bool(decision_kinds.asking_for_a_revision(conference))


_OF_PROGRESS = ("reviews", "awaited", "referees")
READY_MADE = {
    "needs_referees": ReadyMade(
        "Too few referees", _needing_referees, columns=_OF_PROGRESS, is_of_use=parts.assigns
    ),
    "missing_reviews": ReadyMade(
        "Missing reviews",
        lambda search: [each.key for each in search.once(progress.short_of_reviews)],
        columns=_OF_PROGRESS,
    ),
    "late_reviews": ReadyMade(
        "Late reviews",
        lambda search: keys_of(progress.due_reviews(search.viewer, late=True), "document"),
        columns=_OF_PROGRESS,
    ),
    "unrecommended": ReadyMade(
        "Awaiting the area chair’s recommendation",
        lambda search: keys_of(areas.unrecommended(search.viewer)),
        right=None,
        columns=("area_chair", "reviews", "scores"),
    ),
    "no_pdf": ReadyMade(
        "No PDF",
        lambda search: keys_of(search.listed.filter(file=None)),
        columns=("authors", "decision"),
        is_of_use=parts.expects_pdfs,
    ),
    "untold": ReadyMade(
        "Authors not told the decision",
        lambda search: keys_of(news.untold(search.viewer)),
        columns=("authors", "decision"),
    ),
    "unrevised": ReadyMade(
        "Asked to revise, with no revision",
        lambda search: keys_of(_to_be_revised(search).exclude(revisions.is_in())),
        columns=("authors", "decision"),
        is_of_use=_has_revisions,
    ),
    "revised": ReadyMade(
        "Revised, and awaiting a decision",
        lambda search: keys_of(_to_be_revised(search).filter(revisions.is_in())),
        columns=("scores", "shepherd", "approved", "recommendation", "decision"),
        is_of_use=_has_revisions,
    ),
    "revised_late": ReadyMade(
        "Revised after its decision",
        lambda search: keys_of(
            revisions.after_the_decision(
                policy.managed_documents(search.viewer), search.viewer.conference
            )
        ),
        columns=("shepherd", "approved", "decision"),
        is_of_use=_has_revisions,
    ),
    "no_final": ReadyMade(
        "Accepted, with no final version",
        _without_a_final_version,
        columns=("authors", "decision"),
        is_of_use=parts.has_final_versions,
    ),
    "unconfirmed": ReadyMade(
        "Accepted, and not confirmed",
        _unconfirmed,
        columns=("authors", "decision"),
        is_of_use=lambda conference: conference.asks_confirmation,
    ),
}


def key_of(name: str) -> str:
    """Return a list's name as a search has it."""
    return folded(name).replace(" ", "_").replace("-", "_")


def offered(viewer: Member) -> dict[str, ReadyMade]:
    return {
        name: each
        for name, each in READY_MADE.items()
        if each.right and policy.can(viewer, each.right) and each.is_of_use(viewer.conference)
    }


def _offers(viewer: Member) -> Iterable[tuple[str, str]]:
    yield from ((name, each.label) for name, each in offered(viewer).items())
    yield from ((key_of(each.name), each.name) for each in policy.visible_lists(viewer))


@keyword("list:missing_reviews", "in a ready-made list, or a saved one", offers=_offers)
def named(search: Search, name: str) -> Keys:
    if ready := READY_MADE.get(key := key_of(name)):
        return ready.find(search)
    # One's own goes before a shared one.
    saved = {key_of(each.name): each for each in policy.visible_lists(search.viewer).reverse()}
    return _in(search, saved[chosen(key, [*saved, *READY_MADE], "list")])


def _in(search: Search, saved: SavedList) -> Keys:
    known = search.of_saved_lists
    if saved.pk not in known and len(known) < DEEPEST:
        known[saved.pk] = None
        known[saved.pk] = search.of_text(saved.query)
    if (found := known.get(saved.pk)) is None:
        raise InputError(f"The list {quoted(saved)} rests on itself, or on too many others.")
    if found.is_all_but:
        return {*keys_of(policy.not_in_conflict(search.viewer))} - found.keys
    return found.keys
