from typing import Any
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import letters, policy
from conference.api.base import ConferenceView, SelectionSerializer, Strict, selected
from conference.models import Mail
from conference.policy import Right
from conference.reads import progress
from conference.reads.recipients import GROUPS, GROUPS_OF, Target
from conference.reads.search import PeopleSearch, Search
from conference.services import mailings


class TemplateSerializer(Strict):
    subject = serializers.CharField(max_length=200)
    body = serializers.CharField()


class MailingSerializer(SelectionSerializer):
    kind = serializers.ChoiceField(list(GROUPS_OF))
    audience = serializers.ChoiceField(list(GROUPS), required=False)
    people = serializers.CharField(
        required=False, allow_blank=True, help_text="A search for members, to narrow it."
    )
    members = serializers.ListField(child=serializers.CharField(), required=False)
    test = serializers.BooleanField(default=False, help_text="Send the caller the first copy.")
    subject = serializers.CharField(
        default="", max_length=200, help_text="Default: the template's."
    )
    body = serializers.CharField(default="")
    dry_run = serializers.BooleanField(default=False)
    seen = serializers.CharField(default="", help_text="A dry run's, to send only just that.")


class RenderedSerializer(TemplateSerializer):
    to = serializers.CharField()


class MailedSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    skipped = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        help_text="Why each other member or document gets none.",
    )
    seen = serializers.CharField(required=False)
    preview = RenderedSerializer(many=True, required=False)


class MailSerializer(serializers.Serializer[Mail]):
    id = serializers.UUIDField()
    kind = serializers.CharField()
    to = serializers.CharField(source="address")
    state = serializers.ChoiceField(Mail.State.choices)
    attempts = serializers.IntegerField()
    error = serializers.CharField()
    created_at = serializers.DateTimeField()
    sent_at = serializers.DateTimeField(allow_null=True)


class Outbox(ConferenceView):
    serializer_class = MailSerializer

    @extend_schema(
        parameters=[
            OpenApiParameter("unreached", bool, description="Only what failed or is held up.")
        ],
        responses=MailSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        is_narrowed = request.query_params.get("unreached") == "true"
        return self.page_of(
            (progress.unreached if is_narrowed else policy.visible_mail)(self.viewer)
        )

    @extend_schema(
        request=MailingSerializer, responses={200: MailedSerializer, 201: MailedSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Send a reminder or a message, or with `dry_run` see each recipient's copy."""
        policy.require(self.viewer, Right.SEND_MAIL)
        given = self.given(MailingSerializer)
        letter = mailings.letter_from(self.viewer, given["kind"], given["subject"], given["body"])
        chosen = (
            selected(self.viewer, given, Search),
            selected(self.viewer, given, PeopleSearch, key="people"),
        )
        group = given.get("audience") or GROUPS_OF[given["kind"]][0]
        audience = Target(
            group, *(each.names() if each and each.is_narrow else None for each in chosen)
        )
        if given["test"] and not given["dry_run"]:
            copy = mailings.send_test(self.viewer, letter, audience)
            return Response(MailedSerializer({"count": 1, "preview": [copy]}).data, 201)
        if given["dry_run"]:
            found = mailings.preview(self.viewer, letter, audience)
        else:
            found = mailings.send(self.viewer, letter, audience, given["seen"])
        skipped = {who.identifier: reason for who, reason in found.skipped.items()}
        outcome = {"count": len(found.recipients)} | ({"skipped": skipped} if skipped else {})
        if given["dry_run"]:
            return Response(
                MailedSerializer({**outcome, "preview": found.copies(), "seen": found.seen}).data
            )
        return Response(outcome, 201)


class Retry(ConferenceView):
    serializer_class = MailSerializer

    @extend_schema(request=None)
    def post(self, request: Request, slug: str, mail_id: UUID) -> Response:
        found = get_object_or_404(policy.visible_mail(self.viewer), pk=mail_id)
        return self.one(mailings.retry(self.viewer, found))


class RetryAll(ConferenceView):
    @extend_schema(operation_id="mail_retry_all", request=None, responses=MailedSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Try every failed mail again."""
        return Response({"count": mailings.retry_failed(self.viewer)})


class Stop(ConferenceView):
    @extend_schema(operation_id="mail_stop", request=None, responses=MailedSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Drop the chairs' reminders and messages that have yet to go."""
        return Response({"count": mailings.stop(self.viewer)})


class Template(ConferenceView):
    serializer_class = TemplateSerializer

    def _check(self, kind: str) -> None:
        policy.require(self.viewer, Right.SEND_MAIL)
        if kind not in Mail.Kind.values:
            raise Http404

    def get(self, request: Request, slug: str, kind: str) -> Response:
        """Return the template for one kind of mail, such as invitation, receipt or acceptance."""
        self._check(kind)
        return self.one(letters.template(self.viewer.conference, kind))

    def put(self, request: Request, slug: str, kind: str) -> Response:
        self._check(kind)
        return self.one(mailings.save_template(self.viewer, kind, **self.given()))
