from django.db import models
from django.utils import timezone


class Job(models.Model):
    """A Celery task that is yet to finish. The row goes when the task has succeeded."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"  # to the broker
        RUNNING = "running"
        FAILED = "failed"

    class Lane(models.TextChoices):
        """A queue of jobs.

        Each has a worker of its own, so that mail never waits behind a ranking, nor a ranking
        behind an export.
        """

        WORK = "work"
        LONG = "long"  # operations and uploads
        MAIL = "mail"

    lane = models.CharField(max_length=10, choices=Lane, default=Lane.WORK)
    can_wait = models.BooleanField(default=False)  # until its lane has nothing else to do
    task = models.CharField(max_length=100)
    key = models.CharField(max_length=200, db_index=True)  # equal keys ask for the same work
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    wanted_at = models.DateTimeField(default=timezone.now)  # its first due_at
    # When the relay next looks at it: to send it, to send it again, or to presume its worker dead.
    due_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["lane", "state", "due_at"])]
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=models.Q(attempts=0), name="one_unstarted_job_a_key"
            )
        ]

    def __str__(self) -> str:
        return self.key
