from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy, queries
from conference.api.base import SEARCH, ConferenceView, Strict
from conference.api.reviews import ReviewSerializer
from conference.models import Document
from conference.services import documents


class DocumentSerializer(Strict):
    document = serializers.CharField(
        source="identifier", required=False, max_length=200, help_text="Default: the next number."
    )
    title = serializers.CharField(required=False, allow_blank=True)
    abstract = serializers.CharField(required=False, allow_blank=True)
    track = serializers.CharField(required=False, allow_blank=True, allow_null=True, max_length=200)
    authors = serializers.CharField(
        required=False, allow_blank=True, help_text="Empty if withheld."
    )
    topics = serializers.ListField(child=serializers.CharField(), required=False)
    link = serializers.URLField(required=False, allow_blank=True, max_length=1000)
    decision = serializers.SerializerMethodField()

    def validate_track(self, name: str | None) -> str:
        return name or ""

    def get_decision(self, document: Document) -> str | None:
        return policy.decision_on(self.context["viewer"], document) or None

    def to_representation(self, document: Document) -> dict[str, Any]:
        authors = policy.authors_of(self.context["viewer"], document)
        return super().to_representation(document) | {"authors": authors}


class DocumentWithReviews(DocumentSerializer):
    reviews = serializers.SerializerMethodField()

    @extend_schema_field(ReviewSerializer(many=True))
    def get_reviews(self, document: Document) -> Any:
        reviews = queries.reviews_of(self.context["viewer"], document)
        return ReviewSerializer(reviews, many=True, context=self.context).data


class DocumentList(ConferenceView):
    serializer_class = DocumentSerializer

    @extend_schema(
        operation_id="documents_list", parameters=[SEARCH], responses=DocumentSerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        return self.page_of(queries.documents(self.viewer, request.query_params.get("q", "")))

    @extend_schema(responses={201: DocumentSerializer})
    def post(self, request: Request, slug: str) -> Response:
        return self.one(documents.add(self.viewer, **self.given()), 201)


class DocumentDetail(ConferenceView):
    serializer_class = DocumentWithReviews

    def get(self, request: Request, slug: str, document: str) -> Response:
        """A document, with the reviews that the caller may read."""
        return self.one(self.document)

    def patch(self, request: Request, slug: str, document: str) -> Response:
        found, given = self.document, self.given(partial=True)
        if given.pop("identifier", document) != document:
            raise serializers.ValidationError({"document": ["An identifier cannot change."]})
        return self.one(documents.update(self.viewer, found, **given))

    def delete(self, request: Request, slug: str, document: str) -> Response:
        """Delete a document that has no review and no decision."""
        documents.remove(self.viewer, self.document)
        return Response(status=204)
