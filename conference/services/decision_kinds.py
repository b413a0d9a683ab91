"""Name a conference's decisions. No change here alters what a paper's decision means."""

from typing import Any

from django.db import transaction
from django.http import Http404

from conference import letters
from conference.models import Conference, DecisionKind, Member
from conference.models.settings import settings_of
from conference.policy import Right
from conference.rules import decision_kinds, keys, limits
from conference.rules.decision_kinds import USUAL
from conference.services import audit, checks, conferences
from conference.services.locks import lock
from fairchair.core.decisions import OUT_OF_THE_RUNNING
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

_RESERVED = (*OUT_OF_THE_RUNNING, "any", "none", "pending", "undecided")  # as `dec:` has them


@transaction.atomic
def add(actor: Member, *, label: str, outcome: str, key: str = "", **settings: Any) -> DecisionKind:
    """Add a kind of decision. Given the key of a usual one that is unchanged, change that."""
    actor = lock(actor, Right.CONFIGURE)
    conference = actor.conference
    stored = list(conference.decision_kinds.all())
    limits.DECISIONS.check([*stored, label], option="label")
    if key in USUAL and all(kind.key != key for kind in stored):
        return update(actor, key, label=label, outcome=outcome, **settings)
    key = keys.chosen(key, label, {*_RESERVED, *USUAL, *(kind.key for kind in stored)})
    own = [kind.position for kind in stored if kind.key not in USUAL]
    settings = {"position": min(max(own, default=0) + 1, 1000)} | settings
    kind = DecisionKind(conference=conference, key=key, label=label, outcome=outcome, **settings)
    return _saved(actor, kind)


@transaction.atomic
def update(actor: Member, key: str, /, **settings: Any) -> DecisionKind:
    actor = lock(actor, Right.CONFIGURE)
    kind = named(actor.conference, key)
    for name in ("key", "outcome"):
        if settings.pop(name, getattr(kind, name)) != getattr(kind, name):
            cause = f"A decision keeps its {name}. Retire it, and add another."
            raise InputError(cause, option=name)
    for name, value in settings.items():
        setattr(kind, name, value)
    return _saved(actor, kind)


def named(conference: Conference, key: str) -> DecisionKind:
    for kind in decision_kinds.kinds_of(conference):
        if kind.key == key:
            return kind
    raise Http404


def _saved(actor: Member, kind: DecisionKind) -> DecisionKind:
    kind.label = " ".join(kind.label.split())
    checks.validate(kind)
    others = [each for each in decision_kinds.kinds_of(actor.conference) if each.key != kind.key]
    taken = {other.label.casefold() for other in others if not other.retired}
    if kind.label.casefold() in taken and not kind.retired:
        raise InputError(f"There is a decision {quoted(kind)} already.", option="label")
    if kind.asks_revision and kind.outcome == DecisionKind.Outcome.REJECT:
        raise InputError("A rejection cannot ask for a revision.", option="asks_revision")
    limits.MAIL.check(kind.body, option="body")
    letters.check(letters.for_decision(actor.conference, kind.decision, kind))
    before = decision_kinds.places_named(actor.conference)
    kind.save()
    decision_kinds.forget(actor.conference)
    shown = {each.name: getattr(kind, each.name) for each in settings_of(DecisionKind)}
    audit.record(actor, "decision.named", key=kind.key, **shown)
    _follow_places(actor, before)
    return kind


def _follow_places(actor: Member, before: int) -> None:
    """Keep the number to accept in step with the places. A plain accept keeps what is left."""
    conference = actor.conference
    total, accept = decision_kinds.places_named(conference), conference.accept or 0
    has_a_rest = decision_kinds.accept_takes_the_rest(conference) and accept > before
    if total not in (0, before) and not (has_a_rest and accept >= total):
        conferences.update(actor, accept=total)
