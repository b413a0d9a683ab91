"""Bring a file or a pasted list into a conference: previewed, all or nothing, and undoable."""

from conference.services.imports.kinds import IMPORTERS
from conference.services.imports.uploads import (
    confirm,
    correct,
    discard,
    give_up,
    pasted,
    process,
    receive,
    report,
    start_undoing,
    take_at_once,
    undo,
)

__all__ = [
    "IMPORTERS",
    "confirm",
    "correct",
    "discard",
    "give_up",
    "pasted",
    "process",
    "receive",
    "report",
    "start_undoing",
    "take_at_once",
    "undo",
]
