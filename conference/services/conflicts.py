"""Who must not see a document, and who stands in for a chair who must not."""

from collections.abc import Collection, Iterable
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from conference import policy
from conference.models import (
    Author,
    Conference,
    Conflict,
    Document,
    Member,
    MetaReview,
    PaperRole,
    Review,
)
from conference.policy import Right
from conference.rules import authorship
from conference.services import assignments, audit, checks, digests, roles, triggers
from conference.services.locks import lock
from conference.services.signals import standing_changed
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

_ORIGIN = ("by_authors", "from_file")


@transaction.atomic
def declare_conflict(actor: Member, identifier: str, member: Member) -> Conflict:
    """Record that a member is in conflict with a document.

    Anyone can declare their own conflict, and a chair anyone's. Their review stops counting.
    """
    actor = lock(actor, about=[identifier.strip()])
    documents = policy.declarable_documents(actor)
    if member != actor:
        policy.require(actor, Right.ASSIGN)
        member = checks.still_among(policy.visible_members(actor), member)
        policy.require_say_in_conflicts(actor, member)
        documents = policy.managed_documents(actor)
    document = documents.filter(identifier=identifier.strip()).first()
    if document is None:
        raise InputError(f"There is no paper {quoted(identifier)}.", option="document")
    conflict, is_new = impose(actor.conference, document, member)
    if is_new:
        audit.record(actor, "conflict.declared", document, member=member.identifier)
    return conflict


def impose(
    conference: Conference, document: Document, member: Member, *, by_authors: bool = False
) -> tuple[Conflict, bool]:
    """Record a conflict and end what it rules out. Return it, and whether it is new."""
    conflict, is_new = Conflict.objects.get_or_create(
        document=document, member=member, defaults={"by_authors": by_authors}
    )
    if is_new:
        enforce(conference, [conflict])
        digests.refresh(conference, document)
    else:
        is_theirs_alone = by_authors and conflict.by_authors
        Conflict.objects.filter(pk=conflict.pk).update(by_authors=is_theirs_alone, from_file=False)
    return conflict, is_new


def enforce(conference: Conference, new: Collection[Conflict]) -> None:
    """Apply conflicts that have just been saved. For other services, who refresh the digests.

    Each reaches its member's second entry, if a merge has left one with a review of that paper.
    """
    pairs: dict[tuple[int, Any], Conflict] = {(c.document_id, c.member_id): c for c in new}
    if not pairs:
        return
    papers = {paper for paper, _ in pairs}
    seconds = Review.objects.filter(document__in=papers, referee__merged_into__isnull=False)
    for paper, entry, member in seconds.values_list("document", "referee", "referee__merged_into"):
        if cause := pairs.get((paper, member)):
            origin = {name: getattr(cause, name) for name in _ORIGIN}
            Conflict.objects.get_or_create(document_id=paper, member_id=entry, defaults=origin)
    end_what_they_forbid(conference, papers)
    _after_a_change(conference, papers)


def end_what_they_forbid(
    conference: Conference, documents: Collection[int] | QuerySet[Any, Any]
) -> None:
    """End the open assignments and roles that these documents' conflicts rule out."""

    def barred(member: str, document: str = "document") -> Q:
        theirs = Conflict.objects.filter(document=OuterRef(document), member=OuterRef(member))
        return Q(Exists(theirs), **{f"{document}__in": documents})

    assignments.release_the_impossible(Review.objects.filter(barred("referee")))
    Document.objects.filter(barred("handler", "pk")).update(handler=None)
    roles.end(conference, PaperRole.objects.filter(barred("member")))
    MetaReview.objects.filter(barred("author")).update(author=None)


def follow_authors(
    conference: Conference, document: Document, added: Iterable[Member], dropped: Iterable[Member]
) -> None:
    """Apply a change in the conflicts that authors declare. For other services, under the lock."""
    for member in added:
        if impose(conference, document, member, by_authors=True)[1]:
            audit.record_for_authors(document, "conflict.declared", member=member.identifier)
    for conflict in document.conflicts.filter(member__in=dropped, by_authors=True):
        audit.record_for_authors(document, "conflict.lifted", member=conflict.member.identifier)
        lift(conference, [conflict.pk])
        digests.refresh(conference, document)


def lift(conference: Conference, keys: Collection[UUID]) -> None:
    """Remove conflicts, and those that they gave to second entries. For other services."""
    lifted = Conflict.objects.filter(pk__in=keys)
    if not (papers := set(lifted.values_list("document", flat=True))):
        return
    Member.objects.filter(conflicts__in=keys).end_tenure()  # their links ended with the conflict
    firm, alike = Q(**dict.fromkeys(_ORIGIN, False)), Q(**{n: OuterRef(n) for n in _ORIGIN})
    causes = lifted.filter(
        firm | alike, document=OuterRef("document"), member=OuterRef("member__merged_into")
    )
    Conflict.objects.filter(Exists(causes), document__in=papers).delete()
    lifted.delete()
    _after_a_change(conference, papers)


def _after_a_change(conference: Conference, documents: Collection[int]) -> None:
    """Have a meeting and the affinities follow."""
    standing_changed.send(Document, conference=conference, documents=documents)
    triggers.match_texts(conference.pk)


def bar_authors(
    conference: Conference,
    *,
    documents: Collection[int] | None = None,
    member: Member | None = None,
) -> None:
    """Put authors in conflict with their own documents. For other services, under the lock."""
    authors = Author.objects.filter(submission__conference=conference)
    authors = authors if documents is None else authors.filter(submission__document__in=documents)
    members = conference.members.filter(pk=member.pk) if member else conference.members.all()
    _bar(conference, authorship.pairs(authors, members, few=member is not None))


def bar_among(conference: Conference, members: Iterable[Member]) -> None:
    """Do as `bar_authors` does for one member, for a few at once."""
    authors = Author.objects.filter(submission__conference=conference)
    these = Member.objects.filter(pk__in=[member.pk for member in members])
    _bar(conference, authorship.pairs(authors, these, few=True))


def _bar(conference: Conference, pairs: set[authorship.Pair]) -> None:
    firm = Conflict.objects.filter(
        member__in={member for _, member in pairs}, by_authors=False, from_file=False
    )
    for document_id, member_id in pairs - {*firm.values_list("document", "member")}:
        own, author = conference.documents.get(pk=document_id), Member.objects.get(pk=member_id)
        if (author.is_subreviewer or author.merged_into_id) and not own.reviews.filter(
            referee=author
        ).exists():
            continue  # or this paper's chairs would learn of another paper's subreviewer
        if impose(conference, own, author)[1]:
            audit.record_for_authors(own, "conflict.declared", member=author.identifier)


@transaction.atomic
def lift_conflict(actor: Member, conflict: Conflict) -> None:
    """Remove a conflict, unless the member is an author of the document.

    Only a chair lifts their own, or another chair's. The other chairs are shown the first.
    """
    actor = lock(actor, Right.ASSIGN)
    conflict = checks.still_among(policy.visible_conflicts(actor), conflict)
    document, member = conflict.document, conflict.member
    policy.require_say_in_conflicts(actor, member)
    if assignments.is_author(document, member):
        raise InputError(f"{member} is an author of paper {quoted(document)}.")
    lift(actor.conference, [conflict.pk])
    action = "conflict.lifted_own" if member == actor else "conflict.lifted"
    audit.record(actor, action, document, member=member.identifier)
    digests.refresh(actor.conference, document)


@transaction.atomic
def name_handler(actor: Member, identifier: str, handler: Member | None) -> Document:
    """Name who takes a chair's part for a document that a chair is in conflict with."""
    actor = lock(actor, Right.OVERSEE_CONFLICTS)
    document = policy.in_need_of_a_handler(actor).filter(identifier=identifier).first()
    if document is None:
        raise InputError(
            f"No chair is in conflict with a paper {quoted(identifier)}.", option="document"
        )
    if handler:
        assignments.check_no_conflict(document, handler)
    if document.handler != handler:
        Member.objects.filter(handled=document).end_tenure()
    document.handler = handler
    document.save(update_fields=["handler"])
    audit.record(actor, "handler.named", document, handler=handler and handler.identifier)
    return document
