import re
from typing import Any
from uuid import UUID

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.functional import cached_property
from django.utils.http import quote_etag
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.api.base import CSV, IF_MATCH, PAGING, PAIR_FILTERS, ConferenceView, Strict
from conference.downloads.reviews import reviews_download
from conference.models import Review
from conference.models.answers import Asked
from conference.models.reviews import BUILT_IN
from conference.reads import reading
from conference.rules import deadlines
from conference.rules.review_fields import ReviewField, fields_of
from conference.services import reviews
from fairchair.core.errors import InputError


@extend_schema_field({"oneOf": [{"type": "number"}, {"type": "string"}]})
class NumberOrLabel(serializers.Field[Any, Any, Any, Any]):
    """A score, given as a number or as a label.

    The service checks it, as only it knows the scale.
    """

    def to_internal_value(self, data: Any) -> Any:
        return data

    def to_representation(self, value: Any) -> Any:
        return value


def _only_characters(text: str) -> None:
    if found := re.search(r"[\0\ud800-\udfff]", text):
        raise serializers.ValidationError(f"U+{ord(found[0]):04X} is not allowed.")


class LongText(serializers.CharField):
    """An answer in words. The usual check for surrogates takes a step in Python for each letter."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, **options)
        self.validators = [_only_characters]


def _readers(asked: Asked) -> str:
    return f"For the {asked.audience}." if asked.audience else f"See `{asked.audience_setting}`."


class ReviewSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    document = serializers.CharField(source="document.identifier")
    referee = serializers.SerializerMethodField(help_text="Null where names are withheld.")
    criteria = serializers.DictField(child=serializers.FloatField())
    texts = serializers.SerializerMethodField(help_text="The form's other text fields.")
    left_out_because = serializers.SerializerMethodField(help_text="For chairs.")

    def get_referee(self, review: Review) -> str | None:
        named = policy.may_name_referee(self.context["viewer"], review)
        return review.referee.identifier if named else None

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            name: serializers.FloatField(allow_null=not asked.if_missing)
            if asked.scale
            else serializers.CharField()
            for name, asked in BUILT_IN.items()
        }

    @cached_property
    def _form(self) -> list[ReviewField]:
        return fields_of(self.context["viewer"].conference)

    def get_texts(self, review: Review) -> dict[str, str]:
        readable = reading.readable(self.context["viewer"], review, self._form)
        given = (f for f in readable if f.store == "texts" and f.key in review.texts)
        return {field.key: field.value_in(review.answers) for field in given}

    def get_left_out_because(self, review: Review) -> str | None:
        manages = policy.manages(self.context["viewer"], review.document)
        return review.left_out_because or None if manages else None


class OwnReviewSerializer(Strict):
    id = serializers.UUIDField(read_only=True)
    deadline = serializers.DateTimeField(read_only=True, allow_null=True)
    document = serializers.CharField(read_only=True)
    state = serializers.ChoiceField(Review.State.choices, read_only=True)
    criteria = serializers.DictField(child=NumberOrLabel(allow_null=True), required=False)
    texts = serializers.DictField(child=LongText(), required=False)
    draft = serializers.BooleanField(default=False, help_text="Save without submitting.")
    abstain = serializers.BooleanField(default=False, write_only=True)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            name: NumberOrLabel(required=False, allow_null=True, help_text=_readers(asked))
            if asked.scale
            else LongText(required=False, help_text=_readers(asked))
            for name, asked in BUILT_IN.items()
        }

    def to_representation(self, review: Review) -> dict[str, Any]:
        standing = {
            "id": review.pk,
            "deadline": deadlines.of(review),
            "document": review.document,
            "state": review.state,
            "draft": bool(review.draft),
        }
        return super().to_representation(review.latest_answers | standing)


_FORM = OwnReviewSerializer()  # which keeps no state, and takes a tenth of a save to make


class OwnReviewView(ConferenceView):
    @cached_property
    def review(self) -> Review:
        return policy.own_review(self.viewer, self.kwargs["document"])


class OwnReview(OwnReviewView):
    serializer_class, is_about_one_paper = OwnReviewSerializer, True

    @cached_property
    def review(self) -> Review:
        return policy.review_to_write(self.viewer, self.kwargs["document"])

    def get(self, request: Request, slug: str, document: str) -> Response:
        """Return the caller's own review, as last saved. The answer has an ETag."""
        return self._tagged(self.review)

    @extend_schema(parameters=[IF_MATCH])
    def put(self, request: Request, slug: str, document: str) -> Response:
        """Submit the caller's review, save a draft of it, or abstain.

        With `open_reviewing`, it needs no assignment.
        """
        review, answers = self.review, dict(_FORM.run_validation(request.data))
        save = reviews.save_draft if answers.pop("draft") else reviews.submit
        if answers.pop("abstain"):
            save = reviews.abstain
        review = save(self.viewer, review, answers, version=self._version_asked())
        return self._tagged(review)

    @extend_schema(responses=OwnReviewSerializer)
    def delete(self, request: Request, slug: str, document: str) -> Response:
        """Discard the draft. What was submitted stays."""
        return self._tagged(
            reviews.discard_draft(self.viewer, self.review, {}, version=self._version_asked())
        )

    def _version_asked(self) -> int | None:
        if (edition := self.edition_asked(_edition(self.review))) is None:
            return None
        return self.review.version if edition else -1

    def _tagged(self, review: Review) -> Response:
        edition = quote_etag(_edition(review))
        return Response(_FORM.to_representation(review), headers={"ETag": edition})


def _edition(review: Review) -> str:
    return f"{review.pk.hex[:8]}-{review.version}"


class ReviewFormatSerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(["json", "csv"], default="json")
    texts = serializers.BooleanField(default=True, help_text="False: a CSV of the scores alone.")


class ReviewList(ConferenceView):
    serializer_class = ReviewSerializer

    @extend_schema(
        parameters=[ReviewFormatSerializer, *PAIR_FILTERS, *PAGING],
        responses={200: ReviewSerializer(many=True), **CSV},
    )
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """List every submitted review that the caller may read. A CSV has them all at once."""
        if request.query_params.get("format") == "csv":
            asked = ReviewFormatSerializer(data=request.query_params.dict())
            asked.is_valid(raise_exception=True)
            if request.query_params.keys() & {"document", "referee", "state"}:
                raise InputError("Choose the papers of a CSV with q.", option="format")
            return reviews_download(
                self.viewer, self.search, with_texts=asked.validated_data["texts"]
            )
        found = self.filtered(policy.visible_reviews(self.viewer))
        if request.query_params.get("referee"):  # whose reviews are theirs is a secret of its own
            found = found.filter(pk__in=policy.with_known_referees(self.viewer).values("pk"))
        found = found.select_related("document", "referee")
        return self.page_of(found.order_by("document__sort_key", "document__identifier", "pk"))


class ReasonSerializer(Strict):
    reason = serializers.CharField()


class Exclusion(ConferenceView):
    serializer_class = ReasonSerializer

    def _review(self, review: UUID) -> Review:
        return get_object_or_404(policy.visible_reviews(self.viewer), pk=review)

    @extend_schema(responses={204: None})
    def put(self, request: Request, slug: str, review: UUID) -> Response:
        """Leave a review out of the ranking."""
        reviews.leave_out(self.viewer, self._review(review), self.given()["reason"])
        return Response(status=204)

    def delete(self, request: Request, slug: str, review: UUID) -> Response:
        """Count a review in the ranking again, after it was left out."""
        reviews.count_again(self.viewer, self._review(review))
        return Response(status=204)


class Reopening(ConferenceView):
    def _set(self, review: UUID, is_open: bool) -> Response:
        found = get_object_or_404(policy.managed_reviews(self.viewer), pk=review)
        reviews.reopen(self.viewer, found, is_open)
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, slug: str, review: UUID) -> Response:
        """Let a referee submit a review once more, although its deadline has passed."""
        return self._set(review, True)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, review: UUID) -> Response:
        """Lock a reopened review again."""
        return self._set(review, False)
