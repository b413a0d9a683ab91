from django import forms

from conference.forms.base import checkbox
from conference.models import Audience, Question


class QuestionForm(forms.Form):
    kind = forms.ChoiceField(label="Kind", choices=Question.Kind.choices)
    label = forms.CharField(label="Label", max_length=100)
    help = forms.CharField(label="Guidance for referees", max_length=500, required=False)
    audience = forms.ChoiceField(
        label="Who reads the answer", choices=Audience.choices, initial=Audience.COMMITTEE
    )
    weight = forms.FloatField(label="Weight", help_text="For a criterion.", initial=1, min_value=0)
    required = checkbox("An answer is required")


class ExistingQuestionForm(QuestionForm):
    kind = None  # type: ignore[assignment]  # how Django drops an inherited field
    position = forms.IntegerField(label="Position", min_value=0, max_value=1000)
    retired = checkbox("Retired", "It leaves the form. Answers already given stay readable.")
