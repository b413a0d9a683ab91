"""Routes for a referee: declining, subreviewers, a review's history and offline forms."""

from typing import Any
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
from conference.api.base import ConferenceView, Strict
from conference.api.invitations import InvitedSerializer
from conference.api.reviews import OwnReviewView
from conference.downloads.responses import forms_download
from conference.services import offline, reviews, subreviews


class DeclineSerializer(Strict):
    reason = serializers.CharField(default="", allow_blank=True)


class Decline(OwnReviewView):
    serializer_class, is_about_one_paper = DeclineSerializer, True

    @extend_schema(responses={204: None})
    def post(self, request: Request, slug: str, document: str) -> Response:
        reviews.decline(self.viewer, self.review, **self.given())
        return Response(status=204)


class SubreviewerSerializer(Strict):
    email = serializers.EmailField()
    name = serializers.CharField(default="", allow_blank=True, max_length=200)


class PassOn(OwnReviewView):
    serializer_class, is_about_one_paper = SubreviewerSerializer, True

    @extend_schema(responses={204: None})
    def post(self, request: Request, slug: str, document: str) -> Response:
        """Ask to pass the paper to a subreviewer. A chair approves."""
        subreviews.request(self.viewer, self.review, **self.given())
        return Response(status=204)

    def delete(self, request: Request, slug: str, document: str) -> Response:
        """Take the request back, or the paper from a subreviewer who has yet to submit."""
        subreviews.take_back(self.viewer, self.review)
        return Response(status=204)


SEEN = OpenApiParameter("seen", description="The address that you saw. Another gets 400.")


class Approval(ConferenceView):
    serializer_class = InvitedSerializer

    @extend_schema(request=None, parameters=[SEEN])
    def put(self, request: Request, slug: str, review: UUID) -> Response:
        """Approve the subreviewer that this assignment's referee has asked for."""
        found = get_object_or_404(policy.managed_reviews(self.viewer), pk=review)
        return self.one(subreviews.approve(self.viewer, found, request.query_params.get("seen")))

    def delete(self, request: Request, slug: str, review: UUID) -> Response:
        """Refuse the subreviewer that this assignment's referee has asked for."""
        subreviews.refuse(
            self.viewer, get_object_or_404(policy.managed_reviews(self.viewer), pk=review)
        )
        return Response(status=204)


class RevisionSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    answers = serializers.DictField()


class History(ConferenceView):
    serializer_class = RevisionSerializer

    @extend_schema(responses=RevisionSerializer(many=True))
    def get(self, request: Request, slug: str, review: UUID) -> Response:
        """List each submitted version of a review, for its referee and for chairs."""
        found = get_object_or_404(policy.visible_assignments(self.viewer), pk=review)
        return self.page_of(policy.visible_revisions(self.viewer).filter(review=found))


class FilledFormsSerializer(Strict):
    file = serializers.FileField()
    replace_newer = serializers.BooleanField(default=False)


class TakenSerializer(serializers.Serializer[Any]):
    submitted = serializers.ListField(child=serializers.CharField())
    drafts = serializers.ListField(child=serializers.CharField())


class OfflineForms(ConferenceView):
    parser_classes = [MultiPartParser]

    @extend_schema(responses={(200, "text/plain"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """Download all the caller's review forms, as a text file."""
        return forms_download(slug, offline.download(self.viewer))

    @extend_schema(request=FilledFormsSerializer, responses=TakenSerializer)
    def post(self, request: Request, slug: str) -> Response:
        return Response(offline.upload(self.viewer, **self.given(FilledFormsSerializer)))
