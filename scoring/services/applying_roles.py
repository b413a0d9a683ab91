"""The procedures that give the roles of a proposal, and take them back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from conference import policy as conference_policy
from conference.models import Member
from conference.policy import Right
from conference.rules.staleness import StalePreviewError
from conference.services import audit, roles
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.assignment import Pair
from fairchair.core.wording import counted, listed
from scoring import policy
from scoring.models import Proposal, ProposedPair
from scoring.reads.situation import PAIR, Situation
from scoring.services.applying import own

State = Proposal.State


class _OnRoles(Procedure):
    """Its items are papers, each with its own key and its holder's."""

    right = Right.MATCH_REFEREES
    _proposal: Proposal

    def milliseconds(self, item: Any) -> float:
        return 0.3

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        found = self._proposal
        untouched = Proposal.objects.filter(pk=found.pk, state=found.state, attempt=found.attempt)
        return untouched.exists() and super().holds(actor, changes)


class GivingRoles(_OnRoles):
    kind, title = "give roles", "Applying a proposal"

    def __init__(self, actor: Member, *, proposal: str) -> None:
        self._proposal = found = own(actor, proposal, State.READY)
        now, proposed = Situation.of(found, actor), policy.proposed_pairs(actor, found)
        rows = proposed.order_by().values_list(*PAIR, "document", "referee", "origin")
        new = {(paper, name): rest for paper, name, *rest in rows if (paper, name) not in now.held}
        solved = {pair for pair, rest in new.items() if rest[2] == ProposedPair.Origin.SOLVER}
        if changes := list(dict.fromkeys(_changes(found, now, list(new), solved))):
            raise StalePreviewError(f"As things are, {listed(changes)}. Solve again.")
        self.items = {paper: [key, str(member)] for (paper, _), (key, member, _) in new.items()}
        self.outcome = {"role": found.role, "said": f"{counted(len(new), found.holder)} named."}

    def begin(self, actor: Member) -> None:
        found = self._proposal
        found.state, found.undo = State.APPLIED, {"roles": self.items}
        found.save(update_fields=["state", "undo"])

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        roles.write(actor, outcome["role"], dict(items.values()))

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
    for pair in pairs:
        paper, name = pair
        if paper in taken or paper not in (now.needs if pair in solved else known):
            yield f"paper {paper} needs no {proposal.holder}"
        elif name not in (now.quotas if pair in solved else names):
            yield f"{names.get(name, name)} is no {proposal.holder}"
        elif pair in now.conflicts:
            yield f"{names[name]} is in conflict with paper {paper}"
        elif pair in solved and (pair in now.barred or pair not in (now.only or solved)):
            yield f"{names[name]} is not to be proposed for paper {paper}"
        elif pair in solved and loads[name] > now.quotas[name]:
            load = counted(loads[name], "paper")
            yield f"{names[name]} would have {load} instead of {now.quotas[name]:,}"


class TakingRolesBack(_OnRoles):
    kind, title = "take roles back", "Undoing a proposal"

    def __init__(self, actor: Member, *, proposal: str) -> None:
        self._proposal = found = own(actor, proposal, State.APPLIED)
        self.items, self.outcome = found.undo["roles"], {"role": found.role, "kept": 0}

    def begin(self, actor: Member) -> None:
        Proposal.objects.filter(pk=self._proposal.pk).update(state=State.UNDONE, undo={})

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        given = dict(items.values())
        managed = conference_policy.managed_documents(actor).filter(pk__in=given)
        seen = {*managed.values_list("pk", flat=True)}
        now = roles.holders(outcome["role"], seen)
        same = [key for key, member in now.items() if str(member) == given[key]]
        roles.write(actor, outcome["role"], dict.fromkeys(same))
        outcome["kept"] += len(now) - len(same) + len(given) - len(seen)

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        kept = f"{counted(outcome['kept'], 'paper')} given to another since, or no longer yours"
        return f"Undone, except for {kept}." if outcome["kept"] else "Undone."
