"""Make a run. This is the work of a Celery task."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

import fairchair
from conference import fingerprint, policy
from conference.models import Conference
from fairchair.core.engine import rank_board
from fairchair.core.errors import InputError
from fairchair.core.ranking import Ranking
from fairchair.core.reviews import WITHDRAWN, Document, Review, Reviews
from fairchair.core.scoreboard import Scoreboard
from scoring import storage
from scoring.models import Run
from scoring.services.questions import Question

KEPT_FOR_A_QUESTION = 3
KEPT_FOR_A_SCOPE = 30
LONGEST_KEPT = timedelta(days=30)


def compute(
    conference_id: int, hidden: list[int], options: Mapping[str, Any], without: list[str]
) -> None:
    conference = Conference.objects.filter(pk=conference_id).first()
    if conference is None:
        return
    scope = policy.Scope(conference, tuple(hidden))
    question = Question(scope, storage.unpack_options(options), tuple(without))
    if Run.objects.filter(**question.keys, fingerprint=scope.fingerprint()).exists():
        return

    entries = list(fingerprint.entries(scope.documents).values())
    run = Run(
        **question.keys,
        # Of what was really read: a score may have arrived since the check above.
        fingerprint=fingerprint.total(entry.digest for entry in entries),
        hidden=hidden,
        options=options,
        version=fairchair.__version__,
    )
    try:
        run.data = storage.dump(_rank(entries, question))
    except InputError as error:
        run.error = str(error)
    try:
        with transaction.atomic():
            run.save(force_insert=True)
            _evict(run)
    except IntegrityError:
        pass  # another worker has made the same run


def _rank(entries: list[fingerprint.Entry], question: Question) -> Ranking:
    options = question.options
    if options.accept and question.scope.hidden:
        shown = len(entries) / (len(entries) + len(question.scope.hidden))
        options = replace(options, accept=int(options.accept * shown + 0.5))
    board = Scoreboard.of(_reviews(entries, question.without), options)
    return rank_board(board, board.settled(options))


def _reviews(entries: Iterable[fingerprint.Entry], without: tuple[str, ...]) -> Reviews:
    items, documents = [], {}
    for name, withdrawn, scores in entries:
        documents[name] = Document(decision=WITHDRAWN if withdrawn else "")
        items += [Review(name, *score) for score in scores if (name, score.referee) != without]
    return Reviews(items, documents)


def _evict(latest: Run) -> None:
    """Drop old runs that no decision rests on.

    Only a run's own scope can push it out. Otherwise a hidden change would show as a lost run.
    """
    spare = Run.objects.filter(conference=latest.conference_id, rounds=None).only("pk")
    in_scope = spare.filter(scope=latest.scope)
    old = [
        *in_scope.filter(question=latest.question)[KEPT_FOR_A_QUESTION:],
        *in_scope[KEPT_FOR_A_SCOPE:],
        *in_scope.filter(created_at__lt=timezone.now() - LONGEST_KEPT),
    ]
    spare.filter(pk__in=[run.pk for run in old]).delete()
