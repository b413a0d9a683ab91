"""Ways to take a person out of a model's rows, for `tables.py` to choose among."""

import json
import re
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from conference.models import AuditEntry, Author, Mail, Member, Operation, Review, User
from conference.rules import authorship, identity
from conference.rules.registry import Eraser, Erasure
from conference.services.operations import forget

# A referee from a file may be called "3", as a paper may. These keys hold members.
_MEMBERS = {"referee", "member", "handler", "chairs", "scores", "new_members", "merged", "person"}
# In an import's record, these hold rows of a paper, its referee, and more.
_PAIRS = {"reviews", "new_reviews", "same_reviews", "left_out"}
_PAIRS |= {"wishes", "affinities", "conflicts", "assignments"}
_DETAILS = {"people", "hidden_people"}  # and these, rows of a field, whose it is, and its values
_NAMING = ("export", "integrity")  # the operations whose outcome may name anyone


def deleted(link: str) -> Eraser:
    """Delete the rows whose `link` is one of the person's places on a committee."""

    def erase(rows: QuerySet[Any], erasure: Erasure) -> None:
        rows.filter(**{f"{link}__in": erasure.members}).delete()

    return erase


def renamed(field: str, *, conference: str) -> Eraser:
    """Replace the person's names in a JSON field. `conference` is the path to a row's own."""

    def erase(rows: QuerySet[Any], erasure: Erasure) -> None:
        for member, alias, names in erasure.leavers:
            _rename_in(rows.filter(**{conference: member.conference_id}), field, names, alias)

    return erase


def account(users: QuerySet[User], erasure: Erasure) -> None:
    users.filter(pk=erasure.user.pk).delete()


def places(members: QuerySet[Member], erasure: Erasure) -> None:
    """Overwrite each of the person's Member rows with a blank one under an alias.

    It keeps its key, so that nothing of the person is left and reviews hold on.
    """
    for member, alias, _ in erasure.leavers:
        kept = {name: getattr(member, name) for name in ("pk", "conference_id", "is_subreviewer")}
        Member(**kept, identifier=alias).save(force_update=True)


def operations(rows: QuerySet[Operation], erasure: Erasure) -> None:
    """Delete the person's operations, and those of their conferences that may still name them.

    An export may, even while it is packed. One that has only just ended is still being answered.
    """
    is_old = Q(created_at__lt=timezone.now() - timedelta(hours=1), state=Operation.State.DONE)
    nearby = Q(member__conference__in=[member.conference_id for member in erasure.members])
    forget(rows.filter(Q(member__in=erasure.members) | (nearby & (is_old | Q(kind__in=_NAMING)))))


def drafts_and_requests(reviews: QuerySet[Review], erasure: Erasure) -> None:
    reviews.filter(referee__in=erasure.members).update(draft=None)
    for member, _, names in erasure.leavers:
        asking = reviews.filter(
            document__conference=member.conference_id, subreviewer_email__in=names
        )
        asking.update(subreviewer_email="", subreviewer_name="")


def authorships(authors: QuerySet[Author], erasure: Erasure) -> None:
    """Mark the person as gone from each author list. The place stays, and so does its conflict."""
    addresses = {*identity.proved_addresses(erasure.user)}
    addresses |= {member.email for member in erasure.members if member.is_provisional}
    for author in authors.filter(user=erasure.user):
        theirs = addresses | {author.email} if author.is_provisional else addresses
        author.former_addresses = sorted(map(authorship.digest, theirs - {""}))
        author.user, author.is_provisional, author.has_left = None, False, True
        author.moved_to, author.link_serial = "", author.link_serial + 1
        author.save()


def mail_to_the_account(mail: QuerySet[Mail], erasure: Erasure) -> None:
    mail.filter(Q(author__user=erasure.user) | Q(account=erasure.user, conference=None)).delete()


def actors_name(log: QuerySet[AuditEntry], erasure: Erasure) -> None:
    for member, alias, _ in erasure.leavers:
        log.filter(conference=member.conference_id, actor=member).update(actor_name=alias)


def _rename_in(rows: QuerySet[Any], field: str, names: Collection[str], alias: str) -> None:
    """Replace an address anywhere in a JSON field, and another name where a member's stands."""
    addresses = "|".join(re.escape(name) for name in names if "@" in name) or "(?!)"
    within = re.compile(rf"(?<![\w.+-])(?:{addresses})(?![\w-]|\.\w)")

    def replaced(value: Any, under: str = "") -> Any:
        if isinstance(value, dict):
            return {replaced(key, under): replaced(inner, key) for key, inner in value.items()}
        if isinstance(value, list) and under in _DETAILS:
            return [row for row in value if row[1] not in names]
        if isinstance(value, list) and under in _PAIRS:
            return [[paper, replaced(referee, "referee"), *rest] for paper, referee, *rest in value]
        if isinstance(value, list):
            return [replaced(item, under) for item in value]
        if isinstance(value, str):
            return alias if under in _MEMBERS and value in names else within.sub(alias, value)
        return value

    spellings = {
        json.dumps(n, ensure_ascii=escaped)[1:-1] for n in names for escaped in (True, False)
    }
    mentions = Q(*(("text__contains", text) for text in spellings), _connector=Q.OR)
    found = rows.alias(text=Cast(field, TextField())).filter(mentions)
    for pk, value in list(found.values_list("pk", field)):
        rows.filter(pk=pk).update(**{field: replaced(value)})
