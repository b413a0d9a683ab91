"""What referees have published, and how near that is to each paper."""

from typing import Any

import numpy as np
from django.db import models
from numpy.typing import NDArray

from conference.models.base import Opaque
from conference.models.committee import Member
from conference.models.documents import Document


class Publication(Opaque):
    member = models.ForeignKey(Member, models.CASCADE, related_name="publications")
    title = models.TextField()
    abstract = models.TextField(blank=True)
    from_file = models.BooleanField(default=False)  # only a chair's, whose undo then removes it

    class Meta:
        ordering = ["title", "id"]

    def __str__(self) -> str:
        return self.title


class Embedding(Opaque):
    """The sentence model's vector of a document or a publication, kept until its text changes."""

    document = models.OneToOneField(
        Document, models.CASCADE, null=True, blank=True, related_name="+"
    )
    publication = models.OneToOneField(
        Publication, models.CASCADE, null=True, blank=True, related_name="+"
    )
    digest = models.CharField(max_length=32)  # of the text and the model
    vector = models.BinaryField()

    def __str__(self) -> str:
        return str(self.document or self.publication)


class Affinities(Opaque):
    """A member's best pairs with documents. A row for each pair would make millions."""

    # `strength` puts a paper's affinities between 0 and 1. `closest` indexes `publications`.
    PAIR = np.dtype(
        [("document", "<i8"), ("affinity", "<f4"), ("strength", "<f2"), ("closest", "<u2")]
    )

    member = models.OneToOneField(Member, models.CASCADE, related_name="+")
    publications = models.JSONField(default=list)  # their keys
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Affinities of {self.member}"

    @classmethod
    def unpacked(cls, data: Any) -> NDArray[Any]:
        return np.frombuffer(data, cls.PAIR)
