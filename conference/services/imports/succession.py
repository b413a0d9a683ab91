"""Leave to another chair's later import of scores what it holds too, when an earlier is undone."""

from typing import Any

from conference.models import Member, Upload
from conference.services.imports.difference import Pair, following_merges
from conference.services.imports.ledger import Heirs


def hand_on(actor: Member, undone: Upload, heirs: Heirs) -> set[Pair]:
    """Give each later import that set this one's values what came before them, to restore.

    Return the reviews that are now those imports' to take back.
    """
    record = undone.undo
    pair_now = following_merges(actor, record.get("second_entries", ()))
    # Each value before and after the undone import. A review that it made was None.
    fields = {(d, f): (was[f], now[f]) for d, was, now in record["documents"] for f in now}
    reviews: dict[Pair, Any] = {
        pair_now(d, r): (None, _made(score)) for d, r, score in record["new_reviews"]
    }
    reviews |= {pair_now(d, r): (was, now) for d, r, was, now in record["reviews"]}
    own = set(reviews)
    for heir in heirs.of_kind(Upload.Kind.SCORES):
        for document, was, _ in heir.undo["documents"]:
            for field in was:
                earlier, overwritten = fields.pop((document, field), (None, None))
                was[field] = earlier if was[field] == overwritten else was[field]
        _hand_reviews_on(actor, reviews, heir.undo)
    return own - reviews.keys()


def _made(score: float) -> dict[str, Any]:
    """Return as much as a record knows of a review that its import made."""
    return {"score": score, "imported": True}


def _hand_reviews_on(actor: Member, reviews: dict[Pair, Any], heir: dict[str, Any]) -> None:
    """Move into a later import's record the reviews that it made, changed, removed or repeated."""
    pair_now = following_merges(actor, heir.get("second_entries", ()))
    changes = heir["reviews"] + [[d, r, None, _made(score)] for d, r, score in heir["new_reviews"]]
    rows = [[d, r, reviews.pop(pair_now(d, r), [was])[0], now] for d, r, was, now in changes]
    repeated, heir["same_reviews"] = heir.get("same_reviews", []), []  # release 0.1 kept none
    for document, referee in repeated:
        if values := reviews.pop(pair_now(document, referee), None):
            rows.append([document, referee, *values])
        else:
            heir["same_reviews"].append([document, referee])
    heir["reviews"] = [row for row in rows if row[2] is not None]
    heir["new_reviews"] = [[d, r, now["score"]] for d, r, was, now in rows if was is None and now]
