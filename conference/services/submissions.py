"""What authors do: submit, revise, withdraw, confirm a place, and hand in later versions."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import Q, Sum
from django.utils import timezone

from conference import policy
from conference.models import (
    Conference,
    Mail,
    Member,
    Need,
    PaperFile,
    Question,
    Submission,
    Track,
    User,
    Version,
)
from conference.rules import identity, limits, phases, staleness
from conference.rules.paper_fields import Standing, questions_of
from conference.rules.phases import PdfTerms
from conference.rules.staleness import StaleVersionError
from conference.services import (
    audit,
    checks,
    conflicts,
    digests,
    documents,
    files,
    mail,
    paper_answers,
    search_texts,
    versions,
)
from conference.services.locks import lock_as_author, lock_conference
from conference.services.paper_answers import Given, Staged
from fairchair.core.decisions import WITHDRAWN, key_of
from fairchair.core.errors import InputError
from fairchair.formats.people import Person, write_people

Kind = Version.Kind
# A new conflict strikes its referee's review, and which review went would give the name away.
_ONCE_REVIEWED = "Now that the reviews are out, only a chair can"
MOST_BYTES_AN_ACCOUNT = 2 * 10**9  # in one conference, since anyone can sign up


def save(
    user: User,
    conference: Conference,
    submission: Submission | None = None,
    *,
    draft: bool = False,
    version: int | None = None,
    file: "File[bytes] | None" = None,
    fields: Given | None = None,
    **given: Any,
) -> Submission:
    """Start or revise a submission. What is not given stays. A stale `version` is refused."""
    phases.check_open(_window(conference, submission))
    pdf = PdfTerms(conference.pdf_need, conference.page_limit)
    with _staged(user, conference, file, pdf, fields) as (stored, answers), transaction.atomic():
        if submission:
            submission = _current(user, submission, version)
            conference = submission.conference
        else:
            conference = lock_conference(conference.pk, about=[])
        phases.check_open(_window(conference, submission))
        if submission is None:
            submission = conference.submissions.create()
            given.setdefault("authors", [Person(user.name, user.email)])
        if draft and submission.document:
            raise InputError("A paper that is submitted cannot be a draft again.", option="draft")
        declared, track = set(submission.conflicts.all()), submission.track
        _choose(user, submission, given)
        kind = Kind.DRAFT if draft else Kind.SUBMITTED
        made = _add_version(user, submission, kind, given, stored, answers, track)
        if not draft:
            if conference.pdf_need == Need.REQUIRED and made.file is None:
                raise InputError("Choose the PDF.", option="file")
            changes: dict[str, Any] = (
                {"track": submission.track} if submission.track != track else {}
            )
            declared = declared if submission.document else set()
            _hand_in(user, submission, made, **changes | ({"file": made.file} if made.file else {}))
            _declare(submission, declared)
    return submission


def save_final(
    user: User,
    submission: Submission,
    *,
    version: int | None = None,
    file: "File[bytes] | None" = None,
    fields: Given | None = None,
    **given: Any,
) -> Submission:
    """Hand in an accepted paper's final version. Referees keep the file that they reviewed."""
    conference = submission.conference
    phases.check_open(phases.window(submission, phases.FINAL))
    pdf = phases.final_pdf(conference, _told(submission))
    with _staged(user, conference, file, pdf, fields) as (stored, answers), transaction.atomic():
        submission = _current(user, submission, version)
        phases.check_open(phases.window(submission, phases.FINAL))
        if (stored := stored or submission.final_file) is None and pdf.need == Need.REQUIRED:
            raise InputError("Choose the final PDF.", option="file")
        made = _add_version(user, submission, Kind.FINAL, given, stored, answers, submission.track)
        _hand_in(user, submission, made)
        submission.final_file = stored
    return submission


def save_revision(
    user: User,
    submission: Submission,
    *,
    letter: str = "",
    version: int | None = None,
    file: "File[bytes] | None" = None,
    fields: Given | None = None,
    **given: Any,
) -> Submission:
    """Hand in the revision that a decision asks for. Its referees are then to score it again."""
    conference, letter = submission.conference, letter.replace("\r\n", "\n").strip()
    phases.check_open(phases.window(submission, phases.REVISION))
    if not letter:
        raise InputError("Say in the letter what you have changed.", option="letter")
    limits.LETTER.check(letter, option="letter")
    pdf = PdfTerms(conference.pdf_need, conference.page_limit)
    with _staged(user, conference, file, pdf, fields) as (stored, answers), transaction.atomic():
        submission = _current(user, submission, version)
        phases.check_open(phases.window(submission, phases.REVISION))
        if not (stored or answers) and _repeats(submission.latest, letter, given):
            return submission  # it is sent twice
        # Never a final PDF, which may name the authors.
        stored = stored or (submission.document.file if submission.document else None)
        made = _add_version(
            user, submission, Kind.REVISION, given, stored, answers, submission.track
        )
        made.letter = letter
        made.save(update_fields=["letter"])
        _hand_in(user, submission, made, file=stored)
    return submission


def _repeats(latest: Version, letter: str, given: Mapping[str, Any]) -> bool:
    saved = latest.content | {"authors": latest.people}
    is_since = (told := latest.submission.release) is not None and latest.at >= told.at
    return is_since and latest.letter == letter and all(saved[k] == v for k, v in given.items())


def _told(submission: Submission) -> str:
    return submission.release.decision if submission.release else ""


@transaction.atomic
def confirm(user: User, submission: Submission, *, is_coming: bool, seen: str = "") -> Submission:
    """Take an accepted paper's place, or decline it, which withdraws the paper.

    `seen` is the key of the decision that the author saw.
    """
    submission = lock_as_author(user, submission)
    if submission.is_confirmed if is_coming else submission.withdrawn_by_authors:
        return submission  # it is sent twice
    window = phases.window(submission, phases.CONFIRMATION)
    if is_coming or not window.applies:  # to decline is never too late
        phases.check_open(window)
    decision = _told(submission)
    staleness.expect(seen or None, key_of(decision), "The decision has changed since you saw it.")
    if not is_coming:
        return _withdraw(user, submission, "submission.declined")
    submission.confirmed_decision = decision
    submission.save(update_fields=["confirmed_decision"])
    if document := submission.document:
        audit.record_for_authors(document, "submission.confirmed", decision=key_of(decision))
    return submission


@transaction.atomic
def withdraw(user: User, submission: Submission) -> Submission:
    """Withdraw a paper, whatever has been decided on it. A draft is deleted."""
    return _withdraw(user, lock_as_author(user, submission), "submission.withdrawn")


def _withdraw(user: User, submission: Submission, action: str) -> Submission:
    if (document := submission.document) is None:
        files.delete_after_commit(submission.files.all())
        submission.delete()
    elif not submission.withdrawn_by_authors:
        submission.withdrawn_at, submission.confirmed_decision = timezone.now(), ""
        submission.save(update_fields=["withdrawn_at", "confirmed_decision"])
        audit.record_for_authors(document, action, before=document.decision_key)
        document.decision, document.decided_here = WITHDRAWN, True
        document.save(update_fields=["decision", "decided_here"])
        digests.refresh(submission.conference, document)
        mail.drop_those_of_releases(submission)
        mail.acknowledge(user, submission, Mail.Kind.WITHDRAWAL)
    return submission


def _window(conference: Conference, submission: Submission | None) -> phases.Window:
    if submission is None:
        return phases.for_a_new_paper(conference)
    return phases.window(submission, phases.SUBMISSION)


def _current(user: User, submission: Submission, version: int | None) -> Submission:
    submission = lock_as_author(user, submission)
    if version is not None and version != submission.latest.number:
        raise StaleVersionError
    return submission


@contextmanager
def _staged(
    user: User,
    conference: Conference,
    file: "File[bytes] | None",
    terms: PdfTerms,
    fields: Given | None,
) -> Iterator[tuple[PaperFile | None, Staged]]:
    """Check and store the PDF and the fields' files, outside the lock."""
    if file is not None and terms.need == Need.OFF:
        raise InputError("No PDF is asked for.", option="file")
    _check_room(user, conference, (file.size if file else 0) + paper_answers.bytes_in(fields or {}))
    megabytes = conference.file_megabytes
    pdf = None if file is None else files.checked(file, megabytes=megabytes, pages=terms.pages)
    with (
        files.stored([pdf]) as (stored,),
        paper_answers.staged(conference, fields or {}) as answers,
    ):
        yield stored, answers


def _check_room(user: User, conference: Conference, size: int) -> None:
    if not size:
        return
    saved = Version.objects.filter(user=user, submission__conference=conference)
    own = Q(pk__in=saved.values("file")) | Q(pk__in=saved.values("answers__file"))
    used = PaperFile.objects.filter(own).aggregate(size=Sum("size", default=0))["size"]
    if used + size > MOST_BYTES_AN_ACCOUNT:
        raise InputError("Your account has no room for more files. Ask a chair.", option="file")


def _choose(user: User, submission: Submission, given: Mapping[str, Any]) -> None:
    conference = submission.conference
    if "track" in given:
        submission.track = checks.known_track(conference, given["track"])
        submission.save(update_fields=["track"])
    if "conflicts" in given:
        committee = policy.named_committee(user, conference)
        chosen = list(committee.filter(pk__in=given["conflicts"]))
        if len(chosen) != len(set(given["conflicts"])):
            raise InputError("Choose among the committee’s members.", option="conflicts")
        if submission.release and {*chosen} != {*submission.conflicts.filter(pk__in=committee)}:
            raise InputError(f"{_ONCE_REVIEWED} change the conflicts.", option="conflicts")
        # One who has left the committee cannot be ticked, and keeps their conflict.
        gone = submission.conflicts.exclude(pk__in=committee)
        submission.conflicts.set([*chosen, *gone])


def _add_version(
    user: User,
    submission: Submission,
    kind: str,
    given: Mapping[str, Any],
    file: PaperFile | None,
    fields: Staged,
    earlier_track: Track | None,
) -> Version:
    changes = {name: given[name] for name in Version.CONTENT if name in given}
    before, need = versions.latest_of(submission), submission.conference.abstract_need
    for name in changes.keys() & {"title", "abstract"}:
        text = changes[name].replace("\r\n", "\n").strip()
        changes[name] = " ".join(text.split()) if name == "title" else text
        limits.OF_A_PAPER[name].check(changes[name], getattr(before, name), option=name)
    changes = checks.with_known_topics(submission.conference, changes)
    listed = set(submission.authors.values_list("email", flat=True))
    if "authors" in changes:
        changes["authors"] = _author_list(user, submission, changes["authors"], listed)
    if need == Need.OFF and changes.get("abstract", "") not in ("", before.abstract):
        raise InputError("No abstract is asked for.", option="abstract")
    if kind != Kind.DRAFT and not changes.get("title", before.title):
        raise InputError("Give the paper a title.", option="title")
    if (
        kind != Kind.DRAFT
        and need == Need.REQUIRED
        and not changes.get("abstract", before.abstract)
    ):
        raise InputError("Give the paper an abstract.", option="abstract")
    people = versions.people_after(before, changes)
    answers = _answers(submission, kind, before, people, fields, earlier_track)
    if file or kind in (Kind.FINAL, Kind.REVISION):
        changes["file"] = file
    made = versions.add(submission, kind, changes, user, answers)
    _keep_on_the_list(user, submission, listed)
    return made


def _answers(
    submission: Submission,
    kind: str,
    before: Version,
    people: Sequence[Person],
    fields: Staged,
    earlier_track: Track | None,
) -> paper_answers.Answers:
    """Return a new version's answers, if they are just what its form asks for."""
    if not (questions := questions_of(submission.conference)):
        return {}
    stage = Question.Stage.FINAL if kind == Kind.FINAL else Question.Stage.SUBMISSION
    earlier = paper_answers.of(before)
    answers = paper_answers.merged(questions, before, people, fields)
    values = paper_answers.values_of(answers)
    now = Standing(questions, values, submission.track_id, people, _told(submission))
    was = replace(
        now, answers=paper_answers.values_of(earlier), track=earlier_track and earlier_track.pk
    )
    for slot, cause in now.lacking(stage) if kind != Kind.DRAFT else ():
        raise InputError(cause, option=slot.option)
    return paper_answers.as_asked(answers, earlier, was, now, stage)


def _author_list(
    user: User, submission: Submission, people: Sequence[Person], listed: set[str]
) -> list[dict[str, str]]:
    """Check an author's new list. `listed` has the addresses of the one before."""
    earlier = submission.versions.values_list("authors", flat=True).first() or []
    limits.PEOPLE.check(people, earlier, option="authors")
    authors = versions.author_list(people)
    new = {author["email"] for author in authors} - {"", *listed, *identity.proved_addresses(user)}
    if submission.release and new:
        raise InputError(f"{_ONCE_REVIEWED} add an author’s address.", option="authors")
    return authors


def _keep_on_the_list(user: User, submission: Submission, listed: set[str]) -> None:
    """Check that the user still has a place. An unproved address holds one only if it is new."""
    own = policy.own_places(user).filter(submission=submission)
    new = submission.authors.filter(email=user.email, user=None).exclude(email__in=listed)
    if not (own.exists() or new.update(user=user, is_provisional=True)):
        raise InputError(f"Keep yourself on the list, as {user.email}.", option="authors")


def _hand_in(user: User, submission: Submission, version: Version, **fields: Any) -> None:
    """Bring the committee's document into line with a version."""
    conference = submission.conference
    fields |= {name: getattr(version, name) for name in ("title", "abstract", "topics")}
    fields["authors"] = write_people(version.people)
    if document := submission.document:
        conference.documents.filter(pk=document.pk).update(**fields)
        search_texts.refresh_one(document)
    else:
        fields["track"] = submission.track
        document = documents.insert(conference, **fields)
        submission.document = document
        submission.save(update_fields=["document"])
    audit.record_for_authors(document, f"submission.{version.kind}", version=version.number)
    conflicts.bar_authors(conference, documents=[document.pk])
    mail.acknowledge(user, submission, Mail.Kind.RECEIPT)


def _declare(submission: Submission, before: set[Member]) -> None:
    """Carry the conflicts that the authors declare over to the document.

    Only a change is applied, so a conflict that a chair has lifted stays lifted.
    """
    now = set(submission.conflicts.all())
    if submission.document:
        conflicts.follow_authors(
            submission.conference, submission.document, now - before, before - now
        )
