"""The kinds of edit that give roles: for a paper, and as one of the area chairs."""

from collections.abc import Collection, Mapping
from typing import Any

from django.utils.functional import cached_property

from conference import policy
from conference.models import Conflict, Document, Edit, Member, PaperRole, database
from conference.policy import Right
from conference.reads import naming
from conference.rules import rounds
from conference.services import roles
from conference.services.edits.aspect import Aspect, OfMembers, Values, Wish
from fairchair.core.wording import counted

Status = Member.Status
_CAN_HOLD = (Status.INVITED, Status.ADDED, Status.JOINED)


class Held(Aspect):
    """Who has one role for a paper. Its value is that member's key."""

    right, milliseconds = Right.ASSIGN, 0.5
    PROPOSED = "proposed"  # as the value of an edit that gives each paper a holder of its own

    @classmethod
    def edit_for(cls, actor: Member, wish: Wish) -> Edit:
        roles.check_kind(wish["role"])
        holder = naming.on_committee(actor, wish["referee"]) if wish.get("referee") else None
        return Edit(role=wish["role"], value=holder and str(holder.pk))

    @cached_property
    def _members(self) -> dict[str, Member]:
        members = self.actor.conference.members.filter(status__in=_CAN_HOLD, is_subreviewer=False)
        return {str(each.pk): each for each in members.defer("collaborators")}

    @property
    def title(self) -> str:
        role = PaperRole.name_of(self.edit.role)
        if self.edit.value == self.PROPOSED:
            return f"Name the proposed {role}s"
        return f"Make {self.said(self.edit.value)} the {role}" if self.edit.value else f"No {role}"

    def said(self, value: Any) -> str:
        return str(self._members.get(value, "a former member")) if value else "Nobody"

    def read(self, keys: Collection[Any]) -> Values:
        return {key: str(member) for key, member in roles.holders(self.edit.role, keys).items()}

    def obstacles(self, values: Values, *, is_an_undo: bool) -> Mapping[Any, str]:
        given = {key: value for key, value in values.items() if value}
        papers = Document.objects.filter(pk__in=database.many(given))
        out = papers.exclude(pk__in=papers.running()).values_list("pk", flat=True)
        conflicts = Conflict.objects.filter(document__in=papers).values_list("document", "member")
        barred = [key for key, member in conflicts.order_by() if given[key] == str(member)]
        gone = [key for key, value in given.items() if value not in self._members]
        who = "The one before is" if is_an_undo else "They are"
        return (
            dict.fromkeys(() if is_an_undo else out, "It is out of the running")
            | dict.fromkeys(barred, f"{who} in conflict with it")
            | dict.fromkeys(gone, f"{who} no longer on the committee")
        )

    def notes(self, changes: Values) -> list[str]:
        if not (changes and (holder := self._members.get(self.edit.value or ""))):
            return []
        held = policy.managed_roles(self.actor).filter(kind=self.edit.role, member=holder)
        load, quota = held.count() + len(changes), rounds.role_quota(holder, self.actor.conference)
        over = f"{holder} would have {counted(load, 'paper')}, for a quota of {quota:,}."
        return [PaperRole.WHAT_IT_OPENS[self.edit.role], *[over] * (load > quota)]

    def write(self, values: Values, before: Values) -> None:
        roles.write(self.actor, self.edit.role, values)


class AmongAreaChairs(OfMembers):
    """Whether a member is one of those whom a proposal makes area chairs."""

    column = "is_area_chair"

    @classmethod
    def edit_for(cls, actor: Member, wish: Wish) -> Edit:
        return Edit(value=not wish.get("remove"))

    @property
    def title(self) -> str:
        return "Make them area chairs" if self.edit.value else "Take them off the area chairs"

    def said(self, value: Any) -> str:
        return "Area chair" if value else "No area chair"

    def obstacles(self, values: Values, *, is_an_undo: bool) -> Mapping[Any, str]:
        chosen = Member.objects.filter(pk__in=[key for key, value in values.items() if value])
        outside = chosen.exclude(status__in=_CAN_HOLD, is_subreviewer=False)
        return dict.fromkeys(outside.values_list("pk", flat=True), "Invite them first")

    def notes(self, changes: Values) -> list[str]:
        if self.edit.value:
            return ["They are then proposed as referees only if you give them a quota."]
        return ["They keep the papers that they have."]
