"""The accepted papers, for a programme or a publisher."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Prefetch, QuerySet

from conference import policy
from conference.models import Document, Member, PaperFile
from conference.policy import Right
from conference.reads import paper_answers
from conference.reads.paper_answers import Shown
from conference.rules import file_names
from fairchair.formats.containers.writing import Cell
from fairchair.formats.people import Person, read_people


class Accepted(NamedTuple):
    document: Document
    people: list[Person]
    file: PaperFile | None
    is_final: bool
    answers: Sequence[Shown] = ()

    @property
    def is_confirmed(self) -> bool:
        submission = getattr(self.document, "submission", None)
        return bool(submission and submission.confirmed_decision == self.document.decision)

    @property
    def files(self) -> Iterator[tuple[str, PaperFile]]:
        """Its PDF and its fields' files, each with its path in the zip."""
        yield from [(self.path, self.file)] if self.file else ()
        yield from ((f"fields/{each.value}", each.file) for each in self.answers if each.file)

    @property
    def path(self) -> str:
        """The PDF's path in the zip. A paper still without its final version is set apart."""
        folder = "final" if self.file and self.file.is_final else "not-final"
        return (
            f"{folder}/{file_names.neutral_name(self.document.conference, self.document)}"
            if self.file
            else ""
        )

    def to_dict(self) -> dict[str, Any]:
        document = self.document
        return {
            "document": document.identifier,
            "title": document.title,
            "authors": [person._asdict() for person in self.people],
            "track": document.track.name if document.track else None,
            "topics": document.topics,
            "abstract": document.abstract,
            "final": self.is_final,
            "file": self.path or None,
            "pages": self.file.pages if self.file else None,
            "decision": document.decision_key,
            "confirmed": self.is_confirmed,
            "fields": paper_answers.as_json(self.answers),
        }

    def cells(self, keys: Iterable[str]) -> list[Cell]:
        """Return its row of a table, with a last cell for each of these fields."""
        texts = paper_answers.as_texts(self.answers)
        joined = {
            "authors": "; ".join(map(str, self.people)),
            "topics": "; ".join(self.document.topics),
            "final": "yes" if self.is_final else "no",
            "confirmed": "yes" if self.is_confirmed else "no",
        }
        *usual, _ = (self.to_dict() | joined).values()
        return [*usual, *map(texts.get, keys)]


def documents(viewer: Member) -> QuerySet[Document]:
    policy.require(viewer, Right.FOLLOW_PROGRESS)
    versions = policy.managed_versions(viewer).select_related("file")
    return (
        policy.managed_documents(viewer)
        .accepted()
        .select_related("track", "file", "submission")
        .prefetch_related(Prefetch("submission__versions", versions))
    )


def described(viewer: Member, some: Iterable[Document]) -> list[Accepted]:
    """Describe some of the `documents`."""
    some = list(some)
    answers = paper_answers.of_papers(viewer, [each.pk for each in some])
    for document in some:
        document.conference = viewer.conference
    return [_described(each)._replace(answers=answers.get(each.pk, ())) for each in some]


def _described(document: Document) -> Accepted:
    if not hasattr(document, "submission"):
        return Accepted(document, read_people(document.authors), None, False)
    own = document.submission
    return Accepted(
        document, own.latest.people, own.final_file or document.file, own.has_final_version
    )
