"""The procedures that make a proposal's assignments, and take them back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any
from uuid import uuid4

from conference import policy as conference_policy
from conference.models import Member, Review, database
from conference.policy import Right
from conference.rules.staleness import StalePreviewError
from conference.services import assignments, audit, checks, members
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.assignment import Pair
from fairchair.core.errors import InputError
from fairchair.core.wording import counted, listed
from scoring import policy
from scoring.models import Proposal, ProposedPair
from scoring.reads.situation import PAIR, Situation

State = Proposal.State


def own(actor: Member, key: Any, *states: str) -> Proposal:
    """Read the actor's proposal again, and refuse it unless it is in one of these states."""
    proposal = checks.still_among(policy.own_proposals(actor), Proposal(pk=key))
    if proposal.state not in states:
        raise InputError(f"That cannot be done now: the proposal is {proposal.state}.")
    return proposal


class Applying(Procedure):
    """Make a proposal's assignments, if it still fits the conference."""

    kind, title, right = "apply proposal", "Applying a proposal", Right.MATCH_REFEREES

    def __init__(self, actor: Member, *, proposal: str) -> None:
        self._proposal = found = own(actor, proposal, State.READY)
        now, proposed = Situation.of(found, actor), policy.proposed_pairs(actor, found)
        rows = proposed.order_by().values_list(*PAIR, "document", "referee", "origin")
        pairs = {(paper, name): rest for paper, name, *rest in rows if (paper, name) not in now.had}
        if rows and not (pairs or found.leaving):
            raise StalePreviewError("All of its assignments have been made, or declined, since.")
        solved = {pair for pair, rest in pairs.items() if rest[2] == ProposedPair.Origin.SOLVER}
        if changes := list(dict.fromkeys(_changes(found, now, list(pairs), solved))):
            raise StalePreviewError(f"As things are, {listed(changes)}. Solve again.")
        items = defaultdict(list)
        for (paper, name), (document, referee, _) in pairs.items():
            items[paper].append([str(uuid4()), document, str(referee), name])
        self.items, self.outcome = items, {"made": len(pairs), "known": len(rows) - len(pairs)}
        found.undo = {
            "reviews": [review[0] for reviews in items.values() for review in reviews],
            "reached": list(_loads(found, now, solved).values()),
        }

    def milliseconds(self, item: Any) -> float:
        return 0.12 * len(item)

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        found = self._proposal
        untouched = Proposal.objects.filter(pk=found.pk, state=State.READY, attempt=found.attempt)
        if found.leaving and any(change.paper in self.items for change in changes):
            return False  # they may have submitted after all
        return untouched.exists() and super().holds(actor, changes)

    def begin(self, actor: Member) -> None:
        found = self._proposal
        if leaving := found.leaving:
            given_up = list(conference_policy.managed_reviews(actor).due().filter(referee=leaving))
            found.undo |= {"quota": leaving.quota, "given_up": [r.document_id for r in given_up]}
            for review in given_up:
                assignments.unassign(actor, review)
            members.update(actor, leaving, quota=0)
        found.state = State.APPLIED
        found.save(update_fields=["state", "undo"])

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        new = [review for reviews in items.values() for review in reviews]
        database.insert(Review, ("id", "document", "referee"), (review[:3] for review in new))
        entries = [(document, {"referee": name}) for _, document, _, name in new]
        audit.record_each(actor, "review.assigned", entries)

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        known = outcome["known"]
        others = f" {known:,} more had been made, or declined, since." if known else ""
        return f"{counted(outcome['made'], 'assignment')} made.{others}"


def _changes(
    proposal: Proposal, now: Situation, pairs: list[Pair], solved: set[Pair]
) -> Iterator[str]:
    """Say what has happened since the proposal was solved, and keeps it from being applied."""
    committee = proposal.member.conference.members
    out = set(committee.out().values_list("identifier", flat=True))
    name_of = cache(lambda referee: committee.get(identifier=referee))
    for named in pairs:
        paper, referee = named
        if paper not in (now.needs if named in solved else now.tracks):
            yield f"paper {paper} needs no more reviews"
        elif referee in out or (named in solved and referee not in now.quotas):
            yield f"{name_of(referee)} is not reviewing"
        elif named in now.conflicts:
            yield f"{name_of(referee)} is in conflict with paper {paper}"
        elif named in solved and named in now.barred:
            yield f"{name_of(referee)} is not to be proposed for paper {paper}"
    for who, (reached, most) in _loads(proposal, now, solved).items():
        if reached > most:
            yield f"{who} would have {counted(reached, 'review')} instead of {most:,}"
    if proposal.leaving and proposal.needs:
        for paper in sorted(now.needs.keys() - proposal.needs.keys()):
            yield f"{proposal.leaving} has paper {paper} as well"


def _loads(proposal: Proposal, now: Situation, solved: set[Pair]) -> dict[str, tuple[int, int]]:
    """Return how many reviews the solver's pairs would bring each to, and the most for them."""
    on_paper, of_referee = now.loads(solved)
    loads = {}
    for paper, referee in sorted(solved):
        if need := now.needs.get(paper):
            loads[f"paper {paper}"] = on_paper[paper], min(need, proposal.needs.get(paper, need))
        if referee in now.quotas:
            loads[f"referee {referee}"] = of_referee[referee], now.quotas[referee]
    return loads


class Unapplying(Procedure):
    """Take a proposal's assignments back, except those that a referee has begun."""

    kind, title, right = "undo proposal", "Undoing a proposal", Right.MATCH_REFEREES

    def __init__(self, actor: Member, *, proposal: str) -> None:
        self._proposal = own(actor, proposal, State.APPLIED)
        made, items = set(self._proposal.undo["reviews"]), defaultdict(list)
        reviews = conference_policy.managed_reviews(actor).order_by()
        for key, paper in reviews.values_list("pk", "document__identifier"):
            if str(key) in made:
                items[paper].append(str(key))
        self.items, self.outcome = items, {"kept": 0}

    def milliseconds(self, item: Any) -> float:
        return 0.25 * len(item)

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        is_applied = Proposal.objects.filter(pk=self._proposal.pk, state=State.APPLIED).exists()
        return is_applied and super().holds(actor, changes)

    def begin(self, actor: Member) -> None:
        found = self._proposal
        self.outcome["lost"] = _give_back(actor, found)
        self.outcome["leaving"] = str(found.leaving or "")
        found.state, found.undo = State.UNDONE, {}
        found.save(update_fields=["state", "undo"])

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        made = Review.objects.filter(pk__in=[key for keys in items.values() for key in keys])
        made.hold_drafts()
        untouched = made.filter(
            state=Review.State.ASSIGNED,
            draft__isnull=True,
            subreviewer_email="",
            despite_decision=False,
        )
        pairs = untouched.values_list("document", "referee__identifier")
        audit.record_each(actor, "review.unassigned", [(d, {"referee": r}) for d, r in pairs])
        untouched.delete()
        outcome["kept"] += made.count()

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        kept, lost = outcome["kept"], outcome["lost"]
        left = [f"{counted(kept, 'review')} already begun"] * bool(kept)
        left += [f"{counted(lost, 'paper')} that {outcome['leaving']} cannot have back"] * bool(
            lost
        )
        return f"Undone, except for {listed(left)}." if left else "Undone."


def _give_back(actor: Member, proposal: Proposal) -> int:
    """Give a replaced referee their papers and quota back. Return how many they cannot have."""
    if (leaving := proposal.leaving) is None:
        return 0
    if leaving.quota == 0:  # or else a chair has set another since
        members.update(actor, leaving, quota=proposal.undo["quota"])
    lost = 0
    for paper in conference_policy.managed_documents(actor).filter(
        pk__in=proposal.undo["given_up"]
    ):
        try:
            assignments.assign(actor, paper, leaving, by_hand=False)
        except InputError:
            lost += 1
    return lost
