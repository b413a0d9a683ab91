"""Long work of a chair's, and the short steps in which it is saved."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from conference.models.base import Opaque
from conference.models.committee import Member


class Operation(Opaque):
    """A piece of long work, and how far it has come. Only the member who asked can see it."""

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting its turn"
        PREPARING = "preparing", "Preparing"  # nothing has changed yet
        SAVING = "saving", "Saving"  # it will be finished, whatever happens
        DONE = "done", "Done"
        FAILED = "failed", "Failed"

    member = models.ForeignKey(Member, models.CASCADE, related_name="operations")
    kind = models.CharField(max_length=20)
    arguments = models.JSONField(default=dict, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    outcome = models.JSONField(default=dict, blank=True)  # what its steps pass on, and leave
    message = models.TextField(blank=True)  # what it did, or why it failed
    created_at = models.DateTimeField(default=timezone.now)

    UNDER_WAY = (State.WAITING, State.PREPARING, State.SAVING)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.kind

    def get_absolute_url(self) -> str:
        return reverse("operation", args=[self.member.conference.slug, self.pk])

    @property
    def is_under_way(self) -> bool:
        return self.state in self.UNDER_WAY

    @property
    def progress(self) -> float:
        return 1 if self.state == self.State.DONE else self.done / (self.total or 1)


class Step(Opaque):
    """What an operation has still to save for a few papers. The row goes as that is done."""

    operation = models.ForeignKey(Operation, models.CASCADE, related_name="steps")
    series = models.UUIDField()  # it counts only once this is its conference's `series`
    position = models.PositiveIntegerField()
    papers = models.TextField()  # their identifiers, each between two line breaks
    items = models.JSONField(default=list)  # each with its key

    class Meta:
        ordering = ["position"]
        indexes = [models.Index(fields=["series", "position"])]

    def __str__(self) -> str:
        return f"step {self.position}"


class StepFile(Opaque):
    """A stored PDF that a step will give its paper. The sweep spares it, and a backup has it."""

    step = models.ForeignKey(Step, models.CASCADE, related_name="files")
    content = models.FileField(db_index=True)

    def __str__(self) -> str:
        return str(self.content)
