"""Work out how near each member's publications are to each paper, and store the best pairs.

It is the worker's, and follows every change of a text by itself. A pair's affinity rests on its own
paper and on the publications, so a paper that is hidden from someone moves none that they see.
"""

import logging
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction

from conference.models import (
    Affinities,
    Conference,
    Conflict,
    Member,
    Operation,
    Publication,
    database,
)
from conference.policy import Right
from conference.services import operations, triggers
from conference.services.embeddings import Texts, Vectors
from conference.services.locks import lock_conference
from conference.services.steps import Work
from fairchair.core import texts
from fairchair.core.affinity import DEFAULT_TOP, Matrix, matrix_of, meaning
from fairchair.core.errors import InputError

FOR_A_PAPER = 50  # referees that are kept, beside DEFAULT_TOP papers for each referee
EMBEDDED_AT_ONCE = 1000  # texts, after which other long work has its turn
STORED_AT_ONCE = 100  # members
log = logging.getLogger(__name__)


class Progress(NamedTuple):
    done: int
    total: int


class Matching(Work):
    """The same work at a chair's request, with its progress and its refusals on a page."""

    kind, title, right = "affinity", "Comparing papers with publications", Right.MATCH_REFEREES

    @classmethod
    def do(cls, operation: Operation) -> None:
        if progress := _advance(operation.member.conference):
            operations.go_on_later(operation, *progress)
        else:
            this = Operation.objects.filter(pk=operation.pk)
            this.update(state=Operation.State.DONE, message="The affinities are up to date.")


def start(actor: Member) -> Operation:
    return operations.start(actor, Matching)


def keep_up(conference_id: int) -> None:
    if (conference := Conference.objects.filter(pk=conference_id).first()) is None:
        return
    try:
        if _advance(conference):
            triggers.go_on_matching(conference_id)
    except InputError as error:
        log.warning("The affinities of %s stay as they were. %s", conference.slug, error)


def _advance(conference: Conference) -> Progress | None:
    """Do the work, or a part of it, and keep for its chairs why it failed, if it did."""
    try:
        progress = _compare(conference)
    except InputError as error:
        _note_failure(conference, str(error))
        raise
    _note_failure(conference, "")
    return progress


def _note_failure(conference: Conference, cause: str) -> None:
    if cause != conference.affinity_failure:
        with transaction.atomic():
            lock_conference(conference.pk, about=[])
            Conference.objects.filter(pk=conference.pk).update(affinity_failure=cause)


def _compare(conference: Conference) -> Progress | None:
    """Compare the texts, or embed some of them. Return how far it is, unless it is done."""
    of_members = Publication.objects.filter(member__conference=conference).order_by(
        "member_id", "pk"
    )
    with database.snapshot():
        owners = dict(of_members.values_list("pk", "member"))
        published, papers = _texts(of_members), _texts(conference.documents.order_by("pk"))
        conflicts = Conflict.objects.filter(document__conference=conference).order_by()
        barred = list(conflicts.values_list("document", "member"))
    members = {
        member: at for at, member in enumerate(dict.fromkeys(owners[key] for key in published))
    }
    rows: Iterator[Affinities] = iter(())
    if papers and published:
        if conference.affinity_method == Conference.AffinityMethod.MEANING:
            meaning.check_installed()
            (stored := Vectors(conference, papers, published)).add(EMBEDDED_AT_ONCE)
            if missing := len(stored.missing):
                return Progress((total := len(papers) + len(published)) - missing, total)
            vectors: Any = stored.matrices()
        else:
            from fairchair.core.affinity import words  # SciPy is slow to load

            vectors = words.vectors(list(papers.values()), published.values())
        owner = np.array([members[owners[key]] for key in published])
        found, places = (
            matrix_of(vectors[0], vectors[1], owner),
            {k: at for at, k in enumerate(papers)},
        )
        for document, member in barred:  # or an author would be their own paper's best referee
            if document in places and member in members:
                found.affinity[places[document], members[member]] = 0
        rows = _rows(found, list(papers), list(members), list(published), owner)
    _store(conference, rows)
    return None


def _texts(rows: Any) -> Texts:
    found = rows.values_list("pk", "title", "abstract")
    return {key: text for key, *own in found if (text := texts.joined(*own))}


def _rows(
    found: Matrix, papers: list[int], members: list[Any], publications: list[Any], owner: Any
) -> Iterator[Affinities]:
    kept = found.best(DEFAULT_TOP, FOR_A_PAPER) & (found.affinity > 0)
    keys, strengths = np.array(papers), found.strengths()
    starts = np.searchsorted(owner, np.arange(len(members) + 1)).tolist()
    for at, member in enumerate(members):
        own = np.flatnonzero(kept[:, at])
        pairs = np.zeros(len(own), Affinities.PAIR)
        pairs["document"], pairs["affinity"] = keys[own], found.affinity[own, at]
        pairs["strength"], pairs["closest"] = (
            strengths[own, at],
            found.closest[own, at] - starts[at],
        )
        theirs = [str(key) for key in publications[starts[at] : starts[at + 1]]]
        yield Affinities(member_id=member, publications=theirs, data=pairs.tobytes())


def _store(conference: Conference, rows: Iterator[Affinities]) -> None:
    """Replace the rows, a few members at a time. Each member's is whole at any moment."""
    stored = Affinities.objects.filter(member__conference=conference)
    left = set(stored.values_list("member", flat=True))
    while some := {row.member_id: row for row in islice(rows, STORED_AT_ONCE)}:
        with transaction.atomic():
            members = lock_conference(conference.pk, about=[]).members
            Affinities.objects.filter(member__in=some).delete()
            still_here = members.filter(pk__in=some).values_list("pk", flat=True)
            database.insert_objects([some[key] for key in still_here])
        left -= some.keys()
        database.give_way()
    stored.filter(member__in=left).delete()
