"""Make a run. This is the work of a Celery task."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

import fairchair
from conference.models import Conference, Document, database
from conference.rules import fingerprint
from conference.rules.scope import Scope
from fairchair.core.decisions import WITHDRAWN
from fairchair.core.engine import rank_board
from fairchair.core.errors import InputError
from fairchair.core.options import Options
from fairchair.core.ranking import Notice, Ranking
from fairchair.core.reviews import Document as Standing
from fairchair.core.reviews import Reviews
from fairchair.core.scoreboard import Scoreboard
from fairchair.core.wording import counted
from scoring.models import Run
from scoring.reads.specs import RunSpec
from scoring.rules import storage

FEW = 900
KEPT_FOR_A_SPEC = 3
KEPT_FOR_A_SCOPE = 30
BRIEF_FOR_A_SPEC, BRIEF_FOR_A_CONFERENCE = 2, 400
LONGEST_KEPT = timedelta(days=30)


def compute(
    conference_id: int,
    scope_parts: list[list[Any]],
    options: Mapping[str, Any],
    without: list[str],
    until: str,
    is_brief: bool = False,
) -> None:
    conference = Conference.objects.filter(pk=conference_id).first()
    if conference is None:
        return
    scope = Scope(conference, *map(tuple, scope_parts))
    spec = RunSpec(scope, storage.unpack_options(options), tuple(without), until, is_brief)
    if Run.objects.filter(**spec.keys, fingerprint=scope.fingerprint()).exists():
        return

    with database.snapshot():  # a score may arrive at any moment
        current, by_key = scope.fingerprint(), _entries(scope)
        entries = list(by_key.values())
        if until:
            entries = fingerprint.earlier_entries(scope.documents, datetime.fromisoformat(until))
    run = Run(
        **spec.keys,
        fingerprint=current,
        is_brief=is_brief,
        inputs=[] if is_brief else list(by_key),
        tracks=scope.tracks,
        hidden=len(scope.hidden),
        options=options,
        version=fairchair.__version__,
    )
    try:
        run.data = storage.dump(_rank(entries, spec), brief=is_brief)
    except InputError as error:
        run.error = str(error)
    try:
        with transaction.atomic():
            run.save(force_insert=True)
        _evict(run)
    except IntegrityError:
        pass  # another worker has made the same run, or a decision has come to rest on an old one


@lru_cache(maxsize=4)
def _entries_by_digest(conference_id: int) -> dict[int, fingerprint.Entry]:
    return {}


def _entries(scope: Scope) -> dict[int, fingerprint.Entry]:
    """Return the scores of a scope's documents, by primary key.

    It reads only the documents that this worker has not seen as they are now.
    """
    known = _entries_by_digest(scope.conference.pk)
    digests = dict(scope.documents.order_by().values_list("pk", "digest"))
    if len(known) > 2 * len(digests):
        known.clear()
    new = [pk for pk, digest in digests.items() if digest not in known]
    unread = scope.documents if len(new) > FEW else Document.objects.filter(pk__in=new)
    known |= {digests[pk]: entry for pk, entry in fingerprint.entries(unread).items()}
    return {pk: known[digest] for pk, digest in digests.items()}


def _rank(entries: list[fingerprint.Entry], spec: RunSpec) -> Ranking:
    options = spec.options
    if options.accept:
        options = replace(options, accept=spec.scope.share_of(options.accept, len(entries)))
    reviews = _reviews(entries, spec.without)
    notices = []
    if options.weights:
        options = replace(options, weights=_answered(options, reviews, spec.scope.conference))
        if not options.weights:
            notices.append(
                Notice(
                    "criteria_missing",
                    "No review has the chosen criteria yet, so this ranks the overall scores.",
                )
            )
    board = Scoreboard.of(reviews, options)
    ranking = rank_board(board, board.settled(options))
    if lacking := len(reviews) - len(board.score):
        message = (
            f"{counted(lacking, 'review')} with none of the chosen criteria could not be counted."
        )
        notices.append(Notice("criteria_missing", message))
    return replace(ranking, warnings=[*ranking.warnings, *notices])


def _answered(
    options: Options, reviews: Reviews, conference: Conference
) -> tuple[tuple[str, float], ...]:
    """Drop the weights of criteria that are on the form, but that nobody has answered yet."""
    answered = {name.casefold() for review in reviews for name in review.criteria}
    awaited = {name.casefold() for name in conference.criteria} - answered
    kept = tuple(pair for pair in options.weights if pair[0].casefold() not in awaited)
    return kept if any(weight for _, weight in kept) else ()


def _reviews(entries: list[fingerprint.Entry], without: tuple[str, ...]) -> Reviews:
    standing = {False: Standing(), True: Standing(decision=WITHDRAWN)}
    items = [review for entry in entries for review in entry.reviews]
    if without:
        items = [review for review in items if (review.document, review.referee) != without]
    return Reviews(items, {entry.identifier: standing[entry.withdrawn] for entry in entries})


def _evict(latest: Run) -> None:
    """Drop old runs that no decision rests on.

    Only a run's own scope can push it out. Otherwise a hidden change would show as a lost run.
    Referees' runs, which only asking makes, have a bound in common, and push out no chair's.
    """
    spare = Run.objects.filter(conference=latest.conference_id, batches=None).only("pk")
    in_scope = spare.filter(scope=latest.scope, is_brief=latest.is_brief)
    old = [
        *in_scope.filter(spec=latest.spec)[
            BRIEF_FOR_A_SPEC if latest.is_brief else KEPT_FOR_A_SPEC :
        ],
        *in_scope[KEPT_FOR_A_SCOPE:],
    ]
    if latest.is_brief:
        old += spare.filter(is_brief=True)[BRIEF_FOR_A_CONFERENCE:]
    if latest.hidden or latest.tracks:  # made because a viewer asked, and not because a score came
        old += spare.filter(created_at__lt=timezone.now() - LONGEST_KEPT)
    if old:  # only now is the lock taken, as SQLite reads through every run to find them
        with transaction.atomic():
            spare.filter(pk__in=[run.pk for run in old]).delete()
