"""The rows that are a person's own, as their download lists them."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F

from conference import policy
from conference.models import Member, PaperAnswer, Review, Submission, User

Rows = Iterable[Any]
_PAPER = {"paper": F("document__identifier")}


def tokens(user: User) -> Rows:
    return user.tokens.values("name", "read_only", "created_at", "expires_at")


def events(user: User) -> Rows:
    return user.events.values("kind", "at")


def reviews(member: Member) -> Rows:
    own = (policy.own_reviews(member) | policy.second_reviews(member)).order_by(
        "document__sort_key"
    )
    return list(own.values("state", "submitted_at", *Review.ANSWERS, "draft", **_PAPER))


def revisions(member: Member) -> Rows:
    own = policy.visible_revisions(member).filter(review__in=policy.own_reviews(member))
    return own.values("at", "answers", paper=F("review__document__identifier"))


def roles(member: Member) -> Rows:
    return policy.visible_roles(member).filter(member=member).values(role=F("kind"), **_PAPER)


def publications(member: Member) -> Rows:
    return policy.own_publications(member).values("title", "abstract")


def saved_lists(member: Member) -> Rows:
    return policy.visible_lists(member).filter(member=member).values("name", "query")


def comments(member: Member) -> Rows:
    return policy.visible_comments(member).filter(author=member).values("at", "text", **_PAPER)


def earlier_comments(member: Member) -> Rows:
    own = policy.earlier_comments(member).filter(comment__author=member)
    return own.values("at", "text", paper=F("comment__document__identifier"))


def meta_reviews(member: Member) -> Rows:
    own = policy.visible_meta_reviews(member).filter(written_by=member)
    return own.values("text", "recommendation", **_PAPER)


def bids(member: Member) -> Rows:
    return policy.visible_bids(member).filter(member=member).values("wish", **_PAPER)


def conflicts(member: Member) -> Rows:
    return policy.visible_conflicts(member).filter(member=member).values(**_PAPER)


def declared_conflicts(submission: Submission) -> Rows:
    return [member.public_name for member in submission.conflicts.all()]


def versions(submission: Submission) -> Rows:
    columns = ("number", "kind", "at", "title", "abstract", "authors", "topics", "file")
    return list(submission.versions.values(*columns, sha256=F("file__sha256")))


def releases(submission: Submission) -> Rows:
    return submission.releases.values("at", "decision", "summary", "reviews")


def exchanges(submission: Submission) -> Rows:
    return policy.comments_for_authors(submission).filter(author=None).values("at", "text")


def answers(submission: Submission) -> Rows:
    own = PaperAnswer.objects.filter(version__submission=submission).order_by("version__number")
    named = {"number": F("version__number"), "field": F("question__label")}
    return own.values("author", "value", "file", **named)
