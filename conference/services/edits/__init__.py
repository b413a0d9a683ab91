"""Set one thing on many papers or members: previewed, logged, and undone in any order."""

from conference.services.edits.aspect import Aspect, Wish
from conference.services.edits.history import described
from conference.services.edits.kinds import ASPECTS, aspect_of
from conference.services.edits.making import Preview, make, preview_of, start
from conference.services.edits.undoing import start_undoing, undo

__all__ = [
    "ASPECTS",
    "Aspect",
    "Preview",
    "Wish",
    "aspect_of",
    "described",
    "make",
    "preview_of",
    "start",
    "start_undoing",
    "undo",
]
