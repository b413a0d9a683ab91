"""What a list changes, value by value, so that imports can be undone in any order."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from conference.models import Member, Upload

Key = tuple[str, str]
Changes = dict[Key, tuple[Any, Any]]  # each value before and after, even if they are the same


@dataclass(frozen=True)
class Aspect:
    """One kind of value that a list can set, such as a pair's bid."""

    name: str
    read: Callable[[Member], Mapping[Key, Any]]  # all that the actor may see
    write: Callable[[Member, dict[Key, Any]], int]  # returns how many it could not set
    blank: Any = ""


def differing(changes: Changes) -> dict[Key, Any]:
    return {key: after for key, (before, after) in changes.items() if before != after}


def rows_of(changes: Changes) -> list[list[Any]]:
    return [[*key, *values] for key, values in changes.items()]


def take_back(
    actor: Member,
    upload: Upload,
    aspect: Aspect,
    rows: Iterable[list[Any]],
    key_now: Callable[[Key], Key | None],
) -> int:
    """Restore each value that is still as the import left it, and return how many are not.

    `key_now` follows a key through merges, and gives None for one that the actor may not touch.
    """
    earlier, kept = to_restore(upload, aspect, aspect.read(actor), rows, key_now)
    return kept + (aspect.write(actor, earlier) if earlier else 0)


def to_restore(
    upload: Upload,
    aspect: Aspect,
    now: Mapping[Key, Any],
    rows: Iterable[list[Any]],
    key_now: Callable[[Key], Key | None],
) -> tuple[dict[Key, Any], int]:
    """Return the values that an undo should write, and how many others it must leave."""
    changes: Changes = {(first, second): (before, after) for first, second, before, after in rows}
    earlier, kept = {}, _hand_on(upload, aspect, changes)
    for was, (before, after) in changes.items():
        key = key_now(was)
        if key and now.get(key, aspect.blank) == after != before:
            earlier[key] = before
        elif before != after and (key is None or now.get(key, aspect.blank) != before):
            kept += 1
    return earlier, kept


def _hand_on(undone: Upload, aspect: Aspect, changes: Changes) -> int:
    """Leave to later imports the values that they set too, with what to restore in their turn.

    Those are taken out of `changes`. Return how many of them this import had changed.
    """
    handed = 0
    for heir in standing_since(undone).filter(undo__has_key=aspect.name):
        for row in heir.undo[aspect.name]:
            if (own := changes.pop((row[0], row[1]), None)) is not None:
                handed += own[0] != own[1]
                row[2] = own[0] if row[2] == own[1] else row[2]
        heir.save(update_fields=["undo"])
    return handed


def standing_since(upload: Upload) -> QuerySet[Upload]:
    """Return every chair's later imports that have not been undone, the earliest first."""
    later = Upload.objects.filter(
        member__conference=upload.member.conference_id,
        state=Upload.State.APPLIED,
        applied_at__gt=upload.applied_at,
    )
    return later.only("undo").order_by("applied_at")


def papers_listed_since(upload: Upload) -> set[str]:
    later = standing_since(upload).filter(kind=Upload.Kind.PAPERS)
    return {row[0] for each in later for row in each.undo[Upload.Kind.PAPERS]}
