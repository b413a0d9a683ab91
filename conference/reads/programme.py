"""The public list of accepted papers, with only what the chairs have chosen to show."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import QuerySet

from conference import policy
from conference.models import Conference, Member, Submission
from conference.reads import paper_answers
from conference.reads.paper_answers import Shown
from conference.rules import decision_kinds
from conference.rules.paper_fields import PREFIX
from fairchair.core.decisions import key_of

USUAL = {
    "authors": "Authors’ names and affiliations",
    "abstract": "Abstract",
    "decision": "Decision",
    "track": "Track",
    "topics": "Topics",
}


def choices(conference: Conference) -> dict[str, str]:
    """Return the label of all that the list can show beside a title, by its name."""
    return USUAL | {PREFIX + each.key: each.label for each in policy.listable_questions(conference)}


class Entry(NamedTuple):
    """One paper on the list. `shown` has the chosen ones of the usual things."""

    document: str
    title: str
    shown: dict[str, Any]
    answers: list[Shown]

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for each in self.answers:  # by name, and in order, as an address is never public
            if each.question.each_author:
                about = {"author": each.about.name, "value": each.value}
                fields.setdefault(each.question.key, []).append(about)
            else:
                fields[each.question.key] = each.value
        return {"document": self.document, "title": self.title, **self.shown, "fields": fields}


def submissions(conference: Conference, viewer: Member | None = None) -> QuerySet[Submission]:
    """Return the list's papers by number, an order that tells nothing of a hidden decision."""
    listed = policy.listed_submissions(conference, viewer).select_related("document__track")
    brief = listed.defer("response", "document__abstract", "document__authors")
    return brief.prefetch_related("versions").order_by("document__sort_key", "pk")


def entries(conference: Conference, papers: Iterable[Any]) -> list[Entry]:
    """Describe some of the `submissions`."""
    papers, chosen = list(papers), conference.listed_fields
    questions = [q for q in policy.listable_questions(conference) if PREFIX + q.key in chosen]
    answers = paper_answers.in_versions([paper.latest for paper in papers], questions)
    return [
        Entry(str(paper), paper.latest.title, _usual(conference, paper), answers[paper.latest.pk])
        for paper in papers
    ]


def _usual(conference: Conference, paper: Any) -> dict[str, Any]:
    latest, chosen = paper.latest, conference.listed_fields
    values = {
        "authors": [{"name": p.name, "affiliation": p.affiliation} for p in latest.people],
        "abstract": latest.abstract,
        "decision": key_of(paper.told),
        "track": paper.document.track and paper.document.track.name,
        "topics": latest.topics,
    }
    shown = {name: value for name, value in values.items() if name in chosen}
    if "decision" in shown:
        shown["decision_label"] = decision_kinds.name_of(conference, paper.told)
    return shown
