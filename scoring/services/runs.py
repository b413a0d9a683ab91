"""Find the run for a spec, and ask the worker for a fresh one when it is stale."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from threading import BoundedSemaphore
from time import monotonic, sleep
from typing import Any, NamedTuple, TypeVar, cast
from uuid import UUID

from django.conf import settings
from django.http import Http404
from django.utils import timezone

from conference import policy as conference_policy
from conference.models import Conference, Member, Release, Review, database
from conference.policy import Right
from conference.rules.scope import Scope
from conference.services import jobs
from fairchair.core import comparison
from fairchair.core.errors import InputError
from fairchair.core.ranking import Ranking
from scoring import policy
from scoring.models import Run
from scoring.reads.specs import RunSpec, about, asked_by
from scoring.rules import storage
from scoring.services import allowance

T = TypeVar("T")
# Scores that arrive within a pause make one run, unless someone asks sooner. It is longer for more
# papers, so that a stream of scores keeps no core busy.
PAPERS_A_SECOND, SHORTEST_PAUSE, LONGEST_PAUSE = 2000, 0.2, 5
POLL_SECONDS = 0.05
MOST_WAITING = 2 * settings.WEB_THREADS // 3  # so that some threads are always left for referees
EVER = datetime.min.replace(tzinfo=UTC)
_OF_THE_USUAL_RUN = ("id", "accept", "ranking_options", "scale_data", "expertise_scale_data")
_waiting = BoundedSemaphore(MOST_WAITING)


@dataclass(frozen=True)
class Lookup:
    spec: RunSpec
    run: Run | None
    stale: bool
    failure: str = ""  # why no fresh run is coming for now
    is_coming: bool = False  # a fresher run

    @property
    def found(self) -> Run:
        """The run, for a caller who has seen that there is one."""
        if self.run is None:
            raise Run.DoesNotExist
        return self.run

    @property
    def ranking(self) -> Ranking:
        return ranking_of(self.found)


def ranking_of(run: Run) -> Ranking:
    """Load a run's ranking. Raise InputError if the run's options did not suit the scores."""
    if run.error:
        raise InputError(run.error)
    return _load(run.pk, run.edition)


@lru_cache(maxsize=8)
def _load(run_id: UUID, edition: int) -> Ranking:
    return storage.load(bytes(Run.objects.values_list("data", flat=True).get(pk=run_id)))


def derived(run: Run, function: Callable[[Ranking], T]) -> T:
    """Work something out from a whole ranking once, however many pages show it."""
    return cast(T, _derived(run.pk, run.edition, function))


@lru_cache(maxsize=32)
def _derived(run_id: UUID, edition: int, function: Callable[[Ranking], object]) -> object:
    return function(_load(run_id, edition))


def look_up(spec: RunSpec, wait: float = 0, *, since: datetime | None = None) -> Lookup:
    """Look for a fresh run of a spec, and wait up to `wait` seconds for one.

    Failing that, the Lookup is stale, and has the latest run of the same spec if there is one.
    A stale brief run will do if it was made `since` that moment, which by default is now. With
    EVER, no brief run is asked for at all.
    """
    since = since or timezone.now()
    deadline, found = monotonic() + wait, _look_up_once(spec, since)
    if not (wait and _waiting.acquire(blocking=False)):
        return found
    try:
        while found.is_coming and monotonic() < deadline:
            sleep(POLL_SECONDS)
            found = _look_up_once(spec, since)
    finally:
        _waiting.release()
    return found


def _look_up_once(spec: RunSpec, since: datetime) -> Lookup:
    # Asked first, or a job that ended in between would seem never to have been.
    is_under_way = spec.is_brief and jobs.is_under_way(spec.job_key)
    runs = Run.objects.filter(**spec.keys).defer("data", "inputs")
    if fresh := runs.filter(fingerprint=spec.scope.fingerprint()).first():
        return Lookup(spec, fresh, stale=False)
    latest = runs.filter(error="").first()
    found = Lookup(spec, latest, stale=True, failure=jobs.failure(spec.job_key))
    if found.failure:
        return found
    if not is_under_way:
        will_do = (latest.created_at if latest else EVER) >= since
        if spec.is_brief and (will_do or allowance.is_spent(spec.asker)):
            return found
        with database.if_there_is_time():  # or else the caller's next look asks again
            jobs.enqueue(**_job_for(spec))
            if spec.is_brief:
                allowance.spend(spec.asker)
    return replace(found, is_coming=True)


def _job_for(spec: RunSpec) -> dict[str, Any]:
    return {
        "task": "scoring.rank",
        "key": spec.job_key,
        "conference_id": spec.scope.conference.pk,
        "scope_parts": spec.scope.parts,
        "options": storage.pack_options(spec.options),
        "without": spec.without,
        "until": spec.until,
        "can_wait": spec.is_brief,
        "is_brief": spec.is_brief,
    }


@lru_cache(maxsize=64)  # as every new score asks for it
def _usual_job(settings: str) -> dict[str, Any]:
    return _job_for(about(Scope(Conference(**json.loads(settings))), {}))


def on_scores_changed(conference: Conference, **kwargs: Any) -> None:
    """Queue the usual ranking, so that it is ready before anyone asks.

    Any other is made on demand.
    """
    own = {name: getattr(conference, name) for name in _OF_THE_USUAL_RUN}
    if not jobs.is_unstarted((job := _usual_job(json.dumps(own)))["key"]):
        pause = conference.documents.count() / PAPERS_A_SECOND
        jobs.enqueue(**job, delay=min(max(pause, SHORTEST_PAUSE), LONGEST_PAUSE))


def open_run(viewer: Member, run_id: UUID | str) -> Run:
    """Open an earlier run, such as the one that a decision was made on."""
    try:
        run = Run.objects.defer("data", "inputs").filter(pk=UUID(str(run_id))).first()
    except ValueError:
        run = None
    if run is None or not policy.may_open(viewer, run):
        raise Http404
    return run


def is_current(viewer: Member, run: Run) -> bool:
    tracks = conference_policy.visible_tracks(viewer).filter(pk__in=run.tracks)
    track = str(tracks.first() or "") if len(run.tracks) == 1 else ""
    return run.fingerprint == conference_policy.ranking_scope(viewer, track).fingerprint()


def effect_of_leaving_out(
    viewer: Member, review: Review, parameters: Mapping[str, Any], wait: float = 0
) -> comparison.Effect | None:
    """Compare the ranking with and without a review. None until the worker has both."""
    may_analyse = conference_policy.can(viewer, Right.ANALYSE)
    spec = asked_by(viewer, parameters) if may_analyse else None
    if not spec or not spec.scope.documents.filter(pk=review.document_id).exists():
        raise InputError("This paper is not in a ranking that you can see whole.")
    pair = (review.document.identifier, review.referee.identifier)
    both = (spec, replace(spec, without=pair))
    before, after = (look_up(each, wait / 2) for each in both)
    if before.stale or after.stale or before.found.fingerprint != after.found.fingerprint:
        return None
    return comparison.effect_on(pair[0], before.ranking, after.ranking)


class Movement(NamedTuple):
    since: datetime | None  # when reviews first went to authors, for a response
    shifts: list[comparison.Shift] | None  # None until the worker has both rankings


def movement(viewer: Member, spec: RunSpec, wait: float = 0) -> Movement:
    """Compare a ranking with the one that the same documents had before the authors' response."""
    conference_policy.require(viewer, Right.ANALYSE)
    releases = conference_policy.managed_releases(viewer).filter(kind=Release.Kind.REVIEWS)
    since = releases.order_by("at").values_list("at", flat=True).first()
    if since is None:
        return Movement(None, [])
    before, after = (
        look_up(each, wait / 2) for each in (replace(spec, until=since.isoformat()), spec)
    )
    if before.stale or after.stale or before.found.fingerprint != after.found.fingerprint:
        return Movement(since, None)
    return Movement(since, comparison.shifts(before.ranking, after.ranking))
