"""Routes for the review form, the submission form, and their questions."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import ConferenceView, Strict
from conference.api.settings import WithSettings
from conference.models import Conference, Question
from conference.policy import Right
from conference.reads import lacking
from conference.rules import question_rules
from conference.services import presets, questions


def _renamed_choices() -> serializers.DictField:
    return serializers.DictField(
        child=serializers.CharField(),
        required=False,
        write_only=True,
        help_text="Each old name's new one, which the answers follow.",
    )


def _for_a_new_one(given: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if name != "renamed_choices"}


class QuestionSerializer(WithSettings):
    settings = question_rules.settings_for(Question.Form.REVIEW)

    id = serializers.UUIDField(read_only=True)
    key = serializers.CharField(read_only=True, help_text="Its name in `criteria` or `texts`.")
    round = serializers.CharField(required=False, allow_null=True, help_text="Only in this one.")
    renamed_choices = _renamed_choices()


class FormSerializer(Strict):
    preset = serializers.ChoiceField(list(presets.PRESETS), required=False, write_only=True)
    rank_on_criteria = serializers.BooleanField(required=False)
    questions = QuestionSerializer(many=True, read_only=True)

    def to_representation(self, conference: Conference) -> dict[str, Any]:
        weighted = "weights" in conference.ranking_options
        return super().to_representation(
            {"rank_on_criteria": weighted, "questions": conference.questions.of_reviews()}
        )


class Form(ConferenceView):
    serializer_class = FormSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Return the review form's fields beyond score, expertise, text and remarks.

        The scales are settings of the conference.
        """
        return self.one(self.viewer.conference)

    def patch(self, request: Request, slug: str) -> Response:
        """Start from a preset, or choose whether the weighted criteria order the ranking."""
        policy.require(self.viewer, Right.CONFIGURE)
        given = self.given(partial=True)
        with transaction.atomic():
            if "preset" in given:
                presets.apply(self.viewer, given["preset"])
            if "rank_on_criteria" in given:
                questions.rank_on_criteria(self.viewer, given["rank_on_criteria"])
        self.viewer.conference.refresh_from_db()
        return self.one(self.viewer.conference)


class QuestionList(ConferenceView):
    serializer_class = QuestionSerializer

    @extend_schema(responses={201: QuestionSerializer})
    def post(self, request: Request, slug: str) -> Response:
        return self.one(questions.add(self.viewer, **_for_a_new_one(self.given())), 201)


class QuestionDetail(ConferenceView):
    serializer_class = QuestionSerializer

    def patch(self, request: Request, slug: str, question: UUID) -> Response:
        """Change a field. `retired` takes it off the form, and keeps its answers."""
        found = get_object_or_404(self.viewer.conference.questions.of_reviews(), pk=question)
        return self.one(questions.update(self.viewer, found, **self.given(partial=True)))


class SubmissionFieldSerializer(WithSettings):
    settings = question_rules.settings_for(Question.Form.SUBMISSION)

    key = serializers.CharField(
        required=False, help_text="Its name in `fields` and in a search. Default: from the label."
    )
    track = serializers.CharField(required=False, allow_null=True, help_text="Only in this one.")
    decisions = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="A final field: only after these."
    )
    if_field = serializers.CharField(
        required=False, allow_blank=True, help_text="Only if the field with this key is ticked…"
    )
    if_answer = serializers.CharField(
        required=False, allow_blank=True, help_text="…or has this choice."
    )
    renamed_choices = _renamed_choices()


class FieldWithGapsSerializer(SubmissionFieldSerializer):
    lacking = serializers.SerializerMethodField(
        help_text="How many documents that the caller manages lack it. `lacks:KEY` finds them."
    )

    def get_lacking(self, question: Question) -> int:
        if "lacking" not in self.context:
            self.context["lacking"] = lacking.by_field(self.context["viewer"])
        return len(self.context["lacking"].get(question.key, ()))


class SubmissionFields(ConferenceView):
    serializer_class = FieldWithGapsSerializer

    @extend_schema(
        operation_id="submission_fields_list", responses=FieldWithGapsSerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        """List the submission form's own fields. Authors find them in `call/`."""
        return self.page_of(self.viewer.conference.questions.of_papers().select_related("track"))

    @extend_schema(responses={201: FieldWithGapsSerializer})
    def post(self, request: Request, slug: str) -> Response:
        policy.require(self.viewer, Right.CONFIGURE)
        given = _for_a_new_one(self.given())
        return self.one(questions.add(self.viewer, form=Question.Form.SUBMISSION, **given), 201)


class SubmissionField(ConferenceView):
    serializer_class = FieldWithGapsSerializer

    def patch(self, request: Request, slug: str, key: str) -> Response:
        """Change a field. `retired` takes it off the form, and keeps its answers."""
        found = get_object_or_404(self.viewer.conference.questions.of_papers(), key=key)
        policy.require(self.viewer, Right.CONFIGURE)
        return self.one(questions.update(self.viewer, found, **self.given(partial=True)))
