from django.db import models

from conference.models.base import Opaque
from conference.models.committee import Member
from conference.models.documents import Document


class Bid(Opaque):
    """A member's wish to review a document, and their affinity for it.

    A conflict is a row of its own.
    """

    class Wish(models.TextChoices):
        YES = "yes"
        MAYBE = "maybe"
        NO = "no"

    document = models.ForeignKey(Document, models.CASCADE, related_name="bids", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="bids")
    wish = models.CharField(max_length=5, choices=Wish, blank=True)
    affinity = models.FloatField(null=True, blank=True)  # from a file

    class Meta:
        indexes = [models.Index(fields=["document", "wish"])]  # to count them by
        constraints = [
            models.UniqueConstraint(fields=["document", "member"], name="one_bid_a_pair")
        ]

    def __str__(self) -> str:
        return f"{self.member} on {self.document}"


class Clearance(Opaque):
    """A suggested conflict that a chair has found to be none."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "member"], name="one_clearance_a_pair")
        ]

    def __str__(self) -> str:
        return f"{self.member} with {self.document}"


class Separation(Opaque):
    """A member who is offered no paper of another's. Two who are kept apart have a row each.

    Unlike a conflict, it hides nothing, ends nothing, and is shown only to chairs.
    """

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    author = models.ForeignKey(Member, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "author"], name="one_separation_a_pair")
        ]

    def __str__(self) -> str:
        return f"{self.member} from {self.author}"
