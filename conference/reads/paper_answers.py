"""A paper's answers to the chair's own fields, as one reader gets them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from conference import policy
from conference.models import Document, Member, PaperAnswer, PaperFile, Question, Version
from conference.policy import ANSWERS_PAPER
from conference.rules import answer_kinds, file_names
from conference.rules.paper_fields import Slot, handle_of, questions_of
from fairchair.formats.people import Person


class Shown(NamedTuple):
    """One answer. That of a file is the name under which this reader gets it."""

    question: Question
    value: Any
    file: PaperFile | None = None
    about: Person = Person()

    @property
    def slot(self) -> Slot:
        return Slot(self.question.key, handle_of(self.about))

    @property
    def text(self) -> str:
        return answer_kinds.as_text(self.value)

    @property
    def line(self) -> str:
        """The text, after the name of the author whom it is about."""
        return f"{self.about.name or self.about.email}: " * self.question.each_author + self.text


def _read(
    rows: QuerySet[PaperAnswer], questions: Iterable[Question]
) -> Iterator[tuple[Any, Shown]]:
    """Yield each row with its answer, in the order of the form and then of the authors."""
    by_key = {question.pk: (place, question) for place, question in enumerate(questions)}
    if not by_key:
        return
    found: QuerySet[Any] = rows.filter(question__in=by_key).select_related("file").order_by()
    # An export without files brings their answers, but not them.
    found = found.exclude(question__kind=Question.Kind.FILE, file=None)
    found = found.defer("file__metadata").annotate(people=F("version__authors"))
    placed = []
    for row in found:
        place, question = by_key[row.question_id]
        people = [Person(**each) for each in row.people] if row.author else []
        numbered = ((n, p) for n, p in enumerate(people, start=1) if handle_of(p) == row.author)
        row.number, about = next(numbered, (0, Person()))
        value = row.file.name if row.file else answer_kinds.now(question, row.value)
        placed.append(((place, row.number), row, Shown(question, value, row.file, about)))
    yield from (entry[1:] for entry in sorted(placed, key=lambda entry: entry[0]))


def in_versions(
    versions: Iterable[Version], questions: Iterable[Question]
) -> dict[Any, list[Shown]]:
    """Return the answers of versions that the reader has whole, by each version's key."""
    found = defaultdict(list)
    for row, shown in _read(PaperAnswer.objects.filter(version__in=versions), questions):
        found[row.version_id].append(shown)
    return found


def in_version(version: Version) -> list[Shown]:
    questions = questions_of(version.submission.conference).values()
    return in_versions([version], questions)[version.pk]


def attach(versions: Iterable[Version], questions: Iterable[Question]) -> list[Version]:
    """Return the versions, each with its answers as `shown`."""
    found = in_versions(versions := list(versions), questions)
    for version in versions:
        version.shown = found[version.pk]
    return versions


def among(
    viewer: Member, rows: QuerySet[PaperAnswer], questions: Collection[Question] | None = None
) -> dict[int, list[Shown]]:
    """Sort some of the viewer's `visible_answers` by document. Files get their neutral names."""
    questions = questions_of(viewer.conference).values() if questions is None else questions
    about = {"document": F(ANSWERS_PAPER), "paper": F(f"{ANSWERS_PAPER}__identifier")}
    found = defaultdict(list)
    for row, shown in _read(rows.annotate(**about), questions):
        if shown.file:
            parts = (row.paper, shown.question.key, row.number, row.value)
            shown = shown._replace(value=file_names.neutral_name_in(viewer.conference, *parts))
        found[row.document].append(shown)
    return found


def of_papers(viewer: Member, keys: Any) -> dict[int, list[Shown]]:
    """Return the answers of some documents, given by their keys or by a query of them."""
    return among(viewer, policy.visible_answers(viewer).filter(**{f"{ANSWERS_PAPER}__in": keys}))


def of_paper(viewer: Member, document: Document) -> list[Shown]:
    return of_papers(viewer, [document.pk]).get(document.pk, [])


def as_json(answers: Iterable[Shown]) -> dict[str, Any]:
    """Put answers under their keys. Those about each author go under the author's address."""
    found: dict[str, Any] = {}
    for each in answers:
        value = each.value
        if each.file:
            value = {"id": str(each.file.pk), "name": each.value, "size": each.file.size}
        if each.question.each_author:
            found.setdefault(each.question.key, {})[each.slot.author] = value
        else:
            found[each.question.key] = value
    return found


def as_texts(answers: Iterable[Shown]) -> Mapping[str, str]:
    """Put answers under their keys as text, for a table's cell or a mail."""
    lines = defaultdict(list)
    for each in answers:
        lines[each.question.key].append(each.line)
    return {key: "\n".join(own) for key, own in lines.items()}
