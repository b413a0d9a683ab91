from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import CSV, PAIR_FILTERS, ConferenceView, Strict
from conference.downloads import assignment
from conference.models import Review
from conference.policy import Right
from conference.reads import naming
from conference.services import assignments, conflicts, documents
from fairchair.formats.assignments import SYSTEMS


class AssignmentSerializer(Strict):
    id = serializers.UUIDField(read_only=True)
    document = serializers.CharField()
    referee = serializers.CharField(help_text="Any member's email address, or their identifier.")
    state = serializers.ChoiceField(Review.State.choices, read_only=True)
    declined_because = serializers.CharField(read_only=True)
    subreviewer_email = serializers.CharField(
        read_only=True, help_text="Whom the referee asks to pass it to."
    )

    def to_representation(self, review: Review) -> dict[str, str]:
        return super().to_representation(review) | {"referee": review.referee.identifier}


class ConflictSerializer(Strict):
    id = serializers.UUIDField(read_only=True)
    document = serializers.CharField()
    referee = serializers.CharField(
        source="member.identifier", required=False, help_text="Default: the caller."
    )


class AssignmentList(ConferenceView):
    serializer_class = AssignmentSerializer

    @extend_schema(parameters=PAIR_FILTERS, responses=AssignmentSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List assignments: all for a chair, their papers' for an area chair, and one's own."""
        found = self.filtered(policy.visible_assignments(self.viewer)).select_related(
            "document", "referee"
        )
        return self.page_of(found.order_by("document__sort_key", "referee__identifier"))

    @extend_schema(responses={201: AssignmentSerializer})
    def post(self, request: Request, slug: str) -> Response:
        policy.require(self.viewer, Right.FIND_REFEREES)
        given = self.given()
        document = documents.named(self.viewer, given["document"])
        referee = naming.askable(self.viewer, given["referee"])
        return self.one(assignments.assign(self.viewer, document, referee), 201)


class AssignmentDetail(ConferenceView):
    serializer_class = AssignmentSerializer

    def delete(self, request: Request, slug: str, review: UUID) -> Response:
        found = get_object_or_404(policy.visible_assignments(self.viewer), pk=review)
        assignments.unassign(self.viewer, found)
        return Response(status=204)


class ConflictList(ConferenceView):
    serializer_class, is_about_one_paper = ConflictSerializer, True

    @extend_schema(parameters=PAIR_FILTERS, responses=ConflictSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        found = self.filtered(policy.visible_conflicts(self.viewer), "member")
        return self.page_of(found.select_related("document", "member"))

    @extend_schema(responses={201: ConflictSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Declare a conflict: one's own, or as a chair anyone's."""
        given, member = self.given(), self.viewer
        if "member" in given:
            member = naming.named(self.viewer, given["member"]["identifier"])
        return self.one(conflicts.declare_conflict(self.viewer, given["document"], member), 201)


class ConflictDetail(ConferenceView):
    serializer_class = ConflictSerializer

    def delete(self, request: Request, slug: str, conflict: UUID) -> Response:
        found = get_object_or_404(policy.visible_conflicts(self.viewer), pk=conflict)
        conflicts.lift_conflict(self.viewer, found)
        return Response(status=204)


class RefereesFileSerializer(Strict):
    referees = serializers.FileField(help_text="EasyChair's reviewer.csv.")


class WholeAssignment(ConferenceView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        parameters=[OpenApiParameter("format", enum=SYSTEMS)],
        responses={(200, "*/*"): OpenApiTypes.STR},
    )
    def get(self, request: Request, slug: str) -> HttpResponse:
        """Download the whole present assignment for another system."""
        return assignment.whole(self.viewer, request.query_params.get("format", "csv"))

    @extend_schema(request=RefereesFileSerializer, responses=CSV)
    def post(self, request: Request, slug: str) -> HttpResponse:
        """Download it for EasyChair, which knows referees by number."""
        policy.require(self.viewer, Right.MATCH_REFEREES)
        return assignment.whole(self.viewer, "easychair", **self.given(RefereesFileSerializer))
