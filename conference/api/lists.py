"""Routes for saved lists, and for what needs doing."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView, Strict
from conference.reads.overview import Overview
from conference.services import saved_lists


class SavedListSerializer(Strict):
    id = serializers.UUIDField(read_only=True)
    name = serializers.CharField(max_length=60)
    q = serializers.CharField(source="query", required=False, allow_blank=True)
    show = serializers.ListField(source="columns", child=serializers.CharField(), required=False)
    sort = serializers.CharField(required=False, allow_blank=True)
    is_shared = serializers.BooleanField(required=False, help_text="With the committee.")


class SavedLists(ConferenceView):
    serializer_class = SavedListSerializer

    @extend_schema(responses=SavedListSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the caller's saved lists, and the shared ones. Search in one with `list:NAME`."""
        return self.page_of(policy.visible_lists(self.viewer))

    @extend_schema(responses={201: SavedListSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Save a list, in place of the caller's own of that name."""
        return self.one(saved_lists.save(self.viewer, **self.given()), 201)


class SavedListDetail(ConferenceView):
    serializer_class = SavedListSerializer

    def delete(self, request: Request, slug: str, saved_list: UUID) -> Response:
        found = get_object_or_404(policy.changeable_lists(self.viewer), pk=saved_list)
        saved_lists.remove(self.viewer, found)
        return Response(status=204)


class TaskSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    count = serializers.IntegerField(allow_null=True)
    page = serializers.SerializerMethodField(help_text="The path of its list.")

    def get_page(self, task: Any) -> str:
        return str(task.address_in(self.context["viewer"].conference))


class PhaseSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    standing = serializers.CharField()
    deadline = serializers.DateTimeField(allow_null=True)
    tasks = TaskSerializer(many=True)


class OverviewSerializer(serializers.Serializer[Any]):
    current = serializers.CharField(source="current.name")
    phases = PhaseSerializer(many=True)


class WhatIsNext(ConferenceView):
    serializer_class = OverviewSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Say where the conference stands, and what needs doing."""
        return self.one(Overview(self.viewer))
