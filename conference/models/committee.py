"""A conference's tracks, and the people on its committee."""

from typing import Any, Self

from django.db import models
from django.utils.functional import cached_property

from conference.models.base import Opaque
from conference.models.conferences import Conference
from conference.models.participants import Participant
from conference.models.prepared import UUID, Fixed, Prepared
from conference.models.settings import Section, between, setting


class Track(Opaque):
    conference = models.ForeignKey(Conference, models.CASCADE, related_name="tracks")
    name = setting(models.CharField(max_length=200))
    accept = setting(
        models.PositiveIntegerField(
            "papers to accept", null=True, blank=True, validators=between(0, 10**9)
        )
    )
    review_deadline = setting(
        models.DateTimeField(help_text="Empty for the conference’s.", null=True, blank=True)
    )
    chairs: "models.ManyToManyField[Member, Any]" = models.ManyToManyField(
        "Member", related_name="chaired_tracks", blank=True
    )
    # A member who is in some tracks is proposed for no others.
    referees: "models.ManyToManyField[Member, Any]" = models.ManyToManyField(
        "Member", related_name="reviewed_tracks", blank=True
    )

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["conference", "name"], name="one_track_a_name")
        ]

    def __str__(self) -> str:
        return self.name


def _accepted(joined: str | Fixed = "joined") -> models.Q:
    return models.Q(status=joined) | models.Q(subreviewing=joined)


class MemberQuerySet(models.QuerySet["Member"]):
    def accepted(self) -> Self:
        """Keep those who have joined, whether the committee or as a subreviewer."""
        return self.filter(_accepted(Fixed("joined")))

    def merged(self) -> Self:
        """Keep those into whom another member was merged."""
        return self.filter(merged_into=None).exclude(aliases=[])

    def out(self) -> Self:
        """Keep those who have declined, or were removed."""
        return self.filter(
            models.Q(status="declined") | models.Q(status="listed", is_referee=False)
        )

    def end_tenure(self) -> None:
        self.update(tenure=models.F("tenure") + 1)

    def invited(self) -> Self:
        return self.filter(models.Q(status="invited") | models.Q(subreviewing="invited"))


class Member(Participant):
    """A person's place in one conference. A referee who came from a file needs no account."""

    class Status(models.TextChoices):
        LISTED = "listed", "From a file"  # which grants nobody access
        INVITED = "invited", "Invited"
        DECLINED = "declined", "Declined"
        ADDED = "added", "Awaiting an account"  # and joins, unasked, as soon as one is verified
        JOINED = "joined", "Joined"

    conference = models.ForeignKey(
        Conference, models.CASCADE, related_name="members", db_index=False
    )
    identifier = models.CharField(max_length=254)  # an email address, or a file's name for them
    name = setting(models.CharField(max_length=200, blank=True))
    aliases = models.JSONField(default=list, blank=True)  # of the members merged into this one
    # For an alias that was known only through some papers, and stays as secret: their identifiers.
    alias_papers = models.JSONField(default=dict, blank=True)
    # Set on a nameless row for what a merge could not move, as a second review of one paper.
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="+", db_index=False
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.LISTED)
    # For a subreviewer whom other chairs may know already, as from a file. To them, `status` must
    # not tell of a hidden paper, so the answer to that paper's invitation is kept apart.
    subreviewing = models.CharField(max_length=10, choices=Status, blank=True)
    has_joined = models.BooleanField(default=False)  # the committee, once: the place stays theirs
    # Rises whenever they lose a role, so that a link made in it stays dead if they regain it.
    tenure = models.PositiveIntegerField(default=0)
    is_chair = models.BooleanField(default=False)
    is_referee = models.BooleanField(default=False)
    is_subreviewer = models.BooleanField(default=False)  # and known for nothing else
    is_on_a_list = models.BooleanField(default=False)  # of people, so known without any work
    quota = setting(
        models.PositiveIntegerField(
            "most papers to review",
            help_text="Empty for the conference’s.",
            null=True,
            blank=True,
            validators=between(0, 10**6),
        )
    )
    is_area_chair = setting(
        models.BooleanField(
            "area chair",
            help_text="They are proposed as one, and as a referee only with a quota of their own.",
            default=False,
        )
    )
    role_quota = setting(
        models.PositiveIntegerField(
            "most papers as area chair, lead or shepherd",
            help_text="For each role. Empty for the conference’s.",
            null=True,
            blank=True,
            validators=between(0, 10**6),
        )
    )
    extension = setting(models.DateTimeField("extend their deadline to", null=True, blank=True))
    topics = models.JSONField(default=list, blank=True)
    institution = setting(
        models.CharField("your institution", max_length=200, blank=True), Section.PROFILE
    )
    collaborators = setting(
        models.TextField(
            "recent collaborators",
            help_text="A name or an address on each line. Chairs use these to find conflicts.",
            blank=True,
        ),
        Section.PROFILE,
        rows=3,
    )
    takes_emergencies = setting(
        models.BooleanField("I can take an emergency review, at short notice", default=False),
        Section.PROFILE,
    )

    objects = MemberQuerySet.as_manager()

    class Meta:
        ordering = ["identifier"]
        indexes = [
            models.Index(fields=["conference", "status", "identifier"]),
            # Without the empty ones, which SQLite would take for few, and start a search from.
            models.Index(
                fields=["merged_into"],
                condition=models.Q(merged_into__isnull=False),
                name="second_entries",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["conference", "identifier"], name="one_member_an_identifier"
            ),
            models.UniqueConstraint(
                fields=["conference", "user"], condition=_accepted(), name="one_member_an_account"
            ),
            models.UniqueConstraint(
                fields=["conference", "email"],
                condition=~models.Q(email=""),
                name="one_member_an_address",
            ),
            models.CheckConstraint(
                name="joined_members_have_an_account",
                condition=~_accepted() | models.Q(user__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        if self.merged_into:
            return f"{self.merged_into} (second entry)"
        return self.name or self.identifier

    @property
    def public_name(self) -> str:
        """The name shown to authors, who are not given the committee's addresses."""
        return self.name or self.identifier.partition("@")[0]

    @property
    def role(self) -> str:
        """The name of the member's role, for display. What they can do is for the policy to say."""
        return "chair" if self.is_chair else "subreviewer" if self.is_subreviewer else "referee"

    @property
    def own_role(self) -> str:
        """The same for the member themselves, who knows if they are only a subreviewer."""
        is_outside = self.status in (self.Status.LISTED, self.Status.DECLINED)
        return "subreviewer" if self.subreviewing and is_outside else self.role

    @property
    def has_accepted(self) -> bool:
        return self.Status.JOINED in (self.status, self.subreviewing)

    @property
    def is_invited(self) -> bool:
        return self.Status.INVITED in (self.status, self.subreviewing)

    @property
    def has_been_in(self) -> bool:
        """Whether an account holds or has held this place, as far as every chair may know."""
        return self.has_joined or self.status == self.Status.JOINED

    @property
    def is_on_committee(self) -> bool:
        return self.status == self.Status.JOINED and not self.is_subreviewer

    @property
    def known_address(self) -> str:
        """Their address as every chair may know it: the present one, once they have joined."""
        return self.address if self.status == self.Status.JOINED else self.email

    @property
    def is_sitting_chair(self) -> bool:
        """Whether they chair now. A subreviewer who is asked to has yet to accept."""
        return self.is_chair and self.is_on_committee

    @cached_property
    def led_tracks(self) -> list[Any]:
        """The keys of the tracks that this member chairs."""
        return _LED_TRACKS.all(self)


_LED_TRACKS = Prepared(
    lambda member: Track.objects.filter(chairs=member).order_by("pk").values_list("pk", flat=True),
    UUID,
)
