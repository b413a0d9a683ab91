"""The authors' side of a paper. They read only these rows, and never the committee's Document."""

import secrets
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from conference.models.base import Opaque
from conference.models.committee import Member, Track
from conference.models.conferences import Conference
from conference.models.decisions import (
    LONGEST_DECISION,
    Decided,
)
from conference.models.documents import Document
from conference.models.participants import Participant
from conference.models.questions import Question
from conference.models.rounds import Round
from fairchair.formats.people import Person


def draft_code() -> str:
    return f"draft-{secrets.token_hex(5)}"


class Submission(Opaque):
    """A paper, as its authors see it.

    It is a draft until it has a document, which is the first that the committee sees of it.
    """

    conference = models.ForeignKey(Conference, models.CASCADE, related_name="submissions")
    code = models.CharField(max_length=20, default=draft_code, db_index=True)
    document = models.OneToOneField(
        Document, models.CASCADE, null=True, blank=True, related_name="submission"
    )
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True, blank=True)

    # As the authors chose them. What a chair then changes is not theirs to see.
    track = models.ForeignKey(Track, models.SET_NULL, null=True, blank=True, related_name="+")
    conflicts: "models.ManyToManyField[Member, Any]" = models.ManyToManyField(
        Member, related_name="+", blank=True
    )

    # The released decision to which its authors have said yes.
    confirmed_decision = models.CharField(max_length=LONGEST_DECISION, blank=True)

    response = models.TextField(blank=True)
    response_version = models.PositiveIntegerField(default=0)

    submission_extension = models.DateTimeField(null=True, blank=True)
    response_extension = models.DateTimeField(null=True, blank=True)
    revision_extension = models.DateTimeField(null=True, blank=True)
    confirmation_extension = models.DateTimeField(null=True, blank=True)
    final_extension = models.DateTimeField(null=True, blank=True)

    unmailed = 0  # how many authors the change just made could not be mailed to

    class Meta:
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return self.document.identifier if self.document else self.code

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.conference.slug, str(self)])

    @cached_property
    def latest(self) -> "Version":
        return self.versions.all()[0]

    @cached_property
    def release(self) -> "Release | None":
        return next(iter(self.releases.all()), None)  # which may be prefetched

    @cached_property
    def final_file(self) -> "PaperFile | None":
        """The latest final version's PDF, whatever a chair has entered since."""
        finals = (v.file for v in self.versions.all() if v.kind == Version.Kind.FINAL)
        return next(filter(None, finals), None)

    @property
    def has_final_version(self) -> bool:
        return any(version.kind == Version.Kind.FINAL for version in self.versions.all())

    @property
    def is_confirmed(self) -> bool:
        """Whether its authors have said yes to the acceptance that they see now."""
        release = self.release
        return bool(release and release.is_accepted and release.decision == self.confirmed_decision)

    @property
    def addressees(self) -> "dict[str, Author]":
        """The authors who get mail, by where it goes now. One who is listed twice gets it once."""
        return {author.address: author for author in self.authors.all() if not author.has_left}

    @property
    def extensions(self) -> dict[str, datetime]:
        phases = ("submission", "response", "revision", "confirmation", "final")
        given = {phase: getattr(self, f"{phase}_extension") for phase in phases}
        return {phase: until for phase, until in given.items() if until}

    @property
    def withdrawn_by_authors(self) -> bool:
        """Whether its authors withdrew it. They learn of a chair's doing so only by a release."""
        return self.withdrawn_at is not None

    @property
    def state(self) -> str:
        return (
            "withdrawn"
            if self.withdrawn_by_authors
            else "submitted"
            if self.document_id
            else "draft"
        )


class Author(Participant):
    """A place on a paper's latest author list."""

    submission = models.ForeignKey(
        Submission, models.CASCADE, related_name="authors", db_index=False
    )
    name = models.CharField(max_length=200, blank=True)
    # Their address on the site that this was exported from, if not the listed one.
    moved_to = models.EmailField(blank=True, db_index=True)
    link_serial = models.PositiveIntegerField(default=0)  # rises to end every link given so far
    has_left = models.BooleanField(default=False)  # they deleted their account, and get no mail
    # Digests of that account's addresses, so that its conflict with the paper outlives it.
    former_addresses = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["email"]
        constraints = [
            models.UniqueConstraint(fields=["submission", "email"], name="one_author_an_address"),
            models.CheckConstraint(name="author_has_an_address", condition=~models.Q(email="")),
        ]

    def __str__(self) -> str:
        return self.name or self.email

    @property
    def address(self) -> str:
        return super().address if self.user_id else self.moved_to or self.email


class PaperFile(Opaque):
    """A PDF, or a field's file. It never changes, and its path in the storage tells nothing."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="files")
    content = models.FileField(db_index=True)
    name = models.CharField(max_length=255)  # as uploaded, which may name the authors
    size = models.PositiveIntegerField()
    pages = models.PositiveIntegerField()  # 0 if it is no PDF
    sha256 = models.CharField(max_length=64)
    metadata = models.TextField(blank=True)
    is_final = models.BooleanField(default=False)  # or else it is one for referees to read

    def __str__(self) -> str:
        return self.name

    def chunks(self) -> Iterator[bytes]:
        with self.content.open("rb") as content:
            yield from content.chunks()


class Version(Opaque):
    """A submission as it was saved once."""

    class Kind(models.TextChoices):
        DRAFT = "draft", "Draft"
        SUBMITTED = "submitted", "Submitted"
        REVISION = "revision", "Revision"
        FINAL = "final", "Final version"
        BY_CHAIR = "by_chair", "Entered by a chair"

    submission = models.ForeignKey(
        Submission, models.CASCADE, related_name="versions", db_index=False
    )
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(  # the author who saved it
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    title = models.TextField(blank=True)
    abstract = models.TextField(blank=True)
    authors = models.JSONField(default=list, blank=True)  # each a Person, as a mapping
    topics = models.JSONField(default=list, blank=True)
    file = models.ForeignKey(
        PaperFile, models.RESTRICT, null=True, blank=True, related_name="versions"
    )
    letter = models.TextField(blank=True)  # with a revision: what has changed, as Markdown

    shown: Sequence[Any] = ()  # its answers, once conference.reads.paper_answers has read them

    CONTENT = ("title", "abstract", "authors", "topics", "file")

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["submission", "number"], name="one_version_a_number")
        ]

    def __str__(self) -> str:
        return f"{self.submission}, version {self.number}"

    @property
    def people(self) -> list[Person]:
        return [Person(**author) for author in self.authors]

    @property
    def content(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.CONTENT}


class PaperAnswer(Opaque):
    """What one version says in a field of the submission form."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="answers", db_index=False)
    question = models.ForeignKey(Question, models.RESTRICT, related_name="+")
    author = models.CharField(max_length=254, blank=True)  # whom it is about: address, or name
    value = models.JSONField()  # of a file, its ending
    file = models.ForeignKey(PaperFile, models.RESTRICT, null=True, blank=True, related_name="+")
    is_current = models.BooleanField(default=True)  # its version is the latest

    class Meta:
        ordering = ["question__position", "question__key", "author"]
        constraints = [
            models.UniqueConstraint(
                fields=["version", "question", "author"], name="one_answer_a_version"
            )
        ]

    def __str__(self) -> str:
        return f"{self.question} in {self.version}"


class Release(Decided, Opaque):
    """A copy of the decision and reviews that authors were shown.

    No later change reaches them without another release.
    """

    class Kind(models.TextChoices):
        DECISIONS = "decisions", "Decisions, with the reviews"
        REVIEWS = "reviews", "Reviews alone, for a response"

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="releases")
    kind = models.CharField(max_length=10, choices=Kind)
    at = models.DateTimeField(default=timezone.now)
    decision = models.CharField(max_length=LONGEST_DECISION, blank=True)
    # Whose deadline a response has. The authors are not told of it, or of a later move.
    round = models.ForeignKey(Round, models.SET_NULL, null=True, blank=True, related_name="+")
    summary = models.TextField(blank=True)  # the meta-review, as Markdown
    reviews = models.JSONField(default=list, blank=True)
    referees = models.JSONField(default=list, blank=True)  # their keys, for the committee alone
    basis = models.CharField(max_length=12, blank=True)  # see conference.reads.results.bases

    class Meta:
        ordering = ["-at"]

    def __str__(self) -> str:
        return f"{self.kind} for {self.submission}"

    @property
    def content(self) -> tuple[Any, ...]:
        return self.kind, self.decision, self.summary, self.reviews, self.round_id
