"""Look for hints on integrity, and keep two people from reviewing each other."""

from django.db import transaction
from django.db.models import Q

from conference import policy
from conference.models import Author, Member, Operation, Review, Separation
from conference.policy import Right
from conference.reads import integrity, naming
from conference.rules import authorship
from conference.services import audit, operations
from conference.services.locks import as_of_now, lock
from conference.services.steps import Work
from fairchair.core.errors import InputError
from fairchair.core.wording import counted, listed

State = Operation.State


class Checking(Work):
    kind, title, right = "integrity", "Looking for hints", Right.CHECK_INTEGRITY

    @classmethod
    def do(cls, operation: Operation) -> None:
        actor = as_of_now(operation.member, operation.member.conference, cls.right)
        hidden = policy.hidden_identifiers(actor)
        found = list(integrity.hints(actor))
        outcome = {"hints": found, "hidden": sorted(hidden)}
        with transaction.atomic():
            operations.forget(actor.operations.filter(kind=cls.kind, state=State.DONE))
            this = Operation.objects.filter(pk=operation.pk, state=State.PREPARING)
            message = f"{counted(len(found), 'hint')} found."
            this.update(state=State.DONE, outcome=outcome, message=message)


def start(actor: Member) -> Operation:
    return operations.start(actor, Checking)


def latest(viewer: Member) -> Operation | None:
    """Return the viewer's latest search, emptied if it rests on what is now hidden from them."""
    policy.require(viewer, Checking.right)
    found = policy.own_operations(viewer).filter(kind=Checking.kind).first()
    return found and operations.as_seen_by(viewer, found)


def _two(actor: Member, one: str, other: str) -> tuple[Member, Member]:
    first, second = naming.named(actor, one), naming.named(actor, other, "other")
    if first == second:
        raise InputError("Name two different members.", option="other")
    if actor in (first, second):
        raise InputError("Another chair must do that, as you are one of the two.", option="other")
    return first, second


@transaction.atomic
def keep_apart(actor: Member, one: str, other: str) -> str:
    """Have neither of two members offered a paper of the other's. Neither is told."""
    actor = lock(actor, Right.CHECK_INTEGRITY)
    first, second = _two(actor, one, other)
    authors = Author.objects.filter(submission__in=policy.managed_submissions(actor))
    pairs = authorship.pairs(authors, Member.objects.filter(pk__in=[first.pk, second.pk]), few=True)
    if not pairs:
        raise InputError(f"Neither {first} nor {second} is an author of a paper that you see.")
    held = []
    for key, author in sorted(pairs):
        member = second if author == first.pk else first
        row, is_new = Separation.objects.get_or_create(
            document_id=key, member=member, author_id=author
        )
        if is_new:
            audit.record(actor, "referee.kept_apart", row.document, member=member.identifier)
        if member.reviews.filter(document=key).exclude(state=Review.State.DECLINED).exists():
            held.append(f"{member} has paper {row.document}")
    stays = f" As before, {listed(held)}." * bool(held)
    return f"{first} and {second} will not be proposed for each other’s papers.{stays}"


@transaction.atomic
def reunite(actor: Member, one: str, other: str) -> str:
    actor = lock(actor, Right.CHECK_INTEGRITY)
    first, second = _two(actor, one, other)
    of_the_two = Q(member=first, author=second) | Q(member=second, author=first)
    for row in policy.visible_separations(actor).filter(of_the_two):
        audit.record(actor, "referee.no_longer_apart", row.document, member=row.member.identifier)
        row.delete()
    return f"{first} and {second} can be proposed for each other’s papers again."
