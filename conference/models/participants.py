"""How a row refers to a person: the one way for authors, members and subreviewers."""

from django.conf import settings
from django.db import models

from conference.models.base import Opaque


class Participant(Opaque):
    """A person on a committee or an author list.

    The person is the account `user`. While there is none, it is whoever comes to prove `email`;
    see conference.services.people. Rights follow the account alone, never the text of an address.
    """

    email = models.EmailField(blank=True, db_index=True)  # as it was listed
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    # The account came in by a link, or made the submission, and has never proved `email`.
    is_provisional = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @property
    def address(self) -> str:
        """Where the person's mail goes now."""
        return self.user.email if self.user and self.user.email_is_proved else self.email
