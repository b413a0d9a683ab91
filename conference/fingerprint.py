"""A fingerprint of what a ranking is computed from.

It is the sum of one digest for each document, so a change updates it without reading the other
documents, and a viewer's hidden documents can be subtracted from it.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.db.models import QuerySet

from conference.models import Document, Review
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


def total(digests: Iterable[int]) -> int:
    return sum(digests) % MODULUS
