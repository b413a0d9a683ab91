from uuid import UUID, uuid4, uuid5

from django.db import models
from django.utils import timezone

from conference.models import Conference, Document, Member
from conference.models.base import Opaque


class Meeting(Opaque):
    """A sitting of the committee that is under way. It goes when it ends."""

    class Voting(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"

    conference = models.OneToOneField(Conference, models.CASCADE, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    agenda = models.JSONField(default=list)  # documents' keys
    item = models.PositiveIntegerField(default=1)  # the one that is being discussed, from 1
    turn = models.PositiveIntegerField(default=0)  # rises with each move, to know a late click by
    key_before = models.BigIntegerField(null=True, blank=True)  # of the document before that move
    is_shown = models.BooleanField(default=False)  # those in conflict with it have left the room
    voting = models.CharField(max_length=6, choices=Voting, blank=True)
    minutes = models.PositiveSmallIntegerField(null=True, blank=True)  # for each item
    ends_at = models.DateTimeField(null=True, blank=True)
    next_has_changed = models.BooleanField(default=False)  # since followers last drew that item
    pulse = models.UUIDField(default=uuid4)  # new with each step, which is all that followers poll

    def __str__(self) -> str:
        return f"Meeting of {self.conference}"

    @property
    def key(self) -> int:
        """The key of the document that is being discussed. 0, which none has, until it starts."""
        return int(self.agenda[self.item - 1]) if self.agenda else 0

    @property
    def next_pulse(self) -> UUID:
        """The pulse if the next step is only to the next item, which a page can have ready."""
        return uuid5(self.pulse, "next")

    def move_to(self, item: int) -> None:
        self.key_before, self.item = self.key or None, item
        self.turn += 1
        self.is_shown, self.voting = False, ""

    def standing_votes(self) -> "models.QuerySet[Vote]":
        """Return the votes on the present item, less those of anyone who may no longer vote."""
        votes = self.votes.filter(document=self.key, member__in=Member.objects.accepted())
        return votes.exclude(member__conflicts__document=models.F("document"))


class Vote(Opaque):
    """A show of hands, which decides nothing. Only its tally is shown, and kept in the log."""

    class Choice(models.TextChoices):
        ACCEPT = "accept"
        REJECT = "reject"
        ABSTAIN = "abstain"

    meeting = models.ForeignKey(Meeting, models.CASCADE, related_name="votes", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    choice = models.CharField(max_length=7, choices=Choice)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["meeting", "document", "member"], name="one_vote_each")
        ]

    def __str__(self) -> str:
        return f"A vote on {self.document}"
