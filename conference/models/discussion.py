from django.db import models
from django.utils import timezone

from conference.models.base import Opaque
from conference.models.committee import Member
from conference.models.conferences import Audience
from conference.models.documents import Document


class Comment(Opaque):
    document = models.ForeignKey(Document, models.RESTRICT, related_name="comments")
    author = models.ForeignKey(  # or else the paper's authors wrote it
        Member, models.RESTRICT, null=True, blank=True, related_name="comments"
    )
    # For good, and the same in a whole thread.
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.COMMITTEE)
    parent = models.ForeignKey(
        "self", models.RESTRICT, null=True, blank=True, related_name="replies"
    )
    text = models.TextField(blank=True)  # Markdown; empty once it is deleted
    is_signed = models.BooleanField(default=False)  # so the authors see who wrote it
    at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["at", "id"]

    def __str__(self) -> str:
        return f"{self.author or 'The authors'} on {self.document}"


class EarlierComment(Opaque):
    """What a comment said until its writer changed or deleted it."""

    comment = models.ForeignKey(Comment, models.CASCADE, related_name="history")
    text = models.TextField()
    at = models.DateTimeField()  # when it was written

    class Meta:
        ordering = ["-at"]

    def __str__(self) -> str:
        return f"{self.comment} at {self.at:%Y-%m-%d %H:%M}"


class MetaReview(Opaque):
    """A summary of a document's reviews. It has no score, so no ranking can count it."""

    document = models.OneToOneField(Document, models.RESTRICT, related_name="meta_review")
    author = models.ForeignKey(  # whom a chair has asked to write it, which opens the paper
        Member, models.RESTRICT, null=True, blank=True, related_name="meta_reviews"
    )
    written_by = models.ForeignKey(Member, models.RESTRICT, null=True, blank=True, related_name="+")
    text = models.TextField(blank=True)  # Markdown, meant for the authors
    recommendation = models.CharField(max_length=200, blank=True)
    recommended_by = models.ForeignKey(
        Member, models.RESTRICT, null=True, blank=True, related_name="+"
    )
    version = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.credited} on {self.document}"

    @property
    def credited(self) -> Member | None:
        """The member who last wrote the text, or else the one who is asked to."""
        return self.written_by or self.author
