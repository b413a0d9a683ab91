"""What a proposal has to work with at this moment, as far as its chair may see."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from conference import policy
from conference.models import Member
from conference.rules import rounds
from fairchair.core.assignment import Pair
from scoring.models import Proposal

Purpose = Proposal.Purpose

PAIR = ("document__identifier", "referee__identifier")


@dataclass(frozen=True)
class Situation:
    referees: list[Member]
    quotas: dict[str, int]
    tracks: Mapping[str, str | None]  # of each document that can be given a referee
    needs: dict[str, int]  # how many reviews each document should have in all
    held: set[Pair]  # reviews that count or are awaited, and that the proposal leaves
    had: set[Pair]  # every review, in any state
    conflicts: set[Pair]

    @classmethod
    def of(cls, proposal: Proposal, chair: Member) -> Self:
        conference, documents = chair.conference, policy.managed_documents(chair)
        referees = [m for m in policy.assignable_members(chair) if m.pk != proposal.leaving_id]
        tracks = dict(documents.unsettled().values_list("identifier", "track__name"))
        reviews = policy.managed_reviews(chair).filter(document__in=documents.running())
        submitted = set(reviews.counted().values_list(*PAIR))
        given_up = set(reviews.due().filter(referee=proposal.leaving_id).values_list(*PAIR))
        held = submitted | (set(reviews.due().values_list(*PAIR)) - given_up)
        if proposal.purpose == Purpose.FILL:
            wanted = dict(documents.values_list("identifier", rounds.reviews_wanted(conference)))
            needs = {name: wanted[name] for name in proposal.extra or tracks if name in wanted}
        elif proposal.purpose == Purpose.REPLACE:
            on_paper = Counter(document for document, _ in held)
            needs = {document: on_paper[document] + 1 for document, _ in given_up}
        else:  # a review that is still awaited is one of the extra ones
            on_paper = Counter(document for document, _ in submitted)
            needs = {name: on_paper[name] + extra for name, extra in proposal.extra.items()}
        conflicts, quotas = policy.visible_conflicts(chair), rounds.Quotas(conference)
        return cls(
            referees,
            {member.identifier: quotas.of(member) for member in referees},
            tracks,
            {name: need for name, need in needs.items() if name in tracks},
            held,
            set(reviews.values_list(*PAIR)),
            set(conflicts.values_list("document__identifier", "member__identifier")),
        )

    def loads(self, more: set[Pair]) -> tuple[Counter[str], Counter[str]]:
        """Count each document's and each referee's reviews, with these pairs as well."""
        pairs = self.held | more
        return Counter(document for document, _ in pairs), Counter(referee for _, referee in pairs)
