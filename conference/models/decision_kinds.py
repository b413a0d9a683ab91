from django.db import models

from conference.models.base import Opaque
from conference.models.conferences import FINAL_NEEDS, Conference
from conference.models.settings import Section, between, setting
from fairchair.core import decisions


class DecisionKind(Opaque):
    """A decision that the chair has named, such as an oral, or one of the usual three, changed.

    It keeps its key and its outcome for good, as papers hold both.
    """

    class Outcome(models.TextChoices):
        ACCEPT = "accept", "Accepted"
        PENDING = "pending", "Still waiting"
        REJECT = "reject", "Rejected"

    WORDS = {
        Outcome.ACCEPT.value: decisions.ACCEPT,
        Outcome.PENDING.value: decisions.WAITLIST,
        Outcome.REJECT.value: decisions.REJECT,
    }

    conference = models.ForeignKey(
        Conference, models.CASCADE, related_name="decision_kinds", db_index=False
    )
    key = models.SlugField(max_length=40, db_index=False)
    label = setting(models.CharField("name", max_length=100))
    outcome = setting(models.CharField("it counts as", max_length=10, choices=Outcome))
    places = setting(
        models.PositiveIntegerField(
            help_text="Empty for no limit.", null=True, blank=True, validators=between(0, 10**6)
        ),
        narrow=True,
    )
    position = setting(
        models.PositiveSmallIntegerField(
            help_text="Lower ones are filled first.", default=0, validators=between(0, 1000)
        ),
        narrow=True,
    )
    asks_revision = setting(
        models.BooleanField(
            "it asks for a revision",
            help_text="The authors send a new version, and its referees score it again.",
            default=False,
        )
    )
    retired = setting(
        models.BooleanField(help_text="It is offered no more. Papers keep it.", default=False)
    )
    subject = setting(
        models.CharField(help_text="Empty for the usual one.", max_length=200, blank=True),
        Section.LETTER,
    )
    body = setting(
        models.TextField("text", help_text="Empty for the usual one.", blank=True),
        Section.LETTER,
        rows=8,
    )
    final_pdf_need = setting(
        models.CharField(
            "final PDF",
            max_length=10,
            choices=[("", "As for the conference"), *FINAL_NEEDS],
            blank=True,
        ),
        Section.FINAL_VERSIONS,
        narrow=True,
    )
    final_page_limit = setting(
        models.PositiveSmallIntegerField(
            "most pages",
            help_text="Empty for the conference’s.",
            null=True,
            blank=True,
            validators=between(1, 10_000),
        ),
        Section.FINAL_VERSIONS,
        narrow=True,
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["conference", "key"], name="one_decision_kind_a_key")
        ]

    def __str__(self) -> str:
        return self.label

    @property
    def decision(self) -> str:
        """What a paper holds that has this decision."""
        return decisions.named(self.WORDS[self.outcome], self.key)
