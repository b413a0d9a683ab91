"""The placeholders' values for a mail to a member, read with that member's rights."""

from collections.abc import Sequence
from datetime import datetime

from django.urls import reverse

from conference import policy
from conference.letters import changes
from conference.letters.templates import PLACEHOLDERS, Kind, site_url
from conference.models import Document, Mail, Member
from conference.reads import reading
from conference.rules import deadlines


def values(
    mail: Mail, member: Member, about: Sequence[Document], invitation: str
) -> dict[str, str] | None:
    conference = member.conference
    found = {
        "name": str(member),
        "conference": conference.name,
        "deadline": deadlines.written(_next_deadline(member, about), conference),
        "link": site_url() + conference.get_absolute_url(),
    }
    if mail.kind == Kind.INVITATION:
        link = site_url() + invitation if invitation else "(their personal link)"
        found |= {"role": member.own_role, "link": link}
    elif mail.kind == Kind.REMINDER:
        found["papers"] = _still_due(member, about)
    elif mail.kind == Kind.REFEREES:
        found["papers"] = _still_theirs(member, about)
    elif mail.kind == Kind.NOTICE:
        found["changes"] = changes.for_a_member(member, mail.news, about)
    elif mail.comment:
        found |= _comment(member, mail)
    elif mail.kind == Kind.RESPONSE:
        found |= _response(member, about)
    return found if all(found.get(name) for name in PLACEHOLDERS[mail.kind]) else None


def _next_deadline(member: Member, about: Sequence[Document]) -> datetime | None:
    due = policy.own_reviews(member).due().filter(document__in=about)
    usual = member.conference.review_deadline
    own = max(usual, member.extension) if usual and member.extension else usual
    return min(filter(None, map(deadlines.of, due)), default=own)


def _still_due(member: Member, about: Sequence[Document]) -> str:
    due = policy.own_reviews(member).due().filter(document__in=about).order_by("document__sort_key")
    lines = []
    related = ("document__track", "document__round", "document__conference", "referee")
    for review in due.select_related(*related):
        deadline = deadlines.of(review)
        when = f"\n  due {deadlines.written(deadline, member.conference)}" if deadline else ""
        lines.append(f"- {review.document} {review.document.title}{when}")
    return "\n".join(lines)


def _still_theirs(member: Member, about: Sequence[Document]) -> str:
    own = policy.own_reviews(member).filter(document__in=about).order_by("document__sort_key")
    papers = own.values_list("document__identifier", "document__title")
    return "\n".join(f"- {identifier} {title}" for identifier, title in papers)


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


def _response(member: Member, about: Sequence[Document]) -> dict[str, str]:
    answered = policy.visible_responses(member).filter(document__in=about).first()
    if not (answered and answered.document):
        return {}
    link = f"{site_url()}{answered.document.get_absolute_url()}#response"
    return {"paper": answered.document.identifier, "link": link}
