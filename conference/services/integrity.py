"""Look for hints on integrity, and keep two people from reviewing each other."""

from itertools import permutations

from django.db import transaction
from django.db.models import QuerySet

from conference import policy
from conference.models import Member, Operation, Review, Separation
from conference.policy import Right
from conference.reads import integrity, naming
from conference.rules import separations
from conference.services import audit, operations
from conference.services.locks import as_of_now, lock
from conference.services.steps import Work
from fairchair.core.errors import InputError
from fairchair.core.wording import counted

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
    named = naming.named(actor, one), naming.named(actor, other, "other")
    first, second = (each.merged_into or each for each in named)  # a second entry gets no paper
    if first == second:
        raise InputError("Name two different members.", option="other")
    if actor in (first, second):
        raise InputError("Another chair must do that, as you are one of the two.", option="other")
    return first, second


@transaction.atomic
def keep_apart(actor: Member, one: str, other: str) -> str:
    """Have neither of two members offered a paper of the other's. No mail tells of it."""
    actor = lock(actor, Right.CHECK_INTEGRITY)
    first, second = _two(actor, one, other)
    if not (rows := _between(actor, first, second)).exists():
        Separation.objects.bulk_create(
            Separation(member=member, author=author)
            for member, author in permutations([first, second])
        )
        _log(actor, "members.kept_apart", first, second)
    barred = separations.barred(rows, policy.managed_documents(actor))
    reviews = policy.managed_reviews(actor).exclude(state=Review.State.DECLINED)
    papers = {"document__in": {paper for paper, _ in barred}}
    held = [
        *((each.document, each.referee, "a referee") for each in reviews.filter(**papers)),
        *(
            (each.document, each.member, f"the {each.name_of(each.kind)}")
            for each in policy.managed_roles(actor).filter(**papers)
        ),
    ]
    said = [f"{first} and {second} will not be proposed for each other’s papers."]
    said += (f"{m} is still {what} of paper {d}." for d, m, what in held if (d.pk, m.pk) in barred)
    said += (
        f"As a chair, {each} can see this."
        for each in (first, second)
        if policy.can(each, Right.CHECK_INTEGRITY)
    )
    return " ".join(said)


@transaction.atomic
def reunite(actor: Member, one: str, other: str) -> str:
    actor = lock(actor, Right.CHECK_INTEGRITY)
    first, second = _two(actor, one, other)
    if _between(actor, first, second).delete()[0]:
        _log(actor, "members.no_longer_apart", first, second)
    return f"{first} and {second} can be proposed for each other’s papers again."


def _between(actor: Member, *two: Member) -> QuerySet[Separation]:
    return policy.visible_separations(actor).filter(member__in=two, author__in=two)


def _log(actor: Member, action: str, first: Member, second: Member) -> None:
    least_known = first if audit.may_be_hidden(first) else second
    audit.record_about(least_known, actor, action, member=first.identifier, other=second.identifier)
