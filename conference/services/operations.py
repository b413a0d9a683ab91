"""Long work as a job: worked out beside other people's writes, and then saved in steps."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import UUID, uuid4

from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from django.utils import timezone

from conference import policy
from conference.models import (
    AuditEntry,
    Author,
    Conference,
    Job,
    Member,
    Operation,
    Review,
    Step,
    database,
)
from conference.rules.staleness import StalePreviewError
from conference.services import audit, files, jobs, steps
from conference.services.locks import as_of_now, catch_up, lock, lock_conference, note_growth
from conference.services.steps import Items, Procedure, Work
from fairchair.core.errors import InputError

State = Operation.State
P = TypeVar("P", bound=Procedure)
MANY_PAPERS = 500  # beyond which a page leaves its work to the worker
TRIES = 3  # to work a change out while others write, before they are made to wait for that
STORED_AT_ONCE = 10  # steps
TAKEN_AT_ONCE = 2000  # items, within one transaction
LIFETIME = timedelta(days=1)


def title_of(operation: Operation) -> str:
    return steps.KINDS[operation.kind].title if operation.kind in steps.KINDS else "Long work"


def as_seen_by(viewer: Member, operation: Operation) -> Operation:
    """Return an operation, as failed if its outcome holds a paper that is now hidden from them."""
    left_out = operation.outcome.get("hidden")
    if left_out is not None and not policy.hidden_identifiers(viewer) <= set(left_out):
        operation.state, operation.outcome = State.FAILED, {}
        operation.message = "You have a new conflict since this was made. Make it again."
    return operation


def start_or_do(
    actor: Member, procedure: type[Procedure], is_left: bool, **arguments: Any
) -> Operation:
    """Leave a change to the worker, or else make it now."""
    return (
        start(actor, procedure, **arguments)
        if is_left
        else carry_out(actor, procedure, **arguments).operation
    )


@transaction.atomic
def start(actor: Member, work: type[Work], **arguments: Any) -> Operation:
    """Leave an operation to the worker. Asking again while it is under way gives the same one."""
    policy.require(actor, work.right)
    kind = work.kind
    same = actor.operations.filter(kind=kind, arguments=arguments, state__in=Operation.UNDER_WAY)
    operation = same.first() or actor.operations.create(kind=kind, arguments=arguments)
    _queue(operation)
    return operation


def go_on_later(operation: Operation, done: int, total: int) -> None:
    """Have work that has done a part called again, once other long work has had its turn."""
    if Operation.objects.filter(pk=operation.pk, state=State.PREPARING).update(
        done=done, total=total
    ):
        _queue(operation)


def _queue(operation: Operation, delay: float = 0) -> None:
    key = str(operation.pk)
    jobs.enqueue("conference.operate", key, lane=Job.Lane.LONG, delay=delay, operation_id=key)


def operate(operation_id: str) -> None:
    """Carry an operation out, or go on with one that was interrupted. This is the worker's part."""
    this = Operation.objects.filter(pk=operation_id, state__in=Operation.UNDER_WAY)
    if (operation := this.select_related("member__conference").first()) is None:
        return
    if not this.exclude(state=State.SAVING).update(state=State.PREPARING):
        catch_up(operation.member.conference_id, is_own=True)
        return
    try:
        if issubclass(work := steps.KINDS[operation.kind], Procedure):
            _carry_out(operation, work, operation.arguments)
        else:
            work.do(operation)
    except (InputError, PermissionDenied, Http404) as refusal:
        is_said = isinstance(refusal, StalePreviewError)
        message = str(refusal) if is_said else f"Nothing was done. {refusal}"
        this.filter(state=State.PREPARING).update(state=State.FAILED, message=message)


def give_up(operation_id: str, error: str) -> None:
    """Fail an operation that has changed nothing. One that is being saved is tried again later."""
    this = Operation.objects.filter(pk=operation_id)
    message = f"It failed, and nothing was changed. {error}"
    this.filter(state__in=[State.WAITING, State.PREPARING]).update(
        state=State.FAILED, message=message
    )
    for operation in this.filter(state=State.SAVING):
        _queue(operation, delay=jobs.COOL_OFF_SECONDS)


class Done(NamedTuple, Generic[P]):
    procedure: P  # as it was worked out
    operation: Operation  # as it ended


class PartlySavedError(Exception):
    """Raised for an operation that has ended with a step left out. It says which."""


def carry_out(actor: Member, procedure: type[P], **arguments: Any) -> Done[P]:
    """Make a large change now, all or nothing."""
    operation = Operation(member=actor, kind=procedure.kind, state=State.PREPARING)
    try:
        done = Done(_carry_out(operation, procedure, arguments), operation)
    except Exception:
        if not operation._state.adding:  # its caller is told, and no page need show it
            with suppress(DatabaseError):
                Operation.objects.filter(pk=operation.pk, state=State.PREPARING).delete()
        raise
    if operation.state == State.FAILED:
        raise PartlySavedError(operation.message)
    return done


def carry_out_first(actor: Member, procedure: Procedure) -> None:
    """Make the change that opens a conference. Nobody is in it yet to overtake that."""
    operation = Operation(member=actor, kind=procedure.kind, state=State.PREPARING)
    with _stored(operation, procedure) as series, transaction.atomic():
        lock_conference(actor.conference_id)
        _begin(operation, procedure, actor, series)
    _see_through(operation)
    if operation.state == State.FAILED:
        raise PartlySavedError(operation.message)


def _carry_out(operation: Operation, kind: type[P], arguments: dict[str, Any]) -> P:
    conference_id = operation.member.conference_id
    for _ in range(TRIES if kind.looks_ahead(**arguments) else 0):
        catch_up(conference_id)
        if procedure := _begun_unless_overtaken(operation, kind, arguments):
            break
    else:
        catch_up(conference_id)
        with transaction.atomic():
            actor = lock(operation.member, kind.right)
            procedure = kind(actor, **arguments)
            with _stored(operation, procedure) as series:
                _begin(operation, procedure, actor, series)
    _see_through(operation)
    return procedure


def _see_through(operation: Operation) -> None:
    if operation.state == State.SAVING:
        catch_up(operation.member.conference_id, is_own=True)
        operation.refresh_from_db()
        jobs.cancel(str(operation.pk))


def _begun_unless_overtaken(
    operation: Operation, kind: type[P], arguments: dict[str, Any]
) -> P | None:
    """Work a change out with no lock, and begin it unless what others did meanwhile matters."""
    actor = operation.member
    bookmark = audit.Bookmark(actor.conference_id)
    with database.snapshot():
        conference = Conference.objects.get(pk=actor.conference_id)
        if conference.series:  # another has just begun
            return None
        procedure = kind(as_of_now(actor, conference, kind.right), **arguments)
    with _stored(operation, procedure) as series, transaction.atomic():
        actor = lock(actor, kind.right)
        changes = bookmark.changes()
        if changes is None or not procedure.holds(actor, changes):
            return None
        _begin(operation, procedure, actor, series)
    return procedure


@contextmanager
def _stored(operation: Operation, procedure: Procedure) -> Iterator[tuple[UUID, int] | None]:
    """Store the steps, and yield their series and number. Discard them unless they are begun.

    Yield None for a change that is better made in one transaction, which takes half as long.
    """
    parts: list[tuple[int, Items]] = list(enumerate(steps.divided(procedure)))
    if len(parts) <= 1 + bool(procedure.loose_ends) or _is_alone(operation.member):
        yield None
        return
    if operation._state.adding:
        operation.save(force_insert=True)
    series = uuid4()
    try:
        for start in range(0, len(parts), STORED_AT_ONCE):
            steps.store(operation, series, procedure, parts[start : start + STORED_AT_ONCE])
            database.give_way()
        yield series, sum(steps.is_counted(items) for _, items in parts)
    finally:
        in_force = Conference.objects.exclude(series=None).values("series")
        if not transaction.get_connection().needs_rollback:
            # Their files stay, for another try, until whoever stored them lets them go.
            Step.objects.filter(series=series).exclude(series__in=in_force).only("pk").delete()


def _is_alone(actor: Member) -> bool:
    """Tell whether nobody else can save in the conference, and nobody has lately in another.

    On SQLite, all conferences share one lock.
    """
    conference, lately = actor.conference, timezone.now() - timedelta(hours=1)
    entries = AuditEntry.objects.filter(conference=OuterRef("pk"), at__gt=lately)
    others = (
        conference.members.accepted().exclude(pk=actor.pk),
        Author.objects.filter(submission__conference=conference, user__isnull=False),
        Conference.objects.filter(Exists(entries.exclude(actor__user=actor.user_id))),
        # A draft leaves no trace in the log.
        Member.objects.accepted().filter(reviews__state=Review.State.ASSIGNED),
    )
    return not (conference.submissions_open or any(rows.exists() for rows in others))


def _begin(
    operation: Operation, procedure: Procedure, actor: Member, stored: tuple[UUID, int] | None
) -> None:
    """Pass the point from which the change is sure to be made. The caller holds the lock."""
    has_a_row = not operation._state.adding
    if has_a_row and not actor.operations.filter(pk=operation.pk, state=State.PREPARING).exists():
        raise InputError("This has been done already.")  # by a worker that was presumed dead
    procedure.begin(actor)
    operation.member, operation.outcome = actor, procedure.outcome
    if stored:
        series, operation.total = stored
        operation.state = State.SAVING
        Conference.objects.filter(pk=actor.conference_id).update(series=series)
        _queue(operation, delay=jobs.LEASE_SECONDS)  # in case this process dies first
    else:
        items = iter(procedure.items.items())
        while some := dict(islice(items, TAKEN_AT_ONCE)):
            procedure.take(actor, some, operation.outcome)
            if len(some) == TAKEN_AT_ONCE:
                note_growth()
        procedure.tie_up(actor, procedure.loose_ends)
        steps.conclude(operation)
    if has_a_row:
        operation.arguments = {}  # which may be long, and SQLite would write again at each step
        operation.save()


@transaction.atomic
def forget(operations: QuerySet[Operation]) -> None:
    """Delete operations that are not being saved, with their unbegun steps and their files."""
    for operation in operations.exclude(state=State.SAVING):
        steps.discard(operation.steps.all())
        if mark := operation.outcome.get("mark"):
            files.let_go(mark)
        operation.delete()


def sweep() -> None:
    old = Operation.objects.filter(created_at__lt=timezone.now() - LIFETIME)
    if old.exists():  # which needs no lock
        forget(old)
