from typing import Any

from django.http import FileResponse, StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.answers import WithAnswers
from conference.api.base import IF_MATCH, PAGING, PDF, SEARCH, ZIP, ConferenceView
from conference.api.reviews import ReviewSerializer
from conference.downloads import pdfs
from conference.models import Document
from conference.reads import authoring, editions, paper_answers, queries, tagging
from conference.reads.paging import pageable
from conference.reads.paper_list import PaperList
from conference.services import documents
from fairchair.core.decisions import key_of


class DocumentSerializer(WithAnswers):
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
    file = serializers.FileField(required=False, write_only=True, help_text="A PDF.")
    pages = serializers.IntegerField(
        source="file.pages", read_only=True, allow_null=True, help_text="Of its PDF, if it has one."
    )
    decision = serializers.SerializerMethodField()
    tags = serializers.SerializerMethodField(help_text="Those that the caller may see.")

    def validate_track(self, name: str | None) -> str:
        return name or ""

    def get_decision(self, document: Document) -> str | None:
        return key_of(policy.decision_on(self.context["viewer"], document)) or None

    def get_tags(self, document: Document) -> list[str]:
        found = self.context.get("tags")  # which a list reads for all its rows at once
        if found is None:
            found = tagging.on_papers(self.context["viewer"], [document.pk])
        return [tag.name for tag in found.get(document.pk, ())]

    def to_representation(self, document: Document) -> dict[str, Any]:
        viewer, answers = self.context["viewer"], self.context.get("answers")
        answers = paper_answers.of_papers(viewer, [document.pk]) if answers is None else answers
        return super().to_representation(document) | {
            "authors": policy.authors_of(viewer, document),
            "fields": paper_answers.as_json(answers.get(document.pk, ())),
        }


class DocumentWithReviews(DocumentSerializer):
    reviews = serializers.SerializerMethodField()
    response = serializers.SerializerMethodField(help_text="The authors'.")

    def get_response(self, document: Document) -> str | None:
        return authoring.response_to(self.context["viewer"], document).get("text")

    @extend_schema_field(ReviewSerializer(many=True))
    def get_reviews(self, document: Document) -> Any:
        reviews = queries.reviews_of(self.context["viewer"], document)
        return ReviewSerializer(reviews, many=True, context=self.context).data


class ListedDocumentSerializer(DocumentSerializer):
    columns = serializers.DictField(required=False, help_text="Those asked for with `show`.")


class DocumentList(ConferenceView):
    serializer_class = DocumentSerializer

    @extend_schema(
        operation_id="documents_list",
        parameters=[
            SEARCH,
            OpenApiParameter(
                "show", many=True, description="A column, such as spread or referees."
            ),
            OpenApiParameter("sort", description="A column. A leading - reverses."),
            *PAGING,
        ],
        responses=ListedDocumentSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        asked = request.query_params
        papers = PaperList(self.search, asked.getlist("show"), asked.get("sort", "")).checked()
        keys = list(self.paginate_queryset(pageable(papers.ordered())) or ())
        stored = queries.documents(self.viewer).select_related("file").defer("file__metadata")
        by_key = stored.in_bulk(keys)
        for key, values in papers.values(keys).items() if papers.columns else ():
            if key in by_key:
                vars(by_key[key])["columns"] = values
        context = self.get_serializer_context() | {"tags": tagging.on_papers(self.viewer, keys)}
        context["answers"] = paper_answers.of_papers(self.viewer, self.search.bound(keys))
        rows = [by_key[key] for key in keys if key in by_key]
        return self.get_paginated_response(
            ListedDocumentSerializer(rows, many=True, context=context).data
        )

    @extend_schema(responses={201: DocumentSerializer})
    def post(self, request: Request, slug: str) -> Response:
        return self.one(documents.add(self.viewer, **self.given()), 201)


class DocumentDetail(ConferenceView):
    serializer_class = DocumentWithReviews

    def get(self, request: Request, slug: str, document: str) -> Response:
        """Return a document, with the reviews that the caller may read. It has an ETag."""
        return self._tagged(self.document)

    def _tagged(self, document: Document) -> Response:
        return self.tagged(document, editions.of_document(self.viewer, document))

    @extend_schema(parameters=[IF_MATCH])
    def patch(self, request: Request, slug: str, document: str) -> Response:
        found, given = self.document, self.given(partial=True)
        if given.pop("identifier", document) != document:
            raise serializers.ValidationError({"document": ["An identifier cannot change."]})
        edition = self.edition_asked(editions.of_document(self.viewer, found))
        return self._tagged(documents.update(self.viewer, found, edition=edition, **given))

    def delete(self, request: Request, slug: str, document: str) -> Response:
        """Delete a document that has no review and no decision."""
        documents.remove(self.viewer, self.document)
        return Response(status=204)


class DocumentFile(ConferenceView):
    @extend_schema(responses=PDF)
    def get(self, request: Request, slug: str, document: str) -> FileResponse:
        """Download the PDF that referees read, under a neutral name."""
        return pdfs.for_referees(self.document)


class DocumentZip(ConferenceView):
    @extend_schema(
        operation_id="documents_zip",
        parameters=[
            OpenApiParameter("all", bool, description="Every document that the caller sees."),
            SEARCH,
        ],
        responses=ZIP,
    )
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """Download the PDFs of the documents that the caller reviews, as a zip."""
        return pdfs.zip_for(self.viewer, self.search, own=request.query_params.get("all") != "true")
