"""The forms on which authors submit a paper, and hand in its final version."""

import re
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest

from conference import policy
from conference.forms.answers import WithAnswers, as_given, mark_of, show_only_if
from conference.forms.base import Topics, TrackChoice, pdf_field, sent, textarea
from conference.forms.colleagues import conflicts_field
from conference.models import Audience, Conference, Need, Question, Submission, User
from conference.reads import paper_answers
from conference.rules import answer_kinds, limits, phases
from conference.rules.paper_fields import PREFIX, Slot, Standing, conditions_of, handle_of
from conference.rules.phases import PdfTerms
from fairchair.core.wording import counted
from fairchair.formats.people import Person

Stage = Question.Stage
SPARE_ROWS = 2  # for a browser without scripts, which adds rows by saving


class Row(NamedTuple):
    """One author's inputs. Their own fields have the row's mark in their names."""

    mark: str
    person: Person


def _rows_in(data: Any, name: str) -> list[Row]:
    columns = (data.getlist(f"{name}-{part}") for part in ("row", *Person._fields))
    rows = []
    for mark, *cells in zip_longest(*columns, fillvalue=""):
        person = Person(*(cell.replace("\0", "").strip() for cell in cells))
        rows.append(Row(mark if re.fullmatch(r"[\w-]{1,20}", mark) else mark_of(person), person))
    return rows


class PeopleInput(forms.Widget):
    template_name = "forms/people.html"
    use_fieldset = True
    form: "PaperForm"

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[Person]:
        return [row.person for row in _rows_in(data, name) if any(row.person)]

    def format_value(self, value: Any) -> Any:
        return [(row, self.form.inputs_of(row)) for row in self.form.rows]


class PaperForm(WithAnswers):
    """What authors can change in every phase, and the chair's own fields for one stage."""

    stage: str
    template_name = "forms/paper.html"

    version = forms.IntegerField(widget=forms.HiddenInput, required=False)
    title = forms.CharField(label="Title", required=False)
    abstract = textarea("Abstract", rows=7)
    authors = forms.Field(
        label="Authors, in order",
        help_text="Each author who has an address can open and change the paper.",
        widget=PeopleInput,
        error_messages={"required": "Name at least one author."},
    )

    def __init__(
        self,
        request: HttpRequest,
        conference: Conference,
        submission: Submission | None,
        pdf: PdfTerms,
        initial: dict[str, Any],
    ) -> None:
        super().__init__(*sent(request), initial=initial)
        self.start(conference, paper_answers.in_version(submission.latest) if submission else ())
        values = {slot: each.value for slot, each in self.saved.items()}
        self.standing = Standing(self.questions, values, submission and submission.track_id)
        self.fields["authors"].widget.form = self
        if conference.abstract_need == Need.OFF:
            del self.fields["abstract"]
        elif conference.abstract_need == Need.REQUIRED:
            self.fields["abstract"].label = "Abstract (required)"
        if pdf.need != Need.OFF:
            self.fields["file"] = _pdf_input(conference, pdf)
        stored = [Row(mark_of(person), person) for person in initial["authors"]]
        filled = (
            [row for row in _rows_in(self.data, "authors") if any(row.person)]
            if self.is_bound
            else stored
        )
        spare = (Row(f"new{n}", Person()) for n in range(len(filled) + SPARE_ROWS))
        marks = {row.mark for row in filled}
        self.rows = [*filled, *[row for row in spare if row.mark not in marks][:SPARE_ROWS]]
        self._stored = dict(stored)

    def ask_all(self, questions: list[Question]) -> None:
        # Of a list that is far too long, which will be refused, not every row needs inputs.
        marks = [row.mark for row in self.rows][: limits.PEOPLE.beside(self._stored) + SPARE_ROWS]
        for question in questions:
            for mark in dict.fromkeys([*marks, *self._stored]) if question.each_author else [""]:
                field = self.ask(question, mark, self._stored.get(mark))
                show_only_if(field, self._conditions(question))

    def on_this_form(self) -> list[Question]:
        """List this stage's fields. One that was retired while the page was open may hold words."""
        return [
            question
            for key, question in self.questions.items()
            if question.stage == self.stage
            and (not question.retired or self.was(f"readers of {key}"))
        ]

    def _conditions(self, question: Question) -> dict[str, list[str]]:
        """Return the values that other inputs of this form must have for a field to be asked."""
        found = (
            {"track": [question.track.name]} if question.track and "track" in self.fields else {}
        )
        other = self.questions.get(question.if_field)
        if other and other.stage == self.stage:
            found |= self._conditions(other) | {
                Slot(other.key).option: [question.if_answer or "on"]
            }
        return found

    def label_of(self, question: Question, about: Person | None) -> str:
        return question.label + " (required)" * question.required

    def note_on(self, question: Question) -> str:
        when = conditions_of(question, self.questions) if self._conditions(question) else ""
        is_listed = PREFIX + question.key in self.conference.listed_fields
        readers = "Referees do not see this" if question.readers == Audience.CHAIRS else ""
        if readers and question.stage != Stage.FINAL:
            readers += " while reviewing is double-blind"
        if question.audience == Audience.CHAIRS:
            readers = "Only chairs see this"
        elif is_listed:
            readers = f"{readers or 'The committee sees this'}. It is public if you are accepted"
        return " ".join(f"{part}." for part in (when and f"Asked {when}", readers) if part)

    def inputs_of(self, row: Row) -> list[forms.BoundField]:
        return [self[name] for name, slot in self.asked.items() if slot.author == row.mark]

    @property
    def about_the_paper(self) -> list[forms.BoundField]:
        """The visible fields, less those that stand in an author's row."""
        return [f for f in self.visible_fields() if not self.asked.get(f.name, Slot("")).author]

    @property
    def setting(self) -> dict[str, str]:
        keys = {slot.key for slot in self.asked.values()}
        readers = {f"readers of {key}": self.questions[key].readers for key in sorted(keys)}
        readers |= {f"audience of {key}": self.questions[key].audience for key in sorted(keys)}
        return super().setting | {"PDF": str(self.initial.get("file_id"))} | readers

    def clean_file(self) -> Any:
        if self.cleaned_data["file"] and self.was("PDF") not in (None, self.setting["PDF"]):
            raise forms.ValidationError(
                "Another PDF was sent after you opened the page. Save again to replace it."
            )
        return self.cleaned_data["file"]

    def clean_authors(self) -> list[Person]:
        people: list[Person] = self.cleaned_data["authors"]
        for number, person in enumerate(people, start=1):
            if not person.name:
                raise forms.ValidationError(f"Author {number} needs a name.")
        return people

    def clean(self) -> dict[str, Any]:
        """Gather the changed answers. One in a field that the page has hidden again is left out."""
        if "authors" not in self.cleaned_data:
            return self.cleaned_data
        rows = self._stored.items() if "authors" in self.left_alone else self.rows
        handles = {mark: handle_of(person) for mark, person in rows if any(person)}
        edited = self._of_renamed_authors(handles) | self.edited(handles)
        now = self._standing_after(edited)
        inputs = {Slot(key, handles.get(mark, mark)): n for n, (key, mark) in self.asked.items()}
        for slot, cause in now.lacking(self.stage) if "draft" not in self.data else ():
            if inputs.get(slot) not in self.errors:
                self.add_error(inputs.get(slot), cause)
        given = {
            slot: value
            for slot, value in edited.items()
            if now.is_asked(question := self.questions[slot.key]) or question.retired
        }
        for slot in given:
            self._check_readers(self.questions[slot.key], inputs[slot])
        return self.cleaned_data | {"fields": as_given(given)}

    def _of_renamed_authors(self, handles: dict[str, str]) -> dict[Slot, Any]:
        """Return the saved answers of each row whose address has changed, under the new one."""
        now = {handle_of(person): handles.get(mark) for mark, person in self._stored.items()}
        return {
            Slot(key, handle): saved.file or saved.value
            for (key, author), saved in self.saved.items()
            if (handle := now.get(author))
            and handle != author
            and Slot(key, mark_of(saved.about)).option in self.asked
        }

    def _standing_after(self, edited: dict[Slot, Any]) -> Standing:
        track = self.standing.track
        if "track" in self.cleaned_data:
            named = self.conference.tracks.filter(name=self.cleaned_data["track"])
            track = named.values_list("pk", flat=True).first()
        people = self.cleaned_data["authors"]
        return replace(
            self.standing, answers={**self.standing.answers, **edited}, track=track, people=people
        )

    def _check_readers(self, question: Question, name: str) -> None:
        is_wider = any(
            self.was(f"{circle} of {question.key}") == Audience.CHAIRS != getattr(question, circle)
            for circle in ("readers", "audience")
        )
        if is_wider and not answer_kinds.is_blank(self.cleaned_data.get(name)):
            self.add_error(name, "This is no longer for chairs only. Check it, and save again.")


def _pdf_input(conference: Conference, pdf: PdfTerms) -> forms.FileField:
    sizes = [counted(pdf.pages, "page")] if pdf.pages else []
    megabytes = conference.file_megabytes
    field = pdf_field(f"Up to {' and '.join([*sizes, f'{megabytes} MB'])}.", megabytes)
    field.label = "PDF (optional)" if pdf.need == Need.OPTIONAL else "PDF"
    return field


def _as_saved(submission: Submission) -> dict[str, Any]:
    latest = submission.latest
    return vars(latest) | {"version": latest.number, "authors": latest.people}


class FinalForm(PaperForm):
    stage = Stage.FINAL

    def __init__(
        self,
        request: HttpRequest,
        conference: Conference,
        submission: Submission | None,
        decision: str,
    ) -> None:
        """Make the form for a paper with this decision, or with no paper, its preview."""
        initial = _as_saved(submission) if submission else {"authors": [Person("An author")]}
        pdf = phases.final_pdf(conference, decision)
        super().__init__(request, conference, submission, pdf, initial)
        self.standing = replace(self.standing, decision=decision)
        self.ask_all([each for each in self.on_this_form() if self._may_be_asked(each, submission)])

    def _may_be_asked(self, question: Question, submission: Submission | None) -> bool:
        """Tell whether a field is asked, or could be by an answer on this form."""
        settled = Question(decisions=question.decisions)
        if submission:
            settled.track_id = question.track_id
            if not self._conditions(question):
                settled.if_field, settled.if_answer = question.if_field, question.if_answer
        return self.standing.is_asked(settled)


class RevisionForm(PaperForm):
    stage = Stage.SUBMISSION

    letter = textarea(
        "Your letter (required)", "Say what you have changed. Markdown works.", rows=8
    )

    def __init__(self, request: HttpRequest, submission: Submission) -> None:
        conference = submission.conference
        pdf = PdfTerms(conference.pdf_need, conference.page_limit)
        super().__init__(request, conference, submission, pdf, _as_saved(submission))
        self.order_fields(["letter", "file"])
        if conference.double_blind:
            self.fields["letter"].help_text += " Referees read it, so leave your names out."
        self.ask_all([q for q in self.on_this_form() if q.track_id in (None, submission.track_id)])


class SubmissionForm(PaperForm):
    stage = Stage.SUBMISSION

    def __init__(
        self,
        request: HttpRequest,
        user: User,
        conference: Conference,
        submission: Submission | None,
    ) -> None:
        initial: dict[str, Any] = {"authors": [Person(user.name, user.email)]}
        if submission:
            declared = [str(member.pk) for member in submission.conflicts.all()]
            initial = _as_saved(submission) | {"track": submission.track, "conflicts": declared}
        pdf = PdfTerms(conference.pdf_need, conference.page_limit)
        super().__init__(request, conference, submission, pdf, initial)
        if conference.double_blind and "file" in self.fields:
            self.fields["file"].help_text += " Reviewing is double-blind, so leave your names out."
        if (track := TrackChoice(conference)).has_tracks:
            self.fields["track"] = track
        if conference.topics:
            self.fields["topics"] = Topics(conference)
        self.ask_all(self.on_this_form())
        self.fields["conflicts"] = conflicts_field(
            conference,
            policy.named_committee(user, conference),
            [*initial.get("conflicts", ()), *request.POST.getlist("conflicts")],
            whole="committee" in request.GET,
        )
