"""What each kind of edit must be able to do, so that all share one preview and one undo."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar

from django.db.models import QuerySet

from conference import policy
from conference.models import Edit, Member
from conference.policy import Right
from conference.services import audit
from conference.services.audit import Change

Values = Mapping[Any, Any]  # by the key of a paper or a member; None is no value
Wish = Mapping[str, Any]  # its `kind`, and what that kind needs; all fit for JSON


class Aspect(ABC):
    """One value that each paper, or each member, has. `edit` says which, as one tag of many."""

    right: ClassVar[Right]
    target: ClassVar[str] = "document"  # or "member"
    noun: ClassVar[str] = "paper"
    milliseconds: ClassVar[float] = 0.3  # to save one value

    def __init__(self, actor: Member, edit: Edit) -> None:
        self.actor, self.edit = actor, edit

    @classmethod
    @abstractmethod
    def edit_for(cls, actor: Member, wish: Wish) -> Edit:
        """Turn a wish into an unsaved edit, or refuse it."""

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def said(self, value: Any) -> str:
        """Put a value into words."""

    @property
    def known(self) -> QuerySet[Any]:
        return policy.visible_documents(self.actor)

    @property
    def allowed(self) -> QuerySet[Any]:
        return policy.managed_documents(self.actor)

    @abstractmethod
    def read(self, keys: Collection[Any]) -> Values: ...

    def wanted(self, keys: Sequence[Any], now: Values) -> Values:
        return dict.fromkeys(keys, self.edit.value)

    def obstacles(self, values: Values, *, is_an_undo: bool) -> Mapping[Any, str]:
        """Say why not, for each of these values that cannot be set."""
        return {}

    def notes(self, changes: Values) -> list[str]:
        """Say what else the actor should know before confirming."""
        return []

    def is_moved_by(self, change: Change) -> bool:
        """Tell whether what someone has said of a paper since the preview bears on it."""
        return False

    def prepare(self) -> None:  # noqa: B027 (most have nothing to)
        """Save what the edit links to."""

    @abstractmethod
    def write(self, values: Values, before: Values) -> None:
        """Set these values, each of which differs from the one before, and log them."""


class OfMembers(Aspect):
    """One column of a member's row."""

    right, target, noun, milliseconds = Right.MANAGE_COMMITTEE, "member", "member", 2
    column: ClassVar[str]

    @property
    def known(self) -> QuerySet[Member]:
        return policy.visible_members(self.actor)

    allowed = known

    def read(self, keys: Collection[Any]) -> Values:
        return dict(Member.objects.filter(pk__in=list(keys)).values_list("pk", self.column))

    def write(self, values: Values, before: Values) -> None:
        for value in {*values.values()}:
            alike = [key for key in values if values[key] == value]
            Member.objects.filter(pk__in=alike).update(**{self.column: value})
        for member in Member.objects.filter(pk__in=list(values)).order_by():
            changes = {self.column: {"was": before[member.pk], "now": values[member.pk]}}
            details = {"member": member.identifier, "changes": changes}
            audit.record_about(member, self.actor, "member.changed", **details)
