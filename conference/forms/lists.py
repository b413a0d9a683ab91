from django import forms

from conference.forms.base import checkbox
from conference.forms.editing import Editing
from conference.models import Tag
from conference.services.tags import LONGEST_NAME


class SavedListForm(forms.Form):
    name = forms.CharField(max_length=60)
    is_shared = checkbox("Share it with the committee")


class TagForm(Editing):
    name = forms.CharField(label="Name", max_length=LONGEST_NAME + len("#"))
    colour = forms.ChoiceField(label="Colour", choices=Tag.Colour.choices)
    audience = forms.ChoiceField(
        label="Who sees it",
        choices=Tag.AUDIENCES,
        widget=forms.RadioSelect,
        help_text="A referee sees it on any paper whose title they can read. Authors never do.",
    )
