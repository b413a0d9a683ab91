"""Keep a new version of a submission. For other services, which hold the conference's lock."""

from collections.abc import Mapping, Sequence
from typing import Any

from conference.models import Document, PaperFile, Submission, User, Version
from conference.rules import arrival, identity
from conference.rules.paper_fields import questions_of
from conference.services import checks, conflicts, paper_answers
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted
from fairchair.formats.people import Person, read_people

MOST_AUTHORS = 500
LONGEST_NAME = 200


def author_list(people: Sequence[Person]) -> list[dict[str, str]]:
    """Check authors, and put them as a version holds them. One may go without an address."""
    if len(people) > MOST_AUTHORS:
        raise InputError(f"A paper can have up to {MOST_AUTHORS} authors.", option="authors")
    listed: list[dict[str, str]] = []
    for number, person in enumerate(people, start=1):
        name, email, affiliation = (" ".join(part.split()) for part in person)
        email, fault = email.lower(), ""
        if email and not checks.is_address(email):
            fault = f"{quoted(email)} is not an email address."
        elif email and any(email == earlier["email"] for earlier in listed):
            fault = f"{email} is on the list already."
        elif max(len(name), len(affiliation)) > LONGEST_NAME:
            fault = f"keep the name and the affiliation to {LONGEST_NAME} characters each."
        if fault:
            raise InputError(f"Author {number}: {fault}", option="authors")
        listed.append(Person(name, email, affiliation)._asdict())
    return listed


def latest_of(submission: Submission) -> Version:
    """Read a submission's latest version afresh. A new one has an empty version 0."""
    return submission.versions.first() or Version(number=0)


def people_after(before: Version, changes: Mapping[str, Any]) -> list[Person]:
    return [Person(**author) for author in changes.get("authors", before.authors)]


def add(
    submission: Submission,
    kind: str,
    changes: Mapping[str, Any],
    user: User | None = None,
    answers: paper_answers.Answers | None = None,
) -> Version:
    """Save a new version of a submission, and update its authors.

    Whatever `changes` leaves out stays as in the latest version, and so do the answers if none
    are given.
    """
    before = latest_of(submission)
    if (file := changes.get("file")) and file.submission_id is None:
        file.submission, file.is_final = submission, kind == Version.Kind.FINAL
        file.save(force_insert=True)
    submission.latest = submission.versions.create(
        number=before.number + 1,
        kind=kind,
        at=arrival.moment(),
        user=user,
        **before.content | dict(changes),
    )
    if answers is None:
        answers = paper_answers.merged({}, before, submission.latest.people, {})
    paper_answers.save(submission.latest, answers)
    names = {person.email: person.name for person in submission.latest.people if person.email}
    submission.authors.exclude(email__in=names).delete()
    holders = identity.holders_of(names)
    for email, name in names.items():
        new = {"name": name, "user_id": holders.get(email)}
        submission.authors.update_or_create(
            email=email, defaults={"name": name}, create_defaults=new
        )
    return submission.latest


def after_chairs_edit(
    document: Document,
    changed: Sequence[str],
    file: PaperFile | None,
    fields: paper_answers.Staged | None = None,
) -> None:
    """Carry a chair's changes over to the document's submission, if it has or needs one."""
    submission = Submission.objects.filter(document=document).first()
    # A line that is as the authors gave it is not read again, since a name may hold anything.
    given = {str(person): person for person in submission.latest.people} if submission else {}
    people = [
        person
        for line in document.authors.splitlines()
        for person in ([given[line]] if line in given else read_people(line))
    ]
    if submission is None:
        if not (file or fields or any(person.email for person in people)):
            return
        submission = document.conference.submissions.create(document=document, track=document.track)
        changed = Version.CONTENT
    changes = {name: getattr(document, name) for name in changed if name in Version.CONTENT}
    changes.pop("file", None)
    if "authors" in changes:
        changes["authors"] = author_list(people)
    if file:
        changes["file"] = document.file = file
    answers = None
    if fields:
        before, questions = latest_of(submission), questions_of(document.conference)
        answers = paper_answers.merged(questions, before, people_after(before, changes), fields)
        answers = None if paper_answers.are_those_of(answers, before) else answers
    if changes or answers is not None:
        add(submission, Version.Kind.BY_CHAIR, changes, answers=answers)
        document.save(update_fields=["file"])
        conflicts.bar_authors(document.conference, documents=[document.pk])


def take_the_file_away(document: Document) -> None:
    """Leave a paper without a PDF, as before an import. Its earlier versions keep theirs."""
    add(document.submission, Version.Kind.BY_CHAIR, {"file": None})
    Document.objects.filter(pk=document.pk).update(file=None)
