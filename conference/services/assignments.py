"""Who reviews a document, who must not, and who stands in for a chair who must not."""

from collections.abc import Collection, Iterable

from django.db import transaction

from conference import policy
from conference.models import Author, Conference, Conflict, Document, Member, MetaReview, Review
from conference.models.reviews import ReviewQuerySet
from conference.policy import Right
from conference.rules import authorship, decision_kinds, rounds, staleness
from conference.services import audit, checks, digests, triggers
from conference.services.locks import lock
from conference.services.signals import standing_changed
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

State = Review.State

NO_REQUEST = {"subreviewer_email": "", "subreviewer_name": ""}


def _is_author(document: Document, member: Member) -> bool:
    authors = Author.objects.filter(submission__document=document)
    return bool(authorship.pairs(authors, Member.objects.filter(pk=member.pk)))


def is_in_conflict(document: Document, member: Member) -> bool:
    """Tell whether there is a conflict, even one that is not recorded for a subreviewer."""
    is_recorded = document.conflicts.filter(member=member).exists()
    return is_recorded or (member.is_subreviewer and _is_author(document, member))


def check_no_conflict(document: Document, member: Member) -> None:
    if is_in_conflict(document, member):
        raise InputError(
            f"{member} is in conflict with paper {quoted(document)}.", option="referee"
        )


def check_can_review(document: Document, member: Member) -> None:
    """Refuse a paper that is out of the running, or a member who is out or in conflict."""
    if not document.is_running:
        state = decision_kinds.name_of(document.conference, document.decision).lower()
        cause = f"Paper {quoted(document)} is marked “{state}”, so it gets no new referee."
        raise InputError(cause, option="document")
    check_no_conflict(document, member)
    check_is_in(member)


def check_is_in(member: Member) -> None:
    if Member.objects.out().filter(pk=member.pk).exists():
        cause = f"{member} has declined or was removed. Invite them again first."
        raise InputError(cause, option="referee")


@transaction.atomic
def assign(
    actor: Member,
    document: Document,
    referee: Member,
    *,
    by_hand: bool = True,
    seen: str | None = None,
) -> Review:
    """Assign a referee. Doing so twice changes nothing, except to ask again one who declined.

    What is assigned `by_hand` is awaited even if the paper is decided. `seen` is the decision
    that the actor saw.
    """
    actor = lock(actor, Right.FIND_REFEREES, about=[document.pk])
    document = checks.still_among(policy.overseen_documents(actor), document)
    referee = checks.still_among(policy.askable_members(actor), referee)
    if not policy.manages(actor, document):
        _check_for_an_area_chair(actor, document, referee)
    check_can_review(document, referee)
    if document.is_settled:
        state = decision_kinds.name_of(document.conference, document.decision).lower()
        staleness.expect(seen, document.decision, f"Paper {document} is now marked “{state}”.")
    review, created = Review.objects.get_or_create(document=document, referee=referee)
    if review.returns_at:  # which its referee took, and is now theirs for good
        review.returns_at = None
        review.save(update_fields=["returns_at"])
    despite = by_hand and document.is_settled
    is_wanted_again = despite and review.state == State.ASSIGNED and not review.despite_decision
    if created or review.state == State.DECLINED or is_wanted_again:
        review.state, review.declined_because, review.despite_decision = State.ASSIGNED, "", despite
        review.save(update_fields=["state", "declined_because", "despite_decision"])
        audit.record(actor, "review.assigned", document, referee=referee.identifier)
    return review


def _check_for_an_area_chair(actor: Member, document: Document, referee: Member) -> None:
    """Refuse what only a chair may override, in words that name no decision and no cause."""
    if document.is_settled:
        raise InputError(f"Paper {quoted(document)} takes no more referees.", option="document")
    if referee == actor:
        raise InputError("You read its reviews, so only a chair can make you its referee.")
    is_free = policy.members_free_for(actor, document).filter(pk=referee.pk).exists()
    if not (is_free and rounds.Quotas(actor.conference).of(referee)):
        cause = f"{referee} cannot be given paper {quoted(document)}. Choose someone else."
        raise InputError(cause, option="referee")


@transaction.atomic
def replace(actor: Member, review: Review, referee: Member) -> Review:
    """Give an open assignment to another referee, or else change nothing."""
    actor = lock(actor, Right.FIND_REFEREES, about=[review.document_id])
    standing = policy.overseen_reviews(actor).exclude(state=State.DECLINED)
    if standing.filter(document=review.document_id, referee=referee).exists():
        raise InputError(f"{referee} has this paper already.", option="referee")
    made = assign(actor, review.document, referee)
    unassign(actor, review)
    return made


@transaction.atomic
def unassign(actor: Member, review: Review) -> None:
    actor = lock(actor, Right.FIND_REFEREES, about=[review.document_id])
    review = checks.still_among(policy.overseen_reviews(actor), review)
    if review.state == State.SUBMITTED:
        raise InputError(
            "This review is submitted. A chair can leave it out of the ranking instead."
        )
    if review.state == State.PASSED:
        raise InputError("Take the paper from their subreviewer first.")
    if review.state != State.ASSIGNED and not policy.manages(actor, review.document):
        raise InputError("This referee has answered, so only a chair can take them off.")
    audit.record(actor, "review.unassigned", review.document, referee=review.referee.identifier)
    release(review)


def release(review: Review) -> None:
    """End an open assignment. For other services. Anything written is kept, should it resume."""
    hand_back(review)
    end(Review.objects.filter(pk=review.pk))


def end(reviews: ReviewQuerySet) -> None:
    """Delete assignments, but close those that hold any writing. For other services."""
    reviews.hold_drafts()
    reviews.filter(draft__isnull=True, revisions=None).delete()
    reviews.update(state=State.DECLINED, **NO_REQUEST)


def hand_back(review: Review) -> None:
    """Return a subreviewer's paper to the referee who passed it on. For other services."""
    if review.passed_by_id:
        passed = review.document.reviews.filter(referee=review.passed_by_id, state=State.PASSED)
        passed.update(state=State.ASSIGNED, **NO_REQUEST)
        Review.objects.filter(pk=review.pk).update(passed_by=None)
        release_the_impossible(
            Review.objects.filter(document=review.document_id, referee=review.passed_by_id)
        )


def release_the_impossible(reviews: ReviewQuerySet) -> None:
    """End those of these assignments that their referee cannot do. For other services."""
    for review in reviews.impossible():
        release(review)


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
        end_what_conflicts_forbid(member)
        for second in document.reviews.filter(referee__merged_into=member):
            document.conflicts.get_or_create(member=second.referee)
        digests.refresh(conference, document)
        after_conflicts_changed(conference, [document.pk])
    else:
        is_theirs_alone = by_authors and conflict.by_authors
        Conflict.objects.filter(pk=conflict.pk).update(by_authors=is_theirs_alone, from_file=False)
    return conflict, is_new


def end_what_conflicts_forbid(member: Member) -> None:
    """End a member's open assignments and roles on the papers that they are in conflict with."""
    barred = member.conflicts.values("document")
    release_the_impossible(Review.objects.filter(referee=member))
    member.handled.filter(pk__in=barred).update(handler=None)
    member.paper_roles.filter(document__in=barred).delete()
    MetaReview.objects.filter(document__in=barred, author=member).update(author=None)


def follow_authors(
    conference: Conference, document: Document, added: Iterable[Member], dropped: Iterable[Member]
) -> None:
    """Apply a change in the conflicts that authors declare. For other services, under the lock."""
    for member in added:
        if impose(conference, document, member, by_authors=True)[1]:
            audit.record_for_authors(document, "conflict.declared", member=member.identifier)
    for conflict in document.conflicts.filter(member__in=dropped, by_authors=True):
        audit.record_for_authors(document, "conflict.lifted", member=conflict.member.identifier)
        _lift(conflict)
        digests.refresh(conference, document)


def _lift(conflict: Conflict) -> None:
    Member.objects.filter(pk=conflict.member_id).end_tenure()  # their links ended with the conflict
    conflict.delete()
    after_conflicts_changed(conflict.document.conference, [conflict.document_id])


def after_conflicts_changed(conference: Conference, documents: Collection[int]) -> None:
    """Have a meeting and the affinities follow. For other services."""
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
    if _is_author(document, member):
        raise InputError(f"{member} is an author of paper {quoted(document)}.")
    _lift(conflict)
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
        check_no_conflict(document, handler)
    if document.handler != handler:
        Member.objects.filter(handled=document).end_tenure()
    document.handler = handler
    document.save(update_fields=["handler"])
    audit.record(actor, "handler.named", document, handler=handler and handler.identifier)
    return document
