from uuid import UUID

from django.http import FileResponse, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api import operations
from conference.api.base import ConferenceView, Strict, View
from conference.api.conferences import ConferenceSerializer
from conference.policy import Right
from fairchair.site.transfer import download, handing_over, packing

EXPORT = {
    (200, "application/json"): OpenApiTypes.OBJECT,
    (200, "application/zip"): OpenApiTypes.BINARY,
}


class Export(ConferenceView):
    @extend_schema(
        parameters=[OpenApiParameter("format", enum=download.CONFERENCE_FORMATS)],
        responses=EXPORT,
    )
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """Download the whole conference, as far as the caller may see it.

        The zip has its PDFs too.
        """
        return download.whole_conference(self.viewer, request.query_params.get("format") or "json")


class PackingSerializer(Strict):
    format = serializers.ChoiceField(download.CONFERENCE_FORMATS, default="zip")


class Exports(ConferenceView):
    serializer_class = PackingSerializer

    @extend_schema(responses={202: operations.OperationSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Have the worker pack the export. Poll the Location, which then has its `download`."""
        policy.require(self.viewer, Right.EXPORT)
        return operations.report(request, packing.start(self.viewer, self.given()["format"]))


class PackedExport(ConferenceView):
    @extend_schema(responses=EXPORT)
    def get(self, request: Request, slug: str, operation: UUID) -> FileResponse:
        """Download an export that the worker has packed."""
        return packing.download(self.viewer, operation)


class ExportedFileSerializer(Strict):
    file = serializers.FileField()
    slug = serializers.SlugField(default="", max_length=50, help_text="Default: the export's own.")


class Restore(View):
    parser_classes = [MultiPartParser]
    serializer_class = ConferenceSerializer

    @extend_schema(request=ExportedFileSerializer, responses={201: ConferenceSerializer})
    def post(self, request: Request) -> Response:
        """Make a conference from another installation's export."""
        return self.one(handing_over.restore(self.user, **self.given(ExportedFileSerializer)), 201)
