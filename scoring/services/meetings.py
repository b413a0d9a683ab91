"""Lead a live meeting, and vote in it. Nothing here decides a paper."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from conference import policy as conference_policy
from conference.models import Conference, Document, Member
from conference.policy import Right
from conference.services import audit
from conference.services.locks import as_of_now, lock
from fairchair.core.errors import InputError
from fairchair.core.numbers import whole
from fairchair.core.wording import listed, quoted
from scoring import policy
from scoring.models import Meeting, Vote
from scoring.reads.meetings import tally_of

Voting = Meeting.Voting
LONGEST_ITEM = 24 * 60  # minutes


@transaction.atomic
def start(actor: Member, names: Sequence[str], minutes: int | None = None) -> Meeting:
    """Start a meeting on these papers in this order, or give the one under way a new agenda."""
    actor = lock(actor, Right.LEAD_MEETING, about=[])
    keys = dict(conference_policy.managed_documents(actor).values_list("identifier", "pk"))
    if unknown := [quoted(name) for name in names if name not in keys]:
        raise InputError(f"There is no paper {listed(unknown)}.", option="documents")
    if not names:
        raise InputError("A meeting needs at least one paper.", option="documents")
    meeting = _locked(actor) or Meeting(conference=actor.conference)
    agenda = [keys[name] for name in dict.fromkeys(names)]
    minutes = None if minutes is None else whole("minutes", minutes, 1, LONGEST_ITEM)
    is_sent_twice = (meeting.agenda, meeting.minutes, meeting.item) == (agenda, minutes, 1)
    if not is_sent_twice:
        _move(actor, meeting, 1)
        meeting.agenda, meeting.minutes = agenda, minutes
        _wind_up(meeting)
        audit.record(actor, "meeting.started")
        _announce(meeting)
    return meeting


@transaction.atomic
def steer(
    actor: Member,
    *,
    item: int | None = None,
    seen: int | None = None,
    is_shown: bool | None = None,
    voting: str | None = None,
    minutes: int | None = None,
) -> Meeting:
    """Go to an item, or show the present one, open or close its vote, or set its timer.

    `seen` is the meeting's `turn` that the actor had before them. 0 `minutes` stop the timer.
    """
    actor = lock(actor, Right.LEAD_MEETING, about=[])
    if (meeting := _locked(actor)) is None:
        raise InputError("No meeting is under way.")
    if item != meeting.item:  # or else two chairs have pressed Next
        _check_is_at(meeting, seen)
    is_only_next = (item, is_shown, voting or None, minutes) == (meeting.item + 1, None, None, None)
    if item is not None and whole("item", item, 1, len(meeting.agenda)) != meeting.item:
        _move(actor, meeting, item)
        _wind_up(meeting)
    if (is_shown is not None or voting) and _present(actor, meeting) is None:
        raise InputError("Another chair must lead this item. You can only move on.")
    if is_shown is not None:
        meeting.is_shown = is_shown
    if voting == Voting.CLOSED:
        _close_the_vote(actor, meeting)
    elif voting == Voting.OPEN and meeting.voting != Voting.OPEN:
        meeting.votes.all().delete()
        meeting.voting = Voting.OPEN
    if minutes is not None:
        meeting.minutes = whole("minutes", minutes, 0, LONGEST_ITEM) or None
        _wind_up(meeting)
    _announce(meeting, is_only_next=is_only_next)
    return meeting


@transaction.atomic
def end(actor: Member) -> None:
    actor = lock(actor, Right.LEAD_MEETING, about=[])
    if meeting := _locked(actor):
        _close_the_vote(actor, meeting)
        audit.record(actor, "meeting.ended")
        meeting.delete()


@transaction.atomic
def vote(actor: Member, choice: str, seen: int | None = None) -> None:
    """Cast or change the actor's vote. It bears on no review, so it locks only the meeting."""
    meeting = _locked(actor := as_of_now(actor, actor.conference))
    if meeting:
        _check_is_at(meeting, seen)
    if not (meeting and (paper := _present(actor, meeting)) and meeting.voting == Voting.OPEN):
        raise InputError("No vote is open to you now.")
    if choice not in Vote.Choice.values:
        raise InputError("Vote to accept, to reject, or to abstain.", option="choice")
    meeting.votes.update_or_create(document=paper, member=actor, defaults={"choice": choice})


def on_standing_changed(conference: Conference, documents: Collection[int], **kwargs: Any) -> None:
    """Have followers look again if the present paper has a new conflict or decision.

    For the next paper, they do so once it is the present one.
    """
    meetings = Meeting.objects.filter(conference=conference)
    if (meeting := meetings.first()) and meeting.key in documents:
        meetings.update(pulse=uuid4())
    elif meeting and any(key in documents for key in meeting.agenda[meeting.item :][:1]):
        meetings.update(next_has_changed=True)


def _locked(actor: Member) -> Meeting | None:
    meeting = policy.meeting_for(actor)
    return meeting and Meeting.objects.select_for_update(no_key=True).filter(pk=meeting.pk).first()


def _check_is_at(meeting: Meeting, seen: int | None) -> None:
    if seen not in (None, meeting.turn):
        raise InputError(f"The meeting has moved on, to item {meeting.item:,}.")


def _present(actor: Member, meeting: Meeting) -> Document | None:
    return conference_policy.visible_documents(actor).filter(pk=meeting.key).first()


def _move(actor: Member, meeting: Meeting, item: int) -> None:
    _close_the_vote(actor, meeting)
    meeting.move_to(item)


def _close_the_vote(actor: Member, meeting: Meeting) -> None:
    """Close an open vote, and log its tally, which a chair in conflict then cannot read."""
    if meeting.voting == Voting.OPEN:
        meeting.voting = Voting.CLOSED
        if paper := Document.objects.filter(pk=meeting.key).first():
            audit.record(actor, "meeting.voted", paper, **tally_of(meeting.standing_votes()))


def _wind_up(meeting: Meeting) -> None:
    minutes = meeting.minutes
    meeting.ends_at = timezone.now() + timedelta(minutes=minutes) if minutes else None


def _announce(meeting: Meeting, *, is_only_next: bool = False) -> None:
    is_ready = is_only_next and not meeting.next_has_changed
    meeting.pulse, meeting.next_has_changed = meeting.next_pulse if is_ready else uuid4(), False
    meeting.save()
