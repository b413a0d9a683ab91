from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from conference.models.base import Opaque
from conference.models.committee import Member, Track
from conference.models.conferences import Conference
from conference.models.decisions import LONGEST_DECISION, Decided, accepted, running, unsettled
from conference.models.rounds import Round
from fairchair.core.reviews import natural_key

SORT_KEY_LENGTH = 300


class DocumentQuerySet(models.QuerySet["Document"]):
    def accepted(self) -> Self:
        return self.filter(accepted())

    def running(self) -> Self:
        """Leave out the documents that are withdrawn or desk-rejected."""
        return self.filter(running())

    def unsettled(self) -> Self:
        """Keep the documents that still want reviews: the undecided, and the waiting list."""
        return self.filter(unsettled())


class Document(Decided, models.Model):
    """A paper, as the committee sees it."""

    conference = models.ForeignKey(
        Conference, models.CASCADE, related_name="documents", db_index=False
    )
    identifier = models.CharField(max_length=200)
    sort_key = models.CharField(max_length=SORT_KEY_LENGTH, editable=False)
    title = models.TextField(blank=True)
    abstract = models.TextField(blank=True)
    authors = models.TextField(blank=True)  # each on a line: Name <address> (Institution)
    topics = models.JSONField(default=list, blank=True)
    link = models.URLField(max_length=1000, blank=True)  # to the paper itself
    file = models.ForeignKey(  # the one that referees read
        "conference.PaperFile", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # Stands in for a chair who is in conflict with the document.
    handler = models.ForeignKey(
        Member, models.SET_NULL, null=True, blank=True, related_name="handled"
    )
    track = models.ForeignKey(
        Track, models.SET_NULL, null=True, blank=True, related_name="documents"
    )
    round = models.ForeignKey(  # the latest that it has gone on to
        Round, models.SET_NULL, null=True, blank=True, related_name="documents"
    )
    decision = models.CharField(max_length=LONGEST_DECISION, blank=True)
    decided_here = models.BooleanField(default=False)  # so that no upload overwrites it
    # A file's own name for a decision, such as "Accepted as short paper", and that decision.
    decision_wording = models.CharField(max_length=200, blank=True)
    worded_decision = models.CharField(max_length=LONGEST_DECISION, blank=True)
    digest = models.BigIntegerField(default=0, editable=False)

    objects = DocumentQuerySet.as_manager()

    class Meta:
        ordering = ["sort_key", "identifier"]
        indexes = [
            models.Index(fields=["conference", "sort_key", "identifier"]),
            models.Index(fields=["conference", "decision"]),
            # Every follower of a meeting counts these at once.
            models.Index(
                fields=["conference", "id"], condition=accepted(), name="accepted_documents"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["conference", "identifier"], name="one_document_an_identifier"
            ),
            models.CheckConstraint(
                name="document_has_an_identifier", condition=~models.Q(identifier="")
            ),
        ]

    def __str__(self) -> str:
        return self.identifier

    def get_absolute_url(self) -> str:
        return reverse("paper", args=[self.conference.slug, self.identifier])

    @staticmethod
    def sort_key_of(identifier: str) -> str:
        return natural_key(identifier)[:SORT_KEY_LENGTH]


class SearchText(models.Model):
    """A document's texts, folded for searching. Neither database can do that alike, or quickly."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    title = models.TextField(blank=True)
    authors = models.TextField(blank=True)
    abstract = models.TextField(blank=True)

    FIELDS = ("title", "authors", "abstract")

    def __str__(self) -> str:
        return self.title


class Conflict(Opaque):
    """A conflict of interest, which hides a document from a member, whatever their role."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="conflicts")
    member = models.ForeignKey(Member, models.CASCADE, related_name="conflicts")
    by_authors = models.BooleanField(default=False)  # on their word alone, so they can take it back
    from_file = models.BooleanField(default=False)  # on its word alone, so an undo takes it back
    declared_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["document__sort_key", "member__identifier"]
        constraints = [
            models.UniqueConstraint(fields=["member", "document"], name="one_conflict_a_pair")
        ]

    def __str__(self) -> str:
        return f"{self.member} with {self.document}"
