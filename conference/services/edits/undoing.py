"""Take an edit back, in any order. A value is then that of the latest edit that stands."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from conference import policy
from conference.models import Edit, EditedValue, Member, Operation
from conference.policy import Right
from conference.services import audit, checks, operations
from conference.services.edits.aspect import Aspect
from conference.services.edits.kinds import aspect_of
from conference.services.edits.making import excuses
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.wording import counted

_SET_SINCE = "It was set again since"


class Unediting(Procedure):
    kind, title, right = "undo edit", "Undoing a change", Right.TAG

    def __init__(self, actor: Member, *, edit: str) -> None:
        self._aspect = aspect_of(
            actor, checks.still_among(policy.visible_edits(actor), Edit(pk=edit))
        )
        policy.require(actor, self._aspect.right)
        target = self._aspect.target
        own = (
            _standing(actor)
            .filter(edit=self._aspect.edit)
            .values_list(f"{target}__identifier", flat=True)
        )
        self.items, self.is_by_paper = dict.fromkeys(own), target == "document"
        self.outcome = {"edit": edit, "stood": bool(self.items), "undone": 0, "stayed": {}}

    def milliseconds(self, item: Any) -> float:
        return self._aspect.milliseconds + 0.2

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        # Each step looks at its values itself.
        return all(change.paper for change in changes)

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        aspect = aspect_of(actor, Edit.objects.get(pk=outcome["edit"]))
        names = dict(aspect.allowed.filter(identifier__in=items).values_list("pk", "identifier"))
        undone, stayed = _undo(aspect, list(names))
        outcome["undone"] += undone
        outcome["stayed"] |= {names[key]: stayed[key] for key in names if key in stayed}

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        aspect = aspect_of(actor, Edit.objects.get(pk=outcome["edit"]))
        if not outcome["stood"]:
            return "That was undone already."
        said = f"{aspect.title}: undone for {counted(outcome['undone'], aspect.noun)}."
        if outcome["stayed"]:
            said += f" Left as it is: {excuses(aspect.noun, outcome['stayed'])}."
        return said


def _standing(actor: Member) -> QuerySet[EditedValue]:
    return policy.visible_edited_values(actor).filter(is_undone=False)


def _undo(aspect: Aspect, keys: list[Any]) -> tuple[int, dict[Any, str]]:
    """Take an edit back for these keys. Return for how many, and why any other stays."""
    edit, column = aspect.edit, f"{aspect.target}_id"
    standing = EditedValue.objects.filter(is_undone=False, **{f"{aspect.target}__in": keys})
    own = standing.filter(edit=edit)
    alike = {f"edit__{name}": getattr(edit, name) for name in Edit.SUBJECT}
    # An edit that changed only hidden papers must not show in what becomes of the others.
    later = standing.filter(
        edit__in=policy.visible_edits(aspect.actor).filter(at__gt=edit.at), **alike
    )
    heirs = {getattr(each, column): each for each in later.order_by("-edit__at")}
    now, earlier, stayed, handed = aspect.read(keys), {}, {}, []
    for key, before, after in own.values_list(aspect.target, "before", "after"):
        if (heir := heirs.get(key)) and heir.before == after:
            heir.before = before  # which its own undo will then restore
            handed.append(heir)
        if before in (after, now.get(key)):
            continue
        if heir or now.get(key) != after:
            stayed[key] = _SET_SINCE
        else:
            earlier[key] = before
    EditedValue.objects.bulk_update(handed, ["before"])
    stayed |= aspect.obstacles(earlier, is_an_undo=True)
    restored = {key: value for key, value in earlier.items() if key not in stayed}
    if restored:
        aspect.write(restored, {key: now.get(key) for key in restored})
    own.update(is_undone=True)
    return len(restored), stayed


def undo(actor: Member, edit: Edit) -> Operation:
    return operations.carry_out(actor, Unediting, edit=str(edit.pk)).operation


def start_undoing(actor: Member, edit: Edit, *, is_left: bool = False) -> Operation:
    """Take an edit back, or leave that to the worker if it was large or `is_left`."""
    is_left |= _standing(actor).filter(edit=edit).count() > operations.MANY_PAPERS
    return operations.start_or_do(actor, Unediting, is_left, edit=str(edit.pk))
