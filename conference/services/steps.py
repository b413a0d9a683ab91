"""Save a large change in short steps, so that it is all or nothing and yet holds nobody up.

The steps are stored first, where nobody looks. One short transaction then makes them the
conference's `series`, and from that moment they will all be taken. Whoever takes the lock meanwhile
first takes the steps that bear on their own change, so the result is the same as if all had been
saved in that moment.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from typing import Any, ClassVar, cast
from uuid import UUID

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet

from conference.models import Conference, Member, Operation, Step, StepFile
from conference.policy import Right
from conference.services import audit, files, triggers
from conference.services.signals import scores_changed
from fairchair.core.wording import listed

State = Operation.State
STEP_MILLISECONDS = 30  # roughly, by each procedure's own estimate
Items = Mapping[str, Any]  # by a paper's identifier, and fit for JSON
Outcome = dict[str, Any]
_LOOSE_ENDS = ""  # the one key of a step that ties some up, which no paper or member has
About = Iterable[str | int]  # papers, each by its identifier or its key; read only if need be
KINDS: dict[str, type["Work"]] = {}
_is_taking = ContextVar("is_taking", default=False)
log = logging.getLogger(__name__)


class Work:
    """One kind of operation. Unless it is a `Procedure`, it changes nothing in the conference."""

    kind: ClassVar[str]  # which is stored, so it never changes
    title: ClassVar[str]
    right: ClassVar[Right]

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    @classmethod
    def do(cls, operation: Operation) -> None:
        raise NotImplementedError


class Procedure(Work, ABC):
    """One kind of large change. Making it works the change out, or raises InputError.

    All that can refuse the change belongs there, as a step is past refusing.
    """

    is_by_paper = True  # or else its items have other keys, and bear on no save
    items: Items
    loose_ends: Sequence[Any] = ()  # what must wait for every item, and bears on no save
    milliseconds_a_loose_end: float = 1
    outcome: Outcome  # for `take` to add to, and `end` to report

    @abstractmethod
    def __init__(self, actor: Member, **arguments: Any) -> None: ...

    @classmethod
    def looks_ahead(cls, **arguments: Any) -> bool:
        """Tell whether to work it out before taking the lock. It then writes nothing meanwhile."""
        return True

    @abstractmethod
    def milliseconds(self, item: Any) -> float:
        """Estimate how long one item takes to save."""

    def files(self, item: Any) -> Iterable[str]:
        """Name the stored files that an item needs."""
        return ()

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        """Tell whether it is still right, after what others did while it was worked out."""
        return all(
            change.is_a_referees or (change.is_an_authors and change.paper not in self.items)
            for change in changes
        )

    def begin(self, actor: Member) -> None:
        """Make the part of the change that is about no one paper. It is the last chance to fail."""

    @classmethod
    @abstractmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        """Save some items. Their papers are as they were when it began, and the lock is held."""

    @classmethod
    def tie_up(cls, actor: Member, loose_ends: Sequence[Any]) -> None:
        """Deal with some loose ends. All items are saved, and the lock is held."""

    @classmethod
    @abstractmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        """Conclude, after the last step, and say what was done."""

    @classmethod
    def fail(cls, outcome: Outcome, message: str) -> None:
        """Note where its chair will look that a step was left out."""


def divided(procedure: Procedure) -> Iterator[Items]:
    """Share the items out into steps, and then the loose ends."""
    items: dict[str, Any] = {}
    taken = 0.0
    for paper, item in procedure.items.items():
        if items and taken >= STEP_MILLISECONDS:
            yield items
            items, taken = {}, 0
        items[paper] = item
        taken += procedure.milliseconds(item)
    if items:
        yield items
    ends = procedure.loose_ends
    most = int(min(STEP_MILLISECONDS / procedure.milliseconds_a_loose_end, len(ends))) or 1
    yield from ({_LOOSE_ENDS: ends[start : start + most]} for start in range(0, len(ends), most))


def is_counted(items: Items) -> bool:
    """Tell whether a step shows in the progress. Loose ends could tell of hidden members."""
    return _LOOSE_ENDS not in items


@transaction.atomic
def store(
    operation: Operation, series: UUID, procedure: Procedure, parts: Iterable[tuple[int, Items]]
) -> None:
    """Store these steps, each given with its position."""
    steps = [
        Step(
            operation=operation,
            series=series,
            position=position,
            papers=_lines(filter(None, items) if procedure.is_by_paper else ()),
            items=[*items.items()],
        )
        for position, items in parts
    ]
    Step.objects.bulk_create(steps)
    StepFile.objects.bulk_create(
        StepFile(step=step, content=name)
        for step in steps
        for key, item in step.items
        if key != _LOOSE_ENDS
        for name in procedure.files(item)
    )


@transaction.atomic
def discard(steps: QuerySet[Step]) -> None:
    """Delete steps that will never be taken, with their files."""
    files.delete_after_commit(StepFile.objects.filter(step__in=steps))
    steps.only("pk").delete()


def _left(conference: Conference) -> QuerySet[Step]:
    return Step.objects.filter(series=cast(UUID, conference.series))


def papers_left(conference: Conference) -> set[str]:
    """Return the identifiers that steps are still to be taken for. Some may be of new papers."""
    left = _left(conference).values_list("papers", flat=True)
    return {paper for papers in left for paper in papers.split("\n") if paper}


def take_those_about(conference: Conference, papers: About | None) -> bool:
    """Take the steps about these papers, or with None every step. Tell whether there were any.

    The caller holds the lock.
    """
    if _is_taking.get():  # a step has called a service
        return False
    left = _left(conference)
    if papers is not None:
        papers = list(papers)
        by_key = conference.documents.filter(pk__in=[p for p in papers if isinstance(p, int)])
        names = [*by_key.values_list("identifier", flat=True)]
        names += [paper for paper in papers if isinstance(paper, str) and "\0" not in paper]
        about = (left.filter(papers__contains=_lines([name])) for name in names)
        keys = {key for steps in about for key in steps.values_list("pk", flat=True)}
        left = left.filter(pk__in=keys)
    in_order = list(left.values_list("pk", flat=True))
    for key in in_order:
        _take(Step.objects.get(pk=key))
    return bool(in_order)


def take_next(conference: Conference) -> None:
    """Take one step. The caller holds the lock."""
    _take(_left(conference)[0])


def _take(step: Step) -> None:
    operation = Operation.objects.select_related("member__conference").get(pk=step.operation_id)
    actor, procedure = operation.member, _procedure_of(operation)
    items = dict(step.items)
    if _LOOSE_ENDS in items:
        with _past_refusing(operation, ["some loose ends"]):
            procedure.tie_up(actor, items[_LOOSE_ENDS])
    else:
        names = [f"paper {key}" if step.papers.strip() else key for key in items]
        with _past_refusing(operation, names):
            procedure.take(actor, items, operation.outcome)
    if "left_out" in operation.outcome:  # and so a file may have no paper
        files.delete_after_commit(step.files.all())
    step.delete()
    operation.done += is_counted(items)
    if operation.done == operation.total and not Step.objects.filter(series=step.series).exists():
        Conference.objects.filter(pk=actor.conference_id).update(series=None)
        actor.conference.refresh_from_db()
        with _past_refusing(operation, ["its conclusion"]):
            conclude(operation)
        if left_out := operation.outcome.get("left_out"):
            fault = f"The server failed on {listed(left_out, 30)}, and saved the rest."
            operation.state, operation.message = State.FAILED, f"{fault} Its log has the details."
            procedure.fail(operation.outcome, operation.message)
        triggers.compare_duties(actor.conference)
        if actor.conference.fingerprint:
            scores_changed.send(Conference, conference=actor.conference)
    operation.save(update_fields=["done", "outcome", "state", "message"])


@contextmanager
def _past_refusing(operation: Operation, names: list[str]) -> Iterator[None]:
    """Leave out, by these names, a part that fails by a fault of ours.

    It would fail again each time, and so shut the conference for good.
    """
    taking, outcome = _is_taking.set(True), deepcopy(operation.outcome)
    try:
        with transaction.atomic():
            yield
    except (OperationalError, InterfaceError, OSError):
        raise  # which passes, and the step is then taken again
    except Exception:
        log.exception("A step of %s failed, and is left out.", operation.kind)
        operation.outcome = outcome | {"left_out": [*outcome.get("left_out", ()), *names]}
    finally:
        _is_taking.reset(taking)


def conclude(operation: Operation) -> None:
    """End an operation whose items are all saved. The caller saves it, if it has a row."""
    operation.message = _procedure_of(operation).end(operation.member, operation.outcome)
    operation.state = State.DONE


def _procedure_of(operation: Operation) -> type[Procedure]:
    return cast(type[Procedure], KINDS[operation.kind])


def _lines(papers: Iterable[str]) -> str:
    return "\n".join(["", *papers, ""])
