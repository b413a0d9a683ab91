"""The forms that say what to do to many papers or members. Each gives a wish."""

from typing import Any

from django import forms

from conference.forms.base import LocalMoment, TrackChoice, in_zone, suggesting
from conference.models import Conference, Edit, PaperRole, Round
from conference.models.conferences import zones
from conference.rules import phases
from conference.services.edits import Wish


class EditForm(forms.Form):
    kind: str
    heading: str

    def __init__(self, data: Any, conference: Conference) -> None:
        super().__init__(data)
        self.conference = conference

    def wish(self) -> Wish:
        given = dict(self.cleaned_data)
        how = {given.pop("how"): True} if given.get("how") else {}
        return {"kind": self.kind, **given, **how}


def _how(**choices: str) -> forms.ChoiceField:
    return forms.ChoiceField(
        label="What to do", choices=choices, initial="add", widget=forms.RadioSelect
    )


class TaggingForm(EditForm):
    kind, heading = Edit.Kind.TAG, "Tag"

    tag = forms.CharField(label="Tag", widget=suggesting("tags", "discuss"))
    how = _how(
        add="Put it on",
        in_order="Put it on, and keep the list’s order for the meeting",
        remove="Take it off",
    )


class AssignmentForm(EditForm):
    kind, heading = Edit.Kind.ASSIGNMENT, "Assign"

    referee = forms.CharField(label="Referee", widget=suggesting("members", "Email address"))
    how = _how(add="Assign them", remove="Take them off")


class TrackForm(EditForm):
    kind, heading = Edit.Kind.TRACK, "Move to a track"

    def __init__(self, data: Any, conference: Conference) -> None:
        super().__init__(data, conference)
        self.fields["track"] = TrackChoice(conference)


class RoundForm(EditForm):
    kind, heading = Edit.Kind.ROUND, "Move to a round"

    def __init__(self, data: Any, conference: Conference) -> None:
        super().__init__(data, conference)
        later = {each.name: each.name for each in conference.rounds.reverse()}
        self.fields["round"] = forms.ChoiceField(
            label="Round", choices=later | {"": Round.FIRST}, required=False
        )
        self.initial["round"] = next(iter(later), "")


class ExtensionForm(EditForm):
    kind, heading = Edit.Kind.EXTENSION, "Extend a deadline"

    phase = forms.ChoiceField(label="The authors’ deadline", choices=phases.NAMES)
    until = LocalMoment("Extend it to", "Empty takes an extension back.")

    def __init__(self, data: Any, conference: Conference) -> None:
        super().__init__(data, conference)
        self.fields["until"].help_text += f" Time zone: {zones()[conference.time_zone]}."

    def clean_until(self) -> str | None:
        until = in_zone(self.cleaned_data["until"], self.conference.time_zone)
        return until.isoformat() if until else None


class QuotaForm(EditForm):
    kind, heading = Edit.Kind.QUOTA, "Set quotas"

    quota = forms.IntegerField(
        label="Most papers to review", help_text="Empty for the conference’s.", required=False
    )


class RoleForm(EditForm):
    kind, heading = Edit.Kind.ROLE, "Name an area chair, a lead or a shepherd"

    role = forms.ChoiceField(
        choices=PaperRole.Kind.choices, initial=PaperRole.Kind.AREA_CHAIR, widget=forms.RadioSelect
    )
    referee = forms.CharField(
        label="Who",
        help_text="Empty takes the role away.",
        required=False,
        widget=suggesting("members", "Email address"),
    )


class AreaChairsForm(EditForm):
    kind, heading = Edit.Kind.AREA_CHAIR, "Area chairs"

    how = _how(add="Make them area chairs", remove="Take them off the area chairs")


FORMS: dict[str, type[EditForm]] = {form.kind: form for form in EditForm.__subclasses__()}
