"""The forms on which a chair builds the review form and the submission form."""

from typing import Any

from django import forms

from conference.forms.answers import show_only_if
from conference.forms.base import TrackChoice
from conference.forms.editing import Editing
from conference.forms.settings import WithSettings
from conference.models import Audience, Conference, Question
from conference.models.settings import Section, settings_of
from conference.rules import answer_kinds, decision_kinds, question_rules
from conference.rules.paper_fields import questions_of

Stage = Question.Stage
_FOR_GOOD, _FOR_LATER = ("kind", "each_author"), ("position", "retired")
_READERS_OF_A_PAPER = {
    Audience.COMMITTEE.value: "The committee",
    Audience.CHAIRS.value: "Chairs only",
}


class QuestionForm(Editing, WithSettings):
    """A new field of a form, or one that it has. A page shows only what its kind has a use for."""

    def __init__(
        self, data: Any, conference: Conference, form: str, question: Question | None = None
    ) -> None:
        self.question = question
        left_out = _FOR_GOOD if question else _FOR_LATER
        self.settings = [s for s in question_rules.settings_for(form) if s.name not in left_out]
        usual = Question(kind=Question.Kind.TEXT, file_types=question_rules.USUAL_FILE_TYPES)
        super().__init__(data, initial=dict(vars(question or usual)))
        if form == Question.Form.SUBMISSION:
            self._ask_when(conference)
        elif later := {each.name: each.name for each in conference.rounds.all()}:
            self.fields["round"] = forms.ChoiceField(
                label="Only in this round", choices={"": "Any"} | later, required=False
            )
            self.initial["round"] = str(question.round or "") if question else ""
        if question and question.choices:
            self._ask_for_a_new_name(question)
        if not question:
            self.fields["kind"].choices = {k.value: k.label for k in answer_kinds.KINDS[form]}  # type: ignore[attr-defined]
        for name in answer_kinds.ONLY_FOR.keys() & self.fields.keys():
            if not question:
                show_only_if(self.fields[name], {"kind": answer_kinds.ONLY_FOR[name]})
            elif question.kind not in answer_kinds.ONLY_FOR[name]:
                del self.fields[name]
        self.order_fields([name for name in self.fields if name not in _FOR_LATER])

    def _ask_when(self, conference: Conference) -> None:
        own = self.question or Question()
        self.fields["audience"].choices = _READERS_OF_A_PAPER  # type: ignore[attr-defined]
        kinds = [k for k in decision_kinds.kinds_of(conference) if k.outcome == k.Outcome.ACCEPT]
        if len(kinds) > 1:
            self.fields["decisions"] = forms.MultipleChoiceField(
                label="Only after these decisions",
                help_text="Tick none for all.",
                choices={k.key: k.label for k in kinds if not k.retired or k.key in own.decisions},
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
            show_only_if(self.fields["decisions"], {"stage": [Stage.FINAL]})
        if (track := TrackChoice(conference, "Only in this track", "Any")).has_tracks:
            self.fields["track"], self.initial["track"] = track, own.track or ""
        conditions = {
            f"{other.key}:{answer}": f"{other}: {answer or 'ticked'}"
            for other in questions_of(conference).values()
            if other.key == own.if_field or question_rules.can_decide(other, own)
            for answer in other.choices or [""]
        }
        if conditions:
            self.fields["condition"] = forms.ChoiceField(
                label="Only with this answer", choices={"": "Any"} | conditions, required=False
            )
            self.initial["condition"] = own.if_field and f"{own.if_field}:{own.if_answer}"

    def _ask_for_a_new_name(self, question: Question) -> None:
        self.fields["choices"].help_text += " An answer that you take off stays as it was given."
        later = [*self.fields][[*self.fields].index("choices") + 1 :]
        self.fields["rename"] = forms.ChoiceField(
            label="Rename a choice, in the answers too",
            choices={"": "None"} | {each: each for each in question.choices},
            required=False,
        )
        self.fields["new_name"] = forms.CharField(label="Its new name", required=False)
        show_only_if(self.fields["new_name"], {"rename": question.choices})
        self.order_fields([name for name in self.fields if name not in later])

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if "condition" in given:
            given["if_field"], _, given["if_answer"] = given.pop("condition").partition(":")
        if given.get("stage") == Stage.SUBMISSION:
            given["decisions"] = []
        old, new = given.pop("rename", ""), given.pop("new_name", "")
        return given | ({"renamed_choices": {old: new}} if old else {})


class PaperPartsForm(Editing, WithSettings):
    settings = settings_of(Conference, Section.PAPER)
