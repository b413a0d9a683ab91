"""What a proposal has to work with at this moment, as far as its chair may see."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from conference import policy
from conference.models import Member, PaperRole
from conference.models.documents import DocumentQuerySet
from conference.reads import integrity
from conference.rules import revisions, rounds, separations
from fairchair.core.assignment import Pair
from scoring.models import Proposal

Purpose = Proposal.Purpose

PAIR = ("document__identifier", "referee__identifier")
_WITH_A_MEMBER = ("document__identifier", "member__identifier")


@dataclass(frozen=True)
class Situation:
    referees: list[Member]
    quotas: dict[str, int]
    tracks: Mapping[str, str | None]  # of each document that can be given a referee
    needs: dict[str, int]  # how many reviews each document should have in all
    held: set[Pair]  # reviews that count or are awaited, and that the proposal leaves
    had: set[Pair]  # every review, in any state
    conflicts: set[Pair]
    barred: set[Pair]  # that the solver does not propose, though a chair may
    only: set[Pair] | None = None  # the pairs that it chooses among, if not all

    @classmethod
    def of(cls, proposal: Proposal, chair: Member) -> Self:
        return (
            cls._of_a_role(proposal, chair) if proposal.role else cls._of_reviews(proposal, chair)
        )

    @classmethod
    def _of_a_role(cls, proposal: Proposal, chair: Member) -> Self:
        """Area chairs come from their own group, and a lead or a shepherd from the referees."""
        conference, running = chair.conference, policy.managed_documents(chair).running()
        members, papers = policy.invited_members(chair), running.unsettled()
        reviews = policy.managed_reviews(chair).filter(document__in=running)
        reviewing = {*reviews.counted().values_list(*PAIR), *reviews.due().values_list(*PAIR)}
        if is_an_area := proposal.role == PaperRole.Kind.AREA_CHAIR:
            members = members.filter(is_area_chair=True)
        elif proposal.role == PaperRole.Kind.SHEPHERD:
            papers = running if proposal.extra else revisions.asked(running, conference)
        tracks = dict(papers.values_list("identifier", "track__name"))
        held = _holding(chair, proposal.role, running)
        return cls(
            list(members),
            {member.identifier: rounds.role_quota(member, conference) for member in members},
            tracks,
            {name: 1 for name in proposal.extra or tracks if name in tracks},
            held,
            held,
            set(policy.visible_conflicts(chair).values_list(*_WITH_A_MEMBER)),
            _kept_apart(chair) | (reviewing if is_an_area else set()),
            None if is_an_area else reviewing,
        )

    @classmethod
    def _of_reviews(cls, proposal: Proposal, chair: Member) -> Self:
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
            set(conflicts.values_list(*_WITH_A_MEMBER)),
            _kept_apart(chair)
            | _in_return(chair, held)
            | _holding(chair, PaperRole.Kind.AREA_CHAIR, documents),
        )

    def loads(self, more: set[Pair]) -> tuple[Counter[str], Counter[str]]:
        """Count each document's and each referee's reviews, with these pairs as well."""
        pairs = self.held | more
        return Counter(document for document, _ in pairs), Counter(referee for _, referee in pairs)


def _holding(chair: Member, role: str, documents: DocumentQuerySet) -> set[Pair]:
    held = policy.managed_roles(chair).filter(kind=role, document__in=documents)
    return set(held.order_by().values_list(*_WITH_A_MEMBER))


def _kept_apart(chair: Member) -> set[Pair]:
    documents = policy.managed_documents(chair)
    if not (barred := separations.barred(policy.visible_separations(chair), documents)):
        return set()
    papers = dict(documents.values_list("pk", "identifier"))
    people = dict(policy.visible_members(chair).values_list("pk", "identifier"))
    return {(papers[paper], people[member]) for paper, member in barred}


def _in_return(chair: Member, held: set[Pair]) -> set[Pair]:
    """Return the pairs by which an author would review one of their own referees, if forbidden."""
    if not chair.conference.no_mutual_reviews:
        return set()
    written, referees = integrity.written_by(chair), defaultdict(list)
    for paper, referee in held:
        referees[paper].append(referee)
    return {
        (theirs, author)
        for author, own in written.items()
        for paper in own
        for referee in referees[paper]
        for theirs in written.get(referee, ())
    }
