import json
from typing import Any

from django import forms

from conference.forms.base import checkbox, textarea
from conference.models import Conference, Document
from fairchair.core.assignment import OBJECTIVES
from fairchair.core.opinion import PIVOTS
from fairchair.core.options import Options
from fairchair.core.planning import DEFAULT_MAX_REVIEWS, HIGHEST_MAX_REVIEWS
from fairchair.core.wording import number
from scoring.labels import METHOD_NAMES
from scoring.models import Proposal
from scoring.services.decisions import TIE_BREAKS, Wish

LARGEST = 10**9


def _share(label: str, help_text: str) -> forms.FloatField:
    return forms.FloatField(
        label=label, help_text=help_text, min_value=0, max_value=1, required=False
    )


class OptionsForm(forms.Form):
    """Draws the method's options. `Options.of` checks them, as it does for every other caller."""

    method = forms.ChoiceField(label="Order by", choices=METHOD_NAMES, required=False)
    accept = forms.IntegerField(label="Accept", min_value=0, required=False)
    alpha = _share("Leniency correction, α", "0 corrects nothing, 1 corrects in full.")
    solution = forms.ChoiceField(
        label="Leniency solution", choices={"exact": "Exact", "ranked": "Ranked"}, required=False
    )
    prune = forms.IntegerField(
        label="Prune below",
        help_text="Learn leniency only from this many reviews up.",
        min_value=0,
        required=False,
    )
    transform = forms.ChoiceField(label="Opinion transform", required=False)
    gamma = _share("Low expertise, γ", "Flag papers whose combined expertise is at most this.")
    break_ties = forms.IntegerField(
        label="Break ties by lot", help_text="Any number, as the seed.", min_value=0, required=False
    )
    weights = forms.CharField(label="Rank on criteria", required=False)

    def __init__(self, conference: Conference, options: Options) -> None:
        weights = ", ".join(f"{name}={number(weight)}" for name, weight in options.weights)
        super().__init__(initial=vars(options) | {"weights": weights})
        transforms = dict.fromkeys([*PIVOTS, str(options.transform)])
        self.fields["transform"].widget.choices = [(name, name.capitalize()) for name in transforms]
        if conference.criteria or weights:
            example = ", ".join(f"{name}=1" for name in conference.criteria)
            self.fields["weights"].help_text = f"Name one, or weigh several: {example}"
        else:
            del self.fields["weights"]

    @property
    def advanced(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ("method", "accept")]


class PlanForm(forms.Form):
    budget = forms.IntegerField(label="Extra reviews to spend", min_value=0, max_value=LARGEST)
    max_reviews = forms.IntegerField(
        label="Most reviews for one paper",
        initial=DEFAULT_MAX_REVIEWS,
        min_value=1,
        max_value=HIGHEST_MAX_REVIEWS,
    )


class Names(forms.Field):
    """Documents' identifiers, from ticked boxes."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[str]:
        return [name.replace("\0", "") for name in value or ()]


class WishForm(forms.Form):
    """Carries a chair's wish from the desk, through the preview, to the decision."""

    run = forms.UUIDField(required=False)
    top = forms.IntegerField(required=False, min_value=0, max_value=LARGEST)
    decision = forms.ChoiceField(required=False, choices=Document.DECISIONS)
    documents = Names(required=False)
    # A long selection as one field, since a request may have only so many.
    packed = forms.JSONField(required=False)
    reject_rest = checkbox("Reject the other ranked papers")
    tie = forms.ChoiceField(
        label="How should the tie be settled?",
        required=False,
        choices=TIE_BREAKS,
        widget=forms.RadioSelect,
    )
    tie_winners = Names(required=False)
    reason = textarea("Reason", "It stays with each decision.", rows=2)

    def clean_packed(self) -> list[str]:
        names = self.cleaned_data["packed"] or []
        if not isinstance(names, list):
            raise forms.ValidationError("The selection is damaged. Make it again.")
        return Names().to_python(map(str, names))

    def wish(self, listed: list[str]) -> Wish:
        given = {name: value for name, value in self.cleaned_data.items() if name != "run"}
        documents = [*given.pop("documents"), *given.pop("packed"), *listed]
        return Wish(**given, documents=documents)

    @staticmethod
    def pack(wish: Wish) -> str:
        return json.dumps(list(wish.documents))


class ProposalForm(forms.Form):
    purpose = forms.ChoiceField(choices=Proposal.Purpose.choices)
    objective = forms.ChoiceField(required=False, choices=[(name, name) for name in OBJECTIVES])
    budget = forms.IntegerField(required=False, min_value=0, max_value=LARGEST)
    max_reviews = forms.IntegerField(required=False, min_value=1, max_value=HIGHEST_MAX_REVIEWS)
    referee = forms.CharField(required=False)
