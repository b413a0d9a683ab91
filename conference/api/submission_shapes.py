"""Serializers for what authors send and read."""

import json
from collections.abc import Mapping
from typing import Any

from rest_framework import serializers
from rest_framework.fields import empty
from rest_framework.utils.html import is_html_input

from conference.api.answers import ABOUT_FIELDS, Answers, ShownAnswers, WithAnswers
from conference.api.base import Strict
from conference.api.form import SubmissionFieldSerializer
from conference.api.settings import WithSettings
from conference.models import Conference, Release, Submission, Version
from conference.models.settings import settings_of
from conference.reads import authoring
from fairchair.formats.people import Person


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class CallSerializer(WithSettings):
    settings = [each for each in settings_of(Conference) if each.public]

    slug = serializers.CharField()
    tracks = serializers.ListField(child=serializers.CharField(), source="tracks.all")

    submission_fields = SubmissionFieldSerializer(many=True, source="asked_fields")

    def to_representation(self, conference: Conference) -> dict[str, Any]:
        asked = conference.questions.of_papers().filter(retired=False).select_related("track")
        vars(conference)["asked_fields"] = asked
        return super().to_representation(conference)

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for field in fields.values():
            field.required = True  # so that the schema says it is always there
        return fields


class NamedMemberSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    name = serializers.CharField(source="public_name")
    institution = serializers.CharField()


class PersonSerializer(Strict):
    name = serializers.CharField(allow_blank=True)
    email = serializers.CharField(default="", allow_blank=True)
    affiliation = serializers.CharField(default="", allow_blank=True)


class People(serializers.ListField):
    """A list of authors. In a multipart request, it comes as JSON in one field."""

    child = PersonSerializer()

    def get_value(self, dictionary: Mapping[Any, Any]) -> Any:
        given = dictionary.get(self.field_name, empty)
        try:
            return (
                json.loads(given) if is_html_input(dictionary) and isinstance(given, str) else given
            )
        except (ValueError, RecursionError):
            return given

    def to_internal_value(self, data: Any) -> list[Any]:
        return [Person(**person) for person in super().to_internal_value(data)]


class FinalSerializer(WithAnswers):
    version = serializers.IntegerField(required=False, help_text="If stale, the answer is 412.")
    title = serializers.CharField(required=False, allow_blank=True)
    abstract = serializers.CharField(required=False, allow_blank=True)
    authors = People(required=False, help_text="In order. Default: the caller.")
    file = serializers.FileField(required=False, help_text="A PDF.")


class RevisionSerializer(FinalSerializer):
    letter = serializers.CharField(help_text="What has changed, for the referees. Markdown.")


class AuthorsAnswerSerializer(Strict):
    reply_to = serializers.UUIDField()
    text = serializers.CharField(help_text="Markdown.")


class AuthorsCommentSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="comment.pk")
    reply_to = serializers.UUIDField(source="comment.parent_id", allow_null=True)
    author = serializers.CharField(help_text="“The committee” or “You”.")
    at = serializers.DateTimeField(source="comment.at")
    text = serializers.CharField(source="comment.text")


class SavingSerializer(FinalSerializer):
    draft = serializers.BooleanField(default=False)
    track = serializers.CharField(required=False, allow_blank=True, allow_null=True)
    topics = _texts(required=False)
    conflicts = serializers.ListField(
        child=serializers.UUIDField(), required=False, help_text="Each an `id` from `committee/`."
    )


class ResponseSerializer(Strict):
    text = serializers.CharField(allow_blank=True, help_text="Markdown.")
    version = serializers.IntegerField(required=False, help_text="The last `response_version`.")


class ReceiptSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(help_text="For `files/{id}/`.")
    name = serializers.CharField()
    size = serializers.IntegerField()
    pages = serializers.IntegerField()
    sha256 = serializers.CharField()
    is_final = serializers.BooleanField(help_text="Or else it is one for referees to read.")


class ContentSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(source="number")
    title = serializers.CharField()
    abstract = serializers.CharField()
    authors = PersonSerializer(many=True)
    topics = _texts()
    file = ReceiptSerializer(allow_null=True)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            "fields": ShownAnswers(source="shown", help_text=ABOUT_FIELDS)
        }


class VersionSerializer(ContentSerializer):
    kind = serializers.ChoiceField(Version.Kind.choices)
    letter = serializers.CharField(help_text="With a revision.")
    at = serializers.DateTimeField()


class AnswerSerializer(serializers.Serializer[Any]):
    label = serializers.CharField()  # type: ignore[assignment]  # a field here
    value = serializers.CharField()


class ReleasedReviewSerializer(serializers.Serializer[Any]):
    label = serializers.CharField()  # type: ignore[assignment]
    score = serializers.FloatField(allow_null=True)
    expertise = serializers.FloatField(allow_null=True)
    marks = AnswerSerializer(many=True, help_text="The score and the criteria, in words.")
    text = serializers.CharField()
    texts = AnswerSerializer(many=True)


class ReleasedSerializer(serializers.Serializer[Any]):
    document = serializers.CharField(help_text="A draft has a code, until it gets its number.")
    decision = serializers.CharField(allow_null=True)
    summary = serializers.CharField(help_text="The meta-review.")
    reviews = ReleasedReviewSerializer(many=True)


def released(submission: Submission, release: Release | None) -> dict[str, Any]:
    release = release or Release()
    shown = {"decision": release.decision_key or None, "summary": release.summary}
    return shown | {"document": str(submission), "reviews": release.reviews}


class WindowSerializer(serializers.Serializer[Any]):
    is_open = serializers.BooleanField()
    closes = serializers.DateTimeField(allow_null=True)


class SubmissionSerializer(ReleasedSerializer, ContentSerializer):
    state = serializers.ChoiceField(["draft", "submitted", "withdrawn"])
    is_confirmed = serializers.BooleanField(help_text="Its authors have taken their place.")
    track = serializers.CharField(allow_null=True)
    conflicts = NamedMemberSerializer(many=True)
    warnings = _texts()
    phases = serializers.DictField(
        child=WindowSerializer(),
        help_text="Those of submission, response, revision, confirmation and final that apply.",
    )
    response = serializers.CharField()
    response_version = serializers.IntegerField()
    versions = VersionSerializer(many=True)
    comments = AuthorsCommentSerializer(many=True)

    def to_representation(self, submission: Submission) -> dict[str, Any]:
        own = ("state", "is_confirmed", "track", "conflicts", "response", "response_version")
        page = authoring.page_of(submission, submission.versions.all())
        latest, windows = submission.latest, page["windows"].items()
        return super().to_representation(
            {
                **{name: getattr(submission, name) for name in own},
                **released(submission, submission.release),
                **latest.content,
                "number": latest.number,
                "shown": latest.shown,
                "warnings": page["warnings"] + authoring.unsent_mail(submission),
                "phases": {phase: window for phase, window in windows if window.applies},
                "versions": page["versions"],
                "comments": [each for post in page["threads"] for each in (post, *post.replies)],
            }
        )


class ConfirmationSerializer(Strict):
    confirmed = serializers.BooleanField(help_text="False declines, which withdraws the paper.")
    decision = serializers.CharField(default="", help_text="The one that this answers, if checked.")


class ListedAuthorSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    affiliation = serializers.CharField()


class ListedPaperSerializer(serializers.Serializer[Any]):
    """A paper on the public list. Beside its title, it has what the chairs have chosen."""

    document = serializers.CharField()
    title = serializers.CharField()
    authors = ListedAuthorSerializer(many=True, required=False)
    abstract = serializers.CharField(required=False)
    decision = serializers.CharField(required=False)
    decision_label = serializers.CharField(required=False)
    track = serializers.CharField(required=False, allow_null=True)
    topics = _texts(required=False)

    def get_fields(self) -> dict[str, Any]:
        about = "By key. One about each author is a list of `author` and `value`."
        return super().get_fields() | {"fields": Answers(help_text=about)}
