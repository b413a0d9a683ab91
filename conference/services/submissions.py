"""What authors do: draft, submit, revise, withdraw, and hand in the final version."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from conference import policy
from conference.models import Conference, Mail, Member, PaperFile, Submission, User, Version
from conference.rules import identity, limits, names, phases
from conference.rules.staleness import StaleVersionError
from conference.services import (
    assignments,
    audit,
    checks,
    digests,
    documents,
    files,
    mail,
    search_texts,
    versions,
)
from conference.services.locks import lock_as_author, lock_conference
from fairchair.core.decisions import WITHDRAWN
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted
from fairchair.formats.pdf import Pdf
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
    **given: Any,
) -> Submission:
    """Start or revise a submission. What is not given stays. A stale `version` is refused."""
    phases.check_open(_window(conference, submission))
    pdf = _checked(user, conference, file, conference.page_limit)
    with files.stored([pdf]) as (stored,), transaction.atomic():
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
        made = _add_version(
            user, submission, Kind.DRAFT if draft else Kind.SUBMITTED, given, stored
        )
        if not draft:
            changes = {"track": submission.track} if submission.track != track else {}
            declared = declared if submission.document else set()
            _hand_in(user, submission, made, file=made.file, **changes)
            _declare(submission, declared)
    return submission


def save_final(
    user: User,
    submission: Submission,
    *,
    version: int | None = None,
    file: "File[bytes] | None" = None,
    **given: Any,
) -> Submission:
    """Hand in an accepted paper's final version. Referees keep the file that they reviewed."""
    conference = submission.conference
    phases.check_open(phases.window(submission, phases.FINAL))
    pdf = _checked(user, conference, file, conference.final_page_limit)
    with files.stored([pdf]) as (stored,), transaction.atomic():
        submission = _current(user, submission, version)
        phases.check_open(phases.window(submission, phases.FINAL))
        if (stored := stored or submission.final_file) is None:
            raise InputError("Choose the final PDF.", option="file")
        _hand_in(user, submission, _add_version(user, submission, Kind.FINAL, given, stored))
        submission.final_file = stored
    return submission


@transaction.atomic
def withdraw(user: User, submission: Submission) -> Submission:
    """Withdraw a paper, whatever has been decided on it. A draft is deleted."""
    submission = lock_as_author(user, submission)
    if (document := submission.document) is None:
        files.delete_after_commit(submission.files.all())
        submission.delete()
    elif not submission.withdrawn_by_authors:
        submission.withdrawn_at = timezone.now()
        submission.save(update_fields=["withdrawn_at"])
        audit.record_for_authors(document, "submission.withdrawn", before=document.decision)
        document.decision, document.decided_here = WITHDRAWN, True
        document.save(update_fields=["decision", "decided_here"])
        digests.refresh(submission.conference, document)
        unsent = Mail.objects.filter(release__submission=submission, sent_at=None)
        unsent.update(state=Mail.State.DROPPED, error="")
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


def _checked(
    user: User, conference: Conference, file: "File[bytes] | None", pages: int | None
) -> Pdf | None:
    if file is None:
        return None
    saved = Version.objects.filter(user=user, submission__conference=conference).values("file")
    used = PaperFile.objects.filter(pk__in=saved).aggregate(size=Sum("size", default=0))["size"]
    if used + file.size > MOST_BYTES_AN_ACCOUNT:
        raise InputError("Your account has no room for more files. Ask a chair.", option="file")
    return files.checked(file, megabytes=conference.file_megabytes, pages=pages)


def _choose(user: User, submission: Submission, given: Mapping[str, Any]) -> None:
    conference = submission.conference
    if "track" in given:
        submission.track = conference.tracks.filter(
            name=names.track_now(conference, given["track"])
        ).first()
        if given["track"] and submission.track is None:
            raise InputError(f"There is no track {quoted(given['track'])}.", option="track")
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
    user: User, submission: Submission, kind: str, given: Mapping[str, Any], file: PaperFile | None
) -> Version:
    changes = {name: given[name] for name in Version.CONTENT if name in given}
    before = submission.versions.first() or Version()
    for name in changes.keys() & {"title", "abstract"}:
        text = changes[name].replace("\r\n", "\n").strip()
        changes[name] = " ".join(text.split()) if name == "title" else text
        limits.OF_A_PAPER[name].check(changes[name], getattr(before, name), option=name)
    changes = checks.with_known_topics(submission.conference, changes)
    listed = set(submission.authors.values_list("email", flat=True))
    if "authors" in changes:
        changes["authors"] = _author_list(user, submission, changes["authors"], listed)
    made = versions.add(submission, kind, changes | ({"file": file} if file else {}), user)
    _keep_on_the_list(user, submission, listed)
    if kind != Kind.DRAFT and not made.title:
        raise InputError("Give the paper a title.", option="title")
    return made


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
    assignments.bar_authors(conference, documents=[document.pk])
    mail.acknowledge(user, submission, Mail.Kind.RECEIPT)


def _declare(submission: Submission, before: set[Member]) -> None:
    """Carry the conflicts that the authors declare over to the document.

    Only a change is applied, so a conflict that a chair has lifted stays lifted.
    """
    now = set(submission.conflicts.all())
    if submission.document:
        assignments.follow_authors(
            submission.conference, submission.document, now - before, before - now
        )
