"""Who may see the committee, the log, the mail and the uploads."""

from itertools import chain
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from conference.models import (
    AccessLink,
    AuditEntry,
    Mail,
    Member,
    Operation,
    Upload,
)
from conference.models.committee import MemberQuerySet
from conference.policy.bids import visible_bids, visible_conflicts
from conference.policy.documents import managed_documents
from conference.policy.matching import is_managed
from conference.policy.reviews import visible_assignments, visible_comments
from conference.policy.rights import Right, can, require
from conference.policy.roles import manages


def visible_members(viewer: Member) -> MemberQuerySet:
    """Return the members that the viewer may see.

    Those who assign see the committee, and others only themselves. A name that came only with
    hidden reviews is hidden.
    """
    members = viewer.conference.members.all()
    if not manages(viewer):
        return members.filter(pk=viewer.pk)
    reviewing = visible_assignments(viewer).filter(referee=OuterRef("pk"))
    for_one_paper = Q(status=Member.Status.LISTED, has_joined=False) | Q(is_subreviewer=True)
    commenting = visible_comments(viewer).filter(author=OuterRef("pk"))
    return members.filter(
        ~for_one_paper | Exists(reviewing) | Exists(commenting) | _is_at_hand(viewer)
    )


def _is_at_hand(viewer: Member) -> Q:
    """Match those whom a list of people names, or who have a bid or a conflict in view."""
    bids, conflicts = (
        rows.filter(member=OuterRef("pk"))
        for rows in (visible_bids(viewer), visible_conflicts(viewer))
    )
    return Q(is_subreviewer=False) & (Q(is_on_a_list=True) | Exists(bids) | Exists(conflicts))


def papers_that_tell_of(member: Member) -> list[str] | None:
    """Return the papers that put a member among `visible_members`, or None if it takes none."""
    is_from_a_file = member.status == Member.Status.LISTED and not member.has_joined
    if not member.is_subreviewer and (member.is_on_a_list or not is_from_a_file):
        return None
    ties: list[QuerySet[Any]] = [member.reviews.all(), member.comments.all()]
    if not member.is_subreviewer:
        ties += [member.bids.all(), member.conflicts.all()]
    return sorted({*chain(*(rows.values_list("document__identifier", flat=True) for rows in ties))})


def known_aliases(viewer: Member) -> dict[str, dict[str, list[str]]]:
    """Return merged members' former names, each with the papers through which it is known.

    They are keyed by the member's identifier. A name is hidden if it came only with papers that
    are closed to the viewer. A paper that has since been deleted is closed to nobody.
    """
    conference = viewer.conference
    merged = list(conference.members.merged().values_list("identifier", "aliases", "alias_papers"))
    papers = {paper for *_, of_alias in merged for paper in chain(*of_alias.values())}
    others = conference.documents.filter(identifier__in=papers).exclude(
        pk__in=managed_documents(viewer)
    )
    closed = set(others.values_list("identifier", flat=True))
    return {
        identifier: {
            alias: sorted({*of_alias.get(alias, ())} - closed)
            for alias in aliases
            if alias not in of_alias or not closed.issuperset(of_alias[alias])
        }
        for identifier, aliases, of_alias in merged
    }


def invited_members(viewer: Member) -> QuerySet[Member]:
    """Return the members who are invited, added or joined, without subreviewers.

    This is the part of `visible_members` that no hidden paper bears on, and that is quick to find.
    """
    require(viewer, Right.ASSIGN)
    asked = [Member.Status.INVITED, Member.Status.ADDED, Member.Status.JOINED]
    return viewer.conference.members.filter(status__in=asked, is_subreviewer=False)


def assignable_members(viewer: Member) -> QuerySet[Member]:
    """Return the members that a proposal may assign.

    They are the committee's referees, and those who came in a list of people or of bids.
    """
    require(viewer, Right.MATCH_REFEREES)
    referees = viewer.conference.members.filter(is_referee=True, is_subreviewer=False)
    return referees.exclude(status=Member.Status.DECLINED).filter(
        ~Q(status=Member.Status.LISTED) | _is_at_hand(viewer)
    )


def visible_referees(viewer: Member) -> QuerySet[Member]:
    """Return the visible members who review, as opposed to chairs who only chair."""
    reviewing = visible_assignments(viewer).filter(referee=OuterRef("pk"))
    return visible_members(viewer).filter(Q(is_referee=True) | Exists(reviewing))


def visible_log(viewer: Member) -> QuerySet[AuditEntry]:
    require(viewer, Right.FOLLOW_PROGRESS)
    entries = AuditEntry.objects.filter(
        Q(private=False) | Q(actor=viewer), conference=viewer.conference
    )
    if not viewer.is_sitting_chair:
        return entries.filter(is_managed(viewer))
    # Declaring a conflict for a chair must hide neither who did so, nor a conflict lifted.
    always = Q(action="conflict.lifted_own") | Q(
        action="conflict.declared", details__member=viewer.identifier
    )
    return entries.filter(always | ~Q(document__in=viewer.conflicts.values("document")))


def visible_mail(viewer: Member) -> QuerySet[Mail]:
    """Return the mail that is about no document, or about one that the viewer sees.

    They read it without the documents that are hidden from them.
    """
    require(viewer, Right.SEND_MAIL)
    about = Mail.documents.through.objects.filter(mail=OuterRef("pk"))
    about_visible = about.exclude(document__in=viewer.conflicts.values("document"))
    return Mail.objects.filter(
        ~Exists(about) | Exists(about_visible),
        Q(version=None) | Exists(about),  # or else it was about a draft
        Q(recipient=None) | Q(recipient__in=visible_members(viewer)),
        conference=viewer.conference,
    )


def own_uploads(viewer: Member) -> QuerySet[Upload]:
    """Return the viewer's own uploads.

    A file may hold what another chair is in conflict with, so it stays with its sender.
    """
    require(viewer, Right.IMPORT_SCORES)
    return viewer.uploads.defer("content", "companion", "undo")


def own_operations(viewer: Member) -> QuerySet[Operation]:
    """Return the long work that the viewer has asked for, while they manage any paper."""
    require(viewer, Right.TELL_AUTHORS)
    return viewer.operations.defer("arguments")


def invitation_links(viewer: Member, member: Member) -> QuerySet[AccessLink]:
    """Return a visible member's live link, without telling of one for a hidden paper."""
    require(viewer, Right.MANAGE_COMMITTEE)
    is_asked = member.status in (Member.Status.INVITED, Member.Status.ADDED)
    return member.links.filter(expires_at__gt=timezone.now()) if is_asked else member.links.none()


def may_pass_link_on(maker: Member, member: Member) -> bool:
    """Tell whether a link that the maker has copied would open nothing that is closed to them."""
    papers = member.reviews.values("document") if member.own_role == "subreviewer" else []
    is_barred = maker.conflicts.filter(document__in=papers).exists()
    return can(maker, Right.MANAGE_COMMITTEE) and not is_barred


def holds_own_work(member: Member) -> bool:
    """Tell whether a place must stay with its account, since it may hold that person's drafts."""
    if member.user_id is None:
        return False
    return (
        member.has_joined
        or member.has_accepted
        or member.reviews.filter(draft__isnull=False).exists()
    )
