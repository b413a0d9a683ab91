from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy as conference_policy
from conference.api import operations
from conference.api.assignments import RefereesFileSerializer
from conference.api.base import ConferenceView, SelectionSerializer, Strict, selected
from conference.policy import Right
from conference.reads.paging import pageable
from conference.reads.search import Search
from fairchair.core.assignment import OBJECTIVES
from fairchair.formats.assignments import SYSTEMS
from scoring import policy
from scoring.api.base import OPTIONS
from scoring.downloads import pairs
from scoring.models import Proposal
from scoring.reads import proposed
from scoring.services import proposals


class AskSerializer(SelectionSerializer):
    purpose = serializers.ChoiceField(Proposal.Purpose.choices, default=Proposal.Purpose.FILL)
    objective = serializers.ChoiceField(OBJECTIVES, default="total")
    budget = serializers.IntegerField(required=False, help_text="For `plan`.")
    max_reviews = serializers.IntegerField(required=False, help_text="For `plan`.")
    referee = serializers.CharField(required=False, help_text="For `replace`.")


class ProposalSerializer(serializers.Serializer[Any]):
    """A proposal of assignments.

    Once worked out, it also has `pairs`, `loads`, `bids`, `total`, `unfilled` and `advice`.
    """

    id = serializers.UUIDField()
    purpose = serializers.CharField()
    objective = serializers.CharField()
    state = serializers.ChoiceField(Proposal.State.choices)
    progress = serializers.FloatField()


class ActionSerializer(Strict):
    action = serializers.ChoiceField(list(proposals.ACTIONS))


class ProposalView(ConferenceView):
    serializer_class = ProposalSerializer

    def proposal(self, pk: UUID) -> Proposal:
        return get_object_or_404(policy.own_proposals(self.viewer), pk=pk)

    def report(self, proposal: Proposal) -> Response:
        body = ProposalSerializer(proposal).data
        if proposal.state != Proposal.State.WORKING:
            return Response(body | proposed.summary(self.viewer, proposal))
        path = reverse("api-proposal", args=[self.kwargs["slug"], proposal.pk])
        return Response(body, 202, headers={"Location": self.request.build_absolute_uri(path)})


REPORTS = dict.fromkeys((200, 202), ProposalSerializer)


class ProposalList(ProposalView):
    @extend_schema(operation_id="proposals_list", responses=ProposalSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page_of(policy.own_proposals(self.viewer))

    @extend_schema(
        parameters=OPTIONS[1:], request=AskSerializer, responses={202: ProposalSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Ask for proposed assignments, and poll the Location."""
        conference_policy.require(self.viewer, Right.MATCH_REFEREES)
        given = self.given(AskSerializer)
        among = selected(self.viewer, given, Search)
        return self.report(proposals.start(self.viewer, request.query_params, **given, among=among))


class ProposalDetail(ProposalView):
    @extend_schema(responses=REPORTS)
    def get(self, request: Request, slug: str, proposal: UUID) -> Response:
        return self.report(self.proposal(proposal))

    @extend_schema(
        operation_id="proposals_act",
        parameters=[operations.PREFER],
        request=ActionSerializer,
        responses={200: ProposalSerializer, 202: operations.or_an_operation(ProposalSerializer)},
    )
    def post(self, request: Request, slug: str, proposal: UUID) -> Response:
        """Apply, undo or cancel a proposal, or solve it again around the changes made by hand."""
        found, action = self.proposal(proposal), self.given(ActionSerializer)["action"]
        if action in proposals.LONG_ACTIONS and operations.prefers_a_job(request):
            begun = proposals.start_acting(self.viewer, found, action, is_left=True)
            return operations.report(request, begun)
        proposals.ACTIONS[action](self.viewer, found)
        return self.report(self.proposal(proposal))


class ProposedPairSerializer(serializers.Serializer[Any]):
    document = serializers.CharField()
    referee = serializers.CharField(source="referee.identifier")
    bid = serializers.CharField(source="wish")
    affinity = serializers.FloatField(allow_null=True, help_text="From text.")
    closest = serializers.CharField(help_text="The title of the referee's closest publication.")
    origin = serializers.CharField()


class EditSerializer(Strict):
    document = serializers.CharField()
    referee = serializers.CharField()
    keep = serializers.BooleanField(help_text="True adds or locks the pair; false takes it out.")


class Pairs(ProposalView):
    serializer_class = ProposedPairSerializer  # type: ignore[assignment]

    @extend_schema(responses=ProposedPairSerializer(many=True))
    def get(self, request: Request, slug: str, proposal: UUID) -> Response:
        page = self.paginate_queryset(
            pageable(proposed.pairs(self.viewer, self.proposal(proposal)))
        )
        found = proposed.explained(self.viewer, page or [])
        return self.get_paginated_response(ProposedPairSerializer(found, many=True).data)

    @extend_schema(request=EditSerializer, responses={204: None})
    def post(self, request: Request, slug: str, proposal: UUID) -> Response:
        proposals.edit(self.viewer, self.proposal(proposal), **self.given(EditSerializer))
        return Response(status=204)


class Download(ProposalView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        parameters=[OpenApiParameter("format", enum=[*SYSTEMS, *proposed.CHARTS])],
        responses={(200, "*/*"): OpenApiTypes.STR},
    )
    def get(self, request: Request, slug: str, proposal: UUID) -> HttpResponse:
        """Download a proposal's pairs for another system, or a chart as SVG."""
        return pairs.download(
            self.viewer, self.proposal(proposal), request.query_params.get("format", "csv")
        )

    @extend_schema(request=RefereesFileSerializer, responses={(200, "text/csv"): OpenApiTypes.STR})
    def post(self, request: Request, slug: str, proposal: UUID) -> HttpResponse:
        """Download a proposal's pairs for EasyChair, which knows referees by number."""
        return pairs.download(
            self.viewer, self.proposal(proposal), "easychair", **self.given(RefereesFileSerializer)
        )
