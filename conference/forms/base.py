"""Fields and helpers that the forms share."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from conference.forms.editing import Editing
from conference.models import Conference
from conference.models.conferences import zones
from conference.rules import names


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def sent(request: HttpRequest) -> tuple[Any, Any]:
    """Return a form's data and files, which are None until it is posted."""
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


def checkbox(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class Text(forms.CharField):
    def to_python(self, value: Any) -> str:
        """Return the text with LF line endings.

        A browser sends CRLF, which must not pass for a change.
        """
        return (super().to_python(value) or "").replace("\r\n", "\n")


def textarea(
    label: str, help_text: str = "", rows: int = 4, longest: int | None = None, **options: Any
) -> forms.CharField:
    """Make a box for text. With `longest`, the page itself says when it holds too much."""
    widget = forms.Textarea({"rows": rows, "data-longest": longest or False})
    options = {"required": False} | options
    return Text(label=label, help_text=help_text, widget=widget, **options)


def suggesting(datalist: str, placeholder: str = "") -> forms.TextInput:
    return forms.TextInput({"list": datalist, "autocomplete": "off", "placeholder": placeholder})


class LocalMoment(forms.CharField):
    """A date and time on the conference's clock. `in_zone` says which moment that is."""

    widget = forms.TextInput({"type": "datetime-local"})

    def __init__(self, label: str, help_text: str = "") -> None:
        super().__init__(label=label, help_text=help_text, required=False)

    def clean(self, value: Any) -> datetime | None:
        text = super().clean(value)
        try:
            moment = datetime.fromisoformat(text) if text else None
        except ValueError:
            raise forms.ValidationError("Give a date and a time.") from None
        if moment and not 2000 <= moment.year < 3000:
            raise forms.ValidationError("Check the year.")
        return moment


def in_zone(moment: datetime | None, zone: str) -> datetime | None:
    return moment and moment.replace(tzinfo=ZoneInfo(zone))


def on_clock(moment: datetime | None, zone: str) -> str:
    return f"{moment.astimezone(ZoneInfo(zone)):%Y-%m-%dT%H:%M}" if moment else ""


def moments_in(form: forms.Form) -> list[str]:
    return [name for name, field in form.fields.items() if isinstance(field, LocalMoment)]


class WithDeadlines(Editing):
    """A form whose LocalMoments are shown and read on the conference's clock."""

    def __init__(self, data: Any, conference: Conference, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=dict(initial))
        # An old page's times were shown and typed on the clock that it was drawn with.
        self.zone = (
            str(self.was("clock")) if str(self.was("clock")) in zones() else conference.time_zone
        )
        self.stored = initial
        self.moments = moments_in(self)
        for name in self.moments:
            self.initial[name] = on_clock(initial.get(name), self.zone)
            self.fields[name].help_text += f" Time zone: {zones()[self.zone]}."

    @property
    def setting(self) -> dict[str, str]:
        return {"clock": self.zone}

    def _described(self, name: str) -> str:
        shown = super()._described(name)
        return shown.replace("T", " ") if name in self.moments else shown

    def clean(self) -> dict[str, Any]:
        zone = self.cleaned_data.get("time_zone", self.zone)
        zone = zone if self.is_edited("time_zone") else self.zone
        for name in self.moments:
            if self.is_edited(name):
                self.cleaned_data[name] = in_zone(self.cleaned_data.get(name), zone)
            else:  # it keeps its moment, whatever becomes of the time zone
                self.cleaned_data[name] = self.stored.get(name)
        return super().clean() or self.cleaned_data


def pdf_field(help_text: str, megabytes: int | None = None) -> forms.FileField:
    attributes = {"accept": ".pdf,application/pdf", "hx-preserve": True}
    widget = forms.FileInput(attributes | {"data-megabytes": megabytes or False})
    return forms.FileField(label="PDF", help_text=help_text, required=False, widget=widget)


class Lines(Text):
    """A list, with one item on each line."""

    def __init__(self, label: str, help_text: str = "", rows: int = 2) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = super().clean(self.prepare_value(value)).splitlines()
        return list(dict.fromkeys(filter(None, map(str.strip, lines))))


class Topics(forms.MultipleChoiceField):
    """Boxes for the conference's topics. A page may be older than a topic's name."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self, conference: Conference, label: str = "Topics") -> None:
        super().__init__(label=label, choices=[(t, t) for t in conference.topics], required=False)
        self.conference = conference

    def to_python(self, value: Any) -> Any:
        return super().to_python([names.topic_now(self.conference, each) for each in value or ()])


class TrackChoice(forms.ChoiceField):
    """A menu of the conference's tracks. A page may be older than a track's name."""

    def __init__(self, conference: Conference, label: str = "Track", blank: str = "None") -> None:
        choices = {"": blank} | {track.name: track.name for track in conference.tracks.all()}
        super().__init__(label=label, choices=choices, required=False)
        self.conference, self.has_tracks = conference, len(choices) > 1

    def clean(self, value: Any) -> Any:
        return super().clean(names.track_now(self.conference, str(value or "")))
