"""Comments on a document, and its meta-review."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from conference import letters, policy
from conference.models import (
    Audience,
    Comment,
    Document,
    Mail,
    Member,
    MetaReview,
    PaperRole,
    Submission,
    User,
)
from conference.policy import Right
from conference.reads import naming
from conference.rules import limits
from conference.rules.staleness import StaleVersionError
from conference.services import assignments, audit, checks, mail
from conference.services.locks import lock, lock_as_author
from fairchair.core.errors import InputError


@transaction.atomic
def comment(
    actor: Member,
    document: Document,
    text: str,
    parent: Comment | None = None,
    audience: str | None = None,
    *,
    may_sign: bool = True,
) -> Comment:
    """Add a comment, by default for the committee.

    A reply joins its thread. It has that thread's audience, which for authors must be stated.
    A form that has promised to leave the writer's name out turns `may_sign` off.
    """
    actor = lock(actor, about=[document.identifier])
    if not policy.open_documents(actor).filter(pk=document.pk).exists():
        raise PermissionDenied("The discussion opens once your own review is in.")
    _check_text(text)
    if parent:
        parent = checks.still_among(
            policy.visible_comments(actor).filter(document=document), parent
        )
        is_unaware = audience is None and parent.audience == Audience.AUTHORS
        if audience not in (None, parent.audience) or is_unaware:
            readers = parent.get_audience_display().lower()
            raise InputError(f"A reply is read by all of its thread: {readers}.", option="audience")
    audience = parent.audience if parent else audience or Audience.COMMITTEE
    if audience not in policy.comment_audiences(actor, document):
        readers = "authors" if audience == Audience.AUTHORS else "referees"
        raise InputError(f"You cannot write to this paper’s {readers}.", option="audience")
    made = document.comments.create(
        author=actor,
        text=text,
        audience=audience,
        parent=parent and (parent.parent or parent),
        is_signed=may_sign
        and audience == Audience.AUTHORS
        and policy.signs_for_authors(actor, document),
    )
    if audience == Audience.COMMITTEE:
        audit.record(actor, "comment.added", document)
    else:
        audit.record(actor, "comment.added", document, audience=audience)
    if mail.can_send():
        _notify(made)
    return made


@transaction.atomic
def answer(user: User, submission: Submission, asked: Comment, text: str) -> Comment:
    """Add the authors' reply to a thread that the committee has opened to them."""
    submission = lock_as_author(user, submission)
    asked = checks.still_among(policy.comments_for_authors(submission), asked)
    if submission.withdrawn_by_authors:
        raise InputError("This paper is withdrawn.")
    _check_text(text)
    thread = asked.parent or asked
    if (last := thread.replies.last()) and (last.author_id, last.text) == (None, text):
        return last  # it is sent twice
    limits.ANSWERS.check([*thread.replies.filter(author=None).values("pk"), text], option="text")
    made = thread.replies.create(document=thread.document, text=text, audience=Audience.AUTHORS)
    audit.record_for_authors(thread.document, "comment.added")
    if mail.can_send():
        _notify(made)
    return made


def _check_text(text: str) -> None:
    if not text.strip():
        raise InputError("Write something first.", option="text")
    limits.COMMENT.check(text, option="text")


@transaction.atomic
def edit_comment(actor: Member, own: Comment, text: str) -> Comment:
    """Change one of the actor's comments, or with "" delete it. What it said is kept."""
    actor = lock(actor, about=[own.document_id])
    own = checks.still_among(policy.own_comments(actor), own)
    limits.COMMENT.check(text := text if text.strip() else "", own.text, option="text")
    if text not in ("", own.text) and own.audience not in policy.comment_audiences(
        actor, own.document
    ):
        raise InputError("You can no longer write to this paper’s authors.", option="text")
    if text != own.text:
        if own.text:
            own.history.create(text=own.text, at=own.edited_at or own.at)
        own.text, own.edited_at = text, timezone.now()
        own.save()
        audit.record(actor, "comment.edited" if text else "comment.deleted", own.document)
    return own


def _notify(made: Comment) -> None:
    document = made.document
    involved = (
        Q(pk__in=document.reviews.values("referee"))
        | Q(pk__in=document.comments.values("author"))
        | Q(pk__in=MetaReview.objects.filter(document=document).values("author"))
        | Q(pk__in=document.roles.values("member"))
        | Q(pk=document.handler_id)
    )
    if made.audience == Audience.CHAIRS:
        involved |= Q(pk__in=policy.managers(document.conference).values("pk"))
    letter = letters.template(document.conference, Mail.Kind.COMMENT)
    joined = document.conference.members.accepted().filter(involved)
    for member in (each for each in joined if each.pk != made.author_id):
        if policy.visible_comments(member).filter(pk=made.pk).exists():
            mail.queue(letter, member, [document], made)
    if made.author and made.audience == Audience.AUTHORS:
        question = letters.template(document.conference, Mail.Kind.QUESTION)
        for each in (mails := mail.to_authors(document.submission, question)):
            each.comment = made
        mail.post(mails)


@transaction.atomic
def assign_meta_review(actor: Member, document: Document, name: str) -> MetaReview:
    """Name who writes a document's meta-review, or with "" nobody. They can read its reviews."""
    actor = lock(actor, Right.ASSIGN)
    document = checks.still_among(policy.managed_documents(actor), document)
    author = naming.on_committee(actor, name) if name else None
    if author:
        assignments.check_no_conflict(document, author)
    audit.record(actor, "meta_review.assigned", document, referee=author and author.identifier)
    return MetaReview.objects.update_or_create(document=document, defaults={"author": author})[0]


@transaction.atomic
def write_meta_review(
    actor: Member,
    document: Document,
    *,
    text: str,
    recommendation: str = "",
    version: int | None = None,
) -> MetaReview:
    actor = lock(actor, about=[document.identifier])
    document = checks.still_among(policy.visible_documents(actor), document)
    policy.require_meta_writer(actor, document)
    meta = policy.visible_meta_reviews(actor).filter(document=document).first()
    meta = meta or MetaReview(document=document)
    if not policy.may_recommend(actor, document):
        if recommendation not in ("", meta.recommendation):
            raise PermissionDenied("The paper’s area chair makes the recommendation.")
        recommendation = meta.recommendation
    is_theirs = recommendation != meta.recommendation or policy.documents_as(
        actor, PaperRole.Kind.AREA_CHAIR
    ).contains(document)
    by = (actor.pk if is_theirs else meta.recommended_by_id) if recommendation else None
    before = meta.text, meta.recommendation, meta.recommended_by_id
    if meta.version and before == (text, recommendation, by):
        return meta  # it is sent twice
    if version is not None and version != meta.version:
        raise StaleVersionError
    limits.META_REVIEW.check(text, meta.text, option="text")
    audit.record(
        actor, "meta_review.written", document, before=meta.text, recommendation=recommendation
    )
    meta.text, meta.recommendation, meta.version = text, recommendation, meta.version + 1
    meta.written_by, meta.recommended_by_id = actor, by
    checks.validate(meta)
    meta.save()
    return meta
