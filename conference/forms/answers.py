"""Inputs for the chair's own fields: one for each kind of question, and a form that has them."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from django import forms
from django.urls import reverse

from conference.forms.base import Text
from conference.forms.editing import Editing
from conference.models import Audience, Conference, Question
from conference.reads.paper_answers import Shown
from conference.rules import answer_kinds, limits, staleness
from conference.rules.paper_fields import Slot, handle_of, questions_of
from fairchair.core.errors import InputError
from fairchair.core.wording import counted, listed
from fairchair.formats.people import Person

Kind = Question.Kind
MOST_BUTTONS = 6  # for one choice; more go into a menu


def input_for(question: Question, label: str, note: str, *earlier: Any) -> forms.Field:
    """Make the input for a question, which checks an answer as the service will."""
    notes = [question.help, _limits_of(question), note]
    field = _INPUTS[question.kind](question, [each for each in earlier if each])
    field.label, field.help_text, field.required = label, " ".join(filter(None, notes)), False
    if question.kind != Kind.FILE:
        field.validators.append(partial(_check, question, earlier))
    vars(field)["is_the_chairs"] = True  # so its words are shown as they were typed
    return field


def _check(question: Question, earlier: Sequence[Any], value: Any) -> None:
    try:
        answer_kinds.read(question, value, *earlier, option="")
    except InputError as error:
        raise forms.ValidationError(error.cause) from None


def _limits_of(question: Question) -> str:
    if question.kind == Kind.FILE:
        endings = listed([f".{each}" for each in question.file_types], 12).replace(" and ", " or ")
        return f"A {endings} file of up to {question.file_megabytes} MB."
    return f"Up to {counted(question.word_limit, 'word')}." if question.word_limit else ""


def _text(question: Question, earlier: list[Any]) -> forms.Field:
    is_long = question.kind == Kind.TEXT
    attributes = {
        "data-longest": (limits.ANSWER if is_long else limits.LINE).beside(*earlier),
        "data-most-words": question.word_limit or False,
    }
    return Text(
        widget=forms.Textarea(attributes | {"rows": 4}) if is_long else forms.TextInput(attributes)
    )


class _Choice(forms.ChoiceField):
    """A choice. A page may be older than its name."""

    def __init__(self, question: Question, earlier: list[Any]) -> None:
        kept = [c for each in earlier for c in (each if isinstance(each, list) else [each])]
        choices, self.question = {each: each for each in [*question.choices, *kept]}, question
        if question.kind == Kind.CHOICES:
            super().__init__(choices=choices, widget=forms.CheckboxSelectMultiple)
        elif question.required and len(choices) <= MOST_BUTTONS:
            super().__init__(choices=choices, widget=forms.RadioSelect({"class": "steps"}))
        else:
            super().__init__(choices={"": "Not stated"} | choices)

    def to_python(self, value: Any) -> Any:
        return answer_kinds.now(self.question, super().to_python(value))


class _Choices(_Choice, forms.MultipleChoiceField):
    pass


def _file(question: Question, earlier: list[Any]) -> forms.Field:
    endings = ",".join(f".{each.rpartition('.')[2]}" for each in question.file_types)
    widget = forms.ClearableFileInput(
        {"accept": endings, "hx-preserve": True, "data-megabytes": question.file_megabytes}
    )
    widget.template_name = "forms/file.html"
    return forms.FileField(widget=widget, required=False)


_INPUTS: dict[str, Callable[[Question, list[Any]], forms.Field]] = {
    Kind.LINE: _text,
    Kind.TEXT: _text,
    Kind.CHOICE: _Choice,
    Kind.CHOICES: _Choices,
    Kind.CHECKBOX: lambda *_: forms.BooleanField(required=False),
    Kind.NUMBER: lambda *_: forms.FloatField(),
    Kind.LINK: lambda *_: Text(widget=forms.URLInput({"placeholder": "https://"})),
    Kind.FILE: _file,
}


def show_only_if(field: forms.Field, conditions: Mapping[str, Iterable[str]]) -> None:
    """Have a page hide a field unless each of these other inputs has one of these values."""
    if conditions:
        field.widget.attrs["data-only-if"] = json.dumps({k: [*v] for k, v in conditions.items()})


class Kept(NamedTuple):
    """The file that a field has already."""

    name: str
    url: str


def mark_of(person: Person) -> str:
    """Name an author's row of inputs in a way that no change of the order alters."""
    return staleness.digest(handle_of(person), 8)


class WithAnswers(Editing):
    """A form that also has the chair's own fields. `fields` in its cleaned data has the changes."""

    def start(self, conference: Conference, saved: Iterable[Shown]) -> None:
        self.conference, self.questions = conference, questions_of(conference)
        self.saved = {each.slot: each for each in saved}
        self.asked: dict[str, Slot] = {}  # by input; that of an author has their row's mark

    def ask(self, question: Question, mark: str = "", about: Person | None = None) -> forms.Field:
        """Add a question's input, for the paper or for the author in the row with this mark."""
        name = (slot := Slot(question.key, mark)).option
        saved = self.saved.get(Slot(question.key, handle_of(about) if about else ""))
        saved = None if mark and not about else saved
        label = self.label_of(question, about)
        self.fields[name] = input_for(
            question, label, self.note_on(question), saved and saved.value
        )
        self.asked[name] = slot
        if question.kind == Kind.FILE:  # htmx keeps a chosen file by an id, which can have no dot
            self.fields[name].widget.attrs["id"] = f"id_{name.replace('.', '--')}"
        if saved and saved.file:
            address = reverse("file", args=[self.conference.slug, saved.file.pk])
            self.initial[name] = Kept(saved.value, address)
        elif saved:
            self.initial[name] = saved.value
        return self.fields[name]

    def label_of(self, question: Question, about: Person | None) -> str:
        return question.label

    def note_on(self, question: Question) -> str:
        return "Only chairs see this." * (question.readers == Audience.CHAIRS)

    def edited(self, handles: Mapping[str, str]) -> dict[Slot, Any]:
        """Return the answers that were changed. `handles` says who has each row, by its mark."""
        return {
            Slot(key, handles[mark] if mark else ""): self.cleaned_data[name]
            for name, (key, mark) in self.asked.items()
            if name in self.cleaned_data and self.is_edited(name) and mark in ("", *handles)
        }

    @property
    def setting(self) -> dict[str, str]:
        files = (name for name in self.asked if isinstance(self.fields[name], forms.FileField))
        return {f"file in {name}": getattr(self.initial.get(name), "url", "") for name in files}

    def full_clean(self) -> None:
        super().full_clean()
        for name in self.asked if self.is_bound else ():
            was, now = self.was(f"file in {name}"), getattr(self.initial.get(name), "url", "")
            if was not in (None, now) and now and self.is_edited(name):
                cause = "Another file was sent after you opened the page. Save again to replace it."
                self.add_error(name, cause)
            self.cleaned_data.pop(name, None)


def as_given(answers: Mapping[Slot, Any]) -> dict[str, Any]:
    """Put answers as the services take them."""
    given: dict[str, Any] = {}
    for (key, author), value in answers.items():
        if author:
            given.setdefault(key, {})[author] = value
        else:
            given[key] = value
    return given
