"""Reviews and discussion as one viewer reads them: only the answers and names that they may see."""

from collections.abc import Iterable, Mapping
from string import ascii_uppercase
from typing import Any, NamedTuple

from django.db.models import Min
from django.db.models.functions import Coalesce

from conference import policy
from conference.models import (
    Audience,
    Comment,
    Document,
    EarlierComment,
    Member,
    MetaReview,
    Review,
    Submission,
)
from conference.reads import queries
from conference.rules.review_fields import ReviewField, fields_of

IN_THE_HEADING = ("score", "expertise")


class Answer(NamedTuple):
    label: str
    value: str
    audience: str
    is_text: bool


def readable(viewer: Member, review: Review, fields: Iterable[ReviewField]) -> list[ReviewField]:
    return [field for field in fields if policy.may_read_answer(viewer, review, field)]


def answers(
    viewer: Member,
    review: Review,
    fields: list[ReviewField],
    given: Mapping[str, Any] | None = None,
) -> list[Answer]:
    """List a review's answers beyond its score, or else those `given` in another version of it."""
    given, scale = given or review.answers, viewer.conference.scale
    criteria = {field.key: field for field in fields if field.store == "criteria"}
    found = []
    for key, value in sorted(given["criteria"].items()):
        field = criteria.get(key)  # a file's criteria have none
        label, audience = (field.label, field.audience) if field else (key, Audience.COMMITTEE)
        found.append(Answer(label, scale.label_of(value), audience, False))
    for field in readable(viewer, review, fields):
        value = field.value_in(given)
        if field.scale is None:
            found.append(Answer(field.label, value, field.audience, True))
        elif value is not None and not field.store and field.key not in IN_THE_HEADING:
            found.append(Answer(field.label, field.scale.label_of(value), field.audience, False))
    return [answer for answer in found if answer.value]


def version(
    viewer: Member, review: Review, fields: list[ReviewField], given: Mapping[str, Any]
) -> dict[str, Any]:
    """Return one version of a review, whole: its score and expertise, and the `rest`."""
    return {**given, "rest": answers(viewer, review, fields, given)}


class Post(NamedTuple):
    comment: Comment
    author: str
    replies: list["Post"]
    history: list[EarlierComment]  # as far as the viewer may read it


def names(viewer: Member, document: Document, writers: Iterable[Member] = ()) -> dict[Member, str]:
    """Name a document's referees, and then these other writers, as far as the viewer may know them.

    A withheld name becomes "Referee A", in the order of first submission, or else "Member 1".
    """
    reviews = policy.visible_reviews(viewer).filter(document=document).select_related("referee")
    first = Coalesce(Min("revisions__at"), "submitted_at")
    referees = [review.referee for review in reviews.alias(first=first).order_by("first", "pk")]
    aliases = {
        m: f"Referee {ascii_uppercase[n] if n < 26 else n + 1}" for n, m in enumerate(referees)
    }
    for writer in writers:
        aliases.setdefault(writer, f"Member {len(aliases) - len(referees) + 1}")
    return {
        m: str(m) if policy.may_name(viewer, document, m) else alias for m, alias in aliases.items()
    }


def of_a_paper(viewer: Member, document: Document) -> list[tuple[Review, str, list[Answer]]]:
    """List the reviews that the viewer may read, each with its referee's name or alias."""
    form, named = fields_of(viewer.conference), names(viewer, document)
    return [
        (
            review,
            str(review.referee)
            if policy.may_name_referee(viewer, review)
            else named.get(review.referee, "A referee"),
            answers(viewer, review, form),
        )
        for review in queries.reviews_of(viewer, document)
    ]


def posts(viewer: Member, document: Document) -> list[Post]:
    """List a document's comments in the order of writing, each with its replies."""
    comments = policy.visible_comments(viewer).filter(document=document).select_related("author")
    writers = [each.author for each in comments if each.author]
    named = names(viewer, document, writers) if writers else {}
    found = {
        c.pk: Post(c, named[c.author] if c.author else "The authors", [], []) for c in comments
    }
    if any(comment.edited_at for comment in comments):
        for earlier in policy.earlier_comments(viewer).filter(comment__in=found):
            found[earlier.comment_id].history.append(earlier)
    return _threaded(found)


def posts_for_authors(submission: Submission) -> list[Post]:
    """List what the committee and a paper's authors have written to each other."""
    comments = policy.comments_for_authors(submission)
    return _threaded({c.pk: Post(c, _signature(c), [], []) for c in comments})


def _signature(comment: Comment) -> str:
    if comment.is_signed and comment.author:
        return f"{comment.author.public_name}, your shepherd"
    return "The committee" if comment.author_id else "You"


def _threaded(found: dict[Any, Post]) -> list[Post]:
    for post in found.values():
        if post.comment.parent_id in found:
            found[post.comment.parent_id].replies.append(post)
    return list(found.values())


def is_recommender_in_conflict(viewer: Member, meta: MetaReview | None) -> bool:
    """Tell whether a recommendation is by someone who has since come into conflict."""
    if meta is None or meta.recommended_by is None:
        return False
    conflicts = policy.visible_conflicts(viewer)
    return conflicts.filter(document=meta.document_id, member=meta.recommended_by).exists()
