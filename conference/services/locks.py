"""Writes to one conference take turns, which keeps its fingerprint and its rules consistent."""

from django.core.exceptions import PermissionDenied

from conference import policy
from conference.models import Conference, Member, Submission, User
from conference.services import checks


def lock_conference(conference_id: int) -> Conference:
    """Take the conference's lock until the transaction ends, and return it as it is now."""
    return Conference.objects.select_for_update(no_key=True).get(pk=conference_id)


def lock(actor: Member) -> Member:
    """Lock, and read the actor again: a role may have changed since the request began."""
    conference = lock_conference(actor.conference_id)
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


def lock_as_author(user: User, submission: Submission) -> Submission:
    """Lock, and read the submission again, if it is still one of the user's."""
    lock_conference(submission.conference_id)
    return checks.still_among(policy.own_submissions(user), submission)
