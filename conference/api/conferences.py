from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import IF_MATCH, ConferenceView, View
from conference.api.settings import WithSettings
from conference.models import Conference, Member
from conference.models.settings import settings_of
from conference.policy import Right
from conference.reads import editions, queries
from conference.services import conferences, invitations, starting
from fairchair.core.errors import InputError
from fairchair.core.numbers import plain
from fairchair.core.options import Options
from fairchair.core.scales import Scale


@extend_schema_field(
    {
        "oneOf": [{"type": "array", "items": {}}, {"type": "string"}, {"type": "object"}],
        "description": 'Its ends, [1, 10]; its steps, [1, 3, 5]; labels, ["poor", "good"] or '
        '{"1": "reject", "6": "accept"}; or "A-D" or "X-Z".',
        "example": [1, 10],
    }
)
class ScaleField(serializers.JSONField):
    def to_representation(self, value: Any) -> Any:
        if any(level.label for level in value.levels) or len(value.levels) == 2:
            return {str(plain(level.value)): level.label for level in value.levels}
        steps = [level.value for level in value.levels] or [value.low, value.high]
        return [plain(step) for step in steps]


class ConferenceSerializer(WithSettings):
    settings = settings_of(Conference)

    slug = serializers.SlugField(max_length=50)
    scale = ScaleField(required=False, allow_null=True)
    lower_is_better = serializers.BooleanField(required=False)
    sigma = serializers.JSONField(required=False, allow_null=True, help_text="A value a step.")
    expertise_scale = ScaleField(required=False, allow_null=True)
    expertise_lower_is_better = serializers.BooleanField(required=False)
    expertise_sigma = serializers.JSONField(required=False, allow_null=True)
    reinterpret = serializers.BooleanField(
        required=False,
        write_only=True,
        help_text="Confirms a change of scale once there are scores.",
    )
    renamed_topics = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        write_only=True,
        help_text="With `topics`: each old name's new one. Default: the respelt ones.",
    )
    is_chair = serializers.BooleanField(read_only=True, help_text="Whether the caller is one.")

    def to_representation(self, member: Member) -> dict[str, Any]:
        conference = member.conference
        scales = Options.of(scale=conference.scale, expertise_scale=conference.expertise_scale)
        derived = scales.to_dict() | {"is_chair": policy.can(member, Right.CONFIGURE)}
        values = {name: getattr(conference, name, derived.get(name)) for name in self.get_fields()}
        return super().to_representation(values)


def _settings(given: Mapping[str, Any], current: Conference) -> dict[str, Any]:
    """Fold each scale's steps, direction and σ into one Scale."""
    settings = dict(given)
    for prefix in ("", "expertise_"):
        name, direction, sigma = (
            f"{prefix}{part}" for part in ("scale", "lower_is_better", "sigma")
        )
        parts = {key: settings.pop(key) for key in (name, direction, sigma) if key in settings}
        if not any(value is not None for value in parts.values()) and sigma not in parts:
            continue
        old: Scale = getattr(current, name)
        if parts.get(name) is None:
            levels = old.levels
            if sigma in parts:
                levels = tuple(replace(level, sigma=None) for level in levels)
            parts[name] = replace(old, lower_is_better=False, levels=levels)
        options = Options.of(**{direction: old.lower_is_better} | parts)
        settings[name] = getattr(options, name)
    return settings


class NewConferenceSerializer(ConferenceSerializer):
    starting_point = serializers.ChoiceField(list(starting.POINTS), required=False, write_only=True)
    copy_of = serializers.SlugField(
        required=False,
        write_only=True,
        help_text="One that the caller chairs: its settings, forms, decisions and letters.",
    )
    with_committee = serializers.BooleanField(
        required=False, write_only=True, help_text="With `copy_of`: invite its committee at once."
    )


class ConferenceList(View):
    serializer_class = ConferenceSerializer

    @extend_schema(operation_id="conferences_list", responses=ConferenceSerializer(many=True))
    def get(self, request: Request) -> Response:
        """List the conferences that the caller is a member of."""
        return self.page_of(policy.memberships(self.user).order_by("conference__slug"))

    @extend_schema(request=NewConferenceSerializer, responses={201: ConferenceSerializer})
    def post(self, request: Request) -> Response:
        """Create a conference, with the caller as its chair."""
        given = self.given(NewConferenceSerializer)
        given = {k: v for k, v in given.items() if k not in ("reinterpret", "renamed_topics")}
        start, invites = self._start_in(given), given.pop("with_committee", False)
        people = queries.committee_list(start) if invites and isinstance(start, Member) else ""
        chair = starting.create(self.user, start, **_settings(given, Conference()))
        if people:
            invitations.invite(chair, people)
        return self.one(chair, 201)

    def _start_in(self, given: dict[str, Any]) -> Member | str:
        point, slug = given.pop("starting_point", ""), given.pop("copy_of", "")
        earlier = policy.chaired_by(self.user).filter(conference__slug=slug).first()
        if slug and (point or earlier is None):
            raise InputError("Name a conference that you chair, or a point.", option="copy_of")
        return earlier or str(point)


class ConferenceDetail(ConferenceView):
    serializer_class = ConferenceSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Return the conference's settings. The answer has an ETag."""
        return self._tagged()

    def _tagged(self) -> Response:
        return self.tagged(self.viewer, editions.of_conference(self.viewer.conference))

    @extend_schema(parameters=[IF_MATCH])
    def patch(self, request: Request, slug: str) -> Response:
        """Change the conference's settings."""
        policy.require(self.viewer, Right.CONFIGURE)
        given = self.given(partial=True)
        if given.pop("slug", slug) != slug:
            raise InputError("The slug is in every link, so it cannot change.", option="slug")
        settings = _settings(given, self.viewer.conference)
        edition = self.edition_asked(editions.of_conference(self.viewer.conference))
        self.viewer.conference = conferences.update(self.viewer, edition=edition, **settings)
        return self._tagged()

    def delete(self, request: Request, slug: str) -> Response:
        """Delete a conference that has no documents."""
        conferences.delete(self.viewer)
        return Response(status=204)
