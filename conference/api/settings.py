"""Serializer fields made from the settings that a model declares."""

from collections.abc import Iterable
from typing import Any

from django.db import models
from rest_framework import serializers

from conference.api.base import Moment, Strict
from conference.models.settings import Setting


def field_for(setting: Setting) -> "serializers.Field[Any, Any, Any, Any]":
    declared = setting.field
    builder: serializers.ModelSerializer[Any] = serializers.ModelSerializer()
    kind, options = builder.build_standard_field(setting.name, declared)
    if isinstance(declared, models.DateTimeField):
        return Moment(**options)
    if isinstance(declared, models.JSONField):
        described: dict[str, Any] = {"required": False, "help_text": declared.help_text}
        if isinstance(declared.get_default(), list):
            return serializers.ListField(child=serializers.CharField(), **described)
        return serializers.DictField(**described)
    return kind(**options)


class WithSettings(Strict):
    """A serializer that has a field for each of `settings`, beside those it declares itself."""

    settings: Iterable[Setting] = ()

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {each.name: field_for(each) for each in self.settings}
