"""Comments on a document, and its meta-review."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from conference import letters, policy
from conference.models import Comment, Document, Mail, Member, MetaReview
from conference.policy import Right
from conference.reads import naming
from conference.rules import limits
from conference.rules.staleness import StaleVersionError
from conference.services import assignments, audit, checks, mail
from conference.services.locks import lock
from fairchair.core.errors import InputError


@transaction.atomic
def comment(actor: Member, document: Document, text: str, parent: Comment | None = None) -> Comment:
    """Add a comment. A reply to a reply joins the same thread."""
    actor = lock(actor, about=[document.identifier])
    if not policy.open_documents(actor).filter(pk=document.pk).exists():
        raise PermissionDenied("The discussion opens once your own review is in.")
    if not text.strip():
        raise InputError("Write something first.", option="text")
    limits.COMMENT.check(text, option="text")
    if parent:
        parent = checks.still_among(document.comments.all(), parent)
    made = document.comments.create(
        author=actor, text=text, parent=parent and (parent.parent or parent)
    )
    audit.record(actor, "comment.added", document)
    if mail.can_send():
        _notify(made)
    return made


@transaction.atomic
def edit_comment(actor: Member, own: Comment, text: str) -> Comment:
    """Change one of the actor's comments, or with "" delete it. What it said is kept."""
    actor = lock(actor, about=[own.document_id])
    own = checks.still_among(policy.own_comments(actor), own)
    limits.COMMENT.check(text := text if text.strip() else "", own.text, option="text")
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
        | Q(pk=document.handler_id)
    )
    letter = letters.template(document.conference, Mail.Kind.COMMENT)
    joined = document.conference.members.accepted().filter(involved)
    for member in joined.exclude(pk=made.author_id):
        if policy.open_documents(member).filter(pk=document.pk).exists():
            mail.queue(letter, member, [document], made)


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
    if meta.version and (meta.text, meta.recommendation) == (text, recommendation):
        return meta  # it is sent twice
    if version is not None and version != meta.version:
        raise StaleVersionError
    limits.META_REVIEW.check(text, meta.text, option="text")
    audit.record(
        actor, "meta_review.written", document, before=meta.text, recommendation=recommendation
    )
    meta.text, meta.recommendation, meta.version = text, recommendation, meta.version + 1
    meta.written_by = actor
    checks.validate(meta)
    meta.save()
    return meta
