from django.db import models
from django.utils import timezone

from conference.models.base import Opaque
from conference.models.conferences import Conference, Member
from conference.models.discussion import Comment
from conference.models.documents import Document


class Letter(Opaque):
    """Words with {placeholders}, which conference.letters fills in for one reader at a time."""

    class Kind(models.TextChoices):
        INVITATION = "invitation"
        REMINDER = "reminder"
        MESSAGE = "message"
        COMMENT = "comment", "Notice of a comment"

    kind = models.CharField(max_length=10, choices=Kind)
    subject = models.CharField(max_length=200)
    body = models.TextField()

    class Meta:
        abstract = True


class MailTemplate(Letter):
    conference = models.ForeignKey(Conference, models.CASCADE, related_name="mail_templates")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["conference", "kind"], name="one_template_a_kind")
        ]

    def __str__(self) -> str:
        return self.kind


class Mail(Letter):
    class State(models.TextChoices):
        WAITING = "waiting", "Waiting"
        SENT = "sent", "Sent"
        FAILED = "failed", "Failed"
        DROPPED = "dropped", "No longer needed"

    recipient = models.ForeignKey(Member, models.CASCADE, related_name="mail")
    documents = models.ManyToManyField(Document, related_name="+", blank=True)  # that it is about
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, blank=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return f"{self.kind} to {self.recipient}"
