"""Routes for hints on integrity, and for keeping two people apart."""

from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView, Strict
from conference.api.operations import OperationSerializer, report
from conference.models import Operation
from conference.policy import Right
from conference.reads import integrity as found
from conference.services import integrity


class HintPartSerializer(serializers.Serializer[Any]):
    document = serializers.CharField(allow_null=True)
    referee = serializers.CharField(allow_null=True)


class HintSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField([kind.value for kind in found.Kind])
    evidence = serializers.CharField()
    parts = HintPartSerializer(many=True, help_text="The documents, bids or reviews.")
    passage = serializers.CharField()


class Hints(ConferenceView):
    serializer_class = HintSerializer

    @extend_schema(responses=HintSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the hints that the caller's latest search has found. 404 until one is done."""
        latest = integrity.latest(self.viewer)
        if latest is None or latest.state != Operation.State.DONE:
            raise Http404
        return self.page_of(found.stored(latest.outcome))

    @extend_schema(request=None, responses={202: OperationSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Look for hints, and poll the Location."""
        return report(request, integrity.start(self.viewer))


class SeparationSerializer(Strict):
    referee = serializers.CharField()
    other = serializers.CharField()
    remove = serializers.BooleanField(default=False, write_only=True)
    detail = serializers.CharField(read_only=True, required=False)


class Separations(ConferenceView):
    serializer_class = SeparationSerializer

    @extend_schema(responses=SeparationSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        policy.require(self.viewer, Right.CHECK_INTEGRITY)
        pairs = found.kept_apart(self.viewer)
        return self.page_of([{"referee": a.identifier, "other": b.identifier} for a, b in pairs])

    def post(self, request: Request, slug: str) -> Response:
        """Have neither of two members proposed for the other's documents, or `remove` that."""
        policy.require(self.viewer, Right.CHECK_INTEGRITY)
        given = self.given()
        act = integrity.reunite if given["remove"] else integrity.keep_apart
        return self.one(given | {"detail": act(self.viewer, given["referee"], given["other"])})
