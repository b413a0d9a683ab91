from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any

import numpy as np
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction

from conference import policy
from conference.models import Conference, Member, User
from conference.models.conferences import zones
from conference.models.reviews import BUILT_IN
from conference.models.settings import settings_of
from conference.policy import Right
from conference.reads import editions, programme
from conference.rules import limits, phases
from conference.rules.review_fields import fields_of
from conference.rules.staleness import StaleVersionError
from conference.services import audiences, audit, checks, topics, triggers
from conference.services.locks import lock
from conference.services.signals import scores_changed
from fairchair.core.affinity import meaning
from fairchair.core.errors import InputError
from fairchair.core.options import METHOD_OPTIONS, Options
from fairchair.core.scales import Scale
from fairchair.core.wording import counted, listed, quoted

SCALED_FIELDS = {"scale": "score", "expertise_scale": "expertise"}
RANKING_SETTINGS = {*SCALED_FIELDS, *(s.name for s in settings_of(Conference) if s.reranks)}


def require_creator(user: User) -> None:
    if not user.may_create_conferences:
        raise PermissionDenied("Your account may not create conferences. Ask the site's operator.")


@transaction.atomic
def create(user: User, *, is_moved: bool = False, **settings: Any) -> Member:
    """Make a conference, and return the user's place in it as its chair.

    One that `is_moved` from another site keeps its texts, however long.
    """
    require_creator(user)
    if not is_moved:
        _check_lengths(settings, Conference())
        _check_listed(None, settings.get("listed_fields", ()))
    conference = Conference(**_stating(settings))
    _validate(conference)
    save_new(conference)
    chair = conference.members.create(
        user=user,
        identifier=user.email,
        email=user.email,
        name=user.name,
        status=Member.Status.JOINED,
        has_joined=True,
        is_chair=True,
    )
    audit.record(chair, "conference.created", name=conference.name)
    return chair


def save_new(conference: Conference) -> None:
    """Save a conference under a short name that may be taken. For other services."""
    try:
        conference.save()
    except IntegrityError:
        message = f"The short name {quoted(conference.slug)} is taken."
        raise InputError(message, option="slug") from None


@transaction.atomic
def update(
    actor: Member,
    *,
    reinterpret: bool = False,
    edition: str | None = None,
    renamed_topics: Mapping[str, str] | None = None,
    **settings: Any,
) -> Conference:
    """Change settings. A new scale changes what given scores mean, so it needs `reinterpret`."""
    actor = lock(actor, Right.CONFIGURE)
    conference = actor.conference
    if edition not in (None, editions.of_conference(conference)):
        raise StaleVersionError
    _check_lengths(settings, conference)
    _check_audiences(actor, settings)
    if (
        settings.get("affinity_method")
        == Conference.AffinityMethod.MEANING
        != conference.affinity_method
    ):
        meaning.check_installed("affinity_method")
    earlier = copy(conference)
    before = {name: getattr(conference, name) for name in settings}
    for name, value in _stating(settings).items():
        if name in SCALED_FIELDS:
            check_scale_fits(actor, name, value)
            if value != before[name] and not reinterpret and may_have_scores(actor):
                raise InputError(
                    "This changes what the scores already given mean, so it must be confirmed.",
                    option="reinterpret",
                )
        setattr(conference, name, value)
    _validate(conference)
    _check_listed(conference, settings.get("listed_fields", ()))
    if "topics" in settings:
        for old, new in topics.follow(conference, before["topics"], renamed_topics).items():
            audit.record(actor, "conference.topic_renamed", before=old, after=new)
    conference.save()
    changed = [name for name in settings if settings[name] != before[name]]
    for name in changed:
        old, new = _loggable(before[name]), _loggable(settings[name])
        audit.record(actor, "conference.changed", setting=name, before=old, after=new)
    earlier.mail_changes = conference.mail_changes
    for phase in phases.NAMES:
        if (name := f"{phase}_deadline") in changed:
            triggers.move_deadline(phase, earlier, settings[name])
    if "affinity_method" in changed:
        triggers.match_texts(conference.pk)
    if RANKING_SETTINGS.intersection(changed) and conference.fingerprint:
        scores_changed.send(Conference, conference=conference)
    return conference


@transaction.atomic
def delete(actor: Member) -> None:
    """Delete a conference that was made by mistake."""
    conference = lock(actor, Right.CONFIGURE).conference
    if conference.documents.exists() or conference.submissions.exists():
        raise InputError("Only a conference with no papers and no drafts can be deleted.")
    conference.delete()


def may_have_scores(actor: Member) -> bool:
    """Tell whether the conference may have scores, as far as the actor can know.

    A hidden paper may have scores, and whether it does is not for this chair to learn.
    """
    return bool(policy.hidden_identifiers(actor)) or policy.visible_reviews(actor).exists()


def check_scale_fits(actor: Member, name: str, scale: Scale) -> None:
    """Refuse a scale that would leave a given score without a meaning."""
    if _covers(scale, getattr(actor.conference, name)):
        return
    if policy.hidden_identifiers(actor):
        # Whether it fits would tell the chair something about scores that they may not see.
        raise InputError(
            "You are in conflict with some papers, so you can widen a scale but not narrow it. "
            "Ask a chair who has no conflict.",
            option=name,
        )
    columns = [column for column, asked in BUILT_IN.items() if asked.scale == name]
    reviews = policy.visible_reviews(actor).order_by("document__sort_key", "pk")
    rows = reviews.values_list("document__identifier", "criteria", *columns)
    given = [
        (paper, what, value)
        for paper, criteria, *own in rows
        for what, value in [
            *zip(columns, own, strict=True),
            *(criteria.items() if name == "scale" else ()),
        ]
        # A file's criterion may have had a scale of its own all along.
        if value is not None and (what in columns or actor.conference.scale.allows(np.array(value)))
    ]
    off = np.flatnonzero(~scale.allows(np.array([value for *_, value in given], float)))
    if len(off):
        paper, what, value = given[off[0]]
        raise InputError(
            f"{counted(len(off), 'answer')} would not fit. On paper {quoted(paper)}, "
            f"{scale.refusal(what, value)}",
            option=name,
        )


def _covers(new: Scale, old: Scale) -> bool:
    if not new.levels:
        return new.low <= old.low and old.high <= new.high
    values = {level.value for level in new.levels}
    return bool(old.levels) and all(level.value in values for level in old.levels)


def _stating(settings: dict[str, Any]) -> dict[str, Any]:
    """Return the settings, with each scale that is given marked as stated.

    The caller can say instead that a scale is a placeholder.
    """
    return {f"{name}_stated": True for name in SCALED_FIELDS if name in settings} | settings


def _check_lengths(settings: Mapping[str, Any], stored: Conference) -> None:
    limits.CALL.check(settings.get("call", ""), stored.call, option="call")
    limits.TOPICS.check(settings.get("topics", []), stored.topics, option="topics")
    for topic in set(settings.get("topics", [])) - set(stored.topics):
        limits.TOPIC.check(topic, option="topics")
    for name in settings.keys() & {*SCALED_FIELDS, "ranking_options"}:
        given, before = (str(_loggable(v)) for v in (settings[name], getattr(stored, name)))
        limits.SETTING.check(given, before, option=name)


def _check_audiences(actor: Member, settings: Mapping[str, Any]) -> None:
    for field in fields_of(actor.conference):
        if audience := settings.get(field.asked.audience_setting):
            audiences.check_change(actor, field, audience)


def _check_listed(conference: Conference | None, names: Iterable[str]) -> None:
    known = programme.choices(conference) if conference and names else programme.USUAL
    for name in names:
        if name not in known:
            cause = f"The list cannot show {quoted(name)}. It can show {listed([*known], 20)}."
            raise InputError(cause, option="listed_fields")


def _validate(conference: Conference) -> None:
    checks.validate(conference)
    if conference.time_zone not in zones():
        raise InputError(
            f"There is no time zone {quoted(conference.time_zone)}.", option="time_zone"
        )
    for name in conference.ranking_options.keys() - set(METHOD_OPTIONS):
        raise InputError(f"There is no ranking option {quoted(name)}.", option="ranking_options")
    Options.of(**conference.ranking_options)


def _loggable(value: Any) -> Any:
    return value.to_dict() if isinstance(value, Scale) else value
