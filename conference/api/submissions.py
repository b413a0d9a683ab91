"""The chairs' routes for submissions, extensions, releases and accepted papers."""

from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import SEARCH, ZIP, ConferenceView, Moment, Strict
from conference.api.mail import RenderedSerializer
from conference.api.operations import PREFER, OperationSerializer, prefers_a_job, report
from conference.api.submission_shapes import ReleasedSerializer, VersionSerializer, released
from conference.downloads import accepted
from conference.models import Release, Submission
from conference.policy import Right
from conference.reads import authoring, paper_answers, queries
from conference.reads.paging import pageable
from conference.reads.search import Search
from conference.rules import phases
from conference.rules.paper_fields import questions_of
from conference.services import bulk_papers, coauthors, extensions, mail, releases


class ReceivedSerializer(serializers.Serializer[Submission]):
    document = serializers.CharField()
    state = serializers.CharField()
    versions = VersionSerializer(many=True)
    is_confirmed = serializers.BooleanField()
    response = serializers.CharField()
    links = serializers.SerializerMethodField(
        help_text="By address, to pass on if there is no mail. A read-only token gets none."
    )
    released = serializers.SerializerMethodField(help_text="What the authors see now.")
    submission_extension = serializers.DateTimeField(allow_null=True)
    response_extension = serializers.DateTimeField(allow_null=True)
    revision_extension = serializers.DateTimeField(allow_null=True)
    confirmation_extension = serializers.DateTimeField(allow_null=True)
    final_extension = serializers.DateTimeField(allow_null=True)

    def get_links(self, submission: Submission) -> dict[str, str]:
        request, viewer = self.context["request"], self.context["viewer"]
        links = [] if request.auth.read_only else coauthors.links(viewer, submission)
        return {author.email: request.build_absolute_uri(path) for author, path in links}

    @extend_schema_field(ReleasedSerializer)
    def get_released(self, submission: Submission) -> dict[str, Any]:
        return released(submission, submission.release)


class Received(ConferenceView):
    serializer_class = ReceivedSerializer

    @extend_schema(parameters=[SEARCH], responses=ReceivedSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the submissions of the documents that the caller manages, with every version."""
        policy.require(self.viewer, Right.TELL_AUTHORS)
        documents = self.search.among(queries.documents(self.viewer))
        page = self.paginate_queryset(pageable(authoring.listed(self.viewer, documents))) or []
        versions = (version for each in page for version in each.versions.all())
        paper_answers.attach(versions, questions_of(self.viewer.conference).values())
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class ExtensionSerializer(Strict):
    document = serializers.CharField(help_text="Its identifier, or a draft's code.")
    phase = serializers.ChoiceField(list(phases.NAMES), default=phases.SUBMISSION)
    until = Moment(allow_null=True, help_text="Null takes it back.")


class Extensions(ConferenceView):
    serializer_class = ExtensionSerializer

    @extend_schema(responses={201: ExtensionSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Extend a deadline for one paper."""
        policy.require(self.viewer, Right.TELL_AUTHORS)
        extensions.extend(self.viewer, **(given := self.given()))
        return self.one(given, 201)


class PapersSerializer(Strict):
    files = serializers.ListField(child=serializers.FileField(), write_only=True)
    replace = serializers.BooleanField(
        default=False, write_only=True, help_text="Change papers that authors submitted, too."
    )
    ignored_columns = serializers.ListField(child=serializers.CharField(), read_only=True)
    added = serializers.ListField(child=serializers.CharField(), read_only=True)
    updated = serializers.ListField(child=serializers.CharField(), read_only=True)
    revealing = serializers.ListField(
        child=serializers.CharField(), read_only=True, help_text="Their PDFs name an author."
    )


class BulkPapers(ConferenceView):
    serializer_class = PapersSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses={201: PapersSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add and update papers from PDFs, a table, or a zip of them. All or nothing."""
        policy.require(self.viewer, Right.MANAGE_DOCUMENTS)
        given = self.given()
        return self.one(
            bulk_papers.take(self.viewer, given["files"], replace=given["replace"]), 201
        )


class ReleaseSerializer(Strict):
    kind = serializers.ChoiceField(Release.Kind.choices, default=Release.Kind.DECISIONS.value)
    documents = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Default: all that are ready, but for those whose revision awaits a decision.",
    )
    decision = serializers.CharField(default="", help_text="Only documents with this one.")
    q = serializers.CharField(default="", help_text="Only those that this search finds.")
    dry_run = serializers.BooleanField(default=False)
    seen = serializers.CharField(default="", help_text="A dry run's, to release only just that.")


class ReleasePreviewSerializer(ReleasedSerializer):
    mail = RenderedSerializer(many=True)


class ReleaseOutcomeSerializer(serializers.Serializer[Any]):
    documents = serializers.ListField(child=serializers.CharField())
    unchanged = serializers.IntegerField(help_text="Their authors have seen just this already.")
    without_authors = serializers.IntegerField(help_text="They have no author's address.")
    mails = serializers.IntegerField()
    seen = serializers.CharField()
    preview = ReleasePreviewSerializer(many=True, required=False)
    warnings = serializers.ListField(
        child=serializers.CharField(),
        help_text="Of passed deadlines, and of revisions that it asks for again.",
    )


class Releases(ConferenceView):
    serializer_class = ReleaseSerializer

    @extend_schema(
        parameters=[PREFER],
        responses=dict.fromkeys((200, 201), ReleaseOutcomeSerializer) | {202: OperationSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        """Show decisions and reviews to authors at once. Mail follows."""
        policy.require(self.viewer, Right.TELL_AUTHORS)
        given = self.given()
        names = given.get("documents")
        is_found = names is None
        if given["q"]:
            names = releases.found_by(
                Search(self.viewer, given["q"]), given["kind"], given["decision"], names
            )
        choice = given["kind"], names, given["decision"]
        preview = {}
        if given["dry_run"]:
            news = releases.preview_of(self.viewer, *choice)
            preview["preview"] = [
                released(each.submission, each) | {"mail": news.copies(each)}
                for each in news.releases()
            ]
        elif prefers_a_job(request):
            return report(
                request,
                releases.start(
                    self.viewer, *choice, given["seen"], is_left=True, is_found=is_found
                ),
            )
        else:
            news = releases.release(self.viewer, *choice, seen=given["seen"], is_found=is_found)
        outcome = {
            "documents": news.papers,
            "unchanged": news.unchanged,
            "without_authors": news.without_authors,
            "mails": news.addressees if mail.can_send() else 0,
            "seen": news.seen,
            "warnings": news.warnings,
        }
        return Response(ReleaseOutcomeSerializer(outcome | preview).data, 200 if preview else 201)


class Accepted(ConferenceView):
    @extend_schema(
        parameters=[OpenApiParameter("format", enum=accepted.FORMATS)],
        responses={
            (200, "application/json"): OpenApiTypes.OBJECT,
            (200, "text/csv", "application/x-bibtex"): OpenApiTypes.STR,
            **ZIP,
        },
    )
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """Download the accepted papers as JSON, CSV or BibTeX, or as a zip with their files."""
        return accepted.accepted_download(self.viewer, request.query_params.get("format") or "json")
