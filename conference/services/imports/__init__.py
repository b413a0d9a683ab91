"""Bringing a file of scores into a conference: preview first, all or nothing, and undoable."""

from conference.services.imports.choices import CHOICES
from conference.services.imports.uploads import (
    confirm,
    correct,
    discard,
    give_up,
    process,
    receive,
    report,
    undo,
)

__all__ = [
    "CHOICES",
    "confirm",
    "correct",
    "discard",
    "give_up",
    "process",
    "receive",
    "report",
    "undo",
]
