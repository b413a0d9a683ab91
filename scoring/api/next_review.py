from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference.api.base import ConferenceView
from scoring.services import next_review


class NextReviewSerializer(serializers.Serializer[Any]):
    document = serializers.CharField()
    returns_at = serializers.DateTimeField(help_text="When it goes back, unless a draft is saved.")


class NextReview(ConferenceView):
    serializer_class = NextReviewSerializer

    @extend_schema(request=None, responses={201: NextReviewSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Assign the caller the document where their review matters most. They can decline it."""
        return self.one(next_review.take(self.viewer), 201)
