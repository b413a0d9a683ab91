from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView, Strict
from conference.api.edits import OUTCOMES, EditingView, TaggingSerializer
from conference.api.operations import PREFER
from conference.models import Edit, Tag
from conference.policy import Right
from conference.reads import tagging
from conference.services import tags


class TagSerializer(Strict):
    id = serializers.UUIDField(read_only=True)
    tag = serializers.CharField(source="name")
    colour = serializers.ChoiceField(Tag.Colour.choices, required=False)
    audience = serializers.ChoiceField(Tag.AUDIENCES, required=False)
    documents = serializers.IntegerField(source="papers", read_only=True)
    is_ordered = serializers.BooleanField(source="ordered", read_only=True)


class TagView(ConferenceView):
    serializer_class = TagSerializer

    def tag(self, pk: UUID) -> Tag:
        return get_object_or_404(tagging.with_counts(self.viewer), pk=pk)


class TagList(TagView, EditingView):
    @extend_schema(operation_id="tags_list", responses=TagSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page_of(tagging.with_counts(self.viewer))

    @extend_schema(parameters=[PREFER], request=TaggingSerializer, responses=OUTCOMES)
    def post(self, request: Request, slug: str) -> Response:
        """Put a tag on the documents that `q` finds, or on those named, or take it off."""
        policy.require(self.viewer, Right.TAG)
        return self.edit(self.given(TaggingSerializer) | {"kind": Edit.Kind.TAG})


class NewTag(TagView):
    @extend_schema(operation_id="tags_set_up", responses={201: TagSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Set a tag up before it is on any document."""
        policy.require(self.viewer, Right.CONFIGURE)
        return self.one(self.tag(tags.save(self.viewer, **self.given()).pk), 201)


class TagDetail(TagView):
    def patch(self, request: Request, slug: str, tag: UUID) -> Response:
        """Rename a tag, or change its colour or who sees it."""
        tags.save(self.viewer, self.tag(tag), **self.given(partial=True))
        return self.one(self.tag(tag))

    def delete(self, request: Request, slug: str, tag: UUID) -> Response:
        """Delete a tag that is on no document."""
        tags.forget(self.viewer, self.tag(tag))
        return Response(status=204)
