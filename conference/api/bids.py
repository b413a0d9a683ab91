from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import PAIR_FILTERS, SEARCH, ConferenceView, Strict
from conference.api.settings import WithSettings
from conference.models import Member
from conference.models.settings import Section, settings_of
from conference.policy import Right
from conference.reads import naming, suggestions
from conference.reads.bidding import closest_publications, lacking_bids, likely_first
from conference.services import bids, documents


class BiddableSerializer(serializers.Serializer[Any]):
    document = serializers.CharField(source="identifier")
    title = serializers.CharField()
    abstract = serializers.CharField()
    topics = serializers.ListField(child=serializers.CharField())
    affinity = serializers.FloatField(allow_null=True, help_text="With the caller's publications.")
    closest = serializers.CharField(help_text="The title of the one that is most like it.")


class Bidding(ConferenceView):
    serializer_class = BiddableSerializer

    @extend_schema(parameters=[SEARCH], responses=BiddableSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the documents to bid on, likely matches first."""
        order: Any = likely_first(self.viewer, self.search)
        keys = self.paginate_queryset(order) or []
        found = policy.biddable_documents(self.viewer).in_bulk(keys)
        closest = closest_publications(self.viewer, found)
        rows = (
            vars(found[key])
            | dict(zip(("affinity", "closest"), closest.get(key, (None, "")), strict=True))
            for key in keys
            if key in found
        )
        return self.get_paginated_response(BiddableSerializer(rows, many=True).data)


class OwnBidSerializer(Strict):
    bid = serializers.ChoiceField(
        bids.WISHES[:-1], allow_blank=True, help_text="Empty takes it back."
    )


class OwnBid(ConferenceView):
    serializer_class, is_about_one_paper = OwnBidSerializer, True

    def put(self, request: Request, slug: str, document: str) -> Response:
        get_object_or_404(policy.biddable_documents(self.viewer), identifier=document)
        given = self.given()
        bids.place(self.viewer, {document: given["bid"]})
        return Response(given)


class BidSerializer(serializers.Serializer[Any]):
    document = serializers.CharField()
    referee = serializers.CharField(source="member.identifier")
    bid = serializers.CharField(source="wish")
    affinity = serializers.FloatField(allow_null=True)


class BidsFileSerializer(Strict):
    file = serializers.FileField()
    referees = serializers.FileField(required=False, help_text="EasyChair's reviewer.csv.")
    conflicts = serializers.BooleanField(default=False, help_text="Every row is a conflict.")


class BidList(ConferenceView):
    serializer_class = BidSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(parameters=PAIR_FILTERS, responses=BidSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List bids: every one for a chair, and their own for a referee."""
        found = self.filtered(policy.visible_bids(self.viewer), "member").select_related(
            "document", "member"
        )
        return self.page_of(found.order_by("document__sort_key", "member__identifier"))

    @extend_schema(request=BidsFileSerializer, responses={201: OpenApiTypes.OBJECT})
    def post(self, request: Request, slug: str) -> Response:
        """Import bids, conflicts or affinities. The answer counts them."""
        policy.require(self.viewer, Right.MATCH_REFEREES)
        return Response(bids.take_file(self.viewer, **self.given(BidsFileSerializer)), 201)


class LackingSerializer(serializers.Serializer[Any]):
    document = serializers.CharField(source="identifier")
    willing = serializers.IntegerField(help_text="Bids of yes or maybe.")


class Lacking(ConferenceView):
    serializer_class = LackingSerializer

    @extend_schema(responses=LackingSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page_of(lacking_bids(self.viewer))


class ProfileSerializer(WithSettings):
    settings = settings_of(Member, Section.PROFILE)

    topics = serializers.ListField(child=serializers.CharField(), required=False)


class Profile(ConferenceView):
    serializer_class = ProfileSerializer

    def get(self, request: Request, slug: str) -> Response:
        return self.one(self.viewer)

    def patch(self, request: Request, slug: str) -> Response:
        return self.one(bids.describe_self(self.viewer, **self.given(partial=True)))


class SuggestionSerializer(Strict):
    document = serializers.CharField()
    referee = serializers.CharField(source="member.identifier")
    reason = serializers.CharField(read_only=True)


class Suggestions(ConferenceView):
    serializer_class = SuggestionSerializer

    @extend_schema(responses=SuggestionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List likely conflicts. Confirm one by posting it to `conflicts/`."""
        found: Any = suggestions.Suggestions(self.viewer)
        return self.page_of(found)

    @extend_schema(responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Record that a suggestion is no conflict."""
        policy.require(self.viewer, Right.MATCH_REFEREES)
        given = self.given()
        member = naming.named(self.viewer, given["member"]["identifier"])
        bids.clear(self.viewer, documents.named(self.viewer, given["document"]), member)
        return Response(status=204)
