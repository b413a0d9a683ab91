"""Long work that a client has left to the worker."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter, PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView
from conference.models import Operation
from conference.services.operations import as_seen_by

PREFER = OpenApiParameter(
    "Prefer",
    location="header",
    description="With `respond-async`, the answer is 202 with a Location to poll.",
)


class OperationSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    kind = serializers.CharField()
    state = serializers.ChoiceField(Operation.State.choices)
    progress = serializers.FloatField(help_text="From 0 to 1.")
    detail = serializers.CharField(source="message", help_text="What it did, or why it did not.")
    download = serializers.SerializerMethodField(help_text="For an export that is ready.")

    def get_download(self, operation: Operation) -> str | None:
        if "file" not in operation.outcome:
            return None
        path = reverse("api-download-export", args=[operation.member.conference.slug, operation.pk])
        return str(self.context["request"].build_absolute_uri(path))


def or_an_operation(usual: type[serializers.Serializer[Any]]) -> PolymorphicProxySerializer:
    """Describe an answer that is an operation if the client prefers a job."""
    name = f"{usual.__name__.removesuffix('Serializer')}OrOperation"
    return PolymorphicProxySerializer(name, [usual, OperationSerializer], None)


def prefers_a_job(request: Request) -> bool:
    wishes = request.headers.get("Prefer", "").lower().split(",")
    return "respond-async" in map(str.strip, wishes)


def report(request: Request, operation: Operation) -> Response:
    """Answer 202 while an operation is under way, and then 200, or 400 if it failed."""
    ended = 400 if operation.state == Operation.State.FAILED else 200
    path = reverse("api-operation", args=[operation.member.conference.slug, operation.pk])
    return Response(
        OperationSerializer(operation, context={"request": request}).data,
        202 if operation.is_under_way else ended,
        headers={"Location": request.build_absolute_uri(path)},
    )


class OperationDetail(ConferenceView):
    serializer_class = OperationSerializer

    @extend_schema(responses=dict.fromkeys((200, 202, 400), OperationSerializer))
    def get(self, request: Request, slug: str, operation: UUID) -> Response:
        """Tell how far the caller's operation has come. It is kept for a day."""
        found = get_object_or_404(policy.own_operations(self.viewer), pk=operation)
        return report(request, as_seen_by(self.viewer, found))
