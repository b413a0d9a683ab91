"""Add, change and remove later rounds of reviewing. An edit moves papers between them."""

from copy import copy
from typing import Any

from django.db import transaction

from conference import policy
from conference.models import Member, Round
from conference.policy import Right
from conference.rules import phases
from conference.rules.folding import folded
from conference.services import audit, checks, triggers
from conference.services.locks import lock
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted


@transaction.atomic
def save(actor: Member, own: Round | None = None, **settings: Any) -> Round:
    """Add a round, or change one."""
    actor = lock(actor, Right.CONFIGURE)
    rounds = policy.known_rounds(actor)
    earlier = own and checks.still_among(rounds, own)
    own = copy(earlier) or Round(conference=actor.conference)
    for name, value in settings.items():
        setattr(own, name, value)
    own.name = " ".join(own.name.split())
    checks.validate(own)
    others = (folded(other.name) for other in rounds.exclude(pk=own.pk))
    if folded(own.name) in {*Round.NAMES_OF_THE_FIRST[:-1], *others}:
        raise InputError(f"The name {quoted(own)} is taken.", option="name")
    own.save()
    if earlier:
        triggers.move_deadline(phases.RESPONSE, earlier, own.response_deadline)
    audit.record(actor, "round.saved", None, **settings | {"name": own.name})
    return own


@transaction.atomic
def remove(actor: Member, own: Round) -> None:
    """Remove a round that is not in use. Its own questions are retired."""
    actor = lock(actor, Right.CONFIGURE)
    own = checks.still_among(policy.known_rounds(actor), own)
    if policy.managed_documents(actor).filter(round=own).exists():
        raise InputError(f"{own} has papers. Move them to another round first.")
    if policy.managed_releases(actor).filter(round=own).exists():
        raise InputError(f"Reviews were released in {own}, and their response has its deadline.")
    audit.record(actor, "round.removed", name=own.name)
    actor.conference.questions.filter(round=own).update(retired=True)
    own.delete()
