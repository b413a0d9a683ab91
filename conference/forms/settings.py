"""Form fields made from the settings that a model declares."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, cast

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.functional import lazy
from django.utils.text import capfirst

from conference.forms.base import Lines, LocalMoment, textarea
from conference.models.settings import Section, Setting
from conference.rules import nouns

_LIMITS = {MinValueValidator: "min_value", MaxValueValidator: "max_value"}


def field_for(setting: Setting) -> forms.Field:
    declared = setting.field
    label, help_text = capfirst(str(declared.verbose_name)), str(declared.help_text)
    if isinstance(declared, models.DateTimeField):
        return LocalMoment(label, help_text)
    if isinstance(declared, models.JSONField):
        return Lines(label, help_text, setting.rows)
    if isinstance(declared, models.TextField):
        return textarea(label, help_text, setting.rows, required=not declared.blank)
    if choices := setting.offered or declared.choices:
        return forms.ChoiceField(
            label=label,
            help_text=help_text,
            choices=choices if callable(choices) else _in_its_words(choices),
            required=not declared.blank,
            initial=declared.get_default(),
            widget=forms.RadioSelect if setting.as_buttons else None,
        )
    limits: dict[str, Any] = {
        name: validator.limit_value
        for kind, name in _LIMITS.items()
        for validator in declared.validators
        if isinstance(validator, kind)
    }
    return cast(forms.Field, declared.formfield(**limits))


def _in_its_words(choices: Any) -> list[tuple[Any, Any]]:
    return [(value, lazy(nouns.worded, str)(label)) for value, label in choices]


class WithSettings(forms.Form):
    """A form that has a field for each of `settings`, before those that it declares itself."""

    settings: Iterable[Setting] = ()

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields = {each.name: field_for(each) for each in self.settings} | self.fields
        self.order_fields(self.field_order)

    @property
    def sections(self) -> dict[Section, list[list[forms.BoundField]]]:
        """Each section's lines of fields, with one field on a line or two narrow ones."""
        sections: defaultdict[Section, list[list[forms.BoundField]]] = defaultdict(list)
        has_room = None
        for each in self.settings:
            lines = sections[each.section]
            if each.narrow and lines and lines[-1] is has_room:
                lines[-1].append(self[each.name])
                has_room = None
            else:
                lines.append([self[each.name]])
                has_room = lines[-1] if each.narrow else None
        return dict(sections)
