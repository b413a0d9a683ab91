from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.http import HttpRequest

from conference.forms.base import checkbox, sent, suggesting, textarea
from conference.models import Conference, Upload
from conference.models.decisions import DECISION_NAMES
from conference.services import imports
from fairchair.core.scales import Scale
from fairchair.formats.containers.decoding import ENCODINGS, name_of
from fairchair.formats.reading import (
    FOR_AUTHORS,
    FOR_COMMITTEE,
    LAYOUTS,
    LEFT_OUT,
    MEAN,
    NO_COLUMN,
    ROUNDS,
)
from fairchair.formats.scores.texts import SEALED
from fairchair.formats.systems import hotcrp, ojs

Kind = Upload.Kind

ROLE_NAMES = {"document": "Paper", "file": "PDF’s name", "fallback_score": "Fallback score"}
REQUIRED_ROLES = ("document", "referee", "score")
DETECT = ("", "Detect")
_OUTCOME = "outcome_"


def _companion_field(kind: str) -> forms.FileField:
    label, help_text = (
        "EasyChair’s reviewer.csv",
        "Only for its files that give referees by number.",
    )
    if kind == Kind.SCORES:
        label = "HotCRP’s settings"
        help_text = "Optional: the JSON under Settings → Advanced says who may read each field."
    return forms.FileField(label=label, help_text=help_text, required=False)


class _Several(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(forms.Form):
    """A form for a file of one kind, or for its rows, pasted."""

    file = forms.Field(label="File", required=False, widget=forms.FileInput)
    text = textarea(
        "Or paste its rows", "Copied from a spreadsheet, best with the header.", rows=3, strip=False
    )

    def __init__(self, request: HttpRequest, kind: str) -> None:
        super().__init__(*sent(request))
        self.fields["file"].label = f"{Kind(kind).label} file"
        if kind == Kind.PAPERS:
            self.fields["file"] = forms.Field(
                label="PDFs, a table, or a zip of them", required=False, widget=_Several
            )
        elif kind == Kind.PUBLICATIONS:
            self.fields["file"] = forms.Field(
                label="A table, BibTeX files, or a zip", required=False, widget=_Several
            )
        elif kind != Kind.PEOPLE:
            self.fields["companion"] = _companion_field(kind)

    def given(self) -> list[Any]:
        """Return the files. `files` is their name on the page for papers of release 0.1."""
        chosen = [*self.files.getlist("file"), *self.files.getlist("files")]
        text = self.cleaned_data["text"]
        return [*chosen, imports.pasted(text)] if text.strip() else chosen


class PublicationsForm(forms.Form):
    file = forms.Field(
        label="BibTeX, PDFs, or a zip of them",
        help_text="Of a PDF, only its title and abstract are kept.",
        required=False,
        widget=_Several,
    )
    text = textarea(
        "Or paste them",
        "BibTeX, or each title on a line with its abstract below, and a blank line between two.",
        rows=6,
    )

    def given(self) -> list[Any]:
        text = self.cleaned_data["text"]
        return [
            *self.files.getlist("file"),
            *([imports.pasted(text, "Pasted text")] if text else []),
        ]


class CorrectionForm(forms.Form):
    """A form in which the chair corrects how the preview has read a file."""

    def __init__(self, request: HttpRequest, conference: Conference, upload: Upload) -> None:
        super().__init__(*sent(request))
        self.summary, self.earlier = upload.summary, upload.choices
        if upload.kind == Kind.SCORES:
            self._ask_about_reviews(conference)
        if upload.kind == Kind.PAPERS:
            self.fields["replace"] = checkbox("It may change papers that their authors submitted")
        self._ask_about_the_table(upload.kind)
        self.fields["match_names"] = checkbox("Match by name or title, where nothing else matches")
        if upload.kind != Kind.PUBLICATIONS:  # which always are
            self.fields["only_known"] = checkbox(
                "Leave out papers and people that are not here yet"
            )
        is_hotcrps = (
            self.summary.get("system") == hotcrp.SYSTEM or self.summary.get("option") == "settings"
        )
        if is_hotcrps or upload.kind not in (Kind.SCORES, Kind.PEOPLE, *Upload.OF_SEVERAL_FILES):
            self.fields["companion"] = _companion_field(upload.kind)
        self.initial |= self.earlier

    def _ask_about_reviews(self, conference: Conference) -> None:
        uses = self.summary.get("uses", [])
        texts = [u for u in uses if u["used_as"] in (FOR_AUTHORS, FOR_COMMITTEE)]
        texts = [use for use in texts if use["why"] != SEALED]
        if texts or self.earlier.get("for_authors"):
            self._add_boxes("for_authors", "Which texts may authors read?", texts)
            self.fields["for_authors"].help_text = "The others stay with the committee."
            self.initial["for_authors"] = [
                u["column"] for u in texts if u["used_as"] == FOR_AUTHORS
            ]
        for prefix, what, direction in (
            ("", "Score", "A lower score is better"),
            ("expertise_", "Expertise", "A lower number means more expert"),
        ):
            name, suggested = f"{prefix}scale", suggesting(f"{prefix.replace('_', '-')}scales")
            self.fields[name] = forms.CharField(
                label=f"{what} scale", required=False, widget=suggested
            )
            self.fields[f"{prefix}lower_is_better"] = checkbox(direction)
            scale = (
                Scale.from_dict(self.summary[name])
                if name in self.summary
                else getattr(conference, name)
            )
            is_known = name in self.summary or getattr(conference, f"{name}_stated")
            self.initial[name] = scale.to_text() if is_known else ""
            self.initial[f"{prefix}lower_is_better"] = scale.lower_is_better
        for number, (wording, outcome) in enumerate(self._wordings.items()):
            choices = DECISION_NAMES | {outcome: DECISION_NAMES.get(outcome, "Its own decision")}
            self._add_choice(f"{_OUTCOME}{number}", f"“{wording}” counts as", choices.items())
            self.initial[f"{_OUTCOME}{number}"] = outcome
        if self.summary.get("system") == ojs.SYSTEM:
            self._add_choice("rounds", "Rounds that count", ROUNDS.items())
            self.initial["rounds"] = next(iter(ROUNDS))
        self._add_choice("layout", "Layout", [DETECT, *LAYOUTS.items()])

    @property
    def _wordings(self) -> dict[str, str]:
        """The file's names for decisions, unless there are too many to be that."""
        found = self.summary.get("outcomes", {})
        return dict(sorted(found.items())) if len(found) <= 20 else {}

    def _ask_about_the_table(self, kind: str) -> None:
        if len(sheets := self.summary.get("sheets", [])) > 1:
            self._add_choice("sheet", "Sheet", [DETECT, *zip(sheets, sheets, strict=True)])
        headers = [(header, header) for header in self.summary.get("headers", [])]
        for role in imports.IMPORTERS[kind].roles if headers else ():
            if role == "text" and not self.earlier.get("text_column"):
                continue  # the boxes say that
            found = self.summary.get("columns", {}).get(role)
            special = [] if role in REQUIRED_ROLES else [(NO_COLUMN, "None")]
            special += [(MEAN, MEAN.capitalize())] * (role == "score")
            label = f"{ROLE_NAMES.get(role, role.capitalize())} column"
            self._add_choice(
                f"{role}_column",
                label,
                [("", f"Detect ({found})" if found else "Detect"), *special, *headers],
            )
        chosen, uses = self.summary.get("columns", {}).values(), self.summary.get("uses", [])
        optional = [
            use
            for use in uses
            if use["column"] in self.earlier.get("ignored", ())
            or (use["used_as"] != LEFT_OUT and use["column"] not in chosen)
        ]
        if kind == Kind.SCORES and (optional or self.earlier.get("ignored")):
            self._add_boxes("ignored", "Columns to leave out", optional)
        if (found := self.summary.get("encoding")) != "":
            self._add_choice(
                "encoding",
                "Encoding",
                [("", f"Detect ({name_of(found)})" if found else "Detect"), *ENCODINGS.items()],
            )

    def _add_choice(self, name: str, label: str, choices: Iterable[tuple[str, str]]) -> None:
        self.fields[name] = forms.ChoiceField(label=label, required=False, choices=list(choices))

    def _add_boxes(self, name: str, label: str, uses: Iterable[Mapping[str, Any]]) -> None:
        headers = [*(use["column"] for use in uses), *self.earlier.get(name, ())]
        choices = {header: header for header in headers}
        self.fields[name] = forms.MultipleChoiceField(
            label=label, required=False, choices=choices, widget=forms.CheckboxSelectMultiple
        )

    @property
    def groups(self) -> tuple[list[forms.BoundField], list[forms.BoundField]]:
        """The fields to show at once, and those about columns, which most chairs never need."""
        rare = [
            n
            for n in self.fields
            if n.endswith("_column") or n in ("layout", "ignored", "encoding")
        ]
        return [self[name] for name in self.fields if name not in rare], [
            self[name] for name in rare
        ]

    def choices(self) -> dict[str, Any]:
        """Return the earlier choices, updated with what the chair has just changed.

        Only what the chair has set counts as a choice: a guessed scale follows its column.
        """
        changed = {
            name: self.cleaned_data[name] for name in self.changed_data if name != "companion"
        }
        if not self.changed_data and self.cleaned_data.get(asked := self.summary.get("option", "")):
            changed[asked] = self.cleaned_data[asked]  # the answer to a question is as it was shown
        meant = {
            wording: changed.pop(f"{_OUTCOME}{number}", "")
            for number, wording in enumerate(self._wordings)
        }
        outcomes = self.earlier.get("outcomes", {}) | {w: word for w, word in meant.items() if word}
        return dict(self.earlier) | changed | {"outcomes": outcomes}
