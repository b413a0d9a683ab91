"""Routes for the decisions that a chair names."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView
from conference.api.settings import WithSettings
from conference.models import DecisionKind
from conference.models.settings import settings_of
from conference.policy import Right
from conference.rules.decision_kinds import kinds_of
from conference.services import decision_kinds


class DecisionKindSerializer(WithSettings):
    settings = settings_of(DecisionKind)

    key = serializers.CharField(
        required=False, help_text="What `decision` takes and gives. Default: from the label."
    )


class DecisionKinds(ConferenceView):
    serializer_class = DecisionKindSerializer

    @extend_schema(operation_id="decision_kinds_list", responses=DecisionKindSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the decisions from best to worst, with accept, waitlist and reject among them."""
        return self.page_of(kinds_of(self.viewer.conference))

    @extend_schema(responses={201: DecisionKindSerializer})
    def post(self, request: Request, slug: str) -> Response:
        policy.require(self.viewer, Right.CONFIGURE)
        return self.one(decision_kinds.add(self.viewer, **self.given()), 201)


class DecisionKindDetail(ConferenceView):
    serializer_class = DecisionKindSerializer

    def patch(self, request: Request, slug: str, key: str) -> Response:
        """Change a decision, apart from its key and its outcome. Papers keep a `retired` one."""
        policy.require(self.viewer, Right.CONFIGURE)
        return self.one(decision_kinds.update(self.viewer, key, **self.given(partial=True)))
