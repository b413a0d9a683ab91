from django import forms

from scoring.forms.decisions import Names
from scoring.models import Meeting
from scoring.services.meetings import LONGEST_ITEM


class StartForm(forms.Form):
    packed = forms.JSONField(widget=forms.HiddenInput, required=False)
    minutes = forms.IntegerField(
        label="Minutes for each paper",
        help_text="Empty for no timer. You can set one at any time.",
        min_value=1,
        max_value=LONGEST_ITEM,
        required=False,
    )

    def clean_packed(self) -> list[str]:
        names = self.cleaned_data["packed"]
        return Names().to_python(map(str, names if isinstance(names, list) else ()))


class SteeringForm(forms.Form):
    item = forms.IntegerField(required=False)
    seen = forms.IntegerField(required=False)
    is_shown = forms.NullBooleanField(required=False)
    voting = forms.ChoiceField(choices=Meeting.Voting.choices, required=False)
    minutes = forms.IntegerField(required=False)
