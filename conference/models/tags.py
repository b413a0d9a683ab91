"""What a committee adds to find papers again: tags, and saved lists."""

from django.db import models

from conference.models.base import Opaque
from conference.models.committee import Member
from conference.models.conferences import Audience, Conference
from conference.models.documents import Document


class Tag(Opaque):
    """A word that chairs put on papers."""

    class Colour(models.TextChoices):
        GREY = "grey"
        BLUE = "blue"
        GREEN = "green"
        YELLOW = "yellow"
        ORANGE = "orange"
        PURPLE = "purple"

    AUDIENCES = [
        (Audience.CHAIRS.value, "Chairs only"),
        (Audience.COMMITTEE.value, "The committee"),
    ]

    conference = models.ForeignKey(Conference, models.CASCADE, related_name="tags", db_index=False)
    name = models.CharField(max_length=40)  # folded, and without its #
    former_names = models.JSONField(
        default=list, blank=True
    )  # for old addresses, until they are reused
    colour = models.CharField(max_length=10, choices=Colour, default=Colour.GREY)
    audience = models.CharField(
        "who sees it", max_length=10, choices=AUDIENCES, default=Audience.CHAIRS
    )
    # A chair has set it up. Otherwise it is known only through its papers, and hides with them.
    is_defined = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["conference", "name"], name="one_tag_a_name")
        ]

    def __str__(self) -> str:
        return f"#{self.name}"


class Tagging(Opaque):
    UNORDERED = 0

    tag = models.ForeignKey(Tag, models.CASCADE, related_name="taggings", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="taggings")
    # It is never shown, as a gap would tell of a hidden paper.
    position = models.PositiveIntegerField(default=UNORDERED)
    # From referees, as the chair who opened the tag to them could not see this paper.
    is_withheld = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tag", "document"], name="one_tagging_a_pair")
        ]

    def __str__(self) -> str:
        return f"{self.tag} on {self.document}"


class SavedList(Opaque):
    """A search under a name, with its columns and its order. Each reader gets their own result."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="saved_lists")
    name = models.CharField(max_length=60)
    query = models.TextField(blank=True)
    columns = models.JSONField(default=list, blank=True)
    sort = models.CharField(max_length=300, blank=True)
    is_shared = models.BooleanField(default=False)  # with the committee

    class Meta:
        ordering = ["is_shared", "name", "id"]

    def __str__(self) -> str:
        return self.name
