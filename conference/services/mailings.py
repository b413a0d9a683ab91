"""What a chair does with mail: its templates, reminders and messages, and second tries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db import transaction

from conference import letters, policy
from conference.models import (
    Author,
    Document,
    Mail,
    MailTemplate,
    Member,
)
from conference.policy import Right
from conference.reads import progress, recipients
from conference.reads.recipients import Target
from conference.rules import limits, staleness
from conference.services import audit, checks, mail, operations
from conference.services.locks import lock
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.errors import InputError

Kind, State = Mail.Kind, Mail.State

BATCH = 500


def letter_from(actor: Member, kind: str, subject: str = "", body: str = "") -> MailTemplate:
    """Return a template with a chair's changes, checked and not saved."""
    letter = letters.template(actor.conference, kind)
    limits.MAIL.check(body, letter.body, option="body")
    letter.subject, letter.body = subject or letter.subject, body or letter.body
    checks.validate(letter)
    letters.check(letter)
    return letter


@transaction.atomic
def save_template(actor: Member, kind: str, *, subject: str, body: str) -> MailTemplate:
    actor = lock(actor, Right.SEND_MAIL)
    letter = letter_from(actor, kind, subject, body)
    letter.save()
    audit.record(actor, "mail.template_changed", kind=kind, subject=subject, body=body)
    return letter


@dataclass
class Mailing:
    """A letter, and who of its audience gets it."""

    letter: MailTemplate
    recipients: dict[Any, list[Document]]  # each Member or Author, with what it is about
    skipped: dict[Member | Document, str]

    def copies(self, readers: Iterable[Any] | None = None) -> list[letters.Rendered]:
        """Fill the letter in for these recipients, or for all."""
        readers = self.recipients if readers is None else readers
        mails = ((self._mail_to(reader), self.recipients[reader]) for reader in readers)
        return [copy for each in mails if (copy := letters.render(*each))]

    def _mail_to(self, reader: Member | Author) -> Mail:
        if isinstance(reader, Member):
            return mail.addressed(self.letter, reader)
        return next(
            m for m in mail.to_authors(reader.submission, self.letter) if m.author == reader
        )

    @property
    def excuses(self) -> list[tuple[str, str]]:
        """Who gets no mail, and why."""
        return [
            (f"paper {who}" if isinstance(who, Document) else str(who), why)
            for who, why in self.skipped.items()
        ]

    @property
    def papers(self) -> dict[str, int]:
        return {paper.identifier: paper.pk for about in self.recipients.values() for paper in about}

    @property
    def facts(self) -> staleness.Facts:
        about: dict[str, list[Document]] = defaultdict(list)
        for reader, papers in self.recipients.items():
            about[reader.identifier if isinstance(reader, Member) else reader.email] += papers
        audience = {f"the mail to {name}": sorted(map(str, own)) for name, own in about.items()}
        return audience | {"the letter": [self.letter.subject, self.letter.body]}

    @property
    def seen(self) -> str:
        return staleness.mark(self.facts)


def preview(actor: Member, letter: MailTemplate, audience: Target) -> Mailing:
    found = recipients.of(actor, letter.kind, audience)
    return Mailing(letter, found.about, found.skipped)


def _check_can_send() -> None:
    if not mail.can_send():
        raise InputError("This site has no mail server. Its operator can set one with EMAIL_HOST.")


@transaction.atomic
def send_test(actor: Member, letter: MailTemplate, audience: Target) -> letters.Rendered:
    """Mail the first recipient's copy to the actor, and return that copy.

    It is finished text, so it stays out of the outbox, which chairs with other conflicts read.
    """
    _check_can_send()
    actor = lock(actor, Right.SEND_MAIL, about=[])
    found = preview(actor, letter, audience)
    for copy in found.copies(islice(found.recipients, 1)):
        body = f"This is a test. {copy.to} would get what follows.\n\n{copy.body}"
        mail.about_account(actor.user, actor.address, f"Test: {copy.subject}", body)
        audit.record_privately(actor, "mail.tested", kind=letter.kind)
        return copy
    raise InputError("Nobody would get this mail, so there is no copy to test.")


def send(actor: Member, letter: MailTemplate, audience: Target, seen: str = "") -> Mailing:
    """Queue a reminder or a message, if its audience is as it was `seen`."""
    done = operations.carry_out(actor, Sending, letter=letter, audience=audience, seen=seen)
    return done.procedure.found


def remind(actor: Member, papers: Sequence[str] | None, people: Sequence[str] | None) -> Mailing:
    """Send the conference's own reminder to those who owe reviews of some papers, or of all."""
    letter = letters.template(actor.conference, Kind.REMINDER)
    return send(actor, letter, Target("due", papers, people))


class Sending(Procedure):
    # Its recipients take the further right that any other mail than a reminder needs.
    kind, title, right, is_by_paper = "mail", "Queueing mail", Right.FIND_REFEREES, False

    def __init__(self, actor: Member, *, letter: MailTemplate, audience: Target, seen: str) -> None:
        _check_can_send()
        self.found, self._audience = preview(actor, letter, audience), audience
        staleness.check(seen, self.found.facts)
        if letter.kind == Kind.AUTHORS:
            self.items = {name: [key] for name, key in self.found.papers.items()}
        else:
            readers = self.found.recipients.items()
            self.items = {member.identifier: [d.pk for d in about] for member, about in readers}
        self.outcome = {"letter": {n: getattr(letter, n) for n in ("kind", "subject", "body")}}

    def milliseconds(self, item: Any) -> float:
        return 1.5 if self.found.letter.kind == Kind.AUTHORS else 0.3 + 0.02 * len(item)

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        # What referees and authors do is no matter, as each mail is checked when it goes.
        return all(change.is_a_referees or change.is_an_authors for change in changes)

    def begin(self, actor: Member) -> None:
        found, group = self.found, self._audience.group
        counts = {"count": len(found.recipients), "skipped": len(found.skipped)}
        audit.record_privately(
            actor, "mail.queued", kind=found.letter.kind, audience=group, **counts
        )
        if found.letter.kind == Kind.REFEREES:
            _log_on_papers(actor, found.letter, found.papers.values())
        elif not policy.can(actor, Right.SEND_MAIL):  # or chairs would not know of the reminder
            _log_on_papers(actor, found.letter, {key for own in self.items.values() for key in own})

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        letter = MailTemplate(conference=actor.conference, **outcome["letter"])
        if letter.kind == Kind.AUTHORS:
            papers = actor.conference.submissions.filter(document__identifier__in=items)
            papers = papers.prefetch_related("authors__user", "versions")
            mail.post([each for paper in papers for each in mail.to_authors(paper, letter)])
            _log_on_papers(actor, letter, (paper.document_id for paper in papers))
        else:
            members = actor.conference.members.filter(identifier__in=items).select_related("user")
            mail.post_all({mail.addressed(letter, m): items[m.identifier] for m in members})

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        return "The mail is queued."


def _log_on_papers(actor: Member, letter: MailTemplate, keys: Iterable[Any]) -> None:
    details = {"to": letter.kind, "subject": letter.subject}
    audit.record_each(actor, "mail.written", [(key, details) for key in keys])


@transaction.atomic
def stop(actor: Member) -> int:
    """Drop the chairs' reminders and messages that have yet to go. Return how many."""
    actor = lock(actor, Right.SEND_MAIL)
    if stopped := progress.unsent_messages(actor).update(state=State.DROPPED, error=""):
        audit.record_privately(actor, "mail.stopped", count=stopped)
    return stopped


@transaction.atomic
def retry(actor: Member, stuck: Mail) -> Mail:
    stuck = checks.still_among(policy.visible_mail(lock(actor, Right.SEND_MAIL)), stuck)
    if stuck.state not in (State.FAILED, State.WAITING):
        raise InputError("This mail needs no second try.")
    stuck.state, stuck.attempts = State.WAITING, 0
    stuck.save()
    mail.schedule(stuck)
    return stuck


@transaction.atomic
def retry_failed(actor: Member) -> int:
    """Try every failed mail again, as after a long outage. Return how many."""
    failed = list(
        policy.visible_mail(lock(actor, Right.SEND_MAIL)).filter(state=State.FAILED).only("pk")
    )
    for start in range(0, len(failed), BATCH):
        batch = Mail.objects.filter(pk__in=[each.pk for each in failed[start : start + BATCH]])
        batch.update(state=State.WAITING, attempts=0)
        mail.schedule(*batch.only("attempts"))
    return len(failed)
