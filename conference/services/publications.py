"""A referee's own publications. A chair gives everyone's by an import."""

from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.core.files import File
from django.db import transaction

from conference import policy
from conference.models import Member, Publication
from conference.rules import limits
from conference.services import audit, checks, triggers
from conference.services.imports.uploads import contents_of
from conference.services.locks import lock
from fairchair.core.errors import InputError
from fairchair.core.wording import counted
from fairchair.formats.publications import examine_publications, key_of


class Added(NamedTuple):
    new: int
    known: int  # which were in the list already
    notes: list[str]  # on what was left out, or guessed

    def __str__(self) -> str:
        known = f" {self.known:,} you had already." * bool(self.known)
        return f"{counted(self.new, 'publication')} added.{known}"


def add(actor: Member, files: "Sequence[File[bytes]]") -> Added:
    """Add these files' publications to the actor's own. A known one can gain its abstract."""
    _require_a_seat(actor)
    if not files:
        raise InputError("Choose a file, or paste titles and abstracts.", option="file")
    listing = examine_publications(contents_of(*files), is_own=True, most=limits.PUBLICATIONS.most)
    with transaction.atomic():
        _require_a_seat(actor := lock(actor, about=[]))
        known = {key_of(each.title): each for each in policy.own_publications(actor)}
        new = [each for each in listing.entries if each.key not in known]
        limits.PUBLICATIONS.check([*known, *new], known, option="file")
        Publication.objects.bulk_create(
            Publication(member=actor, title=each.title, abstract=each.abstract) for each in new
        )
        again = [known[each.key].pk for each in listing.entries if each.key in known]
        Publication.objects.filter(pk__in=again).update(from_file=False)
        completed = [
            (own, each.abstract)
            for each in listing.entries
            if (own := known.get(each.key)) and each.abstract and not own.abstract
        ]
        for own, abstract in completed:
            Publication.objects.filter(pk=own.pk).update(abstract=abstract)
        if new or completed:
            audit.record_privately(actor, "publication.added", count=len(new))
            triggers.match_texts(actor.conference_id)
    skipped = [f"Left out{f', at line {s.row}' * bool(s.row)}: {s.reason}" for s in listing.skipped]
    return Added(len(new), len(listing.entries) - len(new), [*listing.notes, *skipped[:10]])


def _require_a_seat(actor: Member) -> None:
    if not actor.is_on_committee:
        raise PermissionDenied("Publications are for matching the committee’s members.")


@transaction.atomic
def remove(actor: Member, publication: Publication | None = None) -> int:
    """Remove one of the actor's publications, or else all. Return how many that was."""
    own = policy.own_publications(actor := lock(actor, about=[]))
    chosen = own.filter(pk=checks.still_among(own, publication).pk) if publication else own
    if count := chosen.count():
        chosen.delete()
        audit.record_privately(actor, "publication.removed", count=count)
        triggers.match_texts(actor.conference_id, even_if_none=True)
    return count
