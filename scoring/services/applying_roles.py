"""The procedures that give the roles of a proposal, and take them back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from django.utils import timezone

from conference import policy as conference_policy
from conference.models import Edit, Member
from conference.policy import Right
from conference.rules.staleness import StalePreviewError
from conference.services import audit
from conference.services.edits.making import Editing, excuses
from conference.services.edits.roles import Held
from conference.services.edits.undoing import Unediting
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.assignment import Pair
from fairchair.core.wording import counted, listed
from scoring import policy
from scoring.models import Proposal, ProposedPair
from scoring.reads.situation import PAIR, Situation
from scoring.services.applying import own

State = Proposal.State


class _OnRoles(Procedure):
    """It makes or undoes one edit, so that it and other edits are undone in any order."""

    right = Right.MATCH_REFEREES
    _proposal: Proposal

    def milliseconds(self, item: Any) -> float:
        return 0.6

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        found = self._proposal
        untouched = Proposal.objects.filter(pk=found.pk, state=found.state, attempt=found.attempt)
        return untouched.exists() and super().holds(actor, changes)


class GivingRoles(_OnRoles):
    kind, title = "give roles", "Applying a proposal"

    def __init__(self, actor: Member, *, proposal: str) -> None:
        self._proposal = found = own(actor, proposal, State.READY)
        now, proposed = Situation.of(found, actor), policy.proposed_pairs(actor, found)
        rows = proposed.order_by().values_list(*PAIR, "referee", "origin")
        new = {(paper, name): rest for paper, name, *rest in rows if (paper, name) not in now.held}
        solved = {pair for pair, rest in new.items() if rest[1] == ProposedPair.Origin.SOLVER}
        if changes := list(dict.fromkeys(_changes(found, now, list(new), solved))):
            raise StalePreviewError(f"As things are, {listed(changes)}. Solve again.")
        self._edit = Edit(actor=actor, kind=Edit.Kind.ROLE, role=found.role, value=Held.PROPOSED)
        self.items = {paper: [None, str(member), True] for (paper, _), (member, _) in new.items()}
        said = f"{counted(len(new), found.holder)} named."
        self.outcome = {"edit": str(self._edit.pk), "said": said}

    def begin(self, actor: Member) -> None:
        found, self._edit.at = self._proposal, timezone.now()
        self._edit.save(force_insert=True)
        found.state, found.undo = State.APPLIED, {"edit": str(self._edit.pk)}
        found.save(update_fields=["state", "undo"])

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        Editing.take(actor, items, outcome)

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        return str(outcome["said"])


def _changes(
    proposal: Proposal, now: Situation, pairs: list[Pair], solved: set[Pair]
) -> Iterator[str]:
    """Say what has happened since the proposal was solved, and keeps it from being applied."""
    taken = {paper for paper, _ in now.held}
    running = conference_policy.managed_documents(proposal.member).running()
    known = {*running.values_list("identifier", flat=True)}
    members = conference_policy.invited_members(proposal.member)
    names = {member.identifier: member for member in members}
    loads = Counter(name for _, name in now.held | solved)
    allowed = solved if now.only is None else now.only
    for pair in pairs:
        paper, name = pair
        if paper in taken or paper not in (now.needs if pair in solved else known):
            yield f"paper {paper} needs no {proposal.holder}"
        elif name not in (now.quotas if pair in solved else names):
            yield f"{names.get(name, name)} is no {proposal.holder}"
        elif pair in now.conflicts:
            yield f"{names[name]} is in conflict with paper {paper}"
        elif pair in solved and (pair in now.barred or pair not in allowed):
            yield f"{names[name]} is not to be proposed for paper {paper}"
        elif pair in solved and loads[name] > now.quotas[name]:
            load = counted(loads[name], "paper")
            yield f"{names[name]} would have {load} instead of {now.quotas[name]:,}"


class TakingRolesBack(_OnRoles):
    kind, title = "take roles back", "Undoing a proposal"

    def __init__(self, actor: Member, *, proposal: str) -> None:
        self._proposal = found = own(actor, proposal, State.APPLIED)
        edit = found.undo["edit"]
        values = conference_policy.visible_edited_values(actor).filter(edit=edit, is_undone=False)
        self.items = dict.fromkeys(values.values_list("document__identifier", flat=True))
        self.outcome = {"edit": edit, "undone": 0, "stayed": {}}

    def begin(self, actor: Member) -> None:
        Proposal.objects.filter(pk=self._proposal.pk).update(state=State.UNDONE, undo={})

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        Unediting.take(actor, items, outcome)

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        stayed = outcome["stayed"]
        return f"Undone, except for {excuses('paper', stayed)}." if stayed else "Undone."
