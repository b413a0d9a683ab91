"""A link that opens a paper to a co-author, for a site that cannot prove addresses by mail.

It is a credential: it works once, for a while, and only as long as its maker has the paper.
"""

from datetime import date, timedelta
from typing import NamedTuple

from django.core import signing
from django.db import transaction
from django.db.models import F
from django.http import Http404
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from conference import policy
from conference.models import Author, Member, Submission, User
from conference.services import conflicts, mail
from conference.services.locks import lock_conference

LIFETIME = timedelta(days=30)
_SALT = "co-author link"


class _Contents(NamedTuple):
    author: str
    serial: int
    maker: str  # their place on the paper or on the committee
    mark: str  # of their tenure, and of their password, which taking the account over changes
    day: int  # and not the moment, so that a page shows the same link all day


def links(maker: Author | Member, submission: Submission) -> list[tuple[Author, str]]:
    """Return each co-author who has no account here, with a link for this maker to pass on."""
    if mail.can_send():
        return []
    return [(each, _link(maker, each)) for each in submission.authors.all() if not each.user_id]


def _link(maker: Author | Member, author: Author) -> str:
    today = timezone.now().toordinal()
    contents = _Contents(author.pk.hex, author.link_serial, maker.pk.hex, _mark(maker), today)
    return reverse("join-paper", args=[signing.Signer(salt=_SALT).sign_object(contents)])


def _mark(maker: Author | Member) -> str:
    tenure = maker.tenure if isinstance(maker, Member) else ""
    return salted_hmac(_SALT, f"{tenure}:{maker.user and maker.user.password}").hexdigest()[:8]


def find(secret: str) -> Author | None:
    """Return the author whom a link is for, if it still works."""
    try:
        given = _Contents(*signing.Signer(salt=_SALT).unsign_object(secret))
    except signing.BadSignature:
        return None
    if date.fromordinal(given.day) + LIFETIME < timezone.now().date():
        return None
    author = Author.objects.filter(pk=given.author, link_serial=given.serial, user=None).first()
    place = {"pk": given.maker, "user__is_active": True}
    maker = Author.objects.filter(**place).first() or Member.objects.filter(**place).first()
    if not (author and maker and maker.user and _mark(maker) == given.mark):
        return None
    return author if policy.may_let_authors_in(maker.user, author.submission) else None


@transaction.atomic
def join(user: User, secret: str) -> Submission:
    """Give the account the place that a link is for, and use the link up."""
    if (seen := find(secret)) is None:
        raise Http404
    conference = lock_conference(seen.submission.conference_id, about=[str(seen.submission)])
    if (author := find(secret)) is None:  # someone else was quicker
        raise Http404
    author.user, author.is_provisional, author.has_left = user, True, False
    author.link_serial += 1
    author.save()
    if document := author.submission.document:
        conflicts.bar_authors(conference, documents=[document.pk])
    return author.submission


@transaction.atomic
def revoke(user: User, submission: Submission) -> None:
    """End every link to this paper that has been given out, whoever made it."""
    lock_conference(submission.conference_id, about=[str(submission)])
    if not policy.may_let_authors_in(user, submission):
        raise Http404
    submission.authors.update(link_serial=F("link_serial") + 1)
