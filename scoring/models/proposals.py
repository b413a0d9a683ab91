from django.db import models
from django.urls import reverse
from django.utils import timezone

from conference.models import Document, Member, PaperRole
from conference.models.base import Opaque


class Proposal(Opaque):
    """Assignments that a chair has asked for. It is theirs alone, and idle until applied."""

    class Purpose(models.TextChoices):
        FILL = "fill", "Give every paper its referees"
        PLAN = "plan", "Carry out the review plan"
        EXPERTS = "experts", "Find experts for papers of low expertise"
        REPLACE = "replace", "Replace a referee"
        AREA_CHAIR = "area_chair", "Give papers their area chairs"
        LEAD = "lead", "Give papers their leads"
        SHEPHERD = "shepherd", "Give papers their shepherds"

    class State(models.TextChoices):
        WORKING = "working", "Being worked out"
        READY = "ready", "Waiting for you"
        CANCELLED = "cancelled", "Cancelled"
        FAILED = "failed", "Failed"
        APPLIED = "applied", "Applied"
        UNDONE = "undone", "Undone"

    member = models.ForeignKey(Member, models.CASCADE, related_name="proposals")
    purpose = models.CharField(max_length=10, choices=Purpose)
    objective = models.CharField(max_length=10, default="total")
    # Further reviews, by document's identifier. To fill places or roles, its keys are the only
    # documents, if any.
    extra = models.JSONField(default=dict, blank=True)
    leaving = models.ForeignKey(Member, models.CASCADE, null=True, blank=True, related_name="+")

    state = models.CharField(max_length=10, choices=State, default=State.WORKING)
    attempt = models.PositiveIntegerField(default=0)  # so that work which is overtaken gives way
    progress = models.FloatField(default=0)
    needs = models.JSONField(default=dict, blank=True)  # each document's reviews in all, as solved
    outcome = models.JSONField(default=dict, blank=True)
    undo = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        is_narrow = self.purpose == self.Purpose.FILL and self.extra
        return "Give some papers their referees" if is_narrow else self.get_purpose_display()

    @property
    def role(self) -> str:
        """The kind of role that it fills, or "" if it is about reviews."""
        return self.purpose if self.purpose in PaperRole.Kind.values else ""

    @property
    def holder(self) -> str:
        return PaperRole.name_of(self.role) if self.role else "referee"

    def get_absolute_url(self) -> str:
        return reverse("proposal", args=[self.member.conference.slug, self.pk])


class ProposedPair(Opaque):
    class Origin(models.TextChoices):
        SOLVER = "solver"
        ADDED = "added"  # by hand, and so kept when solving again
        REMOVED = "removed"  # by hand, and so not proposed again

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="pairs", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    referee = models.ForeignKey(Member, models.CASCADE, related_name="+")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.SOLVER)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["proposal", "document", "referee"], name="one_proposal_a_pair"
            )
        ]

    def __str__(self) -> str:
        return f"{self.referee} on {self.document}"
