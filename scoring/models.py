from django.db import models
from django.urls import reverse
from django.utils import timezone

from conference.models import Conference, Document, Member
from conference.models.base import Opaque


class Run(Opaque):
    """One computed ranking. It never changes, so viewers who see the same scores can share it."""

    conference = models.ForeignKey(Conference, models.CASCADE, related_name="runs", db_index=False)
    scope = models.CharField(max_length=32)  # a hash of whose view of the conference it is
    question = models.CharField(max_length=32)  # a hash of the options and the product's version
    fingerprint = models.BigIntegerField()

    inputs = models.JSONField(default=list, blank=True)  # the documents' keys
    tracks = models.JSONField(default=list, blank=True)
    hidden = models.PositiveIntegerField(default=0)  # how many documents a conflict left out
    options = models.JSONField(default=dict, blank=True)  # the seed among them
    version = models.CharField(max_length=30)
    created_at = models.DateTimeField(default=timezone.now)

    data = models.BinaryField(blank=True)  # see scoring.storage
    edition = models.PositiveIntegerField(default=0)  # rises when a name is erased from it
    error = models.TextField(blank=True)  # why these options cannot rank these scores

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["conference", "scope", "question", "fingerprint"], name="one_run_an_input"
            )
        ]

    def __str__(self) -> str:
        return self.pk.hex[:8]


class Round(Opaque):
    """The decisions of one action, which can be undone together."""

    conference = models.ForeignKey(Conference, models.CASCADE, related_name="rounds")
    actor = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    run = models.ForeignKey(Run, models.RESTRICT, null=True, blank=True, related_name="rounds")
    top = models.PositiveIntegerField(null=True, blank=True)
    draw = models.JSONField(null=True, blank=True)  # its seed, entrants and winners

    class Meta:
        ordering = ["-at"]

    def __str__(self) -> str:
        return f"Decisions of {self.at:%Y-%m-%d %H:%M}"


class Decision(Opaque):
    round = models.ForeignKey(Round, models.CASCADE, related_name="decisions", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="decisions")
    before = models.CharField(max_length=Document.LONGEST_DECISION, blank=True)
    before_decided_here = models.BooleanField(default=False)
    after = models.CharField(max_length=Document.LONGEST_DECISION, blank=True)
    rank = models.PositiveIntegerField(null=True, blank=True)
    is_override = models.BooleanField(default=False)  # it goes against the run's cut
    reason = models.TextField(blank=True)
    undone_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "document"], name="one_decision_a_round")
        ]

    def __str__(self) -> str:
        return f"{self.document}: {self.after}"


class PublishedLeniency(Opaque):
    """A referee's own row as it stood at one moment. A live one would follow hidden scores."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="published_leniency")
    at = models.DateTimeField(default=timezone.now)
    row = models.JSONField()

    def __str__(self) -> str:
        return f"Leniency of {self.member}"


class Proposal(Opaque):
    """Assignments that a chair has asked for. It is theirs alone, and idle until applied."""

    class Purpose(models.TextChoices):
        FILL = "fill", "Give every paper its referees"
        PLAN = "plan", "Carry out the review plan"
        EXPERTS = "experts", "Find experts for papers below γ"
        REPLACE = "replace", "Replace a referee"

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
    extra = models.JSONField(default=dict, blank=True)  # further reviews, by document's identifier
    leaving = models.ForeignKey(Member, models.CASCADE, null=True, blank=True, related_name="+")

    state = models.CharField(max_length=10, choices=State, default=State.WORKING)
    attempt = models.PositiveIntegerField(default=0)  # so that an overtaken solver gives way
    progress = models.FloatField(default=0)
    outcome = models.JSONField(default=dict, blank=True)
    undo = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.get_purpose_display()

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
