"""Routes for the roles that are held for a paper, and for what their holders do."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import PAIR_FILTERS, ConferenceView, Strict
from conference.models import PaperRole
from conference.policy import Right
from conference.reads import candidates
from conference.services import documents, mailings, roles


class RoleSerializer(Strict):
    id = serializers.UUIDField(read_only=True)
    document = serializers.CharField()
    referee = serializers.CharField(source="member.identifier", help_text="A member's address.")
    role = serializers.ChoiceField(PaperRole.Kind.choices, source="kind")


class RoleView(ConferenceView):
    serializer_class = RoleSerializer

    def roles(self) -> QuerySet[PaperRole]:
        return policy.visible_roles(self.viewer).select_related("document", "member")


class RoleList(RoleView):
    @extend_schema(parameters=PAIR_FILTERS, responses=RoleSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List roles: all for a chair, their papers' for an area chair, and one's own."""
        return self.page_of(self.filtered(self.roles(), "member"))

    @extend_schema(responses={201: RoleSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Give a role, in place of whoever has it. `edits/` gives many at once."""
        policy.require(self.viewer, Right.ASSIGN)
        given = self.given()
        paper, name = documents.named(self.viewer, given["document"]), given["member"]["identifier"]
        return self.one(roles.give(self.viewer, paper, given["kind"], name), 201)


class RoleDetail(RoleView):
    def delete(self, request: Request, slug: str, role: UUID) -> Response:
        found = get_object_or_404(self.roles(), pk=role)
        roles.give(self.viewer, found.document, found.kind, "", seen=found.member.identifier)
        return Response(status=204)


class CandidateSerializer(serializers.Serializer[Any]):
    referee = serializers.CharField(source="member.identifier")
    name = serializers.CharField(source="member.name")
    takes_emergencies = serializers.BooleanField(source="member.takes_emergencies")
    bid = serializers.CharField(source="wish")
    topics = serializers.ListField(child=serializers.CharField(), help_text="Those shared.")
    affinity = serializers.FloatField(allow_null=True)
    closest = serializers.CharField(help_text="The title of their closest publication.")
    load = serializers.IntegerField(help_text="Among the documents that the caller oversees.")


class Candidates(ConferenceView):
    serializer_class = CandidateSerializer

    @extend_schema(
        parameters=[OpenApiParameter("q", description="A part of a name or an address.")],
        responses=CandidateSerializer(many=True),
    )
    def get(self, request: Request, slug: str, document: str) -> Response:
        """List the ten who would best suit a document as a further referee."""
        policy.require(self.viewer, Right.FIND_REFEREES)
        paper = get_object_or_404(policy.overseen_documents(self.viewer), identifier=document)
        words = request.query_params.get("q", "")
        return self.page_of(candidates.for_a_paper(self.viewer, paper, words))


class ReminderSerializer(Strict):
    documents = serializers.ListField(child=serializers.CharField(), required=False)
    referees = serializers.ListField(child=serializers.CharField(), required=False)


class RemindedSerializer(serializers.Serializer[Any]):
    referees = serializers.ListField(child=serializers.CharField())
    skipped = serializers.DictField(child=serializers.CharField(), help_text="Each with why.")


class Reminders(ConferenceView):
    @extend_schema(request=ReminderSerializer, responses={201: RemindedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Remind those who owe reviews of the caller's documents, or of some of them."""
        policy.require(self.viewer, Right.FIND_REFEREES)
        given = self.given(ReminderSerializer)
        sent = mailings.remind(self.viewer, given.get("documents"), given.get("referees"))
        reminded = [member.identifier for member in sent.recipients]
        return Response({"referees": reminded, "skipped": dict(sent.excuses)}, 201)


class ApprovalSerializer(Strict):
    approved = serializers.BooleanField()
    version = serializers.IntegerField(required=False, help_text="The revision's that was read.")


class RevisionApproval(ConferenceView):
    serializer_class, is_about_one_paper = ApprovalSerializer, True

    def put(self, request: Request, slug: str, document: str) -> Response:
        """Approve a document's latest revision, or take that back. It decides nothing."""
        paper, given = self.document, self.given()
        seen = str(given["version"]) if "version" in given else None
        roles.approve(self.viewer, paper, seen=seen, is_approved=given["approved"])
        return Response(given)
