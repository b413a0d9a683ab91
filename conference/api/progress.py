from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView, Strict
from conference.policy import Right
from conference.reads import coverage, naming, progress
from conference.services import conflicts


class DebtSerializer(serializers.Serializer[Any]):
    referee = serializers.CharField(source="identifier")
    due = serializers.IntegerField()
    late = serializers.IntegerField()


class ShortfallSerializer(serializers.Serializer[Any]):
    document = serializers.CharField(source="identifier")
    submitted = serializers.IntegerField()
    pending = serializers.IntegerField()


class ProgressSerializer(serializers.Serializer[Any]):
    referees = DebtSerializer(many=True)
    documents = ShortfallSerializer(many=True)
    coverage = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="How many documents have 0 reviews, 1, … and the wanted number or more.",
    )


class Progress(ConferenceView):
    serializer_class = ProgressSerializer

    def get(self, request: Request, slug: str) -> Response:
        """List who still owes reviews, and which documents lack them."""
        policy.require(self.viewer, Right.FOLLOW_PROGRESS)
        viewer = self.viewer
        return self.one(
            {
                "referees": progress.debts(viewer),
                "documents": progress.short_of_reviews(viewer),
                "coverage": coverage.of(viewer),
            }
        )


class HandlerSerializer(Strict):
    document = serializers.CharField(source="identifier")
    referee = serializers.CharField(source="handler.identifier", allow_null=True)


class Handlers(ConferenceView):
    serializer_class = HandlerSerializer

    @extend_schema(responses=HandlerSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the documents that a chair is in conflict with, and who handles each."""
        return self.page_of(policy.in_need_of_a_handler(self.viewer).select_related("handler"))

    def post(self, request: Request, slug: str) -> Response:
        """Name a document's handler, or send null to remove them."""
        policy.require(self.viewer, Right.OVERSEE_CONFLICTS)
        given = self.given()
        name = given["handler"]["identifier"]
        handler = naming.on_committee(self.viewer, name) if name else None
        return self.one(conflicts.name_handler(self.viewer, given["identifier"], handler))
