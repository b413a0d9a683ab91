"""Routes that change many documents or members at once, and undo that."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView, Moment, SelectionSerializer, selected
from conference.api.operations import (
    PREFER,
    OperationSerializer,
    or_an_operation,
    prefers_a_job,
    report,
)
from conference.models import Edit, PaperRole
from conference.policy import Right
from conference.reads.paper_list import PaperList
from conference.reads.search import PeopleSearch, Search
from conference.rules import phases
from conference.services import edits
from fairchair.core.errors import InputError

Kind = Edit.Kind
# What each kind needs, and what else it takes.
_FIELDS: dict[str, tuple[set[str], set[str]]] = {
    Kind.TAG: ({"tag"}, {"remove", "in_order"}),
    Kind.ASSIGNMENT: ({"referee"}, {"remove"}),
    Kind.TRACK: ({"track"}, set()),
    Kind.ROUND: ({"round"}, set()),
    Kind.EXTENSION: ({"phase", "until"}, set()),
    Kind.QUOTA: ({"quota"}, set()),
    Kind.ROLE: ({"role", "referee"}, set()),
    Kind.AREA_CHAIR: (set(), {"remove"}),
}


class TaggingSerializer(SelectionSerializer):
    tag = serializers.CharField()
    remove = serializers.BooleanField(required=False, help_text="Take it off instead.")
    in_order = serializers.BooleanField(
        required=False, help_text="Put them at the end of the tag's order: as given, or by `sort`."
    )
    sort = serializers.CharField(default="", help_text="A column, as for `documents/`.")
    dry_run = serializers.BooleanField(default=False)
    seen = serializers.CharField(default="", help_text="A dry run's, to change only just that.")


class EditWishSerializer(TaggingSerializer):
    kind = serializers.ChoiceField(Kind.choices)
    tag = serializers.CharField(required=False)
    referee = serializers.CharField(
        required=False, allow_blank=True, help_text="To assign or take off. Empty ends a `role`."
    )
    role = serializers.ChoiceField(PaperRole.Kind.choices, required=False)
    track = serializers.CharField(required=False, allow_null=True, allow_blank=True)
    round = serializers.CharField(required=False, allow_null=True, allow_blank=True)
    phase = serializers.ChoiceField(list(phases.NAMES), required=False)
    until = Moment(required=False, allow_null=True)
    quota = serializers.IntegerField(required=False, allow_null=True)
    members = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="For `quota` and `area_chair`, or else `q`.",
    )

    def validate_until(self, until: Any) -> str | None:
        return until.isoformat() if until else None


class EditOutcomeSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(allow_null=True, help_text="To undo it by, if it changed anything.")
    changed = serializers.ListField(child=serializers.CharField())
    unchanged = serializers.IntegerField()
    skipped = serializers.DictField(child=serializers.CharField(), help_text="Each with why.")
    notes = serializers.ListField(child=serializers.CharField(), required=False)
    seen = serializers.CharField(required=False)


class EditSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    at = serializers.DateTimeField()
    actor = serializers.CharField()
    kind = serializers.CharField()
    title = serializers.CharField()
    count = serializers.IntegerField()
    names = serializers.ListField(child=serializers.CharField(), help_text="The first 20.")
    undone = serializers.BooleanField()


OUTCOMES = {200: or_an_operation(EditOutcomeSerializer), 201: EditOutcomeSerializer}
OUTCOMES |= {202: OperationSerializer}


class EditingView(ConferenceView):
    def edit(self, given: dict[str, Any]) -> Response:
        """Preview or make an edit. 201 means that something has changed."""
        viewer, aspect = self.viewer, edits.ASPECTS[given["kind"]]
        policy.require(viewer, aspect.right)
        dry_run, seen, names = given.pop("dry_run"), given.pop("seen"), self._names(given)
        needed, taken = _FIELDS[given["kind"]]
        for name in sorted(needed ^ (given.keys() - taken - {"kind"})):
            verb = "needs" if name in needed else "takes no"
            raise InputError(f"An edit of the kind {given['kind']} {verb} {name}.", option=name)
        if prefers_a_job(self.request) and not dry_run:
            return report(self.request, edits.start(viewer, given, names, seen, is_left=True))
        found = (
            edits.preview_of(viewer, given, names)
            if dry_run
            else edits.make(viewer, given, names, seen)
        )
        is_made = bool(found.changes) and not dry_run
        outcome = {
            "id": found.aspect.edit.pk if is_made else None,
            "changed": [row.name for row in found.changes],
            "unchanged": found.unchanged,
            "skipped": {row.name: row.obstacle for row in found.skipped},
            **({"notes": found.notes, "seen": found.seen} if dry_run else {}),
        }
        return Response(EditOutcomeSerializer(outcome).data, 201 if is_made else 200)

    def _names(self, given: dict[str, Any]) -> list[str]:
        sort, is_of_people = given.pop("sort"), edits.ASPECTS[given["kind"]].target == "member"
        if is_of_people and (people := selected(self.viewer, given, PeopleSearch)):
            return people.names()
        if not is_of_people and (papers := selected(self.viewer, given, Search)):
            return PaperList(papers, [], sort).checked().names()
        raise InputError(f"Give q or {'members' if is_of_people else 'documents'}.", option="q")


class EditList(EditingView):
    serializer_class = EditSerializer

    @extend_schema(responses=EditSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the changes that were made to many at once, the latest first."""
        found = policy.visible_edits(self.viewer).select_related("actor", "tag", "referee")
        past = edits.described(self.viewer, self.paginate_queryset(found) or [])
        return self.get_paginated_response(EditSerializer(past, many=True).data)

    @extend_schema(parameters=[PREFER], request=EditWishSerializer, responses=OUTCOMES)
    def post(self, request: Request, slug: str) -> Response:
        """Tag, assign, move or extend many documents, give their role, or change many members."""
        policy.require(self.viewer, Right.TAG)
        return self.edit(self.given(EditWishSerializer))


class EditUndo(ConferenceView):
    @extend_schema(
        parameters=[PREFER], request=None, responses=dict.fromkeys((200, 202), OperationSerializer)
    )
    def post(self, request: Request, slug: str, edit: UUID) -> Response:
        """Take an edit back. `detail` names what stays, having been changed since."""
        found = get_object_or_404(policy.visible_edits(self.viewer), pk=edit)
        if prefers_a_job(request):
            return report(request, edits.start_undoing(self.viewer, found, is_left=True))
        return Response(OperationSerializer(edits.undo(self.viewer, found)).data)
