"""Start a conference from a starting point, or as a copy of an earlier one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import models, transaction

from conference import policy
from conference.models import Member, Question, User
from conference.models.settings import settings_of
from conference.policy import Right
from conference.reads import programme
from conference.rules import question_rules
from conference.rules.decision_kinds import USUAL
from conference.rules.paper_fields import PREFIX
from conference.services import audit, conferences, decision_kinds, questions, tracks
from fairchair.core.scales import Scale

Values = Mapping[str, Any]


class Point(NamedTuple):
    label: str
    summary: str
    settings: Values
    fields: Sequence[Values] = ()  # of the submission form
    decisions: Sequence[Values] = ()


POINTS = {
    "conference": Point(
        "A double-blind conference",
        "PDFs and a supplement, assigned referees, responses, orals and posters.",
        {"scale": Scale(1, 10), "expertise_scale": Scale(1, 5), "abstract_need": "required"},
        [
            {
                "key": "supplement",
                "label": "Supplement",
                "kind": "file",
                "help": "Referees get it under a neutral name. Leave your names out of it.",
                "file_megabytes": 50,
            },
        ],
        [
            {"key": "oral", "label": "Oral", "outcome": "accept"},
            {"key": "poster", "label": "Poster", "outcome": "accept"},
            {"key": "accept", "label": "Accept", "outcome": "accept", "retired": True},
        ],
    ),
    "workshop": Point(
        "A workshop",
        "Short PDFs with their authors’ names, two reviews each, accept or reject.",
        {
            "scale": Scale.of("reject, weak reject, weak accept, accept, strong accept"),
            "expertise_scale": Scale.of("none, some, knowledgeable, expert"),
            "double_blind": False,
            "reviews_wanted": 2,
            "uses_responses": False,
        },
    ),
    "community": Point(
        "A community event",
        "Talks with a level and a length, no PDF, and everyone reviews what they like.",
        {
            "scale": Scale.of("no, rather not, maybe, yes, a must"),
            "expertise_scale": Scale.of("none, some, expert"),
            "score_audience": "committee",
            "noun": "talk",
            "open_reviewing": True,
            "uses_assignment": False,
            "uses_responses": False,
            "abstract_need": "required",
            "pdf_need": "off",
            "final_pdf_need": "off",
            "asks_confirmation": True,
            "listed_fields": ["authors", "abstract", "field:level", "field:length", "field:bio"],
        },
        [
            {
                "key": "level",
                "label": "Level",
                "kind": "choice",
                "choices": ["Beginner", "Intermediate", "Advanced"],
                "required": True,
            },
            {
                "key": "length",
                "label": "Length",
                "kind": "choice",
                "choices": ["10 minutes", "25 minutes", "45 minutes"],
                "required": True,
            },
            {
                "key": "bio",
                "label": "Biography",
                "kind": "text",
                "word_limit": 100,
                "each_author": True,
            },
            {
                "key": "notes",
                "label": "Notes for the organisers",
                "kind": "text",
                "audience": "chairs",
            },
        ],
    ),
    "ranking": Point(
        "Ranking scores from elsewhere",
        "You upload them, and see only the pages for deciding.",
        {"uses_submissions": False, "uses_assignment": False, "uses_responses": False},
    ),
}
_OF_THE_SCALES = ("scale_data", "expertise_scale_data", "scale_stated", "expertise_scale_stated")


@transaction.atomic
def create(user: User, start: Member | str, **settings: Any) -> Member:
    """Make a conference, and return its chair. The given settings come before any others.

    `start` is the name of a point, the user's place in a conference to copy, or "" for neither.
    """
    if isinstance(start, Member):
        return _as_a_copy(user, start, settings)
    if not start:
        return conferences.create(user, **{"next_review": True, **settings})
    chosen = POINTS[start]
    fields = [{"form": Question.Form.SUBMISSION, **each} for each in chosen.fields]
    return _furnished(user, {**chosen.settings, **settings}, fields, chosen.decisions)


def _as_a_copy(user: User, earlier: Member, settings: dict[str, Any]) -> Member:
    """Make a conference with the settings, forms, decisions and letters of one that they chair."""
    policy.require(earlier, Right.CONFIGURE)
    source = earlier.conference
    kept = _lasting(source)
    kept |= {
        name: getattr(source, name)
        for name in _OF_THE_SCALES
        if name.rpartition("_")[0] not in settings
    }
    kinds, templates = source.decision_kinds.all(), source.mail_templates.all()
    words = str([*kinds.values_list("subject", "body"), *templates.values_list("subject", "body")])
    every = source.questions.filter(round=None).order_by("if_field", "position")
    fields = [q for q in every if not q.retired or f"{{{PREFIX}{q.key}}}" in words]
    listable = {*programme.USUAL, *(PREFIX + question.key for question in fields)}
    kept["listed_fields"] = [name for name in source.listed_fields if name in listable]
    chair = _furnished(
        user,
        kept | settings,
        [_values_of(question) for question in fields],
        [_lasting(kind) | {"key": kind.key} for kind in kinds],
        [_lasting(track) for track in policy.visible_tracks(earlier)],
    )
    for letter in templates.values("kind", "subject", "body"):
        chair.conference.mail_templates.create(**letter)
    audit.record(chair, "conference.copied", source=source.name)
    return chair


def _lasting(row: models.Model) -> dict[str, Any]:
    declared = (each.field for each in settings_of(type(row)) if not each.yearly)
    return {
        f.name: getattr(row, f.name) for f in declared if not isinstance(f, models.DateTimeField)
    }


def _values_of(question: Question) -> dict[str, Any]:
    names = [each.name for each in question_rules.settings_for(question.form)]
    names += ["form", "key", "decisions", "if_field", "if_answer"]
    return {name: getattr(question, name) for name in names} | {"track": str(question.track or "")}


def _furnished(
    user: User,
    settings: Values,
    fields: Iterable[Values],
    decisions: Sequence[Values],
    own_tracks: Iterable[Values] = (),
) -> Member:
    # These name fields or rest on places, so they come last.
    last = {
        k: v for k, v in settings.items() if k in ("listed_fields", "ranking_options", "accept")
    }
    chair = conferences.create(user, **{k: v for k, v in settings.items() if k not in last})
    for track in own_tracks:
        tracks.save(chair, **track)
    for decision in sorted(
        decisions, key=lambda each: each["key"] not in USUAL
    ):  # to free their names
        decision_kinds.add(chair, **{**decision, "subject": "", "body": ""})
    for field in fields:
        questions.add(chair, **field)
    for decision in decisions:  # a field may name a decision, and its letter a field
        if letter := {part: decision[part] for part in ("subject", "body") if decision.get(part)}:
            decision_kinds.update(chair, decision["key"], **letter)
    chair.conference = conferences.update(chair, **last)
    return chair
