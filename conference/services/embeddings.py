"""Keep the sentence model's vector of each text, so that none is worked out twice."""

import hashlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from conference.models import Conference, Document, Embedding, Publication, database
from conference.services.locks import lock_conference
from fairchair.core.affinity import meaning

Texts = Mapping[Any, str]  # by the key of a document, or of a publication
STORED_AT_ONCE = 200
_OWNERS: dict[str, Any] = {"document": Document, "publication": Publication}


def _digest(text: str) -> str:
    return hashlib.blake2b(f"{meaning.REVISION} {text}".encode(), digest_size=16).hexdigest()


class Vectors:
    """The vectors of a conference's papers and publications, as far as they are stored."""

    def __init__(self, conference: Conference, papers: Texts, publications: Texts) -> None:
        self._conference = conference
        self._texts = {"document": papers, "publication": publications}
        of_it = {
            "document": "document__conference",
            "publication": "publication__member__conference",
        }
        self._known: dict[tuple[str, Any], Any] = {}
        for owner, texts in self._texts.items():
            rows = Embedding.objects.filter(**{of_it[owner]: conference})
            for key, digest, vector in rows.values_list(owner, "digest", "vector"):
                if key in texts and digest == _digest(texts[key]):
                    self._known[owner, key] = np.frombuffer(vector, "<f4")

    @property
    def missing(self) -> list[tuple[str, Any]]:
        wanted = ((owner, key) for owner, texts in self._texts.items() for key in texts)
        return [each for each in wanted if each not in self._known]

    @cached_property
    def _model(self) -> meaning.Model:
        return meaning.Model()

    def add(self, most: int) -> None:
        """Work out and store up to so many of those that are missing."""
        wanted = self.missing[:most]
        for start in range(0, len(wanted), STORED_AT_ONCE):
            some = wanted[start : start + STORED_AT_ONCE]
            self._known |= {(o, key): self._model.vector(self._texts[o][key]) for o, key in some}
            for owner in _OWNERS:
                self._store(owner, [key for own, key in some if own == owner])

    @transaction.atomic
    def _store(self, owner: str, keys: list[Any]) -> None:
        lock_conference(self._conference.pk, about=[])
        Embedding.objects.filter(**{f"{owner}__in": keys}).delete()
        still_here = _OWNERS[owner].objects.filter(pk__in=keys).values_list("pk", flat=True)
        database.insert_objects(
            [
                Embedding(
                    **{f"{owner}_id": key},
                    digest=_digest(self._texts[owner][key]),
                    vector=self._known[owner, key].astype("<f4").tobytes(),
                )
                for key in still_here
            ]
        )

    def matrices(self) -> list[NDArray[np.float32]]:
        """Return the papers' vectors and the publications', once none is missing."""
        return [
            np.array([self._known[owner, key] for key in texts])
            for owner, texts in self._texts.items()
        ]
