"""What a chair does with mail: its templates, reminders and messages, and second tries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from conference import letters, policy
from conference.models import (
    Document,
    Mail,
    MailTemplate,
    Member,
    Review,
)
from conference.policy import Right
from conference.reads import progress
from conference.rules import limits, staleness
from conference.services import audit, checks, mail, operations
from conference.services.locks import lock
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.errors import InputError

Kind, State = Mail.Kind, Mail.State

BATCH = 500
AUDIENCES = {
    "due": "Referees with reviews to do",
    "late": "Referees who are late",
    "everyone": "The whole committee",
}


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
    """A letter, and who of its audience gets it. A hidden review puts nobody on either list."""

    letter: MailTemplate
    recipients: dict[Member, list[Document]] = field(default_factory=dict)  # with what it is about
    skipped: dict[Member, str] = field(default_factory=dict)  # with the reason

    @property
    def copies(self) -> list[letters.Rendered]:
        mails = ((mail.addressed(self.letter, m), about) for m, about in self.recipients.items())
        return [copy for each in mails if (copy := letters.render(*each))]

    @property
    def facts(self) -> staleness.Facts:
        audience = {
            f"the mail to {m.identifier}": sorted(map(str, about))
            for m, about in self.recipients.items()
        }
        return audience | {"the letter": [self.letter.subject, self.letter.body]}

    @property
    def seen(self) -> str:
        return staleness.mark(self.facts)


def preview(actor: Member, letter: MailTemplate, audience: str) -> Mailing:
    policy.require(actor, Right.SEND_MAIL)
    due, found = defaultdict(list), Mailing(letter)
    for review in (
        progress.due_reviews(actor, late=audience == "late")
        .select_related("document")
        .defer("document__abstract", *Review.ANSWERS, "draft")
    ):
        due[review.referee_id].append(review.document)
    # Being on a list of late referees is itself about those documents.
    is_general = audience == "everyone" and letter.kind == Kind.MESSAGE
    members = policy.invited_members if audience == "everyone" else policy.visible_members
    for member in members(actor).select_related("user"):
        if audience != "everyone" and member.pk not in due:
            continue
        if not (member.is_on_committee if audience == "everyone" else member.has_accepted):
            found.skipped[member] = "has not joined" if member.email else "has no address"
        elif is_general or member.pk in due:
            found.recipients[member] = [] if is_general else due[member.pk]
        else:
            found.skipped[member] = "has no review to do"
    return found


def send(actor: Member, letter: MailTemplate, audience: str, seen: str = "") -> Mailing:
    """Queue a reminder or a message, if its audience is as it was `seen`."""
    done = operations.carry_out(actor, Sending, letter=letter, audience=audience, seen=seen)
    return done.procedure.found


class Sending(Procedure):
    kind, title, right, is_by_paper = "mail", "Queueing mail", Right.SEND_MAIL, False

    def __init__(self, actor: Member, *, letter: MailTemplate, audience: str, seen: str) -> None:
        if not mail.can_send():
            raise InputError(
                "This site has no mail server. Its operator can set one with EMAIL_HOST."
            )
        self.found, self._audience = preview(actor, letter, audience), audience
        staleness.check(seen, self.found.facts)
        recipients = self.found.recipients.items()
        self.items = {member.identifier: [d.pk for d in about] for member, about in recipients}
        self.outcome = {"letter": {n: getattr(letter, n) for n in ("kind", "subject", "body")}}

    def milliseconds(self, item: Any) -> float:
        return 0.3 + 0.02 * len(item)

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        """What referees and authors do is no matter, as each mail is checked when it goes."""
        return all(change.is_a_referees or change.is_an_authors for change in changes)

    def begin(self, actor: Member) -> None:
        found = self.found
        counts = {"count": len(found.recipients), "skipped": len(found.skipped)}
        audit.record_privately(
            actor, "mail.queued", kind=found.letter.kind, audience=self._audience, **counts
        )

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        letter = MailTemplate(conference=actor.conference, **outcome["letter"])
        members = actor.conference.members.filter(identifier__in=items).select_related("user")
        mail.post_all({mail.addressed(letter, m): items[m.identifier] for m in members})

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        return "The mail is queued."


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
