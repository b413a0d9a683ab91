import json
from typing import Any

from django import forms

from conference.forms.base import checkbox, textarea
from conference.rules import limits
from scoring.forms.rankings import LARGEST
from scoring.services.wishes import TIE_BREAKS, Wish


class Names(forms.Field):
    """Documents' identifiers, from ticked boxes."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[str]:
        return [name.replace("\0", "") for name in value or ()]


class Pairs(Names):
    """A mapping, of which each input holds one pair as KEY:VALUE. No key has a colon."""

    def clean(self, value: Any) -> list[tuple[str, str]]:
        return [pair.partition(":")[::2] for pair in super().clean(value)]


class PlacesInput(forms.HiddenInput):
    def value_from_datadict(self, data: Any, files: Any, name: str) -> dict[str, str]:
        prefix = f"{name}-"
        return {key.removeprefix(prefix): data[key] for key in data if key.startswith(prefix)}


class Places(forms.Field):
    """A number of places for each decision, from inputs such as `fill-oral`."""

    widget = PlacesInput

    def clean(self, value: Any) -> dict[str, int]:
        number = forms.IntegerField(required=False, min_value=0, max_value=LARGEST)
        return {key: places for key, text in value.items() if (places := number.clean(text))}


class WishForm(forms.Form):
    """A form that carries a chair's wish from the desk, through the preview, to the decision."""

    run = forms.UUIDField(required=False)
    top = forms.IntegerField(required=False, min_value=0, max_value=LARGEST)
    fill = Places()
    decision = forms.CharField(required=False)  # the service knows a file's own words too
    recommended = forms.BooleanField(required=False)
    documents = Names(required=False)
    # A long selection as one field, since a request may have only so many.
    packed = forms.JSONField(required=False)
    rests_on_scores = forms.BooleanField(required=False)
    spares_tracks = forms.BooleanField(required=False)
    reject_rest = checkbox("Reject the other ranked papers")
    tie = forms.ChoiceField(
        label="How should the tie be settled?",
        required=False,
        choices=TIE_BREAKS,
        widget=forms.RadioSelect,
    )
    tie_winners = Names(required=False)
    tie_choices = Pairs(required=False)
    reason = textarea("Reason", "It stays with each decision.", rows=2, longest=limits.REASON.most)

    def clean_packed(self) -> list[str]:
        names = self.cleaned_data["packed"] or []
        if not isinstance(names, list):
            raise forms.ValidationError("The selection is damaged. Make it again.")
        return Names().to_python(map(str, names))

    def clean_tie_choices(self) -> dict[str, str]:
        return {paper: key for key, paper in self.cleaned_data["tie_choices"]}

    def wish(self, listed: list[str]) -> Wish:
        given = {name: value for name, value in self.cleaned_data.items() if name != "run"}
        documents = [*given.pop("documents"), *given.pop("packed"), *listed]
        return Wish(**given, documents=documents)

    @staticmethod
    def pack(wish: Wish) -> str:
        return json.dumps(list(wish.documents))
