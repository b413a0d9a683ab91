"""What a release would show to authors: the decision, and the parts of reviews meant for them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, cast

from django.db.models import Min, TextField
from django.db.models.functions import Cast, Coalesce

from conference import policy
from conference.models import Audience, Member, Release, Review, Submission
from conference.rules import staleness
from conference.rules.review_fields import ReviewField, fields_of


def as_of_now(viewer: Member, submissions: Sequence[Submission], kind: str) -> list[Release]:
    """Build an unsaved release for each submission. A review that does not count is not shown."""
    documents = [submission.document_id for submission in submissions]
    fields = _fields_for_authors(viewer)
    counted = policy.managed_reviews(viewer).counted().filter(document__in=documents)
    reviews: defaultdict[Any, list[Review]] = defaultdict(list)
    # In the order of first submission, so that a review keeps its number in the next release.
    first = Coalesce(Min("revisions__at"), "submitted_at")
    for review in counted.alias(first=first).order_by("first", "pk"):
        reviews[review.document_id].append(review)
    metas = policy.visible_meta_reviews(viewer).filter(document__in=documents)
    summaries: dict[Any, str] = dict(metas.values_list("document", "text"))
    basis = bases(viewer, documents, kind)
    releases = []
    for submission in submissions:
        own = reviews[submission.document_id]
        release = Release(
            submission=submission,
            kind=kind,
            basis=basis[cast(int, submission.document_id)],
            reviews=[_for_authors(r, fields, n) for n, r in enumerate(own, start=1)],
            referees=[str(review.referee_id) for review in own],
        )
        if kind == Release.Kind.REVIEWS and submission.document:
            release.round_id = submission.document.round_id
        elif submission.document:
            release.decision = submission.document.decision
            release.summary = summaries.get(submission.document_id, "")
        releases.append(release)
    return releases


def bases(viewer: Member, documents: Any, kind: str) -> dict[int, str]:
    """Digest all that a release of each of these documents is made from, and read no review.

    While a document's basis stays, so does its release. `documents` are keys, or a query of them.
    """
    form = staleness.digest(
        [(f.key, f.label, f.scale and f.scale.to_dict()) for f in _fields_for_authors(viewer)]
    )
    chosen = policy.managed_documents(viewer).filter(pk__in=documents).order_by()
    parts: dict[int, list[str]] = {
        key: [decision * (kind == Release.Kind.DECISIONS)]
        for key, decision in chosen.values_list("pk", "decision")
    }
    counted = policy.managed_reviews(viewer).counted().filter(document__in=documents)
    # Whatever changes a submitted review's answers gives it a new time. As text, to save time.
    columns = (Cast(name, TextField()) for name in ("pk", "submitted_at"))
    for key, review, at in counted.order_by().values_list("document", *columns):
        parts.get(key, []).append(f"review {review} {at}")
    if kind == Release.Kind.REVIEWS:  # a later round asks for another response
        for key, own in chosen.exclude(round=None).values_list("pk", "round"):
            parts[key].append(f"round {own}")
    else:
        metas = policy.visible_meta_reviews(viewer).filter(document__in=documents).exclude(text="")
        for key, text in metas.values_list("document", "text"):
            parts.get(key, []).append(f"summary {text}")
    return {
        key: staleness.digest("\n".join([kind, form, *sorted(own)])) for key, own in parts.items()
    }


def _fields_for_authors(viewer: Member) -> list[ReviewField]:
    return [f for f in fields_of(viewer.conference) if f.audience == Audience.AUTHORS]


def _for_authors(review: Review, fields: list[ReviewField], number: int) -> dict[str, Any]:
    shown: dict[str, Any] = {"label": f"Review {number}", "score": None, "expertise": None}
    shown |= {"marks": [], "text": "", "texts": []}
    answers = review.answers
    for field in fields:
        if (value := field.value_in(answers)) in (None, ""):
            continue
        if field.scale:
            ends = "" if field.question else f", from {field.scale.describe()}"
            shown["marks"].append(
                {"label": field.label, "value": field.scale.label_of(value) + ends}
            )
        if not field.question and field.key in shown:
            shown[field.key] = value
        elif not field.scale:
            shown["texts"].append({"label": field.label, "value": value})
    return shown


def as_text(release: Release) -> str:
    parts = [f"Summary\n\n{release.summary}"] if release.summary else []
    for review in release.reviews:
        marks = "\n".join(f"{mark['label']}: {mark['value']}" for mark in review["marks"])
        texts = [f"{text['label']}:\n{text['value']}" for text in review["texts"]]
        if said := list(filter(None, [marks, review["text"], *texts])):
            parts.append("\n\n".join([review["label"], *said]))
    return "\n\n----------\n\n".join(parts)
