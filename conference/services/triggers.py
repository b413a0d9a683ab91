"""Ask for what follows a change, such as its mail. A pause lets a run of changes ask only once."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.utils import timezone

from conference.letters import changes
from conference.models import Conference, Document, Job, Publication, Round, Submission
from conference.models.prepared import NUMBER, Prepared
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
    "publication.",
)
PAPERS_A_SECOND = 30  # of pause before matching, which then takes a twentieth of the time at most
_ANY_PUBLICATION = Prepared(
    lambda key: Publication.objects.filter(member__conference=key).order_by().values_list("pk")[:1],
    NUMBER,
)


def after(conference: Conference, action: str) -> None:
    """Have the committee's duties compared, after an action that the log records."""
    if not action.startswith(_QUIET):
        compare_duties(conference)


def compare_duties(conference: Conference) -> None:
    _enqueue(conference, "conference.tell_committee")


def match_texts(conference_id: int, *, even_if_none: bool = False) -> None:
    """Have the affinities worked out again, if any referee has publications."""
    if even_if_none or _ANY_PUBLICATION.first(conference_id):
        pause = Document.objects.filter(conference=conference_id).count() / PAPERS_A_SECOND
        go_on_matching(conference_id, pause)


def go_on_matching(conference_id: int, delay: float = 0) -> None:
    task, lane = "conference.match_texts", Job.Lane.LONG
    key = f"{task}:{conference_id}"
    jobs.enqueue(task, key, lane=lane, delay=delay, can_wait=True, conference_id=conference_id)


def update_authors(news: str, before: Conference | Round | Submission) -> None:
    """Have authors told of a new deadline, or of a withdrawal's end, unless it is soon undone.

    `before` is the conference, the round or the one submission, as it was until the change.
    """
    conference = before if isinstance(before, Conference) else before.conference
    only = "" if before is conference else str(before.pk)
    whom = {"of_round" if isinstance(before, Round) else "only": only}
    was = changes.cause_of(news, before)
    _enqueue(conference, "conference.tell_authors", news, only, news=news, was=was, **whom)


def move_deadline(phase: str, before: Conference | Round, now: datetime | None) -> None:
    """Have authors told that a phase's deadline is another, unless both times are past."""
    was = getattr(before, f"{phase}_deadline")
    if was != now and (was is None or now is None or max(was, now) > timezone.now()):
        update_authors(phase, before)


def _enqueue(conference: Conference, task: str, *about: str, **arguments: Any) -> None:
    if settings.EMAIL_HOST and conference.mail_changes:
        key = ":".join([task, str(conference.pk), *about])
        jobs.enqueue(
            task, key, delay=settings.NOTICE_SECONDS, conference_id=conference.pk, **arguments
        )
