"""What a list changes, value by value, so that imports can be undone in any order."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from conference.models import Member, Upload

Key = tuple[str, str]
Changes = dict[Key, tuple[Any, Any]]  # each value before and after, even if they are the same


@dataclass(frozen=True)
class ListAspect:
    """One kind of value that a list can set, such as a pair's bid."""

    name: str
    read: Callable[..., Mapping[Key, Any]]  # all that the actor may see, or that of some papers
    write: Callable[[Member, dict[Key, Any]], int]  # returns how many it could not set
    blank: Any = ""


def differing(changes: Changes) -> dict[Key, Any]:
    return {key: after for key, (before, after) in changes.items() if before != after}


def rows_of(changes: Changes) -> list[list[Any]]:
    return [[*key, *values] for key, values in changes.items()]


def take_back(
    actor: Member,
    aspect: ListAspect,
    now: Mapping[Key, Any],
    rows: Iterable[list[Any]],
    key_now: Callable[[Key], Key | None],
) -> int:
    """Restore each value that is still as the import left it, and return how many are not.

    `key_now` follows a key through merges, and gives None for one that the actor may not touch.
    """
    earlier, kept = {}, 0
    for first, second, before, after in rows:
        key = key_now((first, second))
        if key and now.get(key, aspect.blank) == after != before:
            earlier[key] = before
        elif before != after and (key is None or now.get(key, aspect.blank) != before):
            kept += 1
    return kept + (aspect.write(actor, earlier) if earlier else 0)


class Heirs:
    """The imports that came after one that is being undone, and still stand."""

    def __init__(self, undone: Upload) -> None:
        self._later = list(_standing_since(undone))
        self._changed: set[Upload] = set()
        self.handed = 0  # how many of the undone import's changes they have taken over

    @property
    def papers_listed(self) -> set[str]:
        return {row[0] for heir in self._later for row in heir.undo.get(Upload.Kind.PAPERS, ())}

    def hand_on(self, aspect: str, rows: Iterable[list[Any]]) -> list[list[Any]]:
        """Leave them the values that they set too, with what to restore. Return the other rows."""
        own = {(row[0], row[1]): row for row in rows}
        for heir in self._later:
            for row in heir.undo.get(aspect, ()):
                if taken := own.pop((row[0], row[1]), None):
                    self.handed += taken[2] != taken[3]
                    row[2] = taken[2] if row[2] == taken[3] else row[2]
                    self._changed.add(heir)
        return list(own.values())

    def of_kind(self, kind: str) -> list[Upload]:
        """Return those of one kind, for the caller to change their records."""
        self._changed.update(found := [heir for heir in self._later if heir.kind == kind])
        return found

    def save(self) -> None:
        for heir in self._changed:
            heir.save(update_fields=["undo"])


def _standing_since(upload: Upload) -> QuerySet[Upload]:
    """Return every chair's later imports that have not been undone, the earliest first."""
    later = Upload.objects.filter(
        member__conference=upload.member.conference_id,
        state=Upload.State.APPLIED,
        applied_at__gt=upload.applied_at,
    )
    return later.only("kind", "undo").order_by("applied_at")
