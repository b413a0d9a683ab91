"""Routes for importing scores, and lists of papers, people and pairs."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api import operations
from conference.api.base import ConferenceView, Strict
from conference.models import Upload
from conference.policy import Right
from conference.services import imports
from fairchair.formats.reading import LAYOUTS, ROUNDS


class ChoicesSerializer(Strict):
    sheet = serializers.CharField(required=False)
    layout = serializers.ChoiceField(list(LAYOUTS), required=False)
    scale = serializers.CharField(required=False, help_text="Changes the conference's: 1..10.")
    lower_is_better = serializers.BooleanField(default=None, allow_null=True)
    expertise_scale = serializers.CharField(required=False)
    expertise_lower_is_better = serializers.BooleanField(default=None, allow_null=True)
    remove_missing = serializers.BooleanField(
        default=False, help_text="Remove reviews imported earlier that this file lacks."
    )
    encoding = serializers.CharField(required=False, help_text="Such as cp1252.")
    for_authors = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="All the text columns that authors may read.",
    )
    ignored = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Columns to leave out."
    )
    outcomes = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="What each decision's name means."
    )
    rounds = serializers.ChoiceField(list(ROUNDS), required=False)
    match_names = serializers.BooleanField(
        default=False, help_text="Match by name or title, which is a guess."
    )
    only_known = serializers.BooleanField(
        default=False, help_text="Leave out unknown papers and people."
    )
    replace = serializers.BooleanField(
        default=False, help_text="Change papers that authors submitted."
    )
    invite = serializers.BooleanField(default=False, help_text="Mail each person an invitation.")

    def get_fields(self) -> dict[str, Any]:
        roles = (role for importer in imports.IMPORTERS.values() for role in importer.roles)
        columns = {f"{role}_column": serializers.CharField(required=False) for role in roles}
        return super().get_fields() | columns


class FileSerializer(ChoicesSerializer):
    kind = serializers.ChoiceField(Upload.Kind.choices, default=Upload.Kind.SCORES.value)
    file = serializers.FileField(
        allow_empty_file=True, required=False, help_text="For papers, any number."
    )
    text = serializers.CharField(
        required=False, trim_whitespace=False, help_text="Rows, in place of a file."
    )
    settings = serializers.FileField(required=False, help_text="HotCRP's settings, for scores.")
    referees = serializers.FileField(required=False, help_text="EasyChair's reviewer.csv.")
    dry_run = serializers.BooleanField(default=False, help_text="Preview, and change nothing.")


class ImportSerializer(serializers.Serializer[Upload]):
    id = serializers.UUIDField()
    name = serializers.CharField()
    kind = serializers.ChoiceField(Upload.Kind.choices)
    state = serializers.ChoiceField(Upload.State.choices)
    created_at = serializers.DateTimeField()


class ReportSerializer(ImportSerializer):
    """An import and its progress.

    It also has the preview's account of the file; docs/api.md lists those fields.
    """

    progress = serializers.CharField(required=False, help_text="While it is working.")
    detail = serializers.CharField(required=False, help_text="Why it was refused.")


REPORTS = dict.fromkeys((200, 202, 400), ReportSerializer)


class ImportView(ConferenceView):
    serializer_class = ImportSerializer

    def upload(self, pk: UUID) -> Upload:
        return get_object_or_404(policy.own_uploads(self.viewer), pk=pk)

    def report(self, upload: Upload, status: int = 200) -> Response:
        body = ImportSerializer(upload).data | imports.report(self.viewer, upload)
        if upload.state == Upload.State.WORKING:
            body, status = ImportSerializer(upload).data | {"progress": upload.progress}, 202
        elif upload.error:  # it was refused, or its preview was out of date
            body, status = body | {"detail": upload.error}, 400
        path = reverse("api-import", args=[self.kwargs["slug"], upload.pk])
        return Response(body, status, headers={"Location": self.request.build_absolute_uri(path)})


class ImportList(ImportView):
    parser_classes = [MultiPartParser]

    @extend_schema(operation_id="imports_list", responses=ImportSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the caller's own uploads."""
        return self.page_of(policy.own_uploads(self.viewer).defer("summary"))

    @extend_schema(
        request=FileSerializer, responses=dict.fromkeys((201, 202, 400), ReportSerializer)
    )
    def post(self, request: Request, slug: str) -> Response:
        """Import a file, all or nothing. A large one gets 202, and a Location to poll."""
        policy.require(self.viewer, Right.IMPORT_SCORES)
        choices = self.given(FileSerializer)
        own = ("kind", "file", "text", "settings", "referees", "dry_run")
        kind, _, text, settings, referees, dry_run = (choices.pop(name, None) for name in own)
        files = [*request.FILES.getlist("file"), *([imports.pasted(text)] if text else [])]
        upload = imports.receive(
            self.viewer,
            files,
            choices,
            confirmed=not dry_run,
            kind=kind,
            companion=settings or referees,
        )
        return self.report(upload, 201)


class ImportDetail(ImportView):
    @extend_schema(responses=REPORTS)
    def get(self, request: Request, slug: str, upload: UUID) -> Response:
        return self.report(self.upload(upload))

    @extend_schema(request=ChoicesSerializer, responses=REPORTS)
    def put(self, request: Request, slug: str, upload: UUID) -> Response:
        """Preview the file again, with these corrections."""
        found = self.upload(upload)
        return self.report(imports.correct(self.viewer, found, self.given(ChoicesSerializer)))

    def delete(self, request: Request, slug: str, upload: UUID) -> Response:
        """Discard a file that is not imported."""
        imports.discard(self.viewer, self.upload(upload))
        return Response(status=204)


class SeenSerializer(serializers.Serializer[Any]):
    seen = serializers.CharField(default="", help_text="A preview's, to import only just that.")


class ImportConfirmation(ImportView):
    @extend_schema(request=SeenSerializer, responses=REPORTS)
    def post(self, request: Request, slug: str, upload: UUID) -> Response:
        """Import a previewed file. If the conference has changed since, 400 has a new preview."""
        found, seen = self.upload(upload), self.given(SeenSerializer)["seen"]
        return self.report(imports.confirm(self.viewer, found, seen=seen))


class UndoneSerializer(serializers.Serializer[dict[str, int]]):
    kept = serializers.IntegerField(help_text="How many things stayed, having changed since.")


class ImportUndo(ImportView):
    @extend_schema(
        parameters=[operations.PREFER],
        request=None,
        responses={200: UndoneSerializer, 202: operations.OperationSerializer},
    )
    def post(self, request: Request, slug: str, upload: UUID) -> Response:
        found = self.upload(upload)
        if operations.prefers_a_job(request):
            begun = imports.start_undoing(self.viewer, found, is_left=True)
            return operations.report(request, begun)
        return Response({"kept": imports.undo(self.viewer, found)})
