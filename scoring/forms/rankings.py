from django import forms

from conference.forms.base import checkbox
from conference.models import Conference
from fairchair.core.opinion import PIVOTS
from fairchair.core.options import Options
from fairchair.core.planning import DEFAULT_MAX_REVIEWS, HIGHEST_MAX_REVIEWS
from fairchair.core.wording import number
from scoring.rules.labels import METHOD_NAMES

LARGEST = 10**9


def _share(label: str, help_text: str) -> forms.FloatField:
    return forms.FloatField(
        label=label, help_text=help_text, min_value=0, max_value=1, required=False
    )


class OptionsForm(forms.Form):
    """A form that only displays the method's options.

    `Options.of` checks them, as it does for every other caller.
    """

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


class TriageForm(forms.Form):
    percent = forms.FloatField(
        label="Risk, in %", min_value=0, max_value=100, widget=forms.NumberInput({"class": "short"})
    )
    onward = forms.IntegerField(
        label="Reviews for each remaining paper",
        min_value=1,
        max_value=HIGHEST_MAX_REVIEWS,
        widget=forms.NumberInput({"class": "short"}),
    )
    spare_marked = checkbox("Keep all that are marked")
