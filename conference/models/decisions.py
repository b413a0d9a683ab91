"""Decisions as rows hold them. `fairchair.core.decisions` says what each one means."""

from typing import Any

from django.db.models import Q

from fairchair.core import decisions

LONGEST_DECISION = 100
# What every conference has. A file may bring a committee's own words too, such as "workshop".
DECISION_NAMES = {
    decisions.ACCEPT: "Accept",
    decisions.REJECT: "Reject",
    decisions.WAITLIST: "Waiting list",
    decisions.DESK_REJECTED: "Desk reject",
    decisions.WITHDRAWN: "Withdrawn",
}


def counting_as(word: str, field: str = "decision") -> Q:
    """Match rows whose decision, in this field, is this word or a named one that counts as it."""
    return Q(**{field: word}) | Q(**{f"{field}__startswith": word + decisions.JOINT})


def known_as(name: str, field: str = "decision") -> Q:
    """Match rows whose decision has this key, or counts as this word."""
    return counting_as(name, field) | Q(**{f"{field}__endswith": decisions.JOINT + name})


def accepted(field: str = "decision") -> Q:
    return counting_as(decisions.ACCEPT, field)


def waiting(field: str = "decision") -> Q:
    return counting_as(decisions.WAITLIST, field)


def running(field: str = "decision") -> Q:
    """Match rows whose decision, in this field, leaves the paper in the running."""
    return ~Q(**{f"{field}__in": decisions.OUT_OF_THE_RUNNING})


def unsettled(field: str = "decision") -> Q:
    return Q(**{field: ""}) | waiting(field)


class Decided:
    """A mixin that tells what the `decision` of a row means for its paper."""

    decision: Any  # a CharField

    @property
    def decision_key(self) -> str:
        return decisions.key_of(self.decision)

    @property
    def is_accepted(self) -> bool:
        return decisions.is_accepted(self.decision)

    @property
    def is_rejected(self) -> bool:
        return decisions.is_rejected(self.decision)

    @property
    def is_withdrawn(self) -> bool:
        return decisions.is_withdrawn(self.decision)

    @property
    def is_running(self) -> bool:
        return decisions.is_running(self.decision)

    @property
    def is_settled(self) -> bool:
        return decisions.is_settled(self.decision)
