"""A fingerprint of what a ranking is computed from.

It is the sum of one digest for each document, so a change updates it without reading the other
documents, and a viewer's hidden documents can be subtracted from it.
"""

import hashlib
import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from conference.models import Document, Review, SentReview
from conference.models.prepared import NUMBER, Prepared
from conference.models.reviews import ReviewQuerySet
from fairchair.core import reviews as core
from fairchair.core.decisions import (
    is_running,
)

MODULUS = 2**62  # fits a signed 64-bit column


class Entry(NamedTuple):
    """All that a ranking takes from one document."""

    identifier: str
    withdrawn: bool
    reviews: list[core.Review]

    @property
    def digest(self) -> int:
        scores = sorted(
            (r.referee, r.score, r.expertise, sorted(r.criteria.items())) for r in self.reviews
        )
        text = repr((self.identifier, self.withdrawn, scores))
        return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) % MODULUS


def entries(documents: QuerySet[Document]) -> dict[int, Entry]:
    """Read these documents' counted scores, by primary key, in two queries."""
    scores = _scores(Review.objects.filter(document__in=documents.values("pk")))
    return _with(scores, _without_reviews(documents))


_DOCUMENT = Prepared(
    lambda key: Document.objects.filter(pk=key).values_list("identifier", "decision", "digest"),
    NUMBER,
)
_SCORES = Prepared(lambda key: _scores(Review.objects.filter(document=key)), NUMBER)


def stored_and_true_digest(document: Document, *, is_fresh: bool = False) -> tuple[int, int]:
    """Return the digest that one document has in the database, and the one that it should have."""
    known = [(document.identifier, document.decision, document.digest)] if is_fresh else []
    ((identifier, decision, stored),) = known or _DOCUMENT.all(document)
    found = {document.pk: Entry(identifier, not is_running(decision), [])}
    return stored, _with(_SCORES.all(document), found)[document.pk].digest


def _scores(reviews: ReviewQuerySet) -> QuerySet[Review, Any]:
    # As text, because most are empty and parsing them would take as long as all the rest.
    criteria = Cast("criteria", TextField())
    columns = ("document", "referee__identifier", "score", "expertise", criteria)
    return reviews.counted().values_list(*columns)


def _with(scores: Iterable[Any], found: dict[int, Entry]) -> dict[int, Entry]:
    for document, referee, score, expertise, criteria in scores:
        entry, parsed = found[document], {} if criteria == "{}" else json.loads(criteria)
        entry.reviews.append(core.Review(entry.identifier, referee, score, expertise, parsed))
    return found


def _without_reviews(documents: QuerySet[Document]) -> dict[int, Entry]:
    rows = documents.order_by().values_list("pk", "identifier", "decision")
    return {pk: Entry(name, not is_running(decision), []) for pk, name, decision in rows}


def earlier_entries(documents: QuerySet[Document], moment: datetime) -> list[Entry]:
    """Read these documents' scores as each referee had last submitted them by that moment."""
    reviews = Review.objects.admitted().filter(document__in=documents.values("pk"))
    columns = ("document", "referee__identifier", "score", "expertise", "criteria")
    imported = reviews.submitted().filter(imported=True, submitted_at__lte=moment)
    then = {(d, r): rest for d, r, *rest in imported.values_list(*columns)}
    revisions = SentReview.objects.filter(review__in=reviews, at__lte=moment).order_by("at")
    for document, referee, answers in revisions.values_list(
        "review__document", "review__referee__identifier", "answers"
    ):
        then[document, referee] = [answers[name] for name in columns[2:]]
    found = _without_reviews(documents)
    for (document, referee), rest in then.items():
        if rest[0] is not None:
            found[document].reviews.append(core.Review(found[document].identifier, referee, *rest))
    return list(found.values())


def total(digests: Iterable[int]) -> int:
    return sum(digests) % MODULUS
