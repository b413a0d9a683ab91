"""Keep an answer from reaching a wider audience than the one that it was given for."""

from datetime import UTC, datetime
from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet

from conference import policy
from conference.models import Audience, AuditEntry, Member, PaperAnswer, Question, SentReview
from conference.rules.review_fields import ReviewField
from fairchair.core.errors import InputError

Period = tuple[datetime, datetime]
Changes = list[tuple[datetime, str]]
_EVER = (datetime(1, 1, 2, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC))


def check_change(actor: Member, field: ReviewField, audience: str) -> None:
    """Refuse a field's new audience if it is wider than one that a referee may have answered for.

    For other services, under the lock.
    """
    if _is_wider(audience, field.audience):
        option = field.asked.audience_setting or "audience"
        _check_has_no_conflict(actor, option)
        periods = _narrower_periods(_changes(actor, field), field.audience, audience)
        if _may_be_answered(actor, field, periods):
            raise _refusal("Referees", field.label, option)


def check_change_for_authors(actor: Member, before: Question, after: Question) -> None:
    """Refuse a change that would show authors' answers more widely than they were promised.

    A field's readers may be fewer than its audience, but the public list goes by its audience.
    """
    for circle in ("readers", "audience"):
        was, now = getattr(before, circle), getattr(after, circle)
        if _is_wider(now, was):
            _check_has_no_conflict(actor, "audience")
            periods = _narrower_periods(_saves(actor, before, circle), was, now)
            if PaperAnswer.objects.filter(
                _during("version__at", periods), question=before
            ).exists():
                raise _refusal("Authors", before.label, "audience")


def _check_has_no_conflict(actor: Member, option: str) -> None:
    if policy.hidden_identifiers(actor):
        # Whether it is answered would tell the chair something about papers that they may not see.
        raise InputError(
            "You are in conflict with some papers, so you can narrow who reads an answer but not "
            "widen it. Ask a chair who has no conflict.",
            option=option,
        )


def _refusal(who: str, label: str, option: str) -> InputError:
    return InputError(
        f"{who} may have answered “{label}” in confidence, so it cannot be shown more widely. "
        "Add a field with another name to ask them again.",
        option=option,
    )


def _is_wider(audience: str, other: str) -> bool:
    return Audience.values.index(audience) < Audience.values.index(other)


def _log(actor: Member) -> QuerySet[AuditEntry]:
    return AuditEntry.objects.filter(conference=actor.conference_id).order_by("at")


def _changes(actor: Member, field: ReviewField) -> Changes:
    """Read from the log when a field's audience was set, and what it was until then."""
    if field.question:
        return _saves(actor, field.question)
    setting = field.asked.audience_setting
    edits = _log(actor).filter(action="conference.changed", details__setting=setting)
    return [(entry.at, entry.details["before"]) for entry in edits]


def _saves(actor: Member, question: Question, circle: str = "audience") -> Changes:
    saves = [
        (entry.at, entry.details[circle])
        for entry in _log(actor).filter(action="form.field_saved")
        if entry.details["key"] == question.key
        and entry.details.get("form", Question.Form.REVIEW) == question.form
    ]
    earlier = [Audience.COMMITTEE, *(audience for _, audience in saves)]  # as a file's
    return [(at, was) for (at, _), was in zip(saves, earlier, strict=False)]


def _narrower_periods(changes: Changes, now: str, audience: str) -> list[Period]:
    """List when the field had a narrower audience. Answers from other times may be shown again."""
    periods, start = [], _EVER[0]
    for end, was in [*changes, (_EVER[1], now)]:
        if _is_wider(audience, was):
            periods.append((start, end))
        start = end
    return periods


def _during(column: str, periods: list[Period]) -> Q:
    return reduce(or_, (Q(**{f"{column}__range": period}) for period in periods))


def _may_be_answered(actor: Member, field: ReviewField, periods: list[Period]) -> bool:
    if field.store:
        now = Q(**{f"{field.store}__has_key": field.key})
        once = Q(**{f"answers__{field.store}__has_key": field.key})
    else:
        now = Q(**{f"{field.key}__isnull": False})
        once = Q(answers__has_key=field.key) & ~Q(**{f"answers__{field.key}": None})
    (reviews := policy.managed_reviews(actor)).hold_drafts()
    return (
        reviews.filter(draft__isnull=False).exists()  # what it holds is not for a chair to learn
        or reviews.filter(now, _during("submitted_at", periods)).exists()
        or SentReview.objects.filter(once, _during("at", periods), review__in=reviews).exists()
    )
