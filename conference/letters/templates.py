"""Each kind of mail: its usual words, and the placeholders that it may use."""

import os
import re
from collections.abc import Mapping

from django.conf import settings

from conference.models import Conference, MailTemplate
from conference.models.mail import Letter
from fairchair.core.errors import InputError
from fairchair.core.wording import listed

Kind = Letter.Kind
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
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
    Kind.RESPONSE.value: (*_EVERYWHERE, "paper"),
    Kind.NOTICE.value: (*_EVERYWHERE, "changes"),
    Kind.UPDATE.value: (*_FOR_AUTHORS, "changes"),
    Kind.RECEIPT.value: (*_FOR_AUTHORS, "receipt"),
    Kind.WITHDRAWAL.value: _FOR_AUTHORS,
    Kind.REVIEWS.value: (*_FOR_AUTHORS, "reviews", "words"),
    Kind.ACCEPTANCE.value: _WITH_A_DECISION,
    Kind.REJECTION.value: _WITH_A_DECISION,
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
    Kind.ACCEPTANCE.value: (
        "{conference}: decision on paper {paper}",
        "Dear {name},\n\nWe are glad to accept paper {paper}, “{title}”. "
        "Please upload its final version.\n\nDue: {deadline}\n{link}\n\n{reviews}\n",
    ),
    Kind.REJECTION.value: (
        "{conference}: decision on paper {paper}",
        "Dear {name},\n\nWe are sorry that we cannot accept paper {paper}, “{title}”. "
        "Thank you for submitting it.\n\n{link}\n\n{reviews}\n",
    ),
    Kind.DECISION.value: (
        "{conference}: decision on paper {paper}",
        "Dear {name},\n\nThe decision on paper {paper}, “{title}”, is: {decision}.\n\n"
        "{link}\n\n{reviews}\n",
    ),
}


def template(conference: Conference, kind: str) -> MailTemplate:
    subject, body = _DEFAULTS[kind]
    usual = MailTemplate(conference=conference, kind=kind, subject=subject, body=body)
    return conference.mail_templates.filter(kind=kind).first() or usual


def check(letter: Letter) -> None:
    known = PLACEHOLDERS[letter.kind]
    for part in ("subject", "body"):
        for name in _PLACEHOLDER.findall(getattr(letter, part)):
            if name not in known:
                choices = listed([f"{{{each}}}" for each in known], most=10)
                raise InputError(f"There is no placeholder {{{name}}}. Use {choices}.", option=part)
    if letter.kind == Kind.INVITATION and "{link}" not in letter.body:
        raise InputError("An invitation needs its {link}.", option="body")


def site_url() -> str:
    return settings.PUBLIC_URL or os.environ.get("FAIRCHAIR_LOCAL_URL", "http://127.0.0.1:8000")


def filled(text: str, values: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)
