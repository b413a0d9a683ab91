"""Which papers lack an answer that the submission form now requires."""

from collections import defaultdict
from typing import Any

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from conference import policy
from conference.models import Member, Need, Question, Version
from conference.policy import ANSWERS_PAPER
from conference.rules.paper_fields import Slot, Standing, questions_of
from fairchair.formats.people import Person

ABSTRACT, PDF = "abstract", "pdf"


def by_field(viewer: Member) -> dict[str, set[int]]:
    """Return, for each required field's key, those of the viewer's papers that lack it.

    A field of the final version is lacking only from a final version that is in.
    """
    conference, papers = viewer.conference, policy.managed_documents(viewer).running().order_by()
    found: dict[str, set[int]] = defaultdict(set)
    if conference.abstract_need == Need.REQUIRED:
        found[ABSTRACT].update(papers.filter(abstract="").values_list("pk", flat=True))
    if conference.pdf_need == Need.REQUIRED:
        found[PDF].update(papers.filter(file=None).values_list("pk", flat=True))
    questions = questions_of(conference)
    required = {key: each for key, each in questions.items() if each.required and not each.retired}
    if not required:
        return found
    answers, people = _answers(viewer, required, questions), _people(viewer, required)
    finals = policy.managed_versions(viewer).filter(kind=Version.Kind.FINAL)
    is_final = {*finals.values_list("submission__document", flat=True)}
    rows = papers.values_list("pk", Coalesce("submission__track", "track"), "decision")
    for paper, track, decision in rows:
        standing = Standing(questions, answers[paper], track, people.get(paper, ()), decision)
        stages = Question.Stage.values if paper in is_final else [Question.Stage.SUBMISSION]
        for slot, _ in standing.lacking(*stages):
            found[slot.key].add(paper)
    return found


def _answers(
    viewer: Member, required: dict[str, Question], questions: dict[str, Question]
) -> dict[int, dict[Slot, Any]]:
    """Read which answers are there, and the values of only those that others depend on."""
    present = policy.visible_answers(viewer).order_by()
    deciding = [questions[each.if_field] for each in required.values() if each.if_field]
    columns = (ANSWERS_PAPER, "question__key", "author")
    found: dict[int, dict[Slot, Any]] = defaultdict(dict)
    for paper, key, author in present.filter(question__in=required.values()).values_list(*columns):
        found[paper][Slot(key, author)] = True
    for paper, *slot, value in present.filter(question__in=deciding).values_list(*columns, "value"):
        found[paper][Slot(*slot)] = value
    return found


def _people(viewer: Member, required: dict[str, Question]) -> dict[Any, list[Person]]:
    if not any(question.each_author for question in required.values()):
        return {}
    latest = Version.objects.filter(submission=OuterRef("pk")).values("authors")[:1]
    rows = policy.managed_submissions(viewer).values_list("document", Subquery(latest))
    return {paper: [Person(**each) for each in authors] for paper, authors in rows}
