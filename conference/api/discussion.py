from typing import Any
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView, Strict
from conference.models import Audience, Comment, MetaReview
from conference.reads import reading, revisions
from conference.services import discussion


class EarlierCommentSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    text = serializers.CharField()


class CommentSerializer(Strict):
    id = serializers.UUIDField(read_only=True)
    reply_to = serializers.UUIDField(required=False, allow_null=True)
    author = serializers.CharField(read_only=True)
    audience = serializers.ChoiceField(
        Audience.choices,
        required=False,
        help_text="Default: the committee. A reply has its thread's, and must state `authors`.",
    )
    at = serializers.DateTimeField(read_only=True)
    text = serializers.CharField(help_text="Markdown. Empty once it is deleted.")
    edited_at = serializers.DateTimeField(read_only=True, allow_null=True)
    history = EarlierCommentSerializer(
        many=True, read_only=True, help_text="For its writer, and for chairs."
    )

    def to_representation(self, post: reading.Post) -> dict[str, Any]:
        known = {"reply_to": post.comment.parent_id, "author": post.author, "history": post.history}
        return super().to_representation(vars(post.comment) | known)


class Comments(ConferenceView):
    serializer_class, is_about_one_paper = CommentSerializer, True

    @extend_schema(responses=CommentSerializer(many=True))
    def get(self, request: Request, slug: str, document: str) -> Response:
        posts: Any = reading.posts(self.viewer, self.document)
        return self.page_of(posts)

    @extend_schema(responses={201: CommentSerializer})
    def post(self, request: Request, slug: str, document: str) -> Response:
        paper, given, parent = self.document, self.given(), None
        if given.get("reply_to"):
            parent = get_object_or_404(policy.visible_comments(self.viewer), pk=given["reply_to"])
        made = discussion.comment(self.viewer, paper, given["text"], parent, given.get("audience"))
        return self.one(reading.Post(made, str(self.viewer), [], []), 201)


class CommentTextSerializer(Strict):
    text = serializers.CharField(help_text="Markdown.")


class OneComment(ConferenceView):
    serializer_class, is_about_one_paper = CommentSerializer, True

    def _own(self, pk: UUID) -> Comment:
        return get_object_or_404(policy.own_comments(self.viewer), pk=pk)

    @extend_schema(request=CommentTextSerializer)
    def patch(self, request: Request, slug: str, comment: UUID) -> Response:
        """Change one of the caller's own comments. What it said is kept in its history."""
        own = self._own(comment)
        own = discussion.edit_comment(self.viewer, own, self.given(CommentTextSerializer)["text"])
        history = list(policy.earlier_comments(self.viewer).filter(comment=own))
        return self.one(reading.Post(own, str(self.viewer), [], history))

    def delete(self, request: Request, slug: str, comment: UUID) -> Response:
        """Delete one of the caller's own comments. Its replies stay."""
        discussion.edit_comment(self.viewer, self._own(comment), "")
        return Response(status=204)


class MetaReviewSerializer(Strict):
    author = serializers.SerializerMethodField()
    text = serializers.CharField(allow_blank=True, help_text="Markdown, meant for the authors.")
    recommendation = serializers.CharField(
        default="", allow_blank=True, max_length=200, help_text="Best a decision's key."
    )
    version = serializers.IntegerField(required=False, help_text="If stale, the answer is 412.")

    def get_author(self, meta: MetaReview) -> str | None:
        writer = meta.credited
        is_named = writer and policy.may_name(self.context["viewer"], meta.document, writer)
        return writer.identifier if writer and is_named else None


class WriterSerializer(Strict):
    referee = serializers.CharField(allow_null=True, help_text="Null takes the task back.")


class MetaReviewDetail(ConferenceView):
    serializer_class, is_about_one_paper = MetaReviewSerializer, True

    def get(self, request: Request, slug: str, document: str) -> Response:
        meta = policy.visible_meta_reviews(self.viewer).filter(document=self.document).first()
        if meta is None:
            raise Http404
        return self.one(meta)

    def put(self, request: Request, slug: str, document: str) -> Response:
        """Write the meta-review. It is never counted as a score."""
        return self.one(discussion.write_meta_review(self.viewer, self.document, **self.given()))

    @extend_schema(request=WriterSerializer)
    def post(self, request: Request, slug: str, document: str) -> Response:
        """Name the member who writes the meta-review."""
        paper, name = self.document, self.given(WriterSerializer)["referee"]
        return self.one(discussion.assign_meta_review(self.viewer, paper, name or ""))


class RevisedSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    abstract = serializers.CharField()
    file = serializers.UUIDField(source="file_id", allow_null=True, help_text="For `files/{id}/`.")


class ComparisonSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField(source="new.version.at")
    letter = serializers.CharField(source="new.version.letter")
    before = RevisedSerializer(source="old.version")
    revised = RevisedSerializer(source="new.version")
    scored_again = serializers.IntegerField()
    version = serializers.IntegerField(source="new.version.number")
    approved_at = serializers.DateTimeField(source="approval.at", allow_null=True)


class Comparison(ConferenceView):
    serializer_class, is_about_one_paper = ComparisonSerializer, True

    def get(self, request: Request, slug: str, document: str) -> Response:
        """Return a document's revision beside what it revises. 404 until there is one."""
        if (found := revisions.of(self.viewer, self.document)) is None:
            raise Http404
        return self.one(found)
