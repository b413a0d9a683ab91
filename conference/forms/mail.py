from typing import Any

from django import forms

from conference.forms.base import textarea
from conference.forms.editing import Editing
from conference.reads.recipients import GROUPS, GROUPS_OF


class LetterForm(forms.Form):
    subject = forms.CharField(label="Subject", max_length=200)
    body = textarea("Text", rows=12, required=True)


class MailingForm(LetterForm):
    audience = forms.ChoiceField(label="To")
    field_order = ["audience"]

    def __init__(self, data: Any, kind: str, initial: Any, is_for_some: bool = False) -> None:
        super().__init__(data, initial=initial)
        labels = GROUPS | {"everyone": "All those chosen"} if is_for_some else GROUPS
        self.fields["audience"].choices = {name: labels[name] for name in GROUPS_OF[kind]}  # type: ignore[attr-defined]


class TemplateForm(Editing, LetterForm):
    pass
