"""The lock that makes writes to one conference take turns.

It keeps the conference's fingerprint and its rules consistent.
"""

import time
from collections.abc import Callable
from functools import wraps
from itertools import count
from typing import ParamSpec, TypeVar

from django.core.exceptions import PermissionDenied
from django.db import connection, transaction

from conference import policy
from conference.models import (
    Author,
    Conference,
    Document,
    Member,
    Release,
    Review,
    SearchText,
    Step,
    Submission,
    User,
    database,
)
from conference.models.prepared import NUMBER, UUID, Prepared
from conference.policy import Right
from conference.services import checks, steps
from conference.services.steps import About

STALLED_SECONDS = 0.7
P = ParamSpec("P")
R = TypeVar("R")
_LOCKED = Prepared(
    lambda key: Conference.objects.select_for_update(no_key=True).filter(pk=key).order_by(), NUMBER
)
_STILL_IN = Prepared(
    lambda key, user: Member.objects.accepted().filter(pk=key, user=user).order_by(), UUID, NUMBER
)


def lock_conference(conference_id: int, about: About | None = None) -> Conference:
    """Take the conference's lock until the transaction ends, and return it as it is now.

    If an operation is being saved, its steps about these papers come first. So a change that
    names its papers goes ahead of the rest, and any other comes after the whole operation.
    """
    conference = _locked(conference_id)
    if conference.series and steps.take_those_about(conference, about):
        return _locked(conference_id)
    return conference


def _locked(conference_id: int) -> Conference:
    if conference := _LOCKED.first(conference_id):
        return conference
    raise Conference.DoesNotExist


def catch_up(conference_id: int, *, is_own: bool = False) -> None:
    """See the operation that is being saved, if any, to its end. Others write between its steps.

    Call it before a transaction whose lock would otherwise take them all at once. Unless it
    `is_own`, its steps are taken only if they have stalled, as two takers would leave no gaps.
    """
    left, before = (
        Step.objects.filter(
            series__in=Conference.objects.filter(pk=conference_id).values("series")
        ),
        0,
    )
    while not (is_own or connection.in_atomic_block) and (now := left.count()) not in (0, before):
        before = now
        time.sleep(STALLED_SECONDS)
    is_behind = Conference.objects.filter(pk=conference_id).exclude(series=None)
    for taken in count(1):
        if not is_behind.exists():
            return
        with transaction.atomic():
            if (conference := _locked(conference_id)).series:
                steps.take_next(conference)
        database.give_way()
        if taken.bit_count() == 1 and taken >= 4:  # each time that it may have doubled a table
            note_growth()


def catch_up_everywhere() -> None:
    for key in Conference.objects.exclude(series=None).values_list("pk", flat=True):
        catch_up(key)


def between_operations(service: Callable[P, R]) -> Callable[P, R]:
    """Have a service wait, outside its transaction, for the conferences of the accounts it gets."""

    @wraps(service)
    def waiting(*arguments: P.args, **options: P.kwargs) -> R:
        users = [each for each in arguments if isinstance(each, User)]
        places = Member.objects.filter(user__in=users).values_list("conference", flat=True)
        papers = Author.objects.filter(user__in=users).values_list(
            "submission__conference", flat=True
        )
        for key in sorted({*places, *papers}):
            catch_up(key)
        return service(*arguments, **options)

    return waiting


def note_growth() -> None:
    database.note_growth(Document, Member, Review, Submission, Author, Release, SearchText)


def after_operations(viewer: Member) -> Member:
    """Finish the operation that was being saved when the viewer was read, and read them again."""
    if viewer.conference.series is None:
        return viewer
    catch_up(viewer.conference_id)
    return as_of_now(viewer, Conference.objects.get(pk=viewer.conference_id))


def lock(actor: Member, right: Right | None = None, *, about: About | None = None) -> Member:
    """Take the lock, and return the actor as they are now, if they still have the right.

    For a right on one document, the caller also checks that the actor manages that one.
    """
    return as_of_now(actor, lock_conference(actor.conference_id, about), right)


def as_of_now(actor: Member, conference: Conference, right: Right | None = None) -> Member:
    """Read the actor again, and refuse one who has lost their place or this right."""
    current = _STILL_IN.first(actor, actor.user_id)
    if current is None:
        raise PermissionDenied("You are no longer a member of this conference.")
    current.conference = conference
    if right:
        policy.require(current, right)
    return current


def lock_as_author(user: User, submission: Submission) -> Submission:
    """Lock the conference, and read the submission again, if it is still one of the user's."""
    lock_conference(submission.conference_id, [str(submission)])
    return checks.still_among(policy.own_submissions(user), submission)
