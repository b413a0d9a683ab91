"""The outbox. A mail is queued with the change that causes it, and filled in as it is sent."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from conference import letters
from conference.models import (
    Comment,
    Document,
    Job,
    Mail,
    MailTemplate,
    Member,
    Release,
    Submission,
    User,
    database,
)
from conference.services import jobs

Kind, State = Mail.Kind, Mail.State
_TASK = "conference.send_mail"
MOST_A_DAY = 300  # that one account's submissions can cause, since anyone can sign up


def can_send() -> bool:
    return bool(settings.EMAIL_HOST)


def queue(
    letter: MailTemplate,
    recipient: Member,
    about: Sequence[Document] = (),
    comment: Comment | None = None,
    news: Sequence[Any] = (),
) -> None:
    """Queue a mail to a member. For other services, inside their own transaction."""
    mail = addressed(letter, recipient)
    mail.comment, mail.news = comment, list(news)
    mail.save(force_insert=True)
    mail.documents.set(about)
    schedule(mail)


def invite_again(member: Member, about: Sequence[Document] = ()) -> None:
    """Queue another invitation, unless one is waiting. For other services."""
    if can_send() and not member.mail.filter(kind=Kind.INVITATION, state=State.WAITING).exists():
        queue(letters.template(member.conference, Kind.INVITATION), member, about)


def addressed(letter: MailTemplate, recipient: Member) -> Mail:
    return _copy(letter, address=letters.address_of(recipient, letter.kind), recipient=recipient)


def _copy(letter: MailTemplate, **fields: Any) -> Mail:
    words = {name: getattr(letter, name) for name in ("conference", "kind", "subject", "body")}
    return Mail(**words, **fields)


def to_authors(
    submission: Submission, letter: MailTemplate, release: Release | None = None
) -> list[Mail]:
    """Build one unsaved mail for each author, so that a bad address costs the others nothing."""
    return [
        _copy(letter, address=address, author=author, version=submission.latest, release=release)
        for address, author in submission.addressees.items()
    ]


def acknowledge(cause: User, submission: Submission, kind: str) -> None:
    """Tell the authors what one of them has done, within that account's allowance for the day.

    For other services, inside their own transaction. An address that no account has proved may be
    a stranger's, so it is told once. `submission.unmailed` gets the count of those over the limit.
    """
    if not can_send():
        return
    earlier = Mail.objects.filter(author__submission=submission, kind=kind, author__user=None)
    told = set(earlier.values_list("author", flat=True))
    letter = letters.template(submission.conference, kind)
    mails = [mail for mail in to_authors(submission, letter) if mail.author_id not in told]
    mails.sort(key=lambda mail: mail.address != cause.email)  # their own receipt first
    today = Mail.objects.filter(account=cause, created_at__gt=timezone.now() - timedelta(days=1))
    allowed = max(0, MOST_A_DAY - today.exclude(conference=None).count())
    for mail in mails:
        mail.account = cause
    submission.unmailed = len(mails[allowed:])
    post(mails[:allowed])


@transaction.atomic
def about_account(account: User | None, address: str, subject: str, body: str) -> None:
    """Queue a finished mail about an account. Someone waits for it, so it goes before any other."""
    mail = Mail.objects.create(account=account, address=address, subject=subject[:200], body=body)
    schedule(mail)
    jobs.hurry(_job_key(mail))


def post(mails: Sequence[Mail]) -> None:
    """Queue mails made by `to_authors`. For other services, inside their own transaction."""
    papers = (mail.author.submission.document_id if mail.author else None for mail in mails)
    post_all({mail: [paper] if paper else [] for mail, paper in zip(mails, papers, strict=True)})


def post_all(about: Mapping[Mail, Sequence[int]]) -> None:
    """Queue unsaved mails, each with the keys of the documents that it is about."""
    database.insert_objects(mails := list(about))
    pairs = ((mail.pk, paper) for mail, papers in about.items() for paper in papers)
    database.insert(Mail.documents.through, ("mail", "document"), pairs)
    jobs.enqueue_new(_TASK, _work(mails), lane=Job.Lane.MAIL)


def _job_key(mail: Mail) -> str:
    return f"mail:{mail.pk}:{mail.attempts}"


def _work(mails: Sequence[Mail]) -> dict[str, dict[str, str]]:
    return {_job_key(mail): {"mail_id": str(mail.pk)} for mail in mails}


def schedule(*mails: Mail, minutes: float = 0) -> None:
    jobs.enqueue_all(_TASK, _work(mails), lane=Job.Lane.MAIL, delay=60 * minutes)


def drop_those_of_releases(submission: Submission) -> None:
    """Drop the unsent mail of a paper's releases, as its authors have withdrawn it."""
    unsent = Mail.objects.filter(release__submission=submission, sent_at=None)
    unsent.update(state=Mail.State.DROPPED, error="")
