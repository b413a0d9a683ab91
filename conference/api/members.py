from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView
from conference.api.settings import WithSettings
from conference.models import Member
from conference.models.settings import Section, settings_of
from conference.reads import queries
from conference.reads.search import PeopleSearch
from conference.services import access, members

PEOPLE = OpenApiParameter("q", description="A search for members, such as `ada` or `is:late`.")


class MemberSerializer(WithSettings):
    settings = settings_of(Member, Section.GENERAL)

    id = serializers.UUIDField(read_only=True)
    referee = serializers.CharField(source="identifier", read_only=True)
    email = serializers.EmailField(max_length=254)
    address = serializers.CharField(
        source="known_address", read_only=True, help_text="Where their mail goes now."
    )
    is_chair = serializers.BooleanField(required=False)
    is_subreviewer = serializers.BooleanField(read_only=True)
    status = serializers.ChoiceField(Member.Status.choices, read_only=True)
    reviews = serializers.IntegerField(source="submitted", read_only=True)
    pending = serializers.IntegerField(read_only=True)


class MemberView(ConferenceView):
    serializer_class = MemberSerializer

    def member(self, pk: UUID) -> Member:
        visible = queries.with_load(self.viewer, policy.visible_members(self.viewer))
        return get_object_or_404(visible, pk=pk)

    def listing(self, found: QuerySet[Member]) -> Response:
        found = PeopleSearch(self.viewer, self.request.query_params.get("q", "")).among(found)
        return self.page_of(queries.with_load(self.viewer, found).select_related("user"))


class RefereeList(MemberView):
    @extend_schema(
        parameters=[PEOPLE],
        responses=MemberSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        """List the members who review. Their leniency comes with the ranking."""
        return self.listing(policy.visible_referees(self.viewer))

    @extend_schema(responses={201: MemberSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add a referee, or with `is_chair` a chair. The account with that address becomes them."""
        given = self.given()
        further = {name: given.pop(name) for name in given.keys() - {"email", "name", "is_chair"}}
        with transaction.atomic():
            member = members.add(self.viewer, **given)
            if further:
                members.update(self.viewer, member, **further)
        return self.one(self.member(member.pk), 201)


class MemberList(MemberView):
    @extend_schema(
        operation_id="members_list",
        parameters=[PEOPLE],
        responses=MemberSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        """List the whole committee: chairs and referees."""
        return self.listing(policy.visible_members(self.viewer))


class MemberDetail(MemberView):
    def get(self, request: Request, slug: str, member: UUID) -> Response:
        return self.one(self.member(member))

    def patch(self, request: Request, slug: str, member: UUID) -> Response:
        members.update(self.viewer, self.member(member), **self.given(partial=True))
        return self.one(self.member(member))

    def delete(self, request: Request, slug: str, member: UUID) -> Response:
        """End a member's access. Their submitted reviews stay."""
        members.remove(self.viewer, self.member(member))
        return Response(status=204)


class LinkSerializer(serializers.Serializer[dict[str, str]]):
    link = serializers.URLField()


class Invitation(MemberView):
    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, slug: str, member: UUID) -> Response:
        """Make an invitation link, which replaces any earlier one."""
        path = access.invitation_link(self.viewer, self.member(member))
        return Response({"link": request.build_absolute_uri(path)}, 201)

    def delete(self, request: Request, slug: str, member: UUID) -> Response:
        """Revoke the member's invitation link. They stay invited."""
        access.revoke_link(self.viewer, self.member(member))
        return Response(status=204)
