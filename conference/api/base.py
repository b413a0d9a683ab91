"""The base views and serializers that REST routes share."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, TypeVar, cast

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.functional import cached_property
from django.utils.http import parse_etags, quote_etag
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from conference import policy
from conference.models import Document, Member, Review, User
from conference.reads.paging import pageable
from conference.reads.search import Search
from conference.reads.search.evaluation import Searching
from conference.services.locks import after_operations
from fairchair.core.decisions import key_of
from fairchair.core.errors import InputError

S = TypeVar("S", bound=Searching)
CSV: dict[Any, Any] = {(200, "text/csv"): OpenApiTypes.STR}
PDF = {(200, "application/pdf"): OpenApiTypes.BINARY}
ZIP = {(200, "application/zip"): OpenApiTypes.BINARY}
SEARCH = OpenApiParameter("q", description="A search for documents, such as `re:me dec:none`.")
# For a list that can also be a file, which the schema would not take for a list.
PAGING = [OpenApiParameter("limit", int), OpenApiParameter("offset", int)]
IF_MATCH = OpenApiParameter("If-Match", location="header", description="A stale ETag gets 412.")


class Strict(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        """Refuse an unknown field: a misspelt setting must not pass for saved."""
        if isinstance(data, Mapping) and (unknown := [n for n in data if not self.is_known(n)]):
            raise serializers.ValidationError(
                {name: ["There is no such field."] for name in unknown}
            )
        return super().to_internal_value(data)

    def is_known(self, name: str) -> bool:
        return name in self.fields


class Moment(serializers.DateTimeField):
    """A time that must say its offset: a deadline read in the wrong zone is hours out."""

    def enforce_timezone(self, value: datetime) -> datetime:
        if value.tzinfo is None or not 2000 <= value.year < 3000:
            raise serializers.ValidationError("Write it with its offset: 2030-05-01T23:59-12:00.")
        return super().enforce_timezone(value)


class DecisionKey(serializers.CharField):
    """A decision, given by its key."""

    def to_representation(self, value: Any) -> str:
        return key_of(value)


class SelectionSerializer(Strict):
    """A body that names documents, by a search or one by one."""

    q = serializers.CharField(required=False, allow_blank=True, help_text="A search. Empty is all.")
    documents = serializers.ListField(child=serializers.CharField(), required=False)


def selected(viewer: Member, given: dict[str, Any], kind: type[S], *, key: str = "q") -> S | None:
    """Take a selection out of a validated body, if it has one."""
    text, names = given.pop(key, None), given.pop(kind.ticks, None)
    if None not in (text, names):
        raise InputError(f"Give either {key} or {kind.ticks}.", option=key)
    return None if text is None and names is None else kind(viewer, text or "", names)


class PairFilterSerializer(serializers.Serializer[Any]):
    document = serializers.CharField(required=False)
    referee = serializers.CharField(required=False, help_text="Their identifier.")
    state = serializers.ChoiceField(Review.State.choices, required=False, help_text="Of a review.")


PAIR_FILTERS: list[Any] = [SEARCH, PairFilterSerializer]


class View(GenericAPIView[Any]):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def given(
        self, serializer: type[serializers.Serializer[Any]] | None = None, **options: Any
    ) -> dict[str, Any]:
        """Validate the request's body."""
        checked = (serializer or self.get_serializer)(data=self.request.data, **options)
        checked.is_valid(raise_exception=True)
        return dict(checked.validated_data)

    def one(self, instance: Any, status: int = 200) -> Response:
        return Response(self.get_serializer(instance).data, status)

    def edition_asked(self, current: str) -> str | None:
        """Return the edition that If-Match names: None for any, and "" for one that has gone."""
        header = self.request.headers.get("If-Match", "*")
        tags = [tag.removeprefix("W/") for tag in parse_etags(header)]  # a proxy may weaken a tag
        return None if tags == ["*"] else current * (quote_etag(current) in tags)

    def tagged(self, instance: Any, edition: str) -> Response:
        return Response(self.get_serializer(instance).data, headers={"ETag": quote_etag(edition)})

    def page_of(self, rows: QuerySet[Any] | list[Any]) -> Response:
        page = self.paginate_queryset(pageable(rows))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class ConferenceView(View):
    """A route inside one conference, which does not exist for those who are not its members."""

    is_about_one_paper = False  # or else a write waits until an operation is saved

    @cached_property
    def viewer(self) -> Member:
        return policy.membership(self.user, self.kwargs["slug"])

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        viewer = self.viewer  # an outsider gets 404 before the body is even looked at
        if request.method not in SAFE_METHODS and not self.is_about_one_paper:
            self.viewer = after_operations(viewer)

    def get_serializer_context(self) -> dict[str, Any]:
        if getattr(self, "swagger_fake_view", False):
            return {}
        return {**super().get_serializer_context(), "viewer": self.viewer}

    @cached_property
    def document(self) -> Document:
        documents = policy.visible_documents(self.viewer)
        return get_object_or_404(documents, identifier=self.kwargs["document"])

    @cached_property
    def search(self) -> Search:
        return Search(self.viewer, self.request.query_params.get("q", ""))

    def filtered(self, rows: QuerySet[Any], referee: str = "referee") -> QuerySet[Any]:
        """Narrow a list of pairs by `q`, `document`, `referee` and a review's `state`."""
        asked = PairFilterSerializer(data=self.request.query_params.dict())
        asked.is_valid(raise_exception=True)
        lookups = {"document": "document__identifier", "referee": f"{referee}__identifier"}
        if "state" in asked.validated_data and rows.model is not Review:
            raise serializers.ValidationError({"state": ["Only a review has a state."]})
        given = {lookups.get(name, name): value for name, value in asked.validated_data.items()}
        return self.search.among(rows, "document").filter(**given)
