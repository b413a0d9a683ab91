"""Tell people of the changes that bind them. This is the work of Celery tasks."""

import time
from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from conference import letters
from conference.letters import changes
from conference.models import (
    AuditEntry,
    Briefing,
    Conference,
    Mail,
    Member,
    Round,
    Submission,
    database,
)
from conference.reads import duties
from conference.reads.duties import Duties, Duty, Kind, News
from conference.rules import phases
from conference.services import mail, triggers
from conference.services.locks import catch_up, lock_conference
from conference.services.steps import STEP_MILLISECONDS

BATCH = 500
_UNSENT = (Mail.State.WAITING, Mail.State.FAILED)

_OF_A_REVIEW = (Kind.REVIEW, Kind.REQUEST, Kind.REVISE)
# Whoever has ended a duty of these kinds by this action needs no telling.
_OWN_ENDINGS: dict[str, Collection[Kind]] = {
    **dict.fromkeys(["review.submitted", "review.abstained", "review.declined"], _OF_A_REVIEW),
    "subreviewer.taken_back": [Kind.REQUEST],
    "meta_review.written": [Kind.SUMMARISE],
    "decision.set": [*_OF_A_REVIEW, Kind.SUMMARISE],
    "conflict.declared": list(Kind),
}


def tell_committee(conference_id: int, silently: bool = False) -> None:
    """Mail each member how their duties differ from those that they were last told of."""
    with database.snapshot():
        conference = Conference.objects.filter(pk=conference_id).first()
        if conference is None or not (conference.mail_changes or silently):
            return
        if conference.series and not silently:  # its last step asks again
            return
        at, now = timezone.now(), duties.of(conference)
        briefings = Briefing.objects.filter(member__conference=conference)
        told = dict(briefings.values_list("member", "duties"))
    keys = conference.members.reverse().values_list("pk", flat=True)
    changed = [key for key in keys if now.get(key, {}) != told.get(key, {})]
    while changed:
        with transaction.atomic():
            members = lock_conference(conference_id, about=[]).members
            # By the clock, as an area chair has ten times a referee's duties.
            until = time.monotonic() + STEP_MILLISECONDS / 1000
            while changed:
                if member := members.filter(pk=changed.pop()).first():
                    _brief(member, now.get(member.pk, {}), at, silently=silently)
                if time.monotonic() > until:
                    break
        database.give_way()


def _brief(member: Member, now: Duties, at: datetime, *, silently: bool) -> None:
    for notice in member.mail.filter(kind=Mail.Kind.NOTICE, state__in=_UNSENT):
        _withhold(notice, now)
    briefing = Briefing.objects.filter(member=member).first() or Briefing(member=member)
    if not silently:
        _tell(member, _news(briefing, now))
    briefing.duties, briefing.at = now, at
    briefing.save()


def _news(briefing: Briefing, now: Duties) -> list[News]:
    """List the duties that are new, changed or gone."""
    before, role = briefing.duties, Duty(Kind.ROLE).key
    if not now and before.get(role) != "subreviewer":
        return [News(role, None, before.get(role))]
    own = AuditEntry.objects.filter(actor=briefing.member, at__gt=briefing.at)
    endings = own.filter(action__in=_OWN_ENDINGS).values_list("action", "document")
    ended = {Duty(kind, paper) for action, paper in endings for kind in _OWN_ENDINGS[action]}
    news = []
    for key in [*now, *sorted(before.keys() - now.keys())]:
        duty, detail = Duty.of(key), now.get(key)
        if duty.kind == Kind.ROLE:  # they know in which they came
            is_news = {before.get(key), detail} == {"chair", "referee"}
        elif duty.kind == Kind.HOLD and detail is None:
            is_news = duty._replace(other="") not in ended
        elif detail is None:
            is_passed_on = (
                duty.kind == Kind.REQUEST and Duty(Kind.REVIEW, duty.document).key not in now
            )
            is_news = not is_passed_on and duty not in ended
        else:
            is_news = detail != before.get(key)
        if is_news and changes.WORDS[duty.kind][detail is None]:
            news.append(News(key, detail, before.get(key)))
    return news


def _tell(member: Member, news: list[News]) -> None:
    """Queue the news of papers apart, so that a chair's conflict can hide it in the outbox."""
    papers = member.conference.documents.in_bulk({each.duty.document for each in news} - {None})
    of_papers = [each for each in news if each.duty.document in papers]
    others = [each for each in news if each.duty.document not in papers]
    for part, about in ((others, []), (of_papers, list(papers.values()))):
        if part and member.user_id:
            letter = letters.template(member.conference, Mail.Kind.NOTICE)
            mail.queue(letter, member, about, news=part)


def withhold_the_untrue(notice: Mail) -> None:
    """Take out of a notice that is about to go what is no longer so."""
    if (member := notice.recipient) is None:
        return
    now = duties.of(member.conference, only=member)[member.pk]
    if any(now.get(key) != detail for key, detail, _ in notice.news):
        with transaction.atomic():
            triggers.compare_duties(lock_conference(member.conference_id, about=[]))
            _withhold(notice, now)


def _withhold(notice: Mail, now: Duties) -> None:
    """Keep in an unsent notice what is true, and note that its member was not told the rest."""
    news = list(map(News._make, notice.news))
    if not (untrue := [each for each in news if now.get(each.key) != each.detail]):
        return
    notice.news = [each for each in news if each not in untrue]
    dropped = {} if notice.news else {"state": Mail.State.DROPPED, "error": ""}
    Mail.objects.filter(pk=notice.pk).update(news=notice.news, **dropped)
    for briefing in Briefing.objects.filter(member=notice.recipient_id):
        earlier = {e.key: e.before for e in untrue if briefing.duties.get(e.key) == e.detail}
        briefing.duties = {k: d for k, d in (briefing.duties | earlier).items() if d is not None}
        briefing.save()


def tell_authors(
    conference_id: int, news: str, was: str, only: str = "", of_round: str = ""
) -> None:
    """Mail the authors of one submission, or of all that it concerns, how it stands now."""
    if (conference := Conference.objects.filter(pk=conference_id).first()) is None:
        return
    letter = letters.template(conference, Mail.Kind.UPDATE)
    chosen = conference.submissions.filter(**{"pk": only} if only else {})
    own_round = conference.rounds.filter(pk=of_round).first() if of_round else None
    holder = chosen.first() if only else own_round if of_round else conference
    if holder is None or was == changes.cause_of(news, holder):
        return  # it has been undone
    keys = list(chosen.values_list("pk", flat=True))
    for start in range(0, len(keys), BATCH):
        catch_up(conference_id)
        with transaction.atomic():
            batch = lock_conference(conference_id).submissions.filter(
                pk__in=keys[start : start + BATCH]
            )
            mails = []
            for paper in batch.prefetch_related("authors__user", "releases", "versions"):
                if _bears_on(paper, holder, news, was) and changes.for_an_author(paper, news):
                    # An address with no account may be a stranger's, so it is the last resort.
                    everyone = mail.to_authors(paper, letter)
                    mails += [m for m in everyone if m.author and m.author.user_id] or everyone
            for each in mails:
                each.news = [news]
            mail.post(mails)


def _bears_on(
    paper: Submission, holder: Conference | Round | Submission, news: str, was: str
) -> bool:
    """Tell whether a change to this holder has changed anything for one paper.

    Its round's own response deadline, or its own extension, may be the one that holds.
    """
    if isinstance(holder, Submission):
        return True
    before = changes.moment_in(was)
    if isinstance(holder, Round):  # also one that has just given its deadline up
        is_bound = bool(paper.release and paper.release.round == holder)
        before = before or paper.conference.response_deadline
    else:
        is_bound = phases.deadline_holder(paper, news) == holder
    return is_bound and phases.closing(before, paper, news) != phases.window(paper, news).closes
