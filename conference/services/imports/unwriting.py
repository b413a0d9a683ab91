"""Take an import of scores out of a conference, a few papers at a time and under the lock."""

from collections import defaultdict
from typing import Any, cast
from uuid import UUID

from conference import policy
from conference.models import Conference, Member, Review, Upload
from conference.rules.names import track_now
from conference.services import assignments, audit, digests, second_entries, signals
from conference.services.imports import creation, succession, writing
from conference.services.imports.difference import (
    Pair,
    document_values,
    following_merges,
    review_values,
)
from conference.services.imports.ledger import Heirs
from conference.services.steps import Items


def items_of(actor: Member, upload: Upload, heirs: Heirs) -> Items:
    """Share an import's record out by paper. Each review is put under its referee's name of now."""
    record, handed_on = upload.undo, succession.hand_on(actor, upload, heirs)
    pair_now = following_merges(actor, record.get("second_entries", ()))
    items: defaultdict[str, defaultdict[str, Any]] = defaultdict(lambda: defaultdict(list))
    spared, titles = heirs.papers_listed, record.get("titles")
    for name in record["new_documents"]:
        title = None if titles is None else titles.get(name, "")  # release 0.1 kept none
        items[name]["new"] = {"is_spared": name in spared, "title": title}
    for name, *values in record["documents"]:
        items[name]["changed"] = values
    for part in ("new_reviews", "reviews", "left_out"):
        for name, referee, *values in record.get(part, ()):
            pair = pair_now(name, referee)
            items[name][part].append([*pair, pair in handed_on, *values])
    return items


def take(actor: Member, upload: UUID, items: Items) -> int:
    """Take some papers' items back, and return how much is left alone.

    That is what has changed since, is hidden from the actor now, or was handed on to an import.
    """
    conference, hidden = actor.conference, policy.hidden_identifiers(actor)
    keys = creation.keys_of(policy.visible_documents(actor), items)
    kept = _take_back_reviews(actor, items, keys, hidden)
    every = [*creation.keys_of(conference.documents.all(), items).values()]
    answers = signals.file_undone.send(Conference, actor=actor, upload=upload, documents=every)
    kept += sum(cast(int, left_alone) for _, left_alone in answers)
    changed = {name: item["changed"] for name, item in items.items() if "changed" in item}
    stored = document_values(actor, changed)
    for name, (before, after) in changed.items():
        pk, now = stored.get(name, (None, {}))
        if "track" in after:
            after["track"] = track_now(conference, after["track"])
        if pk and after.items() <= now.items():
            writing.update_document(conference, pk, before)
        elif pk or name in hidden:
            kept += 1
    digests.refresh_some(conference, every)
    if new := {name: item["new"] for name, item in items.items() if "new" in item}:
        spared = {name for name, made in new.items() if made["is_spared"]}
        titles = {name: made["title"] for name, made in new.items() if made["title"] is not None}
        kept += creation.remove_unused_papers(actor, new, spared, titles)
    touched = [name for name, item in items.items() if item.keys() != {"new"}]
    left = creation.keys_of(policy.visible_documents(actor), touched)
    audit.record_each(actor, "import.taken_back", [(key, {}) for key in left.values()])
    return kept


def _take_back_reviews(actor: Member, items: Items, keys: dict[str, int], hidden: set[str]) -> int:
    def rows(part: str) -> list[tuple[Pair, bool, list[Any]]]:
        found = (row for item in items.values() for row in item.get(part, ()))
        return [
            ((paper, referee), is_handed_on, rest) for paper, referee, is_handed_on, *rest in found
        ]

    stored, kept, added, restored = review_values(actor, [*keys.values()]), 0, [], {}
    for pair, is_handed_on, (score,) in rows("new_reviews"):
        pk, now = stored.get(pair, (None, {}))
        if now.get("imported") and now["score"] == score and not is_handed_on:
            added.append(pk)
        elif pk or pair[0] in hidden:
            kept += 1
    writing.remove_reviews(added)
    blank = Review().answers  # the form may have gained a field since the record was made
    for pair, is_handed_on, (was, became) in rows("reviews"):
        pk, now = stored.get(pair, (None, {}))
        unrecorded = blank if "state" in became else now  # of a new review, only the score is kept
        before, after = blank | was, became and unrecorded | became
        is_as_left = pk and (now == after or (not after and now["state"] == Review.State.ASSIGNED))
        if is_as_left and not is_handed_on:
            writing.update_review(pk, before)
        elif pk or pair[0] in hidden:
            kept += 1
        elif not after and pair[0] in keys:
            restored[pair] = before
    reviews = Review.objects.filter(document__in=keys.values())
    if restored:
        referees = creation.referee_keys(actor, (referee for _, referee in restored), {})
        writing.create_reviews(restored, keys, referees)
    for (paper, referee), _, (reason,) in rows("left_out"):
        if (paper, referee) in restored:
            back = reviews.filter(document=keys[paper], referee__identifier=referee)
            back.update(left_out_because=reason)
    second_entries.restore_unrivalled(reviews)
    assignments.release_the_impossible(reviews)
    return kept
