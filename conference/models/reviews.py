from typing import Any, ClassVar, Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from conference.models.answers import Asked, asked, asked_columns
from conference.models.base import Opaque
from conference.models.committee import Member
from conference.models.conferences import Audience
from conference.models.decisions import (
    running,
    unsettled,
)
from conference.models.documents import Conflict, Document

UNASKED = "They began it unasked, and have not submitted it."  # see services.reviews._chosen


def _in_conflict() -> Exists:
    return Exists(
        Conflict.objects.filter(document=OuterRef("document"), member=OuterRef("referee"))
    )


class ReviewQuerySet(models.QuerySet["Review"]):
    def submitted(self) -> Self:
        return self.filter(state=Review.State.SUBMITTED)

    def due(self) -> Self:
        """Keep the reviews that are awaited. A decision ends that, until it is taken back."""
        by_hand = Q(running("document__decision"), despite_decision=True)
        waiting = self.filter(
            unsettled("document__decision") | by_hand, state=Review.State.ASSIGNED
        )
        return waiting.exclude(_in_conflict())

    def impossible(self) -> Self:
        """Keep the open assignments of those who are in conflict, have declined or were removed."""
        not_asked = Q(passed_by=None) | Q(referee__subreviewing="")
        is_out = Q(not_asked, referee__in=Member.objects.out())
        return self.filter(is_out | _in_conflict(), state=Review.State.ASSIGNED)

    def without_unasked_drafts(self) -> Self:
        return self.exclude(state=Review.State.DECLINED, declined_because=UNASKED)

    def outside_conflicts(self) -> Self:
        return self.filter(~_in_conflict())

    def admitted(self) -> Self:
        """Keep the reviews that are not left out, and not by a referee in conflict."""
        return self.outside_conflicts().filter(left_out_because="")

    def counted(self) -> Self:
        """Keep the reviews that enter a ranking."""
        return self.submitted().admitted()

    def locked(self) -> Self:
        """Lock each review as it is read, until the transaction ends."""
        return self.select_for_update(of=["self"], no_key=True)

    def hold_drafts(self) -> None:
        """Keep these reviews' drafts as they are, until the transaction ends.

        A draft is saved without the conference's lock. So call this before asking whether a review
        has one, wherever the answer leads to a change.
        """
        list(self.locked().order_by().values_list("pk"))


class Review(Opaque):
    """One referee's part in one document, from the assignment to the score."""

    class State(models.TextChoices):
        ASSIGNED = "assigned", "To do"
        SUBMITTED = "submitted", "Submitted"
        ABSTAINED = "abstained", "Abstained"
        DECLINED = "declined", "Declined or taken off"
        PASSED = "passed", "Passed to a subreviewer"

    # RESTRICT: a review never goes as a side effect of removing its document or its referee.
    document = models.ForeignKey(Document, models.RESTRICT, related_name="reviews", db_index=False)
    referee = models.ForeignKey(Member, models.RESTRICT, related_name="reviews")
    state = models.CharField(max_length=10, choices=State, default=State.ASSIGNED)
    imported = models.BooleanField(default=False)  # its present answers came from a file
    made_by_import = models.BooleanField(default=False)  # and no chair assigned it
    despite_decision = models.BooleanField(default=False)  # a chair assigned it after one
    returns_at = models.DateTimeField(
        null=True, blank=True
    )  # if its referee took it, and leaves it

    score = asked(
        models.FloatField(null=True, blank=True),
        Asked(
            "Score",
            audience_setting="score_audience",
            scale="scale",
            if_missing="Give a score, or else abstain.",
        ),
    )
    expertise = asked(
        models.FloatField(null=True, blank=True),
        Asked(
            "Expertise",
            "Your expertise",
            audience_setting="expertise_audience",
            scale="expertise_scale",
            best="the most expert",
        ),
    )
    text = asked(models.TextField(blank=True), Asked("Review", audience=Audience.AUTHORS, rows=12))
    confidential = asked(
        models.TextField(blank=True),
        Asked("Remarks", "Remarks for the committee", audience=Audience.COMMITTEE),
    )
    # The answers to the chair's own questions, by Question.key.
    criteria = models.JSONField(default=dict, blank=True)
    texts = models.JSONField(default=dict, blank=True)
    submitted_at = models.DateTimeField(null=True, blank=True)

    # Work in progress stays apart, so that it never disturbs what was submitted.
    draft = models.JSONField(null=True, blank=True)
    version = models.PositiveIntegerField(default=0)  # rises with each save
    is_reopened = models.BooleanField(default=False)  # by a chair, for one more submission
    left_out_because = models.TextField(blank=True)

    declined_because = models.TextField(blank=True)
    # The referee's wish to pass the paper on, which a chair must approve.
    subreviewer_email = models.EmailField(blank=True)
    subreviewer_name = models.CharField(max_length=200, blank=True)
    passed_by = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")

    objects = ReviewQuerySet.as_manager()

    is_held = True  # False for one that its referee may only choose; see policy.review_to_write

    ANSWERS: ClassVar[tuple[str, ...]]  # the columns that hold what the referee wrote

    class Meta:
        # So that counting reviews need not go through their texts.
        indexes = [models.Index(fields=["document", "state", "referee"])]
        constraints = [
            models.UniqueConstraint(fields=["document", "referee"], name="one_review_a_pair"),
            models.CheckConstraint(
                name="a_score_just_when_submitted",
                condition=Q(state="submitted", score__isnull=False)
                | (~Q(state="submitted") & Q(score__isnull=True)),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.referee} on {self.document}"

    @property
    def answers(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.ANSWERS}

    @property
    def will_return(self) -> bool:
        """Whether it goes back at `returns_at`, as things stand."""
        is_unused = self.state == self.State.ASSIGNED and not (
            self.version or self.subreviewer_email
        )
        return is_unused and self.returns_at is not None

    @property
    def latest_answers(self) -> dict[str, Any]:
        """The answers that the referee last saved, draft included. Nobody else may see them."""
        return self.answers | (self.draft or {})


BUILT_IN = asked_columns(Review)
STORES = ("criteria", "texts")
Review.ANSWERS = (*BUILT_IN, *STORES)


class SentReview(Opaque):
    """A review as it stood at one submission."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="revisions")
    at = models.DateTimeField(default=timezone.now)
    answers = models.JSONField(default=dict)

    class Meta:
        db_table = "conference_revision"  # as released
        ordering = ["-at"]

    def __str__(self) -> str:
        return f"{self.review} at {self.at:%Y-%m-%d %H:%M}"
