"""Routes for referees' publications, and for the affinities that come of them."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView, Strict
from conference.api.operations import OperationSerializer, report
from conference.reads import affinities as stored
from conference.services import affinities, imports, publications


class PublicationSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    referee = serializers.CharField(source="member.identifier")
    title = serializers.CharField()
    abstract = serializers.CharField()


class NewPublicationsSerializer(Strict):
    file = serializers.FileField(required=False, help_text="BibTeX, a PDF, a table or a zip.")
    text = serializers.CharField(required=False, help_text="BibTeX, or titles with abstracts.")


class AddedSerializer(serializers.Serializer[Any]):
    new = serializers.IntegerField()
    known = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())


class PublicationList(ConferenceView):
    serializer_class, is_about_one_paper = PublicationSerializer, True
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(
        parameters=[OpenApiParameter("referee", description="Their identifier.")],
        responses=PublicationSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        """List publications: everyone's for a chair, and one's own."""
        found = policy.visible_publications(self.viewer).select_related("member")
        if referee := request.query_params.get("referee", "").replace("\0", ""):
            found = found.filter(member__identifier=referee)
        return self.page_of(found.order_by("member__identifier", "title", "pk"))

    @extend_schema(request=NewPublicationsSerializer, responses={201: AddedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add to the caller's own. A chair sends everyone's to `imports/`."""
        text = self.given(NewPublicationsSerializer).get("text")
        files = [*request.FILES.getlist("file"), *([imports.pasted(text, "text")] if text else [])]
        return Response(AddedSerializer(publications.add(self.viewer, files)).data, 201)


class PublicationDetail(ConferenceView):
    serializer_class, is_about_one_paper = PublicationSerializer, True

    def delete(self, request: Request, slug: str, publication: UUID) -> Response:
        found = get_object_or_404(policy.own_publications(self.viewer), pk=publication)
        publications.remove(self.viewer, found)
        return Response(status=204)


class CoverageSerializer(serializers.Serializer[Any]):
    referees = serializers.IntegerField()
    published = serializers.IntegerField(help_text="Those of them who have publications.")
    publications = serializers.IntegerField()
    failure = serializers.CharField(help_text="Why the last comparison failed, if it did.")


class Affinity(ConferenceView):
    serializer_class = CoverageSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Count the referees who have publications."""
        failure = self.viewer.conference.affinity_failure
        return self.one(stored.counts(self.viewer) | {"failure": failure})

    @extend_schema(request=None, responses={202: OperationSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Work the affinities out now, and poll the Location. They also follow by themselves."""
        return report(request, affinities.start(self.viewer))
