from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from conference import policy
from conference.forms.reviews import READERS, SIGNED, CommentForm, MetaReviewForm, OwnCommentForm
from conference.models import Audience, Document, Member
from conference.policy import Right
from conference.reads import authoring, reading, revisions
from conference.rules import decision_kinds
from conference.rules.staleness import StaleVersionError
from conference.services import discussion
from conference.views.base import (
    document_or_404,
    in_turn,
    member_required,
    own_address,
    posted,
    refusal_in,
    show,
)


def _readers(viewer: Member, document: Document) -> dict[str, str]:
    """Say who would read a comment of the viewer's, for each audience that they can choose."""
    signed = {Audience.AUTHORS.value: SIGNED} if policy.signs_for_authors(viewer, document) else {}
    return {each: (READERS | signed)[each] for each in policy.comment_audiences(viewer, document)}


def discussion_of(viewer: Member, document: Document) -> dict[str, Any]:
    """Return the template context of a paper's discussion and meta-review."""
    meta = policy.visible_meta_reviews(viewer).filter(document=document).first()
    writer = meta.credited if meta else None
    by = meta.recommended_by if meta and policy.oversees(viewer, document) else None
    return {
        "is_open": policy.open_documents(viewer).filter(pk=document.pk).exists(),
        "threads": [post for post in reading.posts(viewer, document) if not post.comment.parent_id],
        "response": authoring.response_to(viewer, document),
        "audiences": _readers(viewer, document),
        "signs": policy.signs_for_authors(viewer, document),
        "revision": revisions.of(viewer, document),
        "awaits_revision": policy.manages(viewer, document)
        and document.decision in decision_kinds.asking_for_a_revision(viewer.conference),
        "meta": meta,
        "meta_author": writer if writer and policy.may_name(viewer, document, writer) else "",
        "recommended_by": by,
        "is_recommender_in_conflict": by and reading.is_recommender_in_conflict(viewer, meta),
        "names_meta_writer": policy.can(viewer, Right.ASSIGN, document),
        "writes_meta": policy.may_write_meta_review(viewer, document),
    }


@member_required
def comment(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    """Take a comment. Only a refusal needs a page, which keeps what was typed."""
    paper = document_or_404(viewer, document)
    form = CommentForm(posted(request), _readers(viewer, paper))
    if form.is_valid():
        reply_to = form.cleaned_data["reply_to"]
        parent = (
            get_object_or_404(policy.visible_comments(viewer), pk=reply_to) if reply_to else None
        )
        with refusal_in(form):
            text, audience = form.cleaned_data["text"], form.cleaned_data["audience"] or None
            made = discussion.comment(
                viewer, paper, text, parent, audience, may_sign="signed" in request.POST
            )
            return redirect(f"{paper.get_absolute_url()}#comment-{made.pk}")
    signs = policy.signs_for_authors(viewer, paper)
    return show(
        request, viewer, "conference/comment_form.html", paper=paper, form=form, signs=signs
    )


@member_required
@in_turn
def edit_comment(request: HttpRequest, viewer: Member, comment: UUID) -> HttpResponse:
    own = get_object_or_404(policy.own_comments(viewer), pk=comment)
    paper, form = own.document, OwnCommentForm(posted(request), initial=vars(own))
    if (is_deleting := "delete" in request.POST) or form.is_valid():
        with refusal_in(form):
            discussion.edit_comment(viewer, own, "" if is_deleting else form.cleaned_data["text"])
            return redirect(f"{paper.get_absolute_url()}#comment-{own.pk}")
    return show(request, viewer, "conference/comment_form.html", paper=paper, form=form, own=own)


@member_required
def meta_review(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    paper = document_or_404(viewer, document)
    policy.require_meta_writer(viewer, paper)
    context = discussion_of(viewer, paper)
    meta = context["meta"]
    may_recommend = policy.may_recommend(viewer, paper)
    choices = decision_kinds.recommendable(viewer.conference) if may_recommend else None
    form = MetaReviewForm(posted(request), choices, initial=vars(meta) if meta else {"version": 0})
    if form.is_valid():
        try:
            with refusal_in(form):
                discussion.write_meta_review(viewer, paper, **form.cleaned_data)
                messages.success(request, f"The meta-review of paper {paper} is saved.")
                return redirect(
                    own_address(request.GET.get("next") or paper.get_absolute_url(), viewer)
                )
        except StaleVersionError:
            context = discussion_of(viewer, paper) | {"is_stale": True}
            version = context["meta"].version if context["meta"] else 0
            form = MetaReviewForm(request.POST.dict() | {"version": version}, choices)
    context["reviews"] = reading.of_a_paper(viewer, paper)
    return show(
        request, viewer, "conference/meta_review_form.html", paper=paper, form=form, **context
    )
