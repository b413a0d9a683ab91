"""Writes to one conference take turns, which keeps its fingerprint and its rules consistent."""

from django.core.exceptions import PermissionDenied

from conference import policy
from conference.models import Conference, Member


def lock(actor: Member) -> Member:
    """Take the conference's lock until the transaction ends, and return the actor as they are now.

    A role or a setting may have changed since the request began.
    """
    conference = Conference.objects.select_for_update(no_key=True).get(pk=actor.conference_id)
    current = conference.members.filter(pk=actor.pk, status=Member.Status.JOINED).first()
    if current is None:
        raise PermissionDenied("You are no longer a member of this conference.")
    return current


def lock_as_chair(actor: Member) -> Member:
    current = lock(actor)
    policy.require_chair(current)
    return current


def lock_as_manager(actor: Member) -> Member:
    """For a chair's action on one document. The caller checks that the actor manages that one."""
    current = lock(actor)
    policy.require_manager(current)
    return current
