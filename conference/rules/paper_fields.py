"""The chair's own fields on the submission form: which of them a paper is asked, and lacks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from conference.models import Conference, Question
from conference.rules import answer_kinds
from fairchair.core.decisions import key_of
from fairchair.core.wording import listed, quoted
from fairchair.formats.people import Person

PREFIX = "field:"  # of its key, where it stands among other names: a column, or a placeholder


class Slot(NamedTuple):
    """The place of one answer: its field's key, and the author whom it is about, if any."""

    key: str
    author: str = ""

    @property
    def option(self) -> str:
        """Its name in a request, and in a refusal."""
        return ".".join(filter(None, ["fields", *self]))


def handle_of(person: Person) -> str:
    """Return what an author's answers are kept under."""
    return person.email.strip().lower() or " ".join(person.name.split())


def questions_of(conference: Conference) -> dict[str, Question]:
    """Return the fields by their keys, in the form's order, with the retired ones."""
    return {question.key: question for question in conference.questions.of_papers()}


@dataclass(frozen=True)
class Standing:
    """All about a paper that decides which fields it is asked."""

    questions: Mapping[str, Question]
    answers: Mapping[Slot, Any] = field(default_factory=dict)
    track: Any = None  # its key
    people: Sequence[Person] = ()
    decision: str = ""  # as released

    def is_asked(self, question: Question) -> bool:
        if question.retired or question.track_id not in (None, self.track):
            return False
        if question.decisions and key_of(self.decision) not in question.decisions:
            return False
        if not (other := self.questions.get(question.if_field)):
            return True
        value = answer_kinds.now(other, self.answers.get(Slot(other.key)))
        meets = question.if_answer in (value if isinstance(value, list) else [value])
        return self.is_asked(other) and (meets or value is True)

    def lacking(self, *stages: str) -> Iterator[tuple[Slot, str]]:
        """Yield each required answer of these stages that is missing, with the words for that."""
        for key, question in self.questions.items():
            if question.required and question.stage in stages and self.is_asked(question):
                for person in self.people if question.each_author else [Person()]:
                    slot = Slot(key, handle_of(person))
                    if answer_kinds.is_blank(self.answers.get(slot)):
                        yield slot, _needed(question, person)


def _needed(question: Question, person: Person) -> str:
    needs = {Question.Kind.CHECKBOX.value: "must be ticked", Question.Kind.FILE: "needs a file"}
    about = f" for {person.name or person.email}" * question.each_author
    return f"{quoted(question, 100)} {needs.get(question.kind, 'needs an answer')}{about}."


def conditions_of(question: Question, questions: Mapping[str, Question]) -> str:
    """Say of which papers a field is asked, apart from its decisions. It is "" for all."""
    parts = [f"in the track {quoted(question.track)}"] if question.track else []
    if other := questions.get(question.if_field):
        answer = quoted(question.if_answer) if question.if_answer else "ticked"
        verb = "includes" if other.kind == Question.Kind.CHOICES else "is"
        parts.append(f"if {quoted(other)} {verb} {answer}")
    return f"only {listed(parts)}" if parts else ""
