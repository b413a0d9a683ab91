"""What each kind of upload must be able to do, so that all share one preview and one undo."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar, NamedTuple

from conference.models import Member, Upload
from conference.policy import Right
from conference.rules.staleness import Facts
from conference.services.steps import Items, Outcome

Summary = dict[str, Any]  # as the preview and REST show it


class Effect(NamedTuple):
    summary: Summary
    facts: Facts


class Undone(NamedTuple):
    kept: int  # how many things stay
    items: Items = {}  # that steps have still to save, for the undo to be whole


class Importer(ABC):
    """One upload, read. Making it raises InputError for a file that cannot be used."""

    right: ClassVar[Right]
    roles: ClassVar[tuple[str, ...]]  # that the chair can give to a column
    # Whether `compare` holds while referees work, and `apply` leaves the bulk of it to steps.
    is_saved_in_steps: ClassVar[bool] = False

    def __init__(self, upload: Upload) -> None:
        self.upload, self.choices = upload, upload.choices
        self.account = self.read()

    @abstractmethod
    def read(self) -> Summary:
        """Read the file, and say how it was understood."""

    @abstractmethod
    def compare(self, actor: Member) -> Effect:
        """Work out what importing would change, and change nothing."""

    def staged(self) -> AbstractContextManager[Any]:
        """Do what is slow and needs no lock, before `apply`."""
        return nullcontext()

    @abstractmethod
    def apply(self, actor: Member) -> dict[str, Any]:
        """Make the changes that `compare` has just found, but for `items`.

        Return the record for `take_back`.
        """

    @classmethod
    @abstractmethod
    def take_back(cls, actor: Member, upload: Upload) -> Undone:
        """Undo `apply`, and leave alone what has changed since."""

    def items(self, actor: Member) -> Items:
        """Return what `compare` has found for each paper, checked, for steps to save."""
        return {}

    @classmethod
    def milliseconds(cls, item: Any) -> float:
        """Estimate how long an item takes to save, or to take back."""
        return 0

    @classmethod
    def files(cls, item: Any) -> Iterable[str]:
        return ()

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        """Save some items. What no undo can restore is counted in the outcome's `kept`."""
        raise NotImplementedError
