"""A member's coming and going. For other services, inside their own transaction."""

import secrets
from typing import Any

from conference.models import (
    Clearance,
    Conflict,
    Member,
    MetaReview,
    PaperRole,
    Review,
    Separation,
    Track,
    User,
)
from conference.rules import authorship, identity, registry
from conference.services import assignments, audit, conflicts, digests, roles
from conference.services.locks import lock_conference

Status = Member.Status
_OF_THE_PLACE = (Conflict, Clearance, Separation, PaperRole, Member)  # and not of whoever wrote

FORMER_MEMBER = "former-member"


def is_in_elsewhere(member: Member, user: User) -> bool:
    """Tell whether the account has joined this member's conference as another member."""
    return member.conference.members.accepted().filter(user=user).exclude(pk=member.pk).exists()


def let_in(member: Member, *, is_barred: bool = False) -> None:
    """Join an added member to their account, if it has proved an address."""
    holder = identity.holder_of(member.email)
    user = member.user if member.has_joined and not member.is_provisional else holder
    if user and not is_in_elsewhere(member, user):
        join(member, user, is_barred=is_barred)


def join(member: Member, user: User, *, is_barred: bool = False) -> None:
    """Let the account in, for all that the member was asked: the committee, papers, or both.

    A member `is_barred` if the caller has just put them in conflict with that account's papers.
    """
    own_papers = authorship.documents_of([user], member.email)
    conference = lock_conference(member.conference_id, about=own_papers)
    if member.status in (Status.INVITED, Status.ADDED):
        member.status, member.subreviewing = Status.JOINED, ""
        member.has_joined |= member.is_on_committee
        member.name = member.name or user.name
    else:
        member.subreviewing = Status.JOINED
    was_theirs = member.user == user and not member.is_provisional
    member.is_provisional = not was_theirs and identity.holder_of(member.email) != user
    member.user = user
    changed = ["user", "is_provisional", "status", "subreviewing", "has_joined", "name"]
    member.save(update_fields=changed)
    member.links.all().delete()
    if not is_barred:
        conflicts.bar_authors(conference, member=member)
    _log_answer(member, "member.joined", member.is_on_committee, account=user.email)


def ask_anew(member: Member) -> None:
    """Have a subreviewer who is asked onto the committee come in again, if they came by a link.

    That link may have been passed on, and the committee's papers must not follow it.
    The caller saves the member.
    """
    if member.is_provisional and member.subreviewing == Status.JOINED:
        member.subreviewing = Status.INVITED


def decline(member: Member) -> None:
    """Decline the open invitations. A subreviewer who has accepted a paper keeps it."""
    lock_conference(member.conference_id)
    is_public = member.status in (Status.INVITED, Status.ADDED) and not member.is_subreviewer
    if member.status in (Status.INVITED, Status.ADDED):
        member.status = Status.DECLINED
    if member.subreviewing == Status.INVITED:
        member.subreviewing = ""
    member.save(update_fields=["status", "subreviewing"])
    member.links.all().delete()
    strip_roles(member)
    _log_answer(member, "member.declined", is_public)
    for review in Review.objects.filter(referee=member).impossible():
        audit.record(member, "review.declined", review.document, reason="Declined the invitation")
        assignments.release(review)


def _log_answer(member: Member, action: str, is_public: bool, **details: Any) -> None:
    """Log a member's answer. A subreviewer's must hide with the papers that they came for."""
    if is_public:
        audit.record(member, action, **details)
    for review in () if is_public else member.reviews.exclude(passed_by=None):
        audit.record(member, action, review.document, **details)


def free_the_address(member: Member) -> None:
    """Part an ended place from an account that never had its address, as by a link passed on.

    What that account wrote goes with it to a row of its own. The place stays for the address.
    """
    if not member.is_provisional or identity.account_for(member.email) == member.user:
        return
    name = member.user.name if member.user else ""
    move_work(member, nameless(member, FORMER_MEMBER, name=name, user=member.user))
    member.user = identity.holder_of(member.email)
    member.is_provisional = member.has_joined = False
    member.save(update_fields=["user", "is_provisional", "has_joined"])


def alias(kind: str) -> str:
    """Make an identifier that says what kind of member it is for, and nothing of the person."""
    return f"{kind}-{secrets.token_hex(4)}"


def nameless(beside: Member, kind: str, **fields: Any) -> Member:
    """Make a member of the same conference, under an alias."""
    return beside.conference.members.create(identifier=alias(kind), **fields)


def move_work(member: Member, writer: Member, papers: list[int] | None = None) -> None:
    """Give a new member all that is the other's on these papers, or else all that they wrote."""
    for link in registry.links_to(Member):
        model, rows = link.model, link.model._default_manager.filter(**{link.name: member})
        if papers is not None:
            rows = rows.filter(document__in=papers) if hasattr(model, "document") else rows.none()
        elif model is Review:
            rows = rows.exclude(imported=True).exclude(state=Review.State.ASSIGNED)
        if model not in _OF_THE_PLACE and not model._meta.auto_created:
            rows.update(**{link.name: writer.pk})
    for conflict in member.conflicts.filter(document__in=writer.reviews.values("document")):
        writer.conflicts.create(document_id=conflict.document_id)
    digests.refresh_all(member.conference)


def strip_roles(member: Member) -> None:
    """End every role of a member, so that none waits for their return."""
    Track.chairs.through.objects.filter(member=member).delete()
    member.handled.clear()
    roles.end(member.conference, member.paper_roles.all())
    member.is_area_chair = False
    member.save(update_fields=["is_area_chair"])
    MetaReview.objects.filter(author=member).update(author=None)
    end_chairing(member)


def end_chairing(member: Member) -> None:
    """End a member's chairing, and with it the invitation links that they have copied."""
    member.links_made.all().delete()
    member.is_chair, member.tenure = False, member.tenure + 1
    member.save(update_fields=["is_chair", "tenure"])
