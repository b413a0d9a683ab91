from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.text import slugify

from conference.forms.answers import show_only_if
from conference.forms.base import (
    WithDeadlines,
    checkbox,
    suggesting,
)
from conference.forms.editing import Editing
from conference.forms.settings import WithSettings
from conference.models import Conference, Member
from conference.models.settings import Section, settings_of
from conference.reads import calendar
from conference.rules import deadlines, names, staleness
from conference.services.starting import POINTS
from fairchair.core.errors import InputError
from fairchair.core.scales import Scale
from fairchair.core.wording import number

SCALE_HELP = (
    "Numbers (1..10 or -3..3), letters (A-D), or labels from worst to best (poor, fair, good)."
)
EXPERTISE_HELP = "The same, such as 1..5 or X-Z."
SIGMA_HELP = "A value from 0 to 1 for each step, from the lowest. Empty spaces them evenly."
NAMES_HELP = "This also names the reviews and comments written so far. Authors never see a name."
FROM_UPLOAD = "Taken from your first upload"
COPY = "copy:"  # before the short name of a conference to start from


class ConferenceForm(WithSettings):
    settings = settings_of(Conference, Section.GENERAL)

    scale = forms.CharField(
        label="Score scale",
        help_text=SCALE_HELP,
        required=False,
        widget=suggesting("scales", FROM_UPLOAD),
    )
    lower_is_better = checkbox("A lower score is better")
    expertise_scale = forms.CharField(
        label="Expertise scale",
        help_text=EXPERTISE_HELP,
        required=False,
        widget=suggesting("expertise-scales", FROM_UPLOAD),
    )
    expertise_lower_is_better = checkbox("A lower number means more expert")

    current = Conference()

    def clean(self) -> dict[str, Any]:
        for prefix in ("", "expertise_"):
            try:
                self._fold_scale(prefix)
            except InputError as error:
                self.add_error(f"{prefix}scale", error.cause)
        return self.cleaned_data

    def _fold_scale(self, prefix: str) -> None:
        """Replace a scale's text, direction and σ by one Scale."""
        name, given = f"{prefix}scale", self.cleaned_data
        text, sigma = given.pop(name, ""), given.pop(f"{prefix}sigma", "")
        lower_is_better = given.pop(f"{prefix}lower_is_better", False)
        old: Scale = getattr(self.current, name)
        if (
            text and text != old.to_text()
        ):  # the old one is not read again: a label may hold a comma
            scale = Scale.of(text, lower_is_better)
        else:
            levels = tuple(replace(level, sigma=None) for level in old.levels)
            scale = replace(old, lower_is_better=lower_is_better, levels=levels)
        given[name] = scale.with_sigma(sigma.split(",")) if sigma else scale
        if not (text or sigma) and not getattr(self.current, f"{name}_stated"):
            given[f"{name}_stated"] = False


def _point(label: str, summary: str) -> str:
    return format_html("<span><b>{}</b> <small>{}</small></span>", label, summary)


class NewConferenceForm(ConferenceForm):
    slug = forms.SlugField(
        label="Short name for links",
        help_text="Made from the name if empty.",
        required=False,
        max_length=50,
    )
    file = forms.FileField(
        label="Scores file (optional)",
        help_text="An export from HotCRP, EasyChair, CMT, OpenReview or pretalx, or a spreadsheet. "
        "You see a preview first.",
        required=False,
        allow_empty_file=True,
    )
    field_order = ["name", "slug", "file"]

    def __init__(self, data: Any, files: Any, earlier: Iterable[Conference]) -> None:
        super().__init__(data, files)
        usual = _point(
            "The usual settings",
            "PDFs, referees who are assigned or ask for more, accept or reject.",
        )
        points = {name: _point(each.label, each.summary) for name, each in POINTS.items()}
        copies = {
            f"{COPY}{each.slug}": _point(
                f"A copy of {each}", "Its forms and letters, with no dates."
            )
            for each in earlier
        }
        self.fields["start"] = forms.ChoiceField(
            label="Start from",
            help_text="You can change everything later.",
            choices={"": usual} | points | copies,
            initial="",
            required=False,
            widget=forms.RadioSelect({"class": "points"}),
        )
        if copies:
            self.fields["with_committee"] = checkbox(
                "Invite its committee again", "You see the list before anything is sent."
            )
            show_only_if(self.fields["with_committee"], {"start": copies})

    def chosen(self) -> dict[str, Any]:
        """Return the settings that were filled in. The starting point has its say on the rest."""
        given = {k: v for k, v in self.cleaned_data.items() if v not in ("", None)}
        for name in ("scale", "expertise_scale") if given.get("start") else ():
            if given.get(f"{name}_stated") is False:
                del given[name], given[f"{name}_stated"]
        return {k: v for k, v in given.items() if k not in ("file", "start", "with_committee")}

    def clean(self) -> dict[str, Any]:
        given = super().clean()
        if not given.get("slug") and "name" in given:
            given["slug"] = slugify(given["name"])[:50] or "conference"
        return given


class SettingsForm(WithDeadlines, ConferenceForm):
    settings = settings_of(
        Conference,
        Section.GENERAL,
        Section.PARTS,
        Section.BIDDING,
        Section.REVIEWING,
        Section.ROLES,
        Section.SCALES,
        Section.READERS,
        Section.ACCESS,
    )

    sigma = forms.CharField(label="σ for scores", help_text=SIGMA_HELP, required=False)
    expertise_sigma = forms.CharField(label="σ for expertise", required=False)
    reinterpret = checkbox(
        "Read the scores already given on the changed scale", "Their numbers stay as they are."
    )
    are_new_topics = checkbox("No, these are different topics: carry nothing over")

    def __init__(self, data: Any, chair: Member) -> None:
        self.chair, self.current = chair, (conference := chair.conference)
        self.moved: list[tuple[str, str, str]] = []  # each deadline, as it reads now and afterwards
        self.renamed: dict[str, str] = {}
        initial = dict(vars(conference))
        for prefix in ("", "expertise_"):
            scale: Scale = getattr(conference, f"{prefix}scale")
            stated = getattr(conference, f"{prefix}scale_stated")
            initial[f"{prefix}scale"] = scale.to_text() if stated else ""
            initial[f"{prefix}lower_is_better"] = scale.lower_is_better
            sigmas = [number(level.sigma) for level in scale.levels if level.sigma is not None]
            initial[f"{prefix}sigma"] = ", ".join(sigmas)
        super().__init__(data, conference, initial)
        self.fields["show_referee_names"].help_text = NAMES_HELP

    @property
    def consequences(self) -> str:
        """A digest of any changes that the chair must see before they are saved."""
        return staleness.digest([self.moved, self.renamed]) if self.moved or self.renamed else ""

    def clean(self) -> dict[str, Any]:
        given = super().clean()
        self.renamed = names.renamings(self.current.topics, given.get("topics", []))
        given["renamed_topics"] = {} if given.pop("are_new_topics") else self.renamed
        if (zone := given.get("time_zone")) not in (None, self.current.time_zone):
            after = Conference(time_zone=zone)
            self.moved = [
                (name, deadlines.written(was, self.current), deadlines.written(moment, after))
                for name, was, moment in calendar.deadlines_after(self.chair, given)
            ]
        if self.consequences not in ("", self.data.get("consequences")):
            self.add_error(None, "Check what this changes, below, and then save again.")
        return given


class AffinityForm(Editing, WithSettings):
    settings = settings_of(Conference, Section.AFFINITY)
