"""A fingerprint of what a ranking is computed from.

It is the sum of one digest for each document, so a change updates it without reading the other
documents, and a viewer's hidden documents can be subtracted from it.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet

from conference.models import Document, Review, Revision
from fairchair.core.reviews import OUT_OF_THE_RUNNING

MODULUS = 2**62  # fits a signed 64-bit column


class Score(NamedTuple):
    referee: str
    score: float
    expertise: float | None
    criteria: Mapping[str, float]


class Entry(NamedTuple):
    """All that a ranking takes from one document."""

    identifier: str
    withdrawn: bool
    scores: list[Score]

    @property
    def digest(self) -> int:
        scores = sorted((*score[:3], sorted(score.criteria.items())) for score in self.scores)
        text = repr((self.identifier, self.withdrawn, scores))
        return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) % MODULUS


def entries(documents: QuerySet[Document]) -> dict[int, Entry]:
    """Read these documents' counted scores, by primary key, in two queries."""
    scores: defaultdict[Any, list[Score]] = defaultdict(list)
    counted = Review.objects.counted().filter(document__in=documents.values("pk"))
    columns = ("document", "referee__identifier", "score", "expertise", "criteria")
    for document, *score in counted.values_list(*columns):
        scores[document].append(Score._make(score))
    return {
        pk: Entry(identifier, decision in OUT_OF_THE_RUNNING, scores[pk])
        for pk, identifier, decision in documents.order_by().values_list(
            "pk", "identifier", "decision"
        )
    }


def earlier_entries(documents: QuerySet[Document], moment: datetime) -> list[Entry]:
    """The same documents, with each review as its referee had last submitted it by then."""
    reviews = Review.objects.admitted().filter(document__in=documents.values("pk"))
    columns = ("document", "referee__identifier", "score", "expertise", "criteria")
    imported = reviews.submitted().filter(imported=True, submitted_at__lte=moment)
    then = {(d, r): rest for d, r, *rest in imported.values_list(*columns)}
    revisions = Revision.objects.filter(review__in=reviews, at__lte=moment).order_by("at")
    for document, referee, answers in revisions.values_list(
        "review__document", "review__referee__identifier", "answers"
    ):
        then[document, referee] = [answers[name] for name in columns[2:]]
    found = {pk: entry._replace(scores=[]) for pk, entry in entries(documents).items()}
    for (document, referee), rest in then.items():
        if rest[0] is not None and document in found:
            found[document].scores.append(Score._make([referee, *rest]))
    return list(found.values())


def total(digests: Iterable[int]) -> int:
    return sum(digests) % MODULUS
