from django.db import models
from django.utils import timezone

from conference.models.base import Opaque
from conference.models.conferences import Conference
from conference.models.settings import between, setting


class Round(Opaque):
    """A later round of reviewing. A paper that is in none is in the first, the conference's own."""

    FIRST = "First round"
    NAMES_OF_THE_FIRST = ("none", "first round", "r1")  # folded; a later one may take the last

    conference = models.ForeignKey(
        Conference, models.CASCADE, related_name="rounds", db_index=False
    )
    opened_at = models.DateTimeField(default=timezone.now)
    name = setting(models.CharField(max_length=50))
    reviews_wanted = setting(
        models.PositiveSmallIntegerField(
            "reviews for each paper, in all",
            help_text="Those of earlier rounds count.",
            validators=between(1, 100),
        )
    )
    deadline = setting(
        models.DateTimeField(
            "review deadline", help_text="Empty for the first round’s.", null=True, blank=True
        )
    )
    extra_load = setting(
        models.PositiveIntegerField(
            "more papers for each referee",
            help_text="This adds to everyone’s quota, unless that is 0.",
            default=0,
            validators=between(0, 10**6),
        )
    )
    response_deadline = setting(
        models.DateTimeField(
            help_text="For reviews that are released in this round. Empty for the first round’s.",
            null=True,
            blank=True,
        )
    )

    class Meta:
        ordering = ["opened_at", "name"]
        constraints = [
            models.UniqueConstraint(fields=["conference", "name"], name="one_round_a_name")
        ]

    def __str__(self) -> str:
        return self.name
