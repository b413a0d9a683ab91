from django.db import models
from django.urls import reverse
from django.utils import timezone

from conference.models.base import Opaque
from conference.models.committee import Member


class Upload(Opaque):
    """An uploaded file or a pasted list, and how far its import has come.

    Only the chair who sent it can see it.
    """

    class State(models.TextChoices):
        WORKING = "working", "Being read"
        PREVIEW = "preview", "Waiting for you"
        FAILED = "failed", "Refused"
        APPLIED = "applied", "Imported"
        UNDONE = "undone", "Undone"

    class Kind(models.TextChoices):
        SCORES = "scores"
        PAPERS = "papers"
        PEOPLE = "people"
        BIDS = "bids"
        CONFLICTS = "conflicts"
        AFFINITIES = "affinities"
        ASSIGNMENTS = "assignments"
        PUBLICATIONS = "publications"

    member = models.ForeignKey(Member, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.SCORES)
    content = models.BinaryField()  # emptied once imported
    companion = models.BinaryField(default=b"")  # HotCRP's settings, or EasyChair's reviewer.csv
    choices = models.JSONField(default=dict, blank=True)  # the chair's corrections
    confirmed = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.WORKING)
    stage = models.PositiveSmallIntegerField(default=0)
    summary = models.JSONField(default=dict, blank=True)
    error = models.TextField(blank=True)
    undo = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    applied_at = models.DateTimeField(null=True, blank=True)

    OF_SEVERAL_FILES = (Kind.PAPERS, Kind.PUBLICATIONS)
    STAGES = ("Waiting its turn", "Reading the file", "Comparing with the conference", "Saving")

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.member.conference.slug, self.pk])

    @property
    def progress(self) -> str:
        return self.STAGES[self.stage]
