from typing import Self

from django.db import models

from conference.models.base import Opaque
from conference.models.committee import Track
from conference.models.conferences import Audience, Conference
from conference.models.rounds import Round
from conference.models.settings import Section, between, setting


class QuestionQuerySet(models.QuerySet["Question"]):
    def of_reviews(self) -> Self:
        return self.filter(form=Question.Form.REVIEW)

    def of_papers(self) -> Self:
        return self.filter(form=Question.Form.SUBMISSION).order_by("position", "key")


class Question(Opaque):
    """A field that the chair has added to a form. Once it may have an answer, it stays."""

    class Form(models.TextChoices):
        REVIEW = "review"
        SUBMISSION = "submission"

    class Kind(models.TextChoices):
        CRITERION = "criterion", "A criterion, on the score scale"
        LINE = "line", "A line of text"
        TEXT = "text", "Text"
        CHOICE = "choice", "One choice"
        CHOICES = "choices", "Several choices"
        CHECKBOX = "checkbox", "A box to tick"
        NUMBER = "number", "A number"
        LINK = "link", "A link"
        FILE = "file", "A file"

    class Stage(models.TextChoices):
        SUBMISSION = "submission", "With the submission"
        FINAL = "final", "With the final version"

    conference = models.ForeignKey(Conference, models.CASCADE, related_name="questions")
    form = models.CharField(max_length=10, choices=Form, default=Form.REVIEW)
    key = models.CharField(max_length=100)  # answers are kept under it for good
    from_preset = models.BooleanField(default=False)  # so the next preset takes it away
    label = setting(models.CharField(max_length=100))
    kind = setting(models.CharField(max_length=10, choices=Kind))
    choices = setting(models.JSONField(help_text="One a line.", default=list, blank=True))
    former_choices = models.JSONField(default=dict, blank=True)  # see conference.rules.names
    word_limit = setting(
        models.PositiveIntegerField(
            "most words",
            help_text="Empty for no limit.",
            null=True,
            blank=True,
            validators=between(1, 100_000),
        )
    )
    weight = setting(
        models.FloatField(help_text="For a criterion.", default=1, validators=between(0, 1000)),
        Section.OF_A_REVIEW,
    )
    file_types = setting(
        models.JSONField(
            help_text="Their endings, one a line, such as pdf or zip.", default=list, blank=True
        ),
        Section.OF_A_PAPER,
        rows=3,
    )
    file_megabytes = setting(
        models.PositiveSmallIntegerField(
            "largest file, in MB", default=20, validators=between(1, 100)
        ),
        Section.OF_A_PAPER,
    )
    help = setting(models.CharField("guidance", max_length=500, blank=True))
    required = setting(models.BooleanField("an answer is required", default=False))
    each_author = setting(
        models.BooleanField("ask it about each author", default=False), Section.OF_A_PAPER
    )
    audience = setting(
        models.CharField(
            "who reads the answer", max_length=10, choices=Audience, default=Audience.COMMITTEE
        )
    )
    names_authors = setting(
        models.BooleanField(
            "the answer could name the authors",
            help_text="While reviewing is double-blind, it then stays from referees.",
            default=False,
        ),
        Section.OF_A_PAPER,
    )
    stage = setting(
        models.CharField("when to ask", max_length=10, choices=Stage, default=Stage.SUBMISSION),
        Section.OF_A_PAPER,
    )
    # It is asked only of papers that meet all of these.
    decisions = models.JSONField(default=list, blank=True)  # their keys, for a final version
    track = models.ForeignKey(Track, models.SET_NULL, null=True, blank=True, related_name="+")
    round = models.ForeignKey(Round, models.SET_NULL, null=True, blank=True, related_name="+")
    if_field = models.CharField(max_length=100, blank=True)  # the key of another question
    if_answer = models.CharField(max_length=200, blank=True)  # one of its choices; "" for a tick
    position = setting(models.PositiveSmallIntegerField(default=0, validators=between(0, 1000)))
    retired = setting(
        models.BooleanField(
            help_text="It leaves the form. Answers already given stay readable.", default=False
        )
    )

    objects = QuestionQuerySet.as_manager()

    class Meta:
        ordering = ["kind", "position", "key"]
        constraints = [
            models.UniqueConstraint(fields=["conference", "form", "key"], name="one_field_a_key"),
            models.CheckConstraint(name="no_negative_weight", condition=models.Q(weight__gte=0)),
        ]

    def __str__(self) -> str:
        return self.label

    @property
    def is_of_papers(self) -> bool:
        return self.form == self.Form.SUBMISSION

    @property
    def store(self) -> str:
        """The field of a review that holds the answer."""
        return "criteria" if self.kind == self.Kind.CRITERION else "texts"

    @property
    def readers(self) -> str:
        """The audience that an answer really has.

        One to a final version's field is for chairs, as it would give the decision away.
        """
        is_telling = self.conference.double_blind and (self.names_authors or self.each_author)
        return Audience.CHAIRS if is_telling or self.stage == self.Stage.FINAL else self.audience
