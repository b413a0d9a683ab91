"""Preview an edit, and make it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import uuid4

from django.utils import timezone
from django.utils.functional import cached_property

from conference import policy
from conference.models import Edit, EditedValue, Member, Operation, database
from conference.policy import Right
from conference.rules import staleness
from conference.services import audit, operations
from conference.services.edits.aspect import Aspect, Wish
from conference.services.edits.kinds import ASPECTS, aspect_of
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.errors import InputError
from fairchair.core.wording import counted, listed, quoted

_FOREIGN = "It is not yours to change"


class Row(NamedTuple):
    key: Any
    name: str
    before: Any
    after: Any
    obstacle: str = ""

    @property
    def is_foreign(self) -> bool:
        """Whether its value is not the actor's to change, and so was not read."""
        return self.obstacle == _FOREIGN

    @property
    def is_a_change(self) -> bool:
        return self.before != self.after and not self.obstacle


@dataclass
class Preview:
    aspect: Aspect
    rows: list[Row]

    @cached_property
    def changes(self) -> list[Row]:
        return [row for row in self.rows if row.is_a_change]

    @cached_property
    def skipped(self) -> list[Row]:
        return [row for row in self.rows if row.obstacle]

    @property
    def unchanged(self) -> int:
        return len(self.rows) - len(self.changes) - len(self.skipped)

    @property
    def notes(self) -> list[str]:
        return self.aspect.notes({row.key: row.after for row in self.changes})

    def lines(self, rows: Iterable[Row]) -> list[tuple[Row, Any, str, str]]:
        """Give each of some rows its paper or member, and its values in words."""
        rows, said = list(rows), self.aspect.said
        targets = self.aspect.known.in_bulk([row.key for row in rows])
        places = {name: f": {place:,}" for place, name in enumerate(self._order, start=1)}
        return [
            (r, targets.get(r.key), said(r.before), said(r.after) + places.get(r.name, ""))
            for r in rows
        ]

    @cached_property
    def facts(self) -> staleness.Facts:
        said, noun = self.aspect.said, self.aspect.noun
        facts = {f"{noun} {row.name}": [said(row.before), row.obstacle] for row in self.rows}
        return facts | {"what to do": self.aspect.title, "the order": self._order}

    @property
    def _order(self) -> list[str]:
        """The papers in their order, if that decides the value that each one gets."""
        is_ordered = len({row.after for row in self.changes}) > 1
        return [row.name for row in self.changes] * is_ordered

    @property
    def seen(self) -> str:
        return staleness.mark(self.facts)


def preview_of(actor: Member, wish: Wish, names: Sequence[str]) -> Preview:
    """Say what a wish would do to the papers or members of these names, and change nothing."""
    kind = ASPECTS[wish["kind"]]
    policy.require(actor, kind.right)
    edit = kind.edit_for(actor, wish)
    edit.actor, edit.kind = actor, wish["kind"]
    aspect = kind(actor, edit)
    known = dict(aspect.known.filter(identifier__in=names).values_list("identifier", "pk"))
    if unknown := [quoted(name) for name in names if name not in known]:
        raise InputError(f"There is no {kind.noun} {listed(unknown)}.")
    allowed = {*aspect.allowed.filter(identifier__in=names).values_list("pk", flat=True)}
    keys = [known[name] for name in names if known[name] in allowed]
    now = aspect.read(keys)
    wanted = aspect.wanted(keys, now)
    differing = {key: value for key, value in wanted.items() if value != now.get(key)}
    obstacles = {key: _FOREIGN for key in known.values() if key not in allowed}
    obstacles |= aspect.obstacles(differing, is_an_undo=False)
    pairs = ((known[name], name) for name in dict.fromkeys(names))
    rows = [Row(k, name, now.get(k), wanted.get(k), obstacles.get(k, "")) for k, name in pairs]
    return Preview(aspect, rows)


class Editing(Procedure):
    kind, title, right = "edit", "Changing many at once", Right.TAG

    def __init__(self, actor: Member, *, wish: Wish, names: Sequence[str], seen: str) -> None:
        self.preview = preview = preview_of(actor, wish, names)
        aspect = preview.aspect
        if preview.changes:
            staleness.check(seen, preview.facts)
        self.is_by_paper = aspect.target == "document"
        # Those that are so already are recorded too, to hold if an earlier edit is undone.
        rows = [row for row in preview.rows if not row.obstacle] if preview.changes else []
        self.items = {row.name: [row.before, row.after, row.is_a_change] for row in rows}
        self.outcome = {"edit": str(aspect.edit.pk) if rows else None, "said": _said(preview)}

    @classmethod
    def looks_ahead(cls, **arguments: Any) -> bool:
        return len(arguments["names"]) > 1

    def milliseconds(self, item: Any) -> float:
        return self.preview.aspect.milliseconds

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        is_moved = any(map(self.preview.aspect.is_moved_by, changes))
        return super().holds(actor, changes) and not is_moved

    def begin(self, actor: Member) -> None:
        if self.items:
            aspect = self.preview.aspect
            aspect.prepare()
            aspect.edit.at = timezone.now()
            aspect.edit.save(force_insert=True)

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        aspect = aspect_of(actor, Edit.objects.get(pk=outcome["edit"]))
        keys = aspect.allowed.filter(identifier__in=items).values_list("identifier", "pk")
        rows = [(uuid4(), key, *items[name]) for name, key in keys]
        columns = ("id", aspect.target, "before", "after", "is_a_change")
        database.insert(EditedValue, columns, rows, {"edit": aspect.edit.pk})
        before = {key: was for _, key, was, _, is_a_change in rows if is_a_change}
        aspect.write({key: after for _, key, _, after, _ in rows if key in before}, before)

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        return str(outcome["said"])


def _said(preview: Preview) -> str:
    title, noun = preview.aspect.title, preview.aspect.noun
    done = f"done for {counted(len(preview.changes), noun)}" if preview.changes else "nothing to do"
    said = [f"{title}: {done}."]
    if preview.unchanged:
        said.append(f"{counted(preview.unchanged, noun)} needed no change.")
    if preview.skipped:
        said.append(f"Skipped: {excuses(noun, {r.name: r.obstacle for r in preview.skipped})}.")
    return " ".join(said)


def excuses(noun: str, reasons: dict[str, str]) -> str:
    """Name papers or members by reason: "papers 1 and 2 (it is decided)"."""
    groups = {
        why: [name for name in reasons if reasons[name] == why] for why in {*reasons.values()}
    }
    return "; ".join(
        f"{noun}{'s' * (len(names) > 1)} {listed(names, 10)} ({why[0].lower()}{why[1:]})"
        for why, names in sorted(groups.items())
    )


def make(actor: Member, wish: Wish, names: Sequence[str], seen: str = "") -> Preview:
    """Make an edit now, and return what it did. Doing so twice changes nothing."""
    return operations.carry_out(actor, Editing, wish=wish, names=names, seen=seen).procedure.preview


def start(
    actor: Member, wish: Wish, names: Sequence[str], seen: str = "", *, is_left: bool = False
) -> Operation:
    """Make an edit, or leave it to the worker if it is large or `is_left`."""
    policy.require(actor, ASPECTS[wish["kind"]].right)
    is_left |= len(names) > operations.MANY_PAPERS
    return operations.start_or_do(actor, Editing, is_left, wish=wish, names=names, seen=seen)
