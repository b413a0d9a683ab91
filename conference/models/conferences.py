from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.db import models
from django.urls import reverse
from django.utils import timezone

from conference.models.settings import Section, between, setting
from fairchair.core.scales import Scale


def usual_scale() -> dict[str, Any]:
    return Scale(1, 10).to_dict()


def usual_expertise_scale() -> dict[str, Any]:
    return Scale(1, 5).to_dict()


ANYWHERE_ON_EARTH = "Etc/GMT+12"  # UTC−12: the time zone database turns the sign round


@cache
def zones() -> dict[str, str]:
    """Return the time zones that a conference can have, each with its name for people."""
    places = sorted(z for z in available_timezones() if "/" in z and not z.startswith("Etc/"))
    named = {zone: zone.replace("_", " ") for zone in places}
    return {ANYWHERE_ON_EARTH: "Anywhere on Earth", "UTC": "UTC"} | named


class Audience(models.TextChoices):
    """Who reads an answer, from the widest circle to the narrowest."""

    AUTHORS = "authors", "Authors and the committee"
    COMMITTEE = "committee", "The committee"
    CHAIRS = "chairs", "Chairs only"


# A number can move the ranking, which referees may be shown, so it cannot be kept from them.
SCORE_AUDIENCES = Audience.choices[:2]


class Need(models.TextChoices):
    """Whether authors must give something."""

    REQUIRED = "required", "Required"
    EXPECTED = "expected", "Expected, but it may follow later"
    OPTIONAL = "optional", "Optional"
    OFF = "off", "Not asked for"


FINAL_NEEDS = [choice for choice in Need.choices if choice[0] != Need.EXPECTED]


def usual_listed_fields() -> list[str]:
    return ["authors", "abstract", "decision"]


class Conference(models.Model):
    class Noun(models.TextChoices):
        PAPER = "paper", "“Papers”"
        TALK = "talk", "“Talks”"
        PROPOSAL = "proposal", "“Proposals”"

    class ReviewAccess(models.TextChoices):
        AFTER_OWN = "after_own", "Those of their own papers, once they have submitted theirs"
        ASSIGNED = "assigned", "Those of their own papers, at any time"
        ALL = "all", "Those of every paper that they are not in conflict with"

    class AffinityMethod(models.TextChoices):
        WORDS = "words", "By words: the rare words that they share"
        MEANING = "meaning", "By meaning: a small language model, for English"

    slug = models.SlugField(unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    name = setting(models.CharField(max_length=200), public=True, yearly=True)
    accept = setting(
        models.PositiveIntegerField(
            "papers to accept",
            help_text="This draws the cut. You can move it at any time.",
            null=True,
            blank=True,
            validators=between(0, 10**9),
        ),
        reranks=True,
    )

    contact = setting(
        models.EmailField(
            "address for replies",
            help_text="If empty: the chairs, and about a paper only those with no conflict.",
            blank=True,
        )
    )
    mail_changes = setting(
        models.BooleanField(
            "tell people by mail when their tasks or deadlines change",
            help_text="While it is off, the committee’s news is held back.",
            default=True,
        )
    )

    noun = setting(
        models.CharField(
            "what are submissions called?", max_length=10, choices=Noun, default=Noun.PAPER
        ),
        Section.PARTS,
        public=True,
    )
    uses_submissions = setting(
        models.BooleanField("authors submit here, and are told the decisions", default=True),
        Section.PARTS,
    )
    uses_assignment = setting(
        models.BooleanField("referees bid, or are assigned", default=True), Section.PARTS
    )
    uses_responses = setting(
        models.BooleanField("authors may respond to the reviews", default=True), Section.PARTS
    )

    topics = setting(
        models.JSONField(
            help_text="One a line. Referees choose theirs, and see matching papers first.",
            default=list,
            blank=True,
        ),
        Section.BIDDING,
        public=True,
    )
    # What each former name of a topic or a track stands for now; see conference.rules.names.
    former_topics = models.JSONField(default=dict, blank=True)
    former_tracks = models.JSONField(default=dict, blank=True)
    bidding_open = setting(
        models.BooleanField(
            "bidding is open",
            help_text="Referees then see every title and abstract, except in a conflict.",
            default=False,
        ),
        Section.BIDDING,
        yearly=True,
    )

    no_mutual_reviews = setting(
        models.BooleanField(
            "never propose that two people review each other",
            help_text="It binds proposals, and not what you assign by hand or referees take.",
            default=False,
        ),
        Section.BIDDING,
    )

    affinity_method = setting(
        models.CharField(
            "how are papers compared with publications?",
            max_length=10,
            choices=AffinityMethod,
            default=AffinityMethod.WORDS,
        ),
        Section.AFFINITY,
        as_buttons=True,
    )
    affinity_weight = setting(
        models.FloatField(
            "weight of affinity",
            help_text="At 1, a paper’s closest referee counts as a bid of maybe; at 2, as yes. "
            "At 0, it bears on no assignment.",
            default=1,
            validators=between(0, 10),
        ),
        Section.AFFINITY,
    )

    reviews_wanted = setting(
        models.PositiveSmallIntegerField(
            "reviews for each paper", default=3, validators=between(1, 100)
        ),
        Section.REVIEWING,
        narrow=True,
    )
    max_load = setting(  # unless a member has a quota of their own
        models.PositiveIntegerField(
            "most papers for a referee", default=12, validators=between(0, 10**6)
        ),
        Section.REVIEWING,
        narrow=True,
    )
    review_deadline = setting(
        models.DateTimeField(help_text="Referees can revise until then.", null=True, blank=True),
        Section.REVIEWING,
        narrow=True,
    )
    time_zone = setting(
        models.CharField(max_length=60, default=ANYWHERE_ON_EARTH),
        Section.REVIEWING,
        narrow=True,
        offered=zones,
    )
    grace_minutes = setting(
        models.PositiveSmallIntegerField(
            "minutes of grace after every deadline",
            help_text="Also for papers, responses and final versions. Empty for none.",
            null=True,
            blank=True,
            validators=between(0, 24 * 60),
        ),
        Section.REVIEWING,
        narrow=True,
    )
    discuss = setting(
        models.PositiveSmallIntegerField(
            "papers to discuss",
            help_text="How many the meeting has time for.",
            default=30,
            validators=between(0, 10_000),
        ),
        Section.REVIEWING,
        narrow=True,
    )
    open_reviewing = setting(
        models.BooleanField(
            "referees review any paper they like",
            help_text="They need no assignment, and see every paper except in a conflict.",
            default=False,
        ),
        Section.REVIEWING,
    )
    next_review = setting(
        models.BooleanField(
            "referees can ask for their next review",
            help_text="They get the paper where it matters most, within their quota.",
            default=False,
        ),
        Section.REVIEWING,
    )
    next_review_days = setting(
        models.PositiveSmallIntegerField(
            "days until such a paper returns, if they have not begun",
            default=3,
            validators=between(1, 365),
        ),
        Section.REVIEWING,
    )
    late_reviews = setting(
        models.BooleanField("still take a first review after the deadline", default=True),
        Section.REVIEWING,
    )

    max_role_load = setting(
        models.PositiveIntegerField(
            "most papers for each",
            help_text="As area chair, lead or shepherd.",
            default=30,
            validators=between(0, 10**6),
        ),
        Section.ROLES,
        narrow=True,
    )
    recommendation_deadline = setting(
        models.DateTimeField(
            "deadline for recommendations",
            help_text="After it, an area chair is shown as late.",
            null=True,
            blank=True,
        ),
        Section.ROLES,
        narrow=True,
    )
    shepherds_sign = setting(
        models.BooleanField(
            "authors see their shepherd’s name",
            help_text="On what shepherds write to them from now on.",
            default=False,
        ),
        Section.ROLES,
    )

    scale_data = models.JSONField(default=usual_scale)
    expertise_scale_data = models.JSONField(default=usual_expertise_scale)
    # Until a chair states a scale, the first upload may propose one.
    scale_stated = models.BooleanField(default=False)
    expertise_scale_stated = models.BooleanField(default=False)
    criteria = models.JSONField(default=list, blank=True)  # the names that reviews use
    decimal_scores = setting(
        models.BooleanField("referees may give decimals, such as 7.5", default=False),
        Section.SCALES,
    )
    score_audience = setting(
        models.CharField(
            "who reads the score", max_length=10, choices=SCORE_AUDIENCES, default=Audience.AUTHORS
        ),
        Section.READERS,
        narrow=True,
    )
    expertise_audience = setting(
        models.CharField(
            "who reads the expertise",
            max_length=10,
            choices=SCORE_AUDIENCES,
            default=Audience.COMMITTEE,
        ),
        Section.READERS,
        narrow=True,
    )
    ranking_options = setting(
        models.JSONField(help_text="The default method options.", default=dict, blank=True),
        Section.REST_ONLY,
        reranks=True,
    )

    review_access = setting(
        models.CharField(
            "which reviews can referees read?",
            max_length=10,
            choices=ReviewAccess,
            default=ReviewAccess.AFTER_OWN,
        ),
        Section.ACCESS,
        as_buttons=True,
    )
    double_blind = setting(
        models.BooleanField(
            "double-blind", help_text="Referees do not see who the authors are.", default=True
        ),
        Section.ACCESS,
        public=True,
    )
    show_referee_names = setting(
        models.BooleanField("referees see who wrote each review", default=False), Section.ACCESS
    )
    referees_ask_authors = setting(
        models.BooleanField(
            "referees can write to the authors, unnamed",
            help_text="Chairs, shepherds and the meta-review’s writer always can.",
            default=False,
        ),
        Section.ACCESS,
    )
    ranking_open = setting(
        models.BooleanField(
            "referees see the ranking",
            help_text="This shows them every paper’s scores and decision, except in a conflict.",
            default=False,
        ),
        Section.ACCESS,
        yearly=True,
    )

    call = setting(
        models.TextField("call for papers", help_text="Markdown works.", blank=True),
        Section.CALL,
        public=True,
        rows=12,
    )
    call_published = setting(
        models.BooleanField(
            "the call is public",
            help_text="It always is while submissions are open.",
            default=False,
        ),
        Section.CALL,
        yearly=True,
    )

    submissions_open = setting(
        models.BooleanField(
            "submissions are open", help_text="Anyone can then sign up and submit.", default=False
        ),
        Section.SUBMISSIONS,
        public=True,
        yearly=True,
    )
    submission_deadline = setting(
        models.DateTimeField(null=True, blank=True), Section.SUBMISSIONS, public=True
    )
    page_limit = setting(
        models.PositiveSmallIntegerField(
            "most pages",
            help_text="Empty for no limit.",
            null=True,
            blank=True,
            validators=between(1, 10_000),
        ),
        Section.SUBMISSIONS,
        public=True,
        narrow=True,
    )
    file_megabytes = setting(
        models.PositiveSmallIntegerField(
            "largest PDF, in MB", default=20, validators=between(1, 100)
        ),
        Section.SUBMISSIONS,
        public=True,
        narrow=True,
    )

    abstract_need = setting(
        models.CharField("abstract", max_length=10, choices=FINAL_NEEDS, default=Need.OPTIONAL),
        Section.PAPER,
        public=True,
        narrow=True,
    )
    pdf_need = setting(
        models.CharField("PDF", max_length=10, choices=Need, default=Need.EXPECTED),
        Section.PAPER,
        public=True,
        narrow=True,
    )
    final_pdf_need = setting(
        models.CharField("final PDF", max_length=10, choices=FINAL_NEEDS, default=Need.REQUIRED),
        Section.PAPER,
        narrow=True,
    )

    response_deadline = setting(
        models.DateTimeField(null=True, blank=True), Section.RESPONSES, public=True, narrow=True
    )
    response_words = setting(
        models.PositiveIntegerField(
            "most words in a response", default=500, validators=between(1, 100_000)
        ),
        Section.RESPONSES,
        public=True,
        narrow=True,
    )

    revision_deadline = setting(
        models.DateTimeField(
            "deadline for revisions",
            help_text="For a decision that asks for one.",
            null=True,
            blank=True,
        ),
        Section.REVISIONS,
        public=True,
    )

    asks_confirmation = setting(
        models.BooleanField("ask accepted authors to confirm or decline", default=False),
        Section.CONFIRMATION,
    )
    confirmation_deadline = setting(
        models.DateTimeField(
            "deadline for confirming",
            help_text="It does not bind those who are accepted after it.",
            null=True,
            blank=True,
        ),
        Section.CONFIRMATION,
        public=True,
    )

    final_deadline = setting(
        models.DateTimeField("deadline for final versions", null=True, blank=True),
        Section.FINAL_VERSIONS,
        public=True,
        narrow=True,
    )
    final_page_limit = setting(
        models.PositiveSmallIntegerField(
            "most pages in a final version", null=True, blank=True, validators=between(1, 10_000)
        ),
        Section.FINAL_VERSIONS,
        public=True,
        narrow=True,
    )
    year = setting(
        models.PositiveSmallIntegerField(
            help_text="For citations.", null=True, blank=True, validators=between(1000, 9999)
        ),
        Section.FINAL_VERSIONS,
        yearly=True,
    )

    list_published = setting(
        models.BooleanField(
            "the list of accepted papers is public",
            help_text="A paper is on it once its authors are told. The call is then public too.",
            default=False,
        ),
        Section.PUBLIC_LIST,
        public=True,
        yearly=True,
    )
    listed_fields = setting(
        models.JSONField(
            "what it shows beside the title",
            help_text="Of authors, abstract, track, topics, decision, and field:KEY.",
            default=usual_listed_fields,
            blank=True,
        ),
        Section.PUBLIC_LIST,
    )

    # The sum of the documents' digests; see conference.rules.fingerprint.
    fingerprint = models.BigIntegerField(default=0, editable=False)
    # Of the steps that an operation has still to save; see conference.services.steps.
    series = models.UUIDField(null=True, blank=True, editable=False)
    # Why the affinities could not be worked out the last time; see conference.services.affinities.
    affinity_failure = models.TextField(blank=True, editable=False)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("conference", args=[self.slug])

    @property
    def scale(self) -> Scale:
        return Scale.from_dict(self.scale_data)

    @scale.setter
    def scale(self, scale: Scale) -> None:
        self.scale_data = scale.to_dict()

    @property
    def expertise_scale(self) -> Scale:
        return Scale.from_dict(self.expertise_scale_data)

    @expertise_scale.setter
    def expertise_scale(self, scale: Scale) -> None:
        self.expertise_scale_data = scale.to_dict()
