"""Which documents one ranking is computed from."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from conference.models import Conference, Document, Track
from conference.rules import fingerprint


@dataclass(frozen=True)
class Scope:
    """The set of documents that one ranking may be computed from.

    The policy makes it.

    Hiding a row is not enough: its scores move its referees' leniency, and so every other rank.
    """

    conference: Conference
    hidden: tuple[int, ...] = ()  # the documents that a conflict leaves out
    tracks: tuple[str, ...] = ()  # if any, only these tracks' documents
    members: tuple[int, ...] = ()  # with tracks: the documents in them when this was made

    @property
    def documents(self) -> QuerySet[Document]:
        documents = self.conference.documents.exclude(pk__in=self.hidden)
        return documents.filter(track__in=self.tracks) if self.tracks else documents

    @property
    def parts(self) -> list[Any]:
        """The values that tell this scope from another.

        A document that changes track makes a new one.
        """
        return [self.hidden, self.tracks, self.members]

    def accept(self) -> int | None:
        """Return the conference's number to accept, or the tracks' total if each has a quota."""
        if not self.tracks:
            return self.conference.accept
        quotas = [track.accept for track in self.conference.tracks.filter(pk__in=self.tracks)]
        return None if None in quotas else sum(filter(None, quotas))

    def share_of(self, places: int, shown: int, track: Track | None = None) -> int:
        """Scale a number of places down to the documents shown, as hidden ones take some too."""
        hidden = len(self.hidden)
        if hidden and track:
            hidden = self.conference.documents.filter(pk__in=self.hidden, track=track).count()
        return int(places * shown / (shown + hidden) + 0.5) if hidden else places

    def fingerprint(self) -> int:
        if self.tracks:
            return fingerprint.total(self.documents.order_by().values_list("digest", flat=True))
        # One query, so that a change to a hidden document cannot slip in between the two parts.
        current = Conference.objects.filter(pk=self.conference.pk)
        if self.hidden:
            rows = current.filter(documents__in=self.hidden)
            if found := list(rows.values_list("fingerprint", "documents__digest")):
                return fingerprint.total([found[0][0], *(-digest for _, digest in found)])
        return current.values_list("fingerprint", flat=True).get()
