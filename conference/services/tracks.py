from collections.abc import Sequence
from typing import Any

from django.db import transaction

from conference import policy
from conference.models import Member, Track
from conference.policy import Right
from conference.reads import naming
from conference.rules import names
from conference.services import audit, checks
from conference.services.locks import lock
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted


@transaction.atomic
def save(
    actor: Member,
    track: Track | None = None,
    *,
    chairs: Sequence[str] | None = None,
    referees: Sequence[str] | None = None,
    **fields: Any,
) -> Track:
    """Add a track, or change one. `chairs` and `referees` are members' addresses."""
    actor = lock(actor, Right.CONFIGURE)
    tracks = policy.visible_tracks(actor)
    track = checks.still_among(tracks, track) if track else Track(conference=actor.conference)
    called = track.name
    for name, value in fields.items():
        setattr(track, name, value)
    checks.validate(track)
    if tracks.exclude(pk=track.pk).filter(name=track.name).exists():
        raise InputError(f"There is a track {quoted(track.name)} already.", option="name")
    track.save()
    _follow_names(actor, {called: track.name} if called else {})
    if chairs is not None:
        chosen = [naming.on_committee(actor, name, option="chairs") for name in chairs]
        Member.objects.filter(chaired_tracks=track).exclude(
            pk__in=[m.pk for m in chosen]
        ).end_tenure()
        track.chairs.set(chosen)
    if referees is not None:
        track.referees.set([naming.named(actor, name, option="referees") for name in referees])
    audit.record(
        actor,
        "track.saved",
        None,
        **fields | {"name": track.name},
        chairs=chairs,
        referees=referees,
    )
    return track


@transaction.atomic
def remove(actor: Member, track: Track) -> None:
    """Remove a track. Its documents stay, without one, and its own fields are retired."""
    actor = lock(actor, Right.CONFIGURE)
    track = checks.still_among(policy.visible_tracks(actor), track)
    audit.record(actor, "track.removed", name=track.name)
    fields = actor.conference.questions.of_papers()
    own = fields.filter(track=track)
    fields.filter(if_field__in=[*own.values_list("key", flat=True)]).update(retired=True)
    own.update(retired=True)
    track.delete()
    _follow_names(actor, {})


def _follow_names(actor: Member, renamed: dict[str, str]) -> None:
    conference = actor.conference
    in_use = list(conference.tracks.values_list("name", flat=True))
    conference.former_tracks = names.following(conference.former_tracks, renamed, in_use)
    conference.save(update_fields=["former_tracks"])
