from typing import Any

from django import forms
from django.http import HttpRequest

from conference import policy
from conference.forms.answers import WithAnswers, as_given, mark_of
from conference.forms.base import (
    Lines,
    Topics,
    TrackChoice,
    WithDeadlines,
    checkbox,
    pdf_field,
    sent,
    suggesting,
    textarea,
)
from conference.forms.editing import Editing
from conference.forms.settings import WithSettings
from conference.models import Conference, Document, Member, Need, PaperRole, Question, Track
from conference.models.settings import Section, settings_of
from conference.policy import Right
from conference.reads import paper_answers
from conference.rules.paper_fields import handle_of
from fairchair.formats.people import Person

CHAIR_HELP = "A chair sees and decides every paper, except in a conflict."


class InvitationForm(forms.Form):
    people = textarea(
        "Email addresses",
        "One, or a pasted list, such as Ada Lovelace <ada@example.org>.",
        rows=5,
        required=True,
    )
    is_chair = checkbox("As chairs", CHAIR_HELP)


class MemberForm(WithDeadlines, WithSettings):
    settings = settings_of(Member, Section.GENERAL)

    email = forms.EmailField(label="Email address", max_length=254, required=False)
    is_chair = checkbox("Chair", CHAIR_HELP)
    field_order = ["email"]

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data, member.conference, vars(member))
        self.fields["email"].disabled = member.has_been_in


class TrackForm(WithDeadlines, WithSettings):
    settings = settings_of(Track)

    chairs = Lines("Its chairs", "Committee members’ addresses, one a line.")
    referees = Lines("Its referees", "A referee named here is proposed for no other track.")

    def __init__(self, data: Any, conference: Conference, track: Track | None) -> None:
        initial = dict(vars(track)) if track else {}
        for role in ("chairs", "referees") if track else ():
            initial[role] = [member.identifier for member in getattr(track, role).all()]
        super().__init__(data, conference, initial)


class DocumentForm(WithAnswers):
    title = forms.CharField(label="Title", required=False)
    authors = textarea(
        "Authors",
        "One a line, as Name <address> (Institution). "
        "Those with an address can open the paper, and are told its decision.",
        rows=3,
    )
    abstract = textarea("Abstract", rows=6)
    link = forms.URLField(
        label="Link to the paper", required=False, max_length=1000, assume_scheme="https"
    )
    file = pdf_field("It replaces the submitted one, which referees read, and never a final one.")

    def __init__(self, request: HttpRequest, viewer: Member, paper: Document | None = None) -> None:
        initial = vars(paper) | {"track": paper.track or ""} if paper else {}
        super().__init__(*sent(request), initial=initial)
        for name, need in (("abstract", "abstract_need"), ("file", "pdf_need")):
            if getattr(viewer.conference, need) == Need.OFF and not initial.get(name):
                del self.fields[name]
        if viewer.conference.topics:
            self.fields["topics"] = Topics(viewer.conference)
        if (
            policy.can(viewer, Right.MANAGE_DOCUMENTS)
            and (track := TrackChoice(viewer.conference)).has_tracks
        ):
            self.fields["track"] = track
        self.start(viewer.conference, paper_answers.of_paper(viewer, paper) if paper else ())
        submission = paper and policy.managed_submissions(viewer).filter(document=paper).first()
        self._people = {mark_of(p): p for p in (submission.latest.people if submission else ())}
        for question in (each for each in self.questions.values() if not each.retired):
            for mark in self._people if question.each_author else [""]:
                self.ask(question, mark, self._people.get(mark))

    def label_of(self, question: Question, about: Person | None) -> str:
        return f"{question}: {about.name or about.email}" if about else question.label

    def clean(self) -> dict[str, Any]:
        handles = {mark: handle_of(person) for mark, person in self._people.items()}
        return self.cleaned_data | {"fields": as_given(self.edited(handles))}

    def changes(self) -> dict[str, Any]:
        """Return only what the chair changed, so that a revision which came in meanwhile stays."""
        given = self.cleaned_data.items()
        return {name: value for name, value in given if name == "fields" or self.is_edited(name)}


class NewDocumentForm(DocumentForm):
    title = forms.CharField(label="Title")
    identifier = forms.CharField(
        label="Number or code",
        help_text="The next free number if empty.",
        required=False,
        max_length=200,
    )


class ProfileForm(Editing, WithSettings):
    settings = settings_of(Member, Section.PROFILE)

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data, initial=vars(member))
        if member.conference.topics:
            self.fields["topics"] = Topics(member.conference, "Your topics")
            self.order_fields(["topics"])


class PairForm(forms.Form):
    """A form that names a document and a member, for an assignment, a conflict or a role."""

    document = forms.CharField(label="Paper’s number or code", max_length=200)
    referee = forms.CharField(label="Referee", required=False)


class RoleForm(PairForm):
    role = forms.ChoiceField(choices=PaperRole.Kind.choices)


class StaffingForm(forms.Form):
    referee = forms.CharField(label="Referee")
    replaces = forms.UUIDField(required=False)


class TwoMembersForm(forms.Form):
    referee = forms.CharField(label="One member", widget=suggesting("members", "Email address"))
    other = forms.CharField(label="The other", widget=suggesting("members", "Email address"))


class LogFilterForm(forms.Form):
    actor = forms.CharField(label="Who", required=False)
    action = forms.ChoiceField(
        label="What",
        required=False,
        choices={"": "Anything"}
        | {
            kind: kind.replace("_", "-").capitalize()
            for kind in (
                "comment",
                "conference",
                "conflict",
                "decision",
                "document",
                "form",
                "import",
                "mail",
                "member",
                "meta_review",
                "release",
                "review",
                "role",
                "submission",
                "subreviewer",
                "track",
            )
        },
    )
    document = forms.CharField(label="Paper", required=False)
    since = forms.DateField(label="From", required=False, widget=forms.TextInput({"type": "date"}))
    until = forms.DateField(label="Until", required=False, widget=forms.TextInput({"type": "date"}))
