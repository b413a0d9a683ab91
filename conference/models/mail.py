from django.conf import settings
from django.db import models
from django.utils import timezone

from conference.models.base import Opaque
from conference.models.committee import Member
from conference.models.conferences import Conference
from conference.models.discussion import Comment
from conference.models.documents import Document
from conference.models.submissions import Author, Release, Version


class Letter(Opaque):
    """A mail's subject and body, with {placeholders}.

    conference.letters fills them in for one reader at a time.
    """

    class Kind(models.TextChoices):
        INVITATION = "invitation"
        REMINDER = "reminder"
        MESSAGE = "message"
        REFEREES = "referees", "Message to papers’ referees"
        AUTHORS = "authors", "Message to papers’ authors"
        COMMENT = "comment", "Notice of a comment"
        QUESTION = "question", "Notice of a question to authors"
        RESPONSE = "response", "Notice of a response"
        NOTICE = "notice", "Change of a member’s tasks"
        UPDATE = "update", "Change of an author’s deadline"
        RECEIPT = "receipt"
        WITHDRAWAL = "withdrawal"
        REVIEWS = "reviews", "Reviews, for a response"
        ACCEPTANCE = "acceptance"
        REJECTION = "rejection"
        REVISION = "revision", "Request for a revision"
        DECISION = "decision", "Other decision"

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

    # Mail about an account, such as a password reset, has no conference, kind or placeholder.
    conference = models.ForeignKey(
        Conference, models.CASCADE, null=True, related_name="+", db_index=False
    )
    account = models.ForeignKey(  # that it is about, or whose submission caused it
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    address = models.EmailField()
    # It is for a member of the committee, or else for an author.
    recipient = models.ForeignKey(
        Member, models.CASCADE, null=True, blank=True, related_name="mail"
    )
    author = models.ForeignKey(Author, models.SET_NULL, null=True, blank=True, related_name="+")
    version = models.ForeignKey(Version, models.CASCADE, null=True, blank=True, related_name="+")
    release = models.ForeignKey(Release, models.CASCADE, null=True, blank=True, related_name="+")
    documents = models.ManyToManyField(Document, related_name="+", blank=True)  # that it is about
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, blank=True, related_name="+")
    news = models.JSONField(default=list, blank=True)  # the changes that it tells of
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [models.Index(fields=["conference", "-created_at"])]
        constraints = [
            models.UniqueConstraint(fields=["release", "address"], name="one_mail_a_release")
        ]

    def __str__(self) -> str:
        return f"{self.kind} to {self.address}"


class Briefing(Opaque):
    """The duties that a member was last told of. A notice tells them how those have changed."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="+")
    duties = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.member)
