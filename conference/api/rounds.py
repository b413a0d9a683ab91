from typing import Any
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView, SelectionSerializer, selected
from conference.api.settings import WithSettings
from conference.models import Edit, Round
from conference.models.settings import settings_of
from conference.policy import Right
from conference.reads.paper_list import PaperList
from conference.reads.search import Search
from conference.services import edits, rounds


class ReviewRoundSerializer(WithSettings):
    settings = settings_of(Round)

    id = serializers.UUIDField(read_only=True)
    documents = serializers.ListField(child=serializers.CharField(), read_only=True)

    def to_representation(self, own: Round) -> dict[str, Any]:
        papers = policy.with_known_decisions(self.context["viewer"]).filter(round=own)
        names = papers.values_list("identifier", flat=True)
        return super().to_representation(vars(own) | {"documents": names})


class NewReviewRoundSerializer(SelectionSerializer, WithSettings):
    settings = settings_of(Round)


class RoundList(ConferenceView):
    serializer_class = ReviewRoundSerializer

    @extend_schema(operation_id="rounds_list", responses=ReviewRoundSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the rounds after the first, whose terms are the conference's settings."""
        return self.page_of(policy.known_rounds(self.viewer))

    @extend_schema(request=NewReviewRoundSerializer, responses={201: ReviewRoundSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add a round, and move the undecided among these documents to it. `edits/` moves more."""
        policy.require(self.viewer, Right.CONFIGURE)
        given = self.given(NewReviewRoundSerializer)
        search = selected(self.viewer, given, Search)
        names = PaperList(search, [], "").checked().names() if search else []
        with transaction.atomic():
            made = rounds.save(self.viewer, **given)
            edits.make(self.viewer, {"kind": Edit.Kind.ROUND, "round": made.name}, names)
        return self.one(made, 201)


class RoundDetail(ConferenceView):
    serializer_class = ReviewRoundSerializer

    def _round(self, key: UUID) -> Round:
        return get_object_or_404(policy.known_rounds(self.viewer), pk=key)

    def patch(self, request: Request, slug: str, round_key: UUID) -> Response:
        own = self._round(round_key)
        return self.one(rounds.save(self.viewer, own, **self.given(partial=True)))

    def delete(self, request: Request, slug: str, round_key: UUID) -> Response:
        """Remove a round that has no documents, and in which no reviews were released."""
        rounds.remove(self.viewer, self._round(round_key))
        return Response(status=204)
