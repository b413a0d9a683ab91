from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from django import forms
from django.http import HttpRequest

from conference import policy
from conference.forms.base import (
    LocalMoment,
    Topics,
    TrackChoice,
    WithDeadlines,
    pdf_field,
    sent,
    textarea,
)
from conference.forms.colleagues import conflicts_field
from conference.forms.editing import Editing
from conference.forms.settings import WithSettings
from conference.models import Conference, Release, Submission, User
from conference.models.settings import Section, settings_of
from conference.rules import phases
from fairchair.core.wording import counted
from fairchair.formats.people import Person

SPARE_ROWS = 2  # for a browser without scripts, which adds rows by saving


class PeopleInput(forms.Widget):
    template_name = "forms/people.html"
    use_fieldset = True

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[Person]:
        columns = (data.getlist(f"{name}-{part}") for part in Person._fields)
        rows = zip_longest(*columns, fillvalue="")
        people = (Person(*(cell.replace("\0", "").strip() for cell in row)) for row in rows)
        return [person for person in people if any(person)]

    def format_value(self, value: Any) -> Any:
        return [*value, *[Person()] * SPARE_ROWS]


class PaperForm(Editing):
    """The fields of a paper that authors can change in every phase."""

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
        self, request: HttpRequest, conference: Conference, pages: int | None, initial: Any
    ) -> None:
        super().__init__(*sent(request), initial=initial)
        limits = [counted(pages, "page")] if pages else []
        self.fields["file"] = pdf_field(
            f"Up to {' and '.join([*limits, f'{conference.file_megabytes} MB'])}.",
            conference.file_megabytes,
        )

    @property
    def setting(self) -> dict[str, str]:
        return {"PDF": str(self.initial.get("file_id"))}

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


def _as_saved(submission: Submission) -> dict[str, Any]:
    latest = submission.latest
    return vars(latest) | {"version": latest.number, "authors": latest.people}


class FinalForm(PaperForm):
    def __init__(self, request: HttpRequest, submission: Submission) -> None:
        conference = submission.conference
        super().__init__(request, conference, conference.final_page_limit, _as_saved(submission))


class SubmissionForm(PaperForm):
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
        super().__init__(request, conference, conference.page_limit, initial)
        if conference.double_blind:
            self.fields["file"].help_text += " Reviewing is double-blind, so leave your names out."
        if (track := TrackChoice(conference)).has_tracks:
            self.fields["track"] = track
        if conference.topics:
            self.fields["topics"] = Topics(conference)
        self.fields["conflicts"] = conflicts_field(
            conference,
            policy.named_committee(user, conference),
            [*initial.get("conflicts", ()), *request.POST.getlist("conflicts")],
            whole="committee" in request.GET,
        )


class ResponseForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    text = textarea("Your response", "Markdown works. The paper’s referees read it.", rows=12)


class CallForm(WithDeadlines, WithSettings):
    settings = settings_of(
        Conference, Section.CALL, Section.SUBMISSIONS, Section.RESPONSES, Section.FINAL_VERSIONS
    )


class ExtensionForm(WithDeadlines):
    document = forms.CharField(label="Paper’s number, or a draft’s code", max_length=200)
    phase = forms.ChoiceField(label="Deadline", choices=phases.NAMES)
    until = LocalMoment("Extend it to", "Empty takes an extension back.")


class ReleaseForm(forms.Form):
    kind = forms.ChoiceField(label="What to release", choices=Release.Kind.choices, required=False)
    decision = forms.CharField(label="Only this decision", required=False, widget=forms.Select)
    papers = forms.CharField(
        label="Only these papers", required=False, widget=forms.TextInput({"placeholder": "3, 17"})
    )
    q = forms.CharField(
        label="Only what this search finds",
        required=False,
        widget=forms.SearchInput({"placeholder": "track:theory"}),
    )

    def __init__(self, data: Any, decisions: Mapping[str, str]) -> None:
        super().__init__(data)
        self.fields["decision"].widget.choices = [("", "Any"), *decisions.items()]

    def choice(self) -> dict[str, Any]:
        names = [name.strip() for name in self.cleaned_data["papers"].split(",") if name.strip()]
        return {
            "kind": self.cleaned_data["kind"] or Release.Kind.DECISIONS.value,
            "names": names or None,
            "decision": self.cleaned_data["decision"],
        }
