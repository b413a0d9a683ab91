"""What each kind of upload must be able to do, so that all share one preview and one undo."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar, NamedTuple
from uuid import UUID

from conference.models import Member, Upload
from conference.policy import Right
from conference.rules.staleness import Facts
from conference.services.audit import Change
from conference.services.imports.ledger import Heirs
from conference.services.steps import Items

Summary = dict[str, Any]  # as the preview and REST show it


class Effect(NamedTuple):
    summary: Summary
    facts: Facts


class Importer(ABC):
    """One upload, read. Making it raises InputError for a file that cannot be used.

    It compares with no lock, and leaves to steps all that is about one paper or one person.
    """

    right: ClassVar[Right]
    roles: ClassVar[tuple[str, ...]]  # that the chair can give to a column
    is_by_paper: ClassVar[bool] = True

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
        """Make the changes that come before the steps, and return the record for an undo."""

    @abstractmethod
    def items(self, actor: Member) -> Items:
        """Return what `compare` has found for each item. Raise InputError for any fault."""

    @abstractmethod
    def is_moved_by(self, change: Change) -> bool:
        """Tell whether a referee's change, made since `compare`, bears on what it found."""

    @classmethod
    def files(cls, item: Any) -> Iterable[str]:
        """Name the stored files that an item needs."""
        return ()

    @classmethod
    @abstractmethod
    def milliseconds(cls, item: Any) -> float:
        """Estimate how long an item takes to save, or to take back."""

    @classmethod
    @abstractmethod
    def take(cls, actor: Member, upload: UUID, items: Items) -> int:
        """Save some items, and count what they bring about that no undo will restore."""

    @classmethod
    @abstractmethod
    def items_to_undo(cls, actor: Member, upload: Upload, heirs: Heirs) -> Items:
        """Share its record out into items, less what later imports take over. Save nothing."""

    @classmethod
    @abstractmethod
    def undo_some(cls, actor: Member, upload: UUID, items: Items) -> int:
        """Take some items back. Return how many things stay, having changed since."""

    @classmethod
    def conclude_undoing(cls, actor: Member, record: dict[str, Any]) -> int:
        """Take back what is about no one paper, and count what stays."""
        return 0
