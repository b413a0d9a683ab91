"""Serializers for a paper's answers to the chair's own fields."""

import json
from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import empty
from rest_framework.utils.html import is_html_input

from conference.api.base import Strict
from conference.reads import paper_answers

_PART = "fields."
ABOUT_FIELDS = "The answered fields that the caller may see, by key. See `submission-fields/`."
_ABOUT_SENDING = (
    "By key; null takes an answer away. One about each author is an object by address. A multipart "
    "request has it as JSON, and a file as the part `fields.KEY` or `fields.KEY.ADDRESS`."
)


@extend_schema_field({"type": "object", "additionalProperties": {}})
class Answers(serializers.Field[Any, Any, Any, Any]):
    """Answers by their fields' keys. The service checks them, as only it knows the form."""

    def get_value(self, dictionary: Mapping[Any, Any]) -> Any:
        given = dictionary.get(self.field_name, empty)
        if not is_html_input(dictionary):
            return given
        parts = {n.removeprefix(_PART): dictionary[n] for n in dictionary if n.startswith(_PART)}
        try:
            found = {} if given is empty else json.loads(given)
            for name, part in parts.items():
                key, _, author = name.partition(".")
                found[key] = found.get(key, {}) | {author: part} if author else part
        except (TypeError, ValueError, AttributeError, RecursionError):
            return None if given is empty else given
        return empty if given is empty and not parts else found

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if not isinstance(data, dict):
            raise serializers.ValidationError("Give an object with an answer for each key.")
        return data

    def to_representation(self, value: Any) -> Any:
        return value


class ShownAnswers(Answers):
    def to_representation(self, value: Any) -> Any:
        return paper_answers.as_json(value)


class WithAnswers(Strict):
    """A serializer with the field `fields`, which it cannot declare as it has that attribute."""

    def get_fields(self) -> dict[str, Any]:
        about = f"{ABOUT_FIELDS} {_ABOUT_SENDING}"
        return super().get_fields() | {"fields": Answers(required=False, help_text=about)}

    def is_known(self, name: str) -> bool:
        return super().is_known(name) or (
            name.startswith(_PART) and is_html_input(self.initial_data)
        )
