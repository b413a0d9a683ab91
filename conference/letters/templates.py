"""Each kind of mail: its usual words, and the placeholders that it may use."""

import os
import re
from collections.abc import Mapping

from django.conf import settings

from conference.models import Conference, DecisionKind, MailTemplate
from conference.models.mail import Letter
from conference.rules import decision_kinds, nouns, phases
from conference.rules.paper_fields import PREFIX, questions_of
from fairchair.core import decisions
from fairchair.core.errors import InputError
from fairchair.core.wording import listed

Kind = Letter.Kind
_PLACEHOLDER = re.compile(r"\{(\w+|field:[\w-]+)\}")
_EVERYWHERE = ("name", "conference", "deadline", "link")
_FOR_AUTHORS = (*_EVERYWHERE, "paper", "title")
_WITH_A_DECISION = (*_FOR_AUTHORS, "decision", "reviews")
PLACEHOLDERS = {
    Kind.INVITATION.value: (*_EVERYWHERE, "role"),
    Kind.REMINDER.value: (*_EVERYWHERE, "papers"),
    Kind.MESSAGE.value: _EVERYWHERE,
    Kind.REFEREES.value: (*_EVERYWHERE, "papers"),
    Kind.AUTHORS.value: ("name", "conference", "link", "paper", "title"),
    Kind.COMMENT.value: (*_EVERYWHERE, "paper", "author", "comment"),
    Kind.QUESTION.value: ("name", "conference", "link", "paper", "title"),
    Kind.RESPONSE.value: (*_EVERYWHERE, "paper"),
    Kind.NOTICE.value: (*_EVERYWHERE, "changes"),
    Kind.UPDATE.value: (*_FOR_AUTHORS, "changes"),
    Kind.RECEIPT.value: (*_FOR_AUTHORS, "receipt"),
    Kind.WITHDRAWAL.value: _FOR_AUTHORS,
    Kind.REVIEWS.value: (*_FOR_AUTHORS, "reviews", "words"),
    Kind.ACCEPTANCE.value: (*_WITH_A_DECISION, "confirm_by"),
    Kind.REJECTION.value: _WITH_A_DECISION,
    Kind.REVISION.value: _WITH_A_DECISION,
    Kind.DECISION.value: _WITH_A_DECISION,
}
_DEFAULTS = {
    Kind.INVITATION.value: (
        "Invitation to {conference}",
        "Dear {name},\n\nYou are invited to {conference} as a {role}.\n"
        "Accept or decline here, within 30 days:\n\n{link}\n",
    ),
    Kind.REMINDER.value: (
        "{conference}: reviews to do",
        "Dear {name},\n\nWe are waiting for your review of:\n\n{papers}\n\n"
        "If you cannot do one, please decline it, so that we can ask someone else.\n\n{link}\n",
    ),
    Kind.MESSAGE.value: ("{conference}", "Dear {name},\n\n\n\n{link}\n"),
    Kind.REFEREES.value: (
        "{conference}: about your papers",
        "Dear {name},\n\nThis is about:\n\n{papers}\n\n\n\n{link}\n",
    ),
    Kind.AUTHORS.value: (
        "{conference}: about paper {paper}",
        "Dear {name},\n\nThis is about paper {paper}, “{title}”.\n\n\n\n{link}\n",
    ),
    Kind.COMMENT.value: (
        "{conference}: a comment on paper {paper}",
        "{author} wrote on paper {paper}:\n\n{comment}\n\nReply here: {link}\n",
    ),
    Kind.QUESTION.value: (
        "{conference}: a question about paper {paper}",
        "Dear {name},\n\nThe committee has written to you about paper {paper}, “{title}”. "
        "Please read it, and answer, here:\n\n{link}\n",
    ),
    Kind.RESPONSE.value: (
        "{conference}: a response on paper {paper}",
        "Dear {name},\n\nThe authors of paper {paper} have answered its reviews. "
        "Read their response, and revise your review if it changes your mind:\n\n{link}\n",
    ),
    Kind.NOTICE.value: (
        "{conference}: your tasks have changed",
        "Dear {name},\n\n{changes}\n\n{link}\n",
    ),
    Kind.UPDATE.value: (
        "{conference}: a change for paper {paper}",
        "Dear {name},\n\nThis is about paper {paper}, “{title}”.\n\n{changes}\n\n{link}\n",
    ),
    Kind.RECEIPT.value: (
        "{conference}: receipt for paper {paper}",
        "Dear {name},\n\nWe have received paper {paper}, “{title}”, with you as an author.\n\n"
        "{receipt}\n\nTo see it, sign in or sign up with this address:\n\n{link}\n",
    ),
    Kind.WITHDRAWAL.value: (
        "{conference}: paper {paper} is withdrawn",
        "Dear {name},\n\nAn author has withdrawn paper {paper}, “{title}”. "
        "If that is a mistake, write to the chairs.\n\n{link}\n",
    ),
    Kind.REVIEWS.value: (
        "{conference}: reviews of paper {paper}",
        "Dear {name},\n\nBelow are the reviews of paper {paper}, “{title}”. "
        "You can answer them in up to {words} words.\n\nDue: {deadline}\n{link}\n\n{reviews}\n",
    ),
    Kind.ACCEPTANCE.value: ("{conference}: decision on paper {paper}", ""),  # see `_acceptance`
    Kind.REJECTION.value: (
        "{conference}: decision on paper {paper}",
        "Dear {name},\n\nWe are sorry that we cannot accept paper {paper}, “{title}”. "
        "Thank you for submitting it.\n\n{link}\n\n{reviews}\n",
    ),
    Kind.REVISION.value: (
        "{conference}: please revise paper {paper}",
        "Dear {name},\n\nThe decision on paper {paper}, “{title}”, is: {decision}. Please make the "
        "changes that are asked for below, and send the new version with a letter that explains "
        "them.\n\nDue: {deadline}\n{link}\n\n{reviews}\n",
    ),
    Kind.DECISION.value: (
        "{conference}: decision on paper {paper}",
        "Dear {name},\n\nThe decision on paper {paper}, “{title}”, is: {decision}.\n\n"
        "{link}\n\n{reviews}\n",
    ),
}


def template(conference: Conference, kind: str, decision: str = decisions.ACCEPT) -> MailTemplate:
    """Return the chairs' words for a kind of mail, or else the usual ones."""
    if stored := conference.mail_templates.filter(kind=kind).first():
        return stored
    subject, body = _DEFAULTS[kind]
    body = _acceptance(conference, decision) if kind == Kind.ACCEPTANCE else body
    subject, body = (nouns.reworded(text, conference.noun) for text in (subject, body))
    return MailTemplate(conference=conference, kind=kind, subject=subject, body=body)


def for_decision(
    conference: Conference, decision: str, kind: DecisionKind | None = None
) -> MailTemplate:
    """Return the letter that tells authors of a decision: its own, or else that of its outcome."""
    kind = kind or decision_kinds.kind_of(conference, decision) or DecisionKind()
    own = Kind.REVISION if kind.asks_revision else kind_for_decision(decision)
    letter = template(conference, own, decision)
    letter.subject, letter.body = kind.subject or letter.subject, kind.body or letter.body
    return letter


def kind_for_decision(decision: str) -> str:
    if decisions.is_accepted(decision):
        return Kind.ACCEPTANCE
    return Kind.REJECTION if decisions.is_rejected(decision) else Kind.DECISION


def _acceptance(conference: Conference, decision: str) -> str:
    """Write the usual acceptance, which asks for only what this conference wants next."""
    has_final = phases.asks_final_version(conference, decision)
    parts = {
        "Dear {name},\n\nWe are glad to accept paper {paper}, “{title}”.": True,
        " The decision is: {decision}.": decision != decisions.ACCEPT,
        " Please confirm or decline on its page.": conference.asks_confirmation,
        " Please upload its final version.": has_final,
        "\n\n": True,
        "Confirm by: {confirm_by}\n": conference.asks_confirmation,
        "Final version due: " if conference.asks_confirmation else "Due: ": has_final,
        "{deadline}\n": has_final,
        "{link}\n\n{reviews}\n": True,
    }
    return "".join(words for words, is_said in parts.items() if is_said)


def placeholders(conference: Conference, kind: str) -> list[str]:
    """List what a kind of mail may use. One to authors may have their answer to any field."""
    fields = questions_of(conference) if "title" in PLACEHOLDERS[kind] else ()
    return [*PLACEHOLDERS[kind], *(PREFIX + key for key in fields)]


def check(letter: MailTemplate) -> None:
    known = placeholders(letter.conference, letter.kind)
    for part in ("subject", "body"):
        for name in _PLACEHOLDER.findall(getattr(letter, part)):
            if name not in known:
                choices = listed([f"{{{each}}}" for each in known], most=20)
                raise InputError(f"There is no placeholder {{{name}}}. Use {choices}.", option=part)
    if letter.kind == Kind.INVITATION and "{link}" not in letter.body:
        raise InputError("An invitation needs its {link}.", option="body")


def site_url() -> str:
    return settings.PUBLIC_URL or os.environ.get("FAIRCHAIR_LOCAL_URL", "http://127.0.0.1:8000")


def filled(text: str, values: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)
