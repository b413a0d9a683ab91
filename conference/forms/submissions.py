from collections.abc import Mapping
from typing import Any

from django import forms

from conference.forms.base import (
    LocalMoment,
    WithDeadlines,
    textarea,
)
from conference.forms.editing import Editing
from conference.forms.settings import WithSettings
from conference.models import Conference, Release
from conference.models.settings import Section, settings_of
from conference.reads import programme
from conference.rules import phases


class ResponseForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    text = textarea("Your response", "Markdown works. The paper’s referees read it.", rows=12)


class CallForm(WithDeadlines, WithSettings):
    settings = settings_of(
        Conference,
        Section.CALL,
        Section.SUBMISSIONS,
        Section.RESPONSES,
        Section.REVISIONS,
        Section.CONFIRMATION,
        Section.FINAL_VERSIONS,
    )


class ExtensionForm(WithDeadlines):
    document = forms.CharField(label="Paper’s number, or a draft’s code", max_length=200)
    phase = forms.ChoiceField(label="Deadline", choices=phases.NAMES)
    until = LocalMoment("Extend it to", "Empty takes an extension back.")


class ReleaseForm(forms.Form):
    kind = forms.ChoiceField(label="What to release", choices=Release.Kind.choices, required=False)
    decision = forms.CharField(label="Only this decision", required=False, widget=forms.Select)
    papers = forms.CharField(
        label="Only these papers", required=False, widget=forms.TextInput({"placeholder": "3, 17"})
    )
    q = forms.CharField(
        label="Only what this search finds",
        required=False,
        widget=forms.SearchInput({"placeholder": "track:theory"}),
    )

    def __init__(self, data: Any, decisions: Mapping[str, str]) -> None:
        super().__init__(data)
        self.fields["decision"].widget.choices = [("", "Any"), *decisions.items()]

    def choice(self) -> dict[str, Any]:
        names = [name.strip() for name in self.cleaned_data["papers"].split(",") if name.strip()]
        return {
            "kind": self.cleaned_data["kind"] or Release.Kind.DECISIONS.value,
            "names": names or None,
            "decision": self.cleaned_data["decision"],
        }


class PublicListForm(Editing, WithSettings):
    settings = settings_of(Conference, Section.PUBLIC_LIST)

    def __init__(self, data: Any, conference: Conference) -> None:
        super().__init__(data, initial=vars(conference))
        self.fields["listed_fields"] = forms.MultipleChoiceField(
            label=self.fields["listed_fields"].label,
            help_text="Never an address, a file, or a field that is for chairs only. The form "
            "tells authors which fields are ticked here, so ask any who answered before.",
            choices=programme.choices(conference),
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
