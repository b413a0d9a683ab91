"""Ask for people to be told of a change. The pause lets a run of changes make one mail, or none."""

from typing import Any

from django.conf import settings

from conference.letters import changes
from conference.models import Conference, Submission
from conference.services import jobs

# These change nobody's duties but their own actor's, and are too frequent to look into.
_QUIET = (
    "review.submitted",
    "bid.",
    "comment.",
    "mail.",
    "tag.",
    "list.",
    "submission.submitted",
    "meeting.",
)


def after(conference: Conference, action: str) -> None:
    """Have the committee's duties compared, after an action that the log records."""
    if not action.startswith(_QUIET):
        compare_duties(conference)


def compare_duties(conference: Conference) -> None:
    _enqueue(conference, "conference.tell_committee")


def update_authors(news: str, before: Conference | Submission) -> None:
    """Have authors told of a new deadline, or of a withdrawal's end, unless it is soon undone.

    `before` is the conference, or the one submission, as it was until the change.
    """
    conference, only = (
        (before, "") if isinstance(before, Conference) else (before.conference, str(before.pk))
    )
    was = changes.cause_of(news, before)
    _enqueue(conference, "conference.tell_authors", news, only, news=news, only=only, was=was)


def _enqueue(conference: Conference, task: str, *about: str, **arguments: Any) -> None:
    if settings.EMAIL_HOST and conference.mail_changes:
        key = ":".join([task, str(conference.pk), *about])
        jobs.enqueue(
            task, key, delay=settings.NOTICE_SECONDS, conference_id=conference.pk, **arguments
        )
