"""The words of a conference's mail, filled in with what its recipient may see."""

import os
import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.conf import settings
from django.urls import reverse

from conference import deadlines, policy, reading
from conference.models import Conference, Document, Mail, MailTemplate, Member
from conference.models.mail import Letter
from fairchair.core.errors import InputError
from fairchair.core.wording import listed

Kind = Letter.Kind
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_EVERYWHERE = ("name", "conference", "deadline", "link")
PLACEHOLDERS = {
    Kind.INVITATION.value: (*_EVERYWHERE, "role"),
    Kind.REMINDER.value: (*_EVERYWHERE, "papers"),
    Kind.MESSAGE.value: _EVERYWHERE,
    Kind.COMMENT.value: (*_EVERYWHERE, "paper", "author", "comment"),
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
    Kind.COMMENT.value: (
        "{conference}: a comment on paper {paper}",
        "{author} wrote on paper {paper}:\n\n{comment}\n\nReply here: {link}\n",
    ),
}


class Rendered(NamedTuple):
    to: str
    subject: str
    body: str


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


def render(mail: Mail, about: Sequence[Document], invitation: str = "") -> Rendered | None:
    """Fill a mail in. None means that its recipient no longer needs it, or may no longer see it."""
    member, conference = mail.recipient, mail.recipient.conference
    values = {
        "name": str(member),
        "conference": conference.name,
        "deadline": deadlines.written(_next_deadline(member, about), conference),
        "link": site_url() + conference.get_absolute_url(),
    }
    if mail.kind == Kind.INVITATION:
        role = "chair" if member.is_chair else "subreviewer" if member.is_subreviewer else "referee"
        link = site_url() + invitation if invitation else "(their personal link)"
        values |= {"role": role, "link": link}
    elif mail.kind == Kind.REMINDER:
        values["papers"] = _still_due(member, about)
    elif mail.comment:
        values |= _comment(member, mail)
    if not all(values.get(name) for name in PLACEHOLDERS[mail.kind]):
        return None
    subject, body = (
        _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)
        for text in (mail.subject, mail.body)
    )
    return Rendered(member.email, " ".join(subject.split())[:200], body)


def _next_deadline(member: Member, about: Sequence[Document]) -> datetime | None:
    due = policy.own_reviews(member).due().filter(document__in=about)
    usual = member.conference.review_deadline
    own = max(usual, member.extension) if usual and member.extension else usual
    return min(filter(None, map(deadlines.of, due)), default=own)


def _still_due(member: Member, about: Sequence[Document]) -> str:
    due = policy.own_reviews(member).due().filter(document__in=about).order_by("document__sort_key")
    lines = []
    for review in due.select_related("document__track", "document__conference", "referee"):
        deadline = deadlines.of(review)
        when = f"\n  due {deadlines.written(deadline, member.conference)}" if deadline else ""
        lines.append(f"- {review.document} {review.document.title}{when}")
    return "\n".join(lines)


def _comment(member: Member, mail: Mail) -> dict[str, str]:
    for post in reading.posts(member, mail.comment.document) if mail.comment else ():
        if post.comment == mail.comment:
            paper = post.comment.document.identifier
            path = reverse("paper", args=[member.conference.slug, paper])
            link = f"{site_url()}{path}#discussion"
            return {
                "paper": paper,
                "author": post.author,
                "comment": post.comment.text,
                "link": link,
            }
    return {}


def as_read_by(viewer: Member, mail: Mail) -> Rendered | None:
    """A mail for the outbox: as its recipient would get it now, less what the viewer can't see."""
    return render(mail, list(policy.visible_documents(viewer).filter(pk__in=mail.documents.all())))
