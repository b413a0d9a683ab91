from typing import Any

from django import forms

from conference.forms.base import checkbox, textarea
from conference.models import Audience, Conference, Question, Review
from fairchair.core.errors import InputError
from fairchair.core.scales import Scale
from fairchair.core.wording import number


def scale_field(
    label: str, scale: Scale, given: float | None, *, decimals: bool, hint: str, blank: str = ""
) -> forms.Field:
    """Buttons where the scale has few steps, and otherwise a box for a number."""
    steps = scale.choices
    best = scale.label_of(scale.low if scale.lower_is_better else scale.high)
    help_text = f"{best[0].upper()}{best[1:]} is {hint}."
    off_the_steps = given is not None and given not in [step.value for step in steps]
    if not steps or off_the_steps or (decimals and not scale.levels):
        return forms.FloatField(
            label=label,
            help_text=f"From {scale}. {help_text}",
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


_READERS = {
    Audience.AUTHORS.value: "Authors will see this.",
    Audience.COMMITTEE.value: "Authors never see this.",
    Audience.CHAIRS.value: "Only chairs see this.",
}


class ReviewForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, conference: Conference, review: Review) -> None:
        super().__init__(data, initial={"version": review.version})
        self.conference, self.given = conference, review.latest_answers
        every = {f"q{question.pk.hex}": question for question in conference.questions.all()}
        # A field retired while this page was open may hold words already.
        self.questions = {n: q for n, q in every.items() if not q.retired or n in self.data}
        self._add_scale("score", "Score", self.given["score"], _READERS[conference.score_audience])
        self._add_scale(
            "expertise",
            "Your expertise",
            self.given["expertise"],
            _READERS[conference.expertise_audience],
        )
        self._add_questions(Question.Kind.CRITERION)
        self._add_text("text", "Review", self.given["text"], _READERS[Audience.AUTHORS], rows=12)
        self._add_questions(Question.Kind.TEXT)
        self._add_text(
            "confidential",
            "Remarks for the committee",
            self.given["confidential"],
            _READERS[Audience.COMMITTEE],
        )

    def _add_scale(self, name: str, label: str, value: float | None, note: str) -> None:
        is_expertise = name == "expertise"
        field = scale_field(
            label,
            self.conference.expertise_scale if is_expertise else self.conference.scale,
            value,
            decimals=self.conference.decimal_scores,
            hint="the most expert" if is_expertise else "the best",
            blank="" if name == "score" else "Not stated",
        )
        field.help_text = f"{field.help_text} {note}"
        self.fields[name], self.initial[name] = field, "" if value is None else number(value)

    def _add_text(self, name: str, label: str, value: str, note: str, rows: int = 4) -> None:
        self.fields[name], self.initial[name] = textarea(label, note, rows), value

    def _add_questions(self, kind: str) -> None:
        for name, question in self.questions.items():
            value = self.given[question.store].get(question.key)
            label = question.label + " (required)" * question.required
            note = f"{question.help} {_READERS[question.audience]}"
            if question.kind == kind == Question.Kind.CRITERION:
                self._add_scale(name, label, value, note)
            elif question.kind == kind:
                self._add_text(name, label, value or "", note)

    def answers(self) -> dict[str, Any]:
        """The fields that are valid. One that the page did not have keeps its saved answer."""
        sent = {name: value for name, value in self.cleaned_data.items() if name in self.data}
        answers = {name: sent[name] for name in Review.ANSWERS if name in sent}
        for name in self.questions.keys() & sent.keys():
            question = self.questions[name]
            answers.setdefault(question.store, {})[question.key] = sent[name]
        return answers

    def refuse(self, error: InputError) -> None:
        names = {question.key: name for name, question in self.questions.items()}
        name = names.get(error.option, error.option)
        self.add_error(name if name in self.fields else None, str(error))


class ReasonForm(forms.Form):
    reason = textarea("Reason", "It goes into the log.", rows=2, required=True)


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


class CommentForm(forms.Form):
    reply_to = forms.UUIDField(required=False, widget=forms.HiddenInput)
    text = textarea("Comment", "Markdown works.", required=True)


class MetaReviewForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    recommendation = forms.CharField(label="Recommendation", max_length=200, required=False)
    text = textarea("Summary", "Meant for the authors. Markdown works.", rows=12)
