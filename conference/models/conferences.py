from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from conference.models.base import Opaque
from fairchair.core.scales import Scale


def usual_scale() -> dict[str, Any]:
    return Scale(1, 10).to_dict()


def usual_expertise_scale() -> dict[str, Any]:
    return Scale(1, 5).to_dict()


class Conference(models.Model):
    class ReviewAccess(models.TextChoices):
        AFTER_OWN = "after_own", "Those of their own papers, once they have submitted theirs"
        ASSIGNED = "assigned", "Those of their own papers, at any time"
        ALL = "all", "Those of every paper that they are not in conflict with"

    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now)

    scale_data = models.JSONField(default=usual_scale)
    expertise_scale_data = models.JSONField(default=usual_expertise_scale)
    # Until a chair states a scale, the first upload may propose one.
    scale_stated = models.BooleanField(default=False)
    expertise_scale_stated = models.BooleanField(default=False)
    decimal_scores = models.BooleanField(default=False)
    criteria = models.JSONField(default=list, blank=True)  # the names that reviews use

    accept = models.PositiveIntegerField(null=True, blank=True)
    ranking_options = models.JSONField(default=dict, blank=True)

    ranking_open = models.BooleanField(default=False)
    review_access = models.CharField(
        max_length=10, choices=ReviewAccess, default=ReviewAccess.AFTER_OWN
    )
    show_referee_names = models.BooleanField(default=False)

    # The sum of the documents' digests; see conference.fingerprint.
    fingerprint = models.BigIntegerField(default=0, editable=False)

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


class Track(models.Model):
    conference = models.ForeignKey(Conference, models.CASCADE, related_name="tracks")
    name = models.CharField(max_length=200)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["conference", "name"], name="one_track_a_name")
        ]

    def __str__(self) -> str:
        return self.name


class Member(Opaque):
    """A person's place in one conference. A referee who came from a file needs no account."""

    class Status(models.TextChoices):
        LISTED = "listed", "From a file"  # which grants nobody access
        INVITED = "invited", "Invited"
        JOINED = "joined", "Joined"

    conference = models.ForeignKey(Conference, models.CASCADE, related_name="members")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="memberships"
    )
    identifier = models.CharField(max_length=254)  # an email address, or a file's name for them
    name = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.LISTED)
    is_chair = models.BooleanField(default=False)
    is_referee = models.BooleanField(default=False)

    class Meta:
        ordering = ["identifier"]
        constraints = [
            models.UniqueConstraint(
                fields=["conference", "identifier"], name="one_member_an_identifier"
            ),
            models.UniqueConstraint(fields=["conference", "user"], name="one_member_an_account"),
            models.UniqueConstraint(
                fields=["conference", "email"],
                condition=~models.Q(email=""),
                name="one_member_an_address",
            ),
            models.CheckConstraint(
                name="only_joined_members_have_an_account",
                condition=models.Q(status="joined", user__isnull=False)
                | (~models.Q(status="joined") & models.Q(user__isnull=True)),
            ),
        ]

    def __str__(self) -> str:
        return self.name or self.identifier
