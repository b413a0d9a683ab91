"""Add an upload's new papers all together, each just as `documents.create` would add it."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from conference.models import (
    Author,
    Conflict,
    Document,
    Member,
    PaperAnswer,
    PaperFile,
    Submission,
    Version,
    database,
)
from conference.rules import authorship, identity
from conference.rules.paper_fields import questions_of
from conference.services import audit, digests, documents, paper_answers, search_texts, versions
from conference.services.paper_answers import Staged
from fairchair.formats.people import Person, read_people


def people_of(document: Document) -> list[Person]:
    return [person for line in document.authors.splitlines() for person in read_people(line)]


class NewPapers:
    """Papers that are saved in a few statements. Hold the lock."""

    def __init__(self, actor: Member) -> None:
        self._actor, self._conference = actor, actor.conference
        self._track_named = cache(partial(documents.track_named, actor.conference))
        self._questions, self._answers = questions_of(actor.conference), list[PaperAnswer]()
        self._documents: list[Document] = []
        self._versions: list[tuple[Document, Version]] = []

    def add(
        self,
        file: PaperFile | None,
        identifier: str,
        track: str = "",
        *,
        fields: Staged,
        **texts: Any,
    ) -> None:
        """Take a paper that has been checked, and whose identifier is free."""
        document = Document(
            conference=self._conference,
            identifier=identifier,
            sort_key=Document.sort_key_of(identifier),
            track=self._track_named(track),
            file=file,
            **texts,
        )
        self._documents.append(document)
        people = people_of(document)
        if file or fields or any(person.email for person in people):
            content = {name: getattr(document, name) for name in Version.CONTENT}
            content["authors"] = versions.author_list(people)
            version = Version(number=1, kind=Version.Kind.BY_CHAIR, **content)
            self._versions.append((document, version))
            answers = paper_answers.merged(
                self._questions, Version(number=0), version.people, fields
            )
            self._answers += paper_answers.rows_of(version, answers)

    def save(self) -> None:
        if not self._documents:
            return
        Document.objects.bulk_create(self._documents)
        entries = [(each.pk, {"title": each.title}) for each in self._documents]
        audit.record_each(self._actor, "document.added", entries)
        self._save_submissions()
        self._bar_authors([document.pk for document, _ in self._versions])
        keys = [document.pk for document in self._documents]
        digests.refresh_some(self._conference, keys)
        search_texts.refresh(Document.objects.filter(pk__in=keys))

    def _save_submissions(self) -> None:
        holders = identity.holders_of(
            p.email for _, version in self._versions for p in version.people
        )
        submissions, files, authors = [], [], []
        for document, version in self._versions:
            own = Submission(conference=self._conference, document=document, track=document.track)
            submissions.append(own)
            version.submission = own
            if version.file:
                version.file.submission = own
                files.append(version.file)
            authors += [
                Author(submission=own, email=email, name=name, user_id=holders.get(email))
                for name, email, _ in version.people
                if email
            ]
        for answer in self._answers:
            if answer.file and answer.file.submission_id is None:
                answer.file.submission = answer.version.submission
                files.append(answer.file)
        made = [version for _, version in self._versions]
        for rows in (submissions, files, made, authors, self._answers):
            database.insert_objects(rows)

    def _bar_authors(self, keys: Sequence[int]) -> None:
        # Not a mere subreviewer, or these papers' chairs would learn of another paper's.
        members = self._conference.members.filter(is_subreviewer=False, merged_into=None)
        pairs = sorted(
            authorship.pairs(Author.objects.filter(submission__document__in=keys), members)
        )
        database.insert_objects([Conflict(document_id=d, member_id=m) for d, m in pairs])
        barred = members.filter(pk__in={member for _, member in pairs})
        names = dict(barred.values_list("pk", "identifier"))
        entries = [(document, {"member": names[member]}) for document, member in pairs]
        audit.record_each_for_authors(self._conference, "conflict.declared", entries)
