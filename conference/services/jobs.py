"""The table of background work. A job may be delivered twice, so each task is safe to repeat."""

import logging
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import close_old_connections, connection
from django.db.models import F, Min, QuerySet
from django.utils import timezone

from conference.models import Job, database
from conference.models.prepared import TEXT, Fixed, Prepared

MOST_ATTEMPTS = 3
MOST_IN_FLIGHT = 20  # in a lane, so that resending cannot flood the broker during a large mailing
RESEND_SECONDS = 5  # a broker may lose a message
LEASE_SECONDS = settings.LEASE_SECONDS  # a worker that has not renewed it is then presumed dead
RETRY_SECONDS = 2
LONGEST_PASSED_OVER = 30  # seconds, for a job that can wait
HEAD_START_SECONDS = 7 * 24 * 3600
COOL_OFF_SECONDS = 60  # after which asking again for failed work starts it afresh
State = Job.State
_UNSTARTED = Prepared(
    lambda key: Job.objects.filter(key=key, attempts=Fixed(0)).values_list(
        "can_wait", "due_at", "state"
    ),
    TEXT,
)
_ANY_UNSTARTED = Prepared(
    lambda key: Job.objects.filter(key=key, attempts=Fixed(0)).values_list("pk"), TEXT
)
_in_hand: set[int] = set()
log = logging.getLogger(__name__)


def _in(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def enqueue(
    task: str,
    key: str,
    *,
    lane: str = Job.Lane.WORK,
    delay: float = 0,
    can_wait: bool = False,
    **arguments: Any,
) -> None:
    """Queue a task, unless the same work is waiting already. Then it has the more urgent place."""
    if (unstarted := _UNSTARTED.first(key)) is None:
        enqueue_all(task, {key: arguments}, lane=lane, delay=delay, can_wait=can_wait)
        return
    waits, due_at, state = unstarted
    if waits and not can_wait:
        Job.objects.filter(key=key, attempts=0).update(can_wait=False)
    if state == State.WAITING and due_at > (wanted := _in(delay)):
        Job.objects.filter(key=key, attempts=0, state=state).update(due_at=wanted, wanted_at=wanted)


def enqueue_all(
    task: str,
    work: Mapping[str, Mapping[str, Any]],
    *,
    lane: str,
    delay: float = 0,
    can_wait: bool = False,
) -> None:
    """Queue one job for each key, with its arguments."""
    same = dict.fromkeys(("wanted_at", "due_at"), _in(delay)) | {"can_wait": can_wait}
    made = [Job(task=task, lane=lane, key=k, arguments=a, **same) for k, a in work.items()]
    Job.objects.bulk_create(made, ignore_conflicts=True)


def enqueue_new(task: str, work: Mapping[str, Mapping[str, Any]], *, lane: str) -> None:
    """Queue jobs by the ten thousand, for rows just made, so that none can be waiting already."""
    database.insert(Job, ("key", "arguments"), work.items(), {"task": task, "lane": lane})


def is_unstarted(key: str) -> bool:
    return bool(_ANY_UNSTARTED.first(key))


def is_under_way(key: str) -> bool:
    return Job.objects.filter(key=key).exclude(state=State.FAILED).exists()


def failure(key: str) -> str:
    """Return the error of this work's recent failure, if it has had one."""
    failed = Job.objects.filter(key=key, state=State.FAILED, due_at__gt=timezone.now())
    return failed.values_list("error", flat=True).first() or ""


def hurry(key: str) -> None:
    """Put waiting work at the head of its lane."""
    Job.objects.filter(key=key, attempts=0).update(due_at=_in(-HEAD_START_SECONDS))


def cancel(key: str) -> None:
    Job.objects.filter(key=key, attempts=0).delete()


def take_due(lanes: Sequence[str] = Job.Lane.values) -> list[Job]:
    """Pick the jobs to send now. The conditional update lets several relays run side by side."""
    now, taken = timezone.now(), []
    due = Job.objects.filter(lane__in=lanes, due_at__lte=now).exclude(state=State.FAILED)
    for lane in lanes if due.exists() else ():
        in_lane = Job.objects.filter(lane=lane).defer("arguments").order_by("due_at", "pk")
        begun = list(in_lane.filter(state__in=[State.SENT, State.RUNNING]))
        busy = [job.key for job in begun]  # the same work again waits its turn
        waiting = in_lane.filter(state=State.WAITING, due_at__lte=now).exclude(key__in=busy)
        lost = [job for job in begun if job.due_at <= now]
        for job in [*lost, *_next(waiting, begun, now)]:
            untouched = Job.objects.filter(pk=job.pk, state=job.state, due_at=job.due_at)
            if untouched.update(state=State.SENT, due_at=_in(RESEND_SECONDS)):
                taken.append(job)
    return taken


def _next(waiting: QuerySet[Job], begun: Sequence[Job], now: datetime) -> list[Job]:
    """Choose among the jobs that are due. Those that can wait go one at a time, and last.

    A broker keeps its order, so any more would stand before the next urgent job.
    """
    urgent = list(waiting.filter(can_wait=False)[: max(0, MOST_IN_FLIGHT - len(begun))])
    if any(job.can_wait for job in begun):
        return urgent
    if urgent or begun:  # which may never cease, as while scores pour in
        waiting = waiting.filter(wanted_at__lt=now - timedelta(seconds=LONGEST_PASSED_OVER))
    return [*urgent, *waiting.filter(can_wait=True)[:1]]


def renew() -> None:
    """Extend the lease of this process's jobs, so that no other worker takes them over."""
    if _in_hand:
        begun = Job.objects.filter(pk__in=list(_in_hand), state__in=[State.SENT, State.RUNNING])
        begun.update(state=State.RUNNING, due_at=_in(LEASE_SECONDS))


def reclaim_all(lanes: Sequence[str] = Job.Lane.values) -> None:
    """Make due whatever was sent or begun, for a lane whose only worker has just started."""
    begun = Job.objects.filter(lane__in=lanes, state__in=[State.SENT, State.RUNNING])
    begun.update(state=State.WAITING, due_at=timezone.now())


def longest_wait() -> float:
    """Return for how many seconds the oldest due job has had no worker."""
    due = Job.objects.filter(wanted_at__lte=timezone.now(), state__in=[State.WAITING, State.SENT])
    oldest = due.filter(can_wait=False).aggregate(at=Min("wanted_at"))["at"]
    return (timezone.now() - oldest).total_seconds() if oldest else 0.0


def perform(
    job_id: int, work: Callable[..., Any], give_up: Callable[..., Any] | None = None
) -> None:
    """Claim a job and call `work` with its arguments. `give_up` gets them if all attempts fail."""
    if not connection.in_atomic_block:
        close_old_connections()
    this = Job.objects.filter(pk=job_id)
    claim = {"state": State.RUNNING, "attempts": F("attempts") + 1, "due_at": _in(LEASE_SECONDS)}
    if not this.filter(state=State.SENT).update(**claim):
        return
    job = this.get()
    error = "The worker stopped in the middle of it."
    # A job that kills its worker raises nothing, and shows only in its count of attempts.
    if job.attempts <= MOST_ATTEMPTS:
        try:
            _in_hand.add(job_id)
            work(**job.arguments)
        except Exception as exception:
            log.exception("Job %s failed on attempt %s.", job.task, job.attempts)
            error = f"It ended with {type(exception).__name__}; the server's log has the details."
        else:
            (this | Job.objects.filter(key=job.key, state=State.FAILED)).delete()
            return
        finally:
            _in_hand.discard(job_id)
    if job.attempts < MOST_ATTEMPTS:
        this.update(state=State.WAITING, due_at=_in(RETRY_SECONDS * job.attempts))
        return
    if give_up:
        give_up(**job.arguments, error=error)
    this.update(state=State.FAILED, error=error, due_at=_in(COOL_OFF_SECONDS))
