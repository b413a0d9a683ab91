"""What a member is for one paper, beside its referee."""

from typing import ClassVar

from django.db import models
from django.utils import timezone

from conference.models.base import Opaque
from conference.models.committee import Member
from conference.models.documents import Document


class PaperRole(Opaque):
    """The one area chair, lead or shepherd of a document. The row goes when the role ends."""

    class Kind(models.TextChoices):
        AREA_CHAIR = "area_chair", "Area chair"
        LEAD = "lead", "Lead"
        SHEPHERD = "shepherd", "Shepherd"

    WHAT_IT_OPENS: ClassVar[dict[str, str]] = {
        Kind.AREA_CHAIR: "An area chair sees its reviews, referees, discussion and rank.",
        Kind.LEAD: "A lead sees what a referee does, once their own review is in.",
        Kind.SHEPHERD: "A shepherd sees the reviews and revisions, and writes to the authors.",
    }

    document = models.ForeignKey(Document, models.CASCADE, related_name="roles", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="paper_roles")
    kind = models.CharField(max_length=10, choices=Kind)

    class Meta:
        ordering = ["document__sort_key", "kind"]
        constraints = [
            models.UniqueConstraint(fields=["document", "kind"], name="one_holder_a_role")
        ]

    def __str__(self) -> str:
        return f"{self.member}, {self.name_of(self.kind)} of {self.document}"

    @classmethod
    def name_of(cls, kind: str) -> str:
        return cls.Kind(kind).label.lower()


class Approval(Opaque):
    """A shepherd's word that a revision has the required changes. It decides nothing."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="approvals", db_index=False)
    revision = models.PositiveIntegerField()  # the number of its Version
    member = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "revision"], name="one_approval_a_revision")
        ]

    def __str__(self) -> str:
        return f"{self.member} on {self.document}"
