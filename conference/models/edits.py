"""A chair's change to many papers or members at once, kept so that it can be undone."""

from django.db import models
from django.utils import timezone

from conference.models.base import Opaque
from conference.models.committee import Member
from conference.models.documents import Document
from conference.models.tags import Tag


class Edit(Opaque):
    class Kind(models.TextChoices):
        TAG = "tag"
        ASSIGNMENT = "assignment"
        TRACK = "track"
        ROUND = "round"
        EXTENSION = "extension"
        QUOTA = "quota"
        ROLE = "role"
        AREA_CHAIR = "area_chair"

    actor = models.ForeignKey(Member, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=10, choices=Kind)
    tag = models.ForeignKey(Tag, models.CASCADE, null=True, blank=True, related_name="+")
    referee = models.ForeignKey(Member, models.CASCADE, null=True, blank=True, related_name="+")
    phase = models.CharField(max_length=10, blank=True)
    role = models.CharField(max_length=10, blank=True)
    value = models.JSONField(null=True, blank=True)  # that was asked for

    # Two edits that agree in these set one value.
    SUBJECT = ("kind", "tag", "referee", "phase", "role")

    class Meta:
        ordering = ["-at", "id"]

    def __str__(self) -> str:
        return self.kind


class EditedValue(Opaque):
    """What an edit did to one paper or member. It is kept even if it changed nothing."""

    edit = models.ForeignKey(Edit, models.CASCADE, related_name="values")
    document = models.ForeignKey(Document, models.CASCADE, null=True, blank=True, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, null=True, blank=True, related_name="+")
    before = models.JSONField(null=True, blank=True)
    after = models.JSONField(null=True, blank=True)
    is_a_change = models.BooleanField(default=True)  # as it was made; an undo may alter `before`
    is_undone = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.edit} of {self.document or self.member}"
