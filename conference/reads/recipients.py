"""Who gets a chair's mail, and who is skipped. A hidden paper puts nobody on either list."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from conference import policy
from conference.models import Author, Document, Mail, Member, Review
from conference.policy import Right
from conference.rules import deadlines
from fairchair.core.errors import InputError
from fairchair.core.wording import listed, quoted

Kind = Mail.Kind
BETWEEN_REMINDERS = timedelta(hours=12)  # for an area chair, who sees no outbox
GROUPS = {
    "due": "Referees with reviews to do",
    "late": "Referees who are late",
    "everyone": "The whole committee",
    "referees": "The papers’ referees",
    "authors": "The papers’ authors",
}
# The groups that each kind of mail can go to, the usual one first.
GROUPS_OF: dict[str, Sequence[str]] = {
    Kind.REMINDER: ("due", "late", "everyone"),
    Kind.MESSAGE: ("everyone", "due", "late"),
    Kind.REFEREES: ("referees", "due", "late"),
    Kind.AUTHORS: ("authors",),
}


@dataclass(frozen=True)
class Target:
    """One of `GROUPS`, narrowed to the papers and the members of these names. None is all."""

    group: str
    papers: Sequence[str] | None = None
    people: Sequence[str] | None = None


@dataclass
class Recipients:
    about: dict[Any, list[Document]] = field(default_factory=dict)  # by Member, or by Author
    skipped: dict[Member | Document, str] = field(default_factory=dict)  # with the reason


def of(viewer: Member, kind: str, audience: Target) -> Recipients:
    is_a_reminder = kind == Kind.REMINDER and audience.group != "everyone"
    policy.require(viewer, Right.FIND_REFEREES if is_a_reminder else Right.SEND_MAIL)
    if audience.group not in GROUPS_OF[kind]:
        known = listed(GROUPS_OF[kind])
        raise InputError(f"The audiences of {quoted(kind)} are {known}.", option="audience")
    papers = policy.overseen_documents(viewer).only("identifier", "conference")
    if audience.papers is not None:
        papers = papers.filter(identifier__in=audience.papers)
    if kind == Kind.AUTHORS:
        if audience.people is not None:
            raise InputError("Authors are chosen by their papers.", option="people")
        return _authors(viewer, papers)
    return _members(viewer, kind, audience, papers)


def _authors(viewer: Member, papers: QuerySet[Document]) -> Recipients:
    submissions = policy.managed_submissions(viewer).filter(document__in=papers).defer("response")
    by_paper = {each.document_id: each for each in submissions.prefetch_related("authors__user")}
    found = Recipients()
    for paper in papers:
        submission = by_paper.get(paper.pk)
        authors: list[Author] = list(submission.addressees.values()) if submission else []
        found.about |= {author: [paper] for author in authors}
        if not authors:
            found.skipped[paper] = "has no author’s address"
    return found


def _members(viewer: Member, kind: str, audience: Target, papers: QuerySet[Document]) -> Recipients:
    if audience.group == "referees":
        reviews = policy.managed_reviews(viewer).exclude(state=Review.State.DECLINED)
        reviews = reviews.outside_conflicts().filter(referee__merged_into=None)
    else:
        reviews = policy.overseen_reviews(viewer).due()
        reviews = deadlines.late(reviews) if audience.group == "late" else reviews
    pairs = reviews.filter(document__in=papers).order_by("document__sort_key")
    theirs, found = defaultdict(list), Recipients()
    for referee, key, name in pairs.values_list("referee", "document", "document__identifier"):
        theirs[referee].append(Document(pk=key, identifier=name, conference=viewer.conference))
    is_for_all, is_chosen = audience.group == "everyone", audience.people is not None
    # Being on a list of late referees is itself about those documents.
    is_general = is_for_all and kind == Kind.MESSAGE and audience.papers is None
    reminded: set[tuple[Any, int]] = set()
    if is_for_all and not is_chosen:
        members = policy.invited_members(viewer)
    elif policy.can(viewer, Right.SEND_MAIL):
        members = policy.visible_members(viewer)
    else:
        members = viewer.conference.members.filter(pk__in=list(theirs))
        reminded = policy.reminded_lately(viewer, timezone.now() - BETWEEN_REMINDERS)
    members = members.filter(identifier__in=audience.people) if is_chosen else members
    for member in members.select_related("user"):
        if not (is_for_all or is_chosen or member.pk in theirs):
            continue
        if not (member.is_on_committee if is_for_all and not is_chosen else member.has_accepted):
            found.skipped[member] = "has not joined" if member.email else "has no address"
        elif reminded and all((member.pk, d.pk) in reminded for d in theirs[member.pk]):
            found.skipped[member] = "has had a reminder in the last 12 hours"
        elif is_general or member.pk in theirs:
            found.about[member] = [] if is_general else theirs[member.pk]
        else:
            found.skipped[member] = (
                "is not late" if audience.group == "late" else "has no review to do"
            )
    return found
