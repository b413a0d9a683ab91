from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView
from conference.models import AuditEntry


class EntrySerializer(serializers.Serializer[AuditEntry]):
    id = serializers.UUIDField()
    at = serializers.DateTimeField()
    actor = serializers.CharField(source="actor_name")
    action = serializers.CharField()
    document = serializers.CharField(allow_null=True)
    details = serializers.DictField()


class Log(ConferenceView):
    serializer_class = EntrySerializer

    @extend_schema(responses=EntrySerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Who changed what and when, the latest first."""
        return self.page_of(policy.visible_log(self.viewer).select_related("document"))
