"""Routes for following and leading a live meeting."""

from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy as conference_policy
from conference.api.base import ConferenceView, SelectionSerializer, Strict, selected
from conference.policy import Right
from conference.reads.paper_list import PaperList
from conference.reads.search import Search
from fairchair.core.errors import InputError
from scoring import policy
from scoring.models import Meeting, Vote
from scoring.reads.meetings import Seat
from scoring.services import meetings


class ItemSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField(source="number")
    document = serializers.CharField(
        source="paper", allow_null=True, help_text="If you may see it."
    )
    must_leave = serializers.BooleanField()


class SeatSerializer(serializers.Serializer[Any]):
    length = serializers.IntegerField()
    turn = serializers.IntegerField(source="meeting.turn", help_text="It rises with each move.")
    current = ItemSerializer()
    upcoming = ItemSerializer(many=True)
    ends_at = serializers.DateTimeField(source="meeting.ends_at", allow_null=True)
    voting = serializers.CharField(help_text="Empty, open or closed.")
    own_vote = serializers.CharField()
    tally = serializers.DictField(child=serializers.IntegerField(), allow_null=True)
    places_left = serializers.IntegerField(allow_null=True)


class AgendaSerializer(SelectionSerializer):
    sort = serializers.CharField(default="", help_text="A column, as for `documents/`.")
    minutes = serializers.IntegerField(required=False, help_text="For each document.")


class SteeringSerializer(Strict):
    item = serializers.IntegerField(required=False, help_text="Go to this one, counting from 1.")
    seen = serializers.IntegerField(required=False, help_text="Refuse unless this is its `turn`.")
    is_shown = serializers.BooleanField(required=False, help_text="Show it on the projector.")
    voting = serializers.ChoiceField(Meeting.Voting.choices, required=False)
    minutes = serializers.IntegerField(required=False, help_text="Restart the timer. 0 stops it.")


class VoteSerializer(Strict):
    choice = serializers.ChoiceField(Vote.Choice.choices)
    seen = serializers.IntegerField(required=False, help_text="Refuse unless this is its `turn`.")


class MeetingView(ConferenceView):
    serializer_class = SeatSerializer

    def seat(self, status: int = 200) -> Response:
        if (meeting := policy.meeting_for(self.viewer)) is None:
            raise Http404
        return self.one(Seat(self.viewer, meeting), status)


class LiveMeeting(MeetingView):
    def get(self, request: Request, slug: str) -> Response:
        """Return the meeting as the caller may follow it. 404 while none is under way."""
        return self.seat()

    @extend_schema(request=AgendaSerializer, responses={201: SeatSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start a meeting on these documents, or give the one under way a new order."""
        conference_policy.require(self.viewer, Right.LEAD_MEETING)
        given = self.given(AgendaSerializer)
        if (search := selected(self.viewer, given, Search)) is None:
            raise InputError("Give q or documents.", option="q")
        names = PaperList(search, [], given["sort"]).checked().names()
        meetings.start(self.viewer, names, given.get("minutes"))
        return self.seat(201)

    @extend_schema(request=SteeringSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        conference_policy.require(self.viewer, Right.LEAD_MEETING)
        meetings.steer(self.viewer, **self.given(SteeringSerializer, partial=True))
        return self.seat()

    def delete(self, request: Request, slug: str) -> Response:
        meetings.end(self.viewer)
        return Response(status=204)


class OwnVote(MeetingView):
    @extend_schema(request=VoteSerializer)
    def put(self, request: Request, slug: str) -> Response:
        meetings.vote(self.viewer, **self.given(VoteSerializer))
        return self.seat()
