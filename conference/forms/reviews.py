from typing import Any

from django import forms

from conference.forms.base import textarea
from conference.models import Conference, Review
from fairchair.core.scales import Scale
from fairchair.core.wording import number


def scale_field(
    label: str, scale: Scale, given: float | None, *, decimals: bool, hint: str, blank: str = ""
) -> forms.Field:
    """Buttons where the scale has few steps, and otherwise a box for a number."""
    steps = scale.choices
    best = scale.label_of(scale.low if scale.lower_is_better else scale.high)
    help_text = f"{best} is {hint}."
    off_the_steps = given is not None and given not in [step.value for step in steps]
    if not steps or off_the_steps or (decimals and not scale.levels):
        return forms.FloatField(
            label=label,
            help_text=f"From {scale}; {help_text}",
            required=False,
            min_value=scale.low,
            max_value=scale.high,
        )
    choices = [(number(step.value), scale.label_of(step.value)) for step in steps]
    return forms.ChoiceField(
        label=label,
        help_text=help_text,
        required=False,
        choices=[*choices, ("", blank)] if blank else choices,
        widget=forms.RadioSelect({"class": "steps"}),
    )


class ReviewForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    text = textarea("Review", "Written for the authors.", rows=12)
    confidential = textarea("Remarks for the committee", "Authors never see these.")

    def __init__(self, data: Any, conference: Conference, review: Review) -> None:
        answers = review.latest_answers
        numbers = {
            n: "" if answers[n] is None else number(answers[n]) for n in ("score", "expertise")
        }
        super().__init__(data, initial=answers | numbers | {"version": review.version})
        self.fields["score"] = scale_field(
            "Score",
            conference.scale,
            answers["score"],
            decimals=conference.decimal_scores,
            hint="the best",
        )
        self.fields["expertise"] = scale_field(
            "Your expertise",
            conference.expertise_scale,
            answers["expertise"],
            decimals=conference.decimal_scores,
            hint="the most expert",
            blank="Not stated",
        )
        self.order_fields(["score", "expertise"])


class ReasonForm(forms.Form):
    reason = textarea("Reason", "It goes into the log.", rows=2, required=True)
