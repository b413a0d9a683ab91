"""Write a difference into a conference, a few papers at a time and under the lock."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID, uuid4

from django.db.models import F
from django.utils import timezone

from conference import policy
from conference.models import Conference, Member, Review, database
from conference.services import (
    assignments,
    audit,
    digests,
    search_texts,
    second_entries,
    signals,
)
from conference.services.documents import track_named
from conference.services.imports.creation import (
    create_documents,
    keys_of,
)
from conference.services.imports.difference import (
    Change,
    Difference,
    Pair,
    Values,
)
from conference.services.steps import Items

_IMPORTED = Review().answers | {"state": Review.State.SUBMITTED.value, "imported": True}


def items_of(difference: Difference, *, remove_missing: bool) -> Items:
    """Share a difference out by paper."""
    items: defaultdict[str, defaultdict[str, Any]] = defaultdict(lambda: defaultdict(list))
    for name, values in difference.new_documents.items():
        items[name]["new"] = values
    for name, change in difference.changed_documents.items():
        items[name]["changed"] = change.after
    for (name, referee), values in difference.new_reviews.items():
        items[name]["new_reviews"].append([referee, _without_blanks(values)])
    for (name, _), change in difference.changed_reviews.items():
        items[name]["changed_reviews"].append([str(change.pk), change.after])
    removed = difference.missing_reviews if remove_missing else {}
    for (name, _), change in removed.items():
        items[name]["removed"].append(str(change.pk))
    for name, details in _by_document(difference, difference.changed_reviews | removed).items():
        items[name]["log"] = details
    return items


def _without_blanks(values: Values) -> Values:
    return {name: value for name, value in values.items() if value != _IMPORTED[name]}


def record_of(actor: Member, difference: Difference, *, remove_missing: bool) -> dict[str, Any]:
    """Return the record that an undo needs: each row's values before and after.

    Decisions are recorded with the chairs' own.
    """
    conference, changed = actor.conference, difference.changed_documents
    removed = difference.missing_reviews if remove_missing else {}
    left_out = policy.managed_reviews(actor).exclude(left_out_because="")
    marks = dict(left_out.values_list("pk", "left_out_because")) if removed else {}
    listed = set(conference.members.values_list("identifier", flat=True))
    reviews = difference.changed_reviews | removed
    return {
        "new_documents": list(difference.new_documents),
        "new_members": sorted({referee for _, referee in difference.new_reviews} - listed),
        "new_reviews": [[*pair, after["score"]] for pair, after in difference.new_reviews.items()],
        "documents": [[name, *map(_undecided, change[1:])] for name, change in changed.items()],
        "reviews": [[*pair, *change[1:]] for pair, change in reviews.items()],
        "same_reviews": [[*pair] for pair in difference.unchanged_reviews],
        "left_out": [[*pair, marks[c.pk]] for pair, c in removed.items() if c.pk in marks],
        "titles": {name: new["title"] for name, new in difference.new_documents.items()},
        "second_entries": sorted({*second_entries.by_former_pair(conference).values()}),
    }


def take(actor: Member, upload: UUID, items: Items) -> None:
    """Save some papers' items. Their referees are members by now."""
    conference = actor.conference
    create_documents(conference, {name: i["new"] for name, i in items.items() if "new" in i})
    keys = keys_of(conference.documents.all(), items)
    changed = {keys[name]: item["changed"] for name, item in items.items() if "changed" in item}
    if decided := {key: after["decision"] for key, after in changed.items() if "decision" in after}:
        signals.file_deciding.send(Conference, actor=actor, upload=upload, decisions=decided)
    for key, after in changed.items():
        update_document(conference, key, after)
    new = {(name, r): v for name, item in items.items() for r, v in item.get("new_reviews", ())}
    create_reviews(new, keys, keys_of(conference.members.all(), {referee for _, referee in new}))
    for item in items.values():
        for key, after in item.get("changed_reviews", ()):
            update_review(key, after)
    if removed := [key for item in items.values() for key in item.get("removed", ())]:
        remove_reviews(removed)
        assignments.release_the_impossible(Review.objects.filter(pk__in=removed))
    entries = [(keys[name], item["log"]) for name, item in items.items() if "log" in item]
    audit.record_each(actor, "import.changed", entries)
    digests.refresh_some(conference, [*keys.values()])


def _undecided(values: Values) -> Values:
    return {name: value for name, value in values.items() if name != "decision"}


def _by_document(difference: Difference, reviews: Mapping[Pair, Change]) -> dict[str, Values]:
    details: defaultdict[str, Values] = defaultdict(dict)
    for document, change in difference.changed_documents.items():
        details[document] |= {
            name: {"was": change.before[name], "now": v}
            for name, v in change.after.items()
            if name != "worded_decision"
        }
    for (document, referee), after in difference.new_reviews.items():
        details[document].setdefault("scores", {})[referee] = after["score"]
    for (document, referee), change in reviews.items():
        scores = {"was": change.before["score"], "now": change.after.get("score")}
        details[document].setdefault("scores", {})[referee] = scores
    return details


def update_document(conference: Conference, pk: int, values: Values) -> None:
    if "track" in values:
        values = values | {"track": track_named(conference, values["track"])}
    (document := conference.documents.filter(pk=pk)).update(**values)
    if "title" in values:
        search_texts.refresh(document)


def create_reviews(
    new: Mapping[Pair, Values], documents: Mapping[str, int], referees: Mapping[str, Any]
) -> None:
    rows = (
        (
            uuid4(),
            documents[d],
            referees[r],
            *(values.get(n, blank) for n, blank in _IMPORTED.items()),
        )
        for (d, r), values in new.items()
    )
    same = {"submitted_at": timezone.now(), "made_by_import": True}
    database.insert(Review, ("id", "document", "referee", *_IMPORTED), rows, same)


def update_review(pk: Any, values: Values) -> None:
    at = None if values["state"] == Review.State.ASSIGNED else timezone.now()
    Review.objects.filter(pk=pk).update(**values, submitted_at=at, version=F("version") + 1)


def remove_reviews(keys: Sequence[Any]) -> None:
    """Remove imported reviews.

    One that a chair assigned, or that its referee has worked on, becomes an assignment again.
    """
    blank = Review().answers | {"state": Review.State.ASSIGNED, "imported": False}
    reviews = Review.objects.filter(pk__in=keys)
    reviews.hold_drafts()
    reviews.filter(made_by_import=True, draft__isnull=True, revisions=None).delete()
    reviews.update(**blank, submitted_at=None)
