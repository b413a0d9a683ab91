from collections.abc import Mapping
from functools import partial
from typing import Any

from django import forms

from conference.forms.answers import input_for
from conference.forms.base import checkbox, textarea
from conference.forms.editing import Editing
from conference.models import Audience, Conference, Review
from conference.rules import limits, review_terms
from conference.rules.review_fields import ReviewField, fields_of, for_paper
from fairchair.core.errors import InputError
from fairchair.core.wording import number

_READERS = {
    Audience.AUTHORS.value: "Authors will see this.",
    Audience.COMMITTEE.value: "Authors never see this.",
    Audience.CHAIRS.value: "Only chairs see this.",
}


def _input_for(field: ReviewField, review: Review) -> forms.Field:
    """Make a box for text, buttons for a scale of few steps, and otherwise a box for a number."""
    label, scale = field.asked.prompt or field.label, field.scale
    if field.question and scale is None:
        earlier = map(field.value_in, (review.answers, review.latest_answers))
        return input_for(field.question, label, _READERS[field.audience], *earlier)
    note = f"{field.question.help} " if field.question else ""
    note += _READERS[field.audience]
    if scale is None:
        longest = limits.ANSWER.beside(
            *map(field.value_in, (review.answers, review.latest_answers))
        )
        checks = [partial(_check, field, review)]
        return textarea(label, note, field.asked.rows, longest, validators=checks)
    best = scale.label_of(scale.low if scale.lower_is_better else scale.high)
    is_plain = len(best) > 2 and best[0].isalpha()  # such as "strong accept", but not "A"
    help_text = note if is_plain else f"{best[0].upper()}{best[1:]} is {field.asked.best}. {note}"
    given, steps = field.value_in(review.latest_answers), [step.value for step in scale.choices]
    if not steps or given not in (None, *steps) or (field.decimals and not scale.levels):
        return forms.FloatField(
            label=label,
            help_text=f"From {scale}. {help_text}",
            required=False,
            min_value=scale.low,
            max_value=scale.high,
            validators=[partial(_check, field, review)],
        )
    choices = [(number(step), scale.label_of(step)) for step in steps]
    return forms.ChoiceField(
        label=label,
        help_text=help_text,
        required=False,
        choices=choices
        if field.key == "score" and not field.question
        else [*choices, ("", "Not stated")],
        widget=forms.RadioSelect({"class": "steps"}),
    )


def _check(field: ReviewField, review: Review, value: Any) -> None:
    """Refuse in the form what the service would, so that an autosave keeps the other fields."""
    if not field.scale or field.scale.low <= value <= field.scale.high:  # or Django has said so
        try:
            field.read(value, review.answers, review.latest_answers)
        except InputError as error:
            raise forms.ValidationError(error.cause) from None


class ReviewForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, conference: Conference, review: Review) -> None:
        super().__init__(data, initial={"version": review.version})
        fields = for_paper(fields_of(conference), review.document)
        every = {f"q{f.question.pk.hex}" if f.question else f.key: f for f in fields}
        self.initial["seen"] = review_terms.mark(list(every.values()))
        # A field retired while this page was open may hold words already.
        self.asked = {n: f for n, f in every.items() if f.is_asked or n in self.data}
        for name, field in self.asked.items():
            self.fields[name] = _input_for(field, review)
            vars(self.fields[name])["is_the_chairs"] = bool(field.question)
            self.initial[name] = field.text_in(review.latest_answers)

    def answers(self) -> dict[str, Any]:
        """Return the valid answers. A field that the page did not have keeps its saved one."""
        answers: dict[str, Any] = {}
        for name, field in self.asked.items():
            if name in self.data and name in self.cleaned_data:
                field.put(answers, self.cleaned_data[name])
        return answers

    def refuse(self, error: InputError) -> None:
        if isinstance(error, review_terms.ChangedTermsError):  # which the page now shows
            self.data = dict(self.data.items()) | {"seen": self.initial["seen"]}
            self.add_error(None, f"Not saved yet. {error} Check your answers, and save again.")
            return
        names = {field.key: name for name, field in self.asked.items()}
        self.add_error(names.get(error.option), str(error))


class QuickForm(ReviewForm):
    """The review form, with a button for each step of the score that submits it at once."""

    @property
    def steps(self) -> list[tuple[str, str, str]]:
        """Each step of the score with its label and its key: its own digit, or else its place."""
        choices = list(getattr(self.fields["score"], "choices", ()))
        values, digits = [value for value, _ in choices], [*"1234567890"]
        is_own = {*values} <= {*digits, "10"} and all(value == label for value, label in choices)
        own = ["0" * ("0" not in values) if value == "10" else value for value in values]
        keys = own if is_own else [*digits, *[""] * len(choices)]
        return [(value, label, key) for (value, label), key in zip(choices, keys, strict=False)]

    @property
    def needed(self) -> list[forms.BoundField]:
        return [
            self[n] for n, field in self.asked.items() if field.question and field.question.required
        ]

    @property
    def optional(self) -> list[forms.BoundField]:
        shown = {"score", *(field.name for field in self.needed)}
        return [self[name] for name in self.asked if name not in shown]

    def has_changed(self) -> bool:
        return any(name in self.data for name in self.changed_data if name in self.asked)


class ReasonForm(forms.Form):
    reason = textarea(
        "Reason", "It goes into the log.", rows=2, longest=limits.REASON.most, required=True
    )


class DeclineForm(forms.Form):
    reason = forms.CharField(required=False)


class SubreviewerForm(forms.Form):
    email = forms.EmailField(max_length=254)
    name = forms.CharField(max_length=200, required=False)


class FilledForms(forms.Form):
    file = forms.FileField(label="The filled-in file")
    replace_newer = checkbox(
        "Let the file replace reviews that I have changed here since the download"
    )


READERS = {
    Audience.COMMITTEE.value: "The committee: all who can read the reviews",
    Audience.CHAIRS.value: "Chairs only, and whoever begins the thread",
    Audience.AUTHORS.value: "The authors too, at once and without your name",
}
SIGNED = "The authors too, at once and with your name, as their shepherd"


class CommentForm(forms.Form):
    reply_to = forms.UUIDField(required=False, widget=forms.HiddenInput)
    text = textarea("Comment", "Markdown works.", required=True)

    def __init__(self, data: Any, readers: Mapping[str, str]) -> None:
        super().__init__(data)
        self.fields["audience"] = forms.ChoiceField(
            label="Who will read it",
            choices=dict(readers),
            initial=next(iter(readers)),
            required=False,
            widget=forms.RadioSelect,
        )


class AuthorsAnswerForm(forms.Form):
    reply_to = CommentForm.base_fields["reply_to"]
    text = textarea("Your answer", "The committee reads it. Markdown works.", required=True)


class OwnCommentForm(Editing):
    text = CommentForm.base_fields["text"]


class MetaReviewForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    recommendation = forms.CharField(
        label="Recommendation",
        help_text="The authors never see it. A chair decides.",
        max_length=200,
        required=False,
    )
    text = textarea(
        "Summary",
        "Meant for the authors. For a revision, list the changes that it needs. Markdown works.",
        rows=12,
    )

    def __init__(self, data: Any, choices: Mapping[str, str] | None, **options: Any) -> None:
        """`choices` are the decisions that the writer can recommend, if they may."""
        super().__init__(data, **options)
        if choices is None:
            del self.fields["recommendation"]
        else:
            # One in other words stays, as does one that the conference has stopped giving.
            own = filter(None, [self.initial.get("recommendation"), self["recommendation"].data])
            listed = {"": "None yet", **choices} | {t: t for t in own if t not in choices}
            self.fields["recommendation"].widget = forms.Select(choices=list(listed.items()))
