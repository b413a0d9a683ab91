"""What a chair wishes to have decided, and what that would change. Nothing here writes."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from conference import policy as conference_policy
from conference.models import Conference, DecisionKind, Document, Member
from conference.policy import Right
from conference.reads import areas, places
from conference.rules import decision_kinds, staleness
from conference.rules.scope import Scope
from fairchair.core.contests import Contest, Field, Sides, fields_of
from fairchair.core.decisions import (
    ACCEPT,
    REJECT,
    is_accepted,
    is_running,
    is_settled,
    is_turned_down,
    word_of,
)
from fairchair.core.errors import InputError
from fairchair.core.places import NO_KIND, share_out
from fairchair.core.ranks import UNRANKED, lot
from fairchair.core.wording import counted, listed, quoted
from scoring import policy
from scoring.models import Run
from scoring.reads import plans
from scoring.services.runs import is_current, ranking_of

MOST_IN_A_PAGE = 1000  # papers, that a preview sends back one by one
TIE_BREAKS = {
    "hand": "I choose",
    "draw": "Draw lots, and record the draw",
    "leave": "Leave them undecided for now",
}
# Gives a paper's rank, and whether a decision on it goes against its cut.
Standing = Callable[[str, str], tuple[int, bool]]


@dataclass(frozen=True)
class Wish:
    """What a chair asks for.

    That is to accept the `top` places, to `fill` so many places of each decision from the top, or
    one `decision` on some `documents`, or on each what is `recommended`.
    A decision goes by its key.
    """

    top: int | None = None
    fill: Mapping[str, int] = field(default_factory=dict)
    reject_rest: bool = False
    spares_tracks: bool = False  # by rank, it leaves out the tracks that have their own places
    tie: str = ""  # one of TIE_BREAKS
    tie_winners: Sequence[str] = ()
    tie_choices: Mapping[str, str] = field(default_factory=dict)  # to `fill`: by document
    seed: int | None = None
    decision: str = ""  # "" takes a decision back
    recommended: bool = False
    documents: Sequence[str] = ()
    reason: str = ""
    rests_on_scores: bool = False  # of the run, so that a newer review of these papers refuses it

    @property
    def is_by_rank(self) -> bool:
        return self.top is not None or bool(self.fill)


class Change(NamedTuple):
    document: Document
    after: str
    rank: int | None
    is_override: bool


NO_PLACE = DecisionKind(label="No place")


class Tie(NamedTuple):
    """Papers of one rank, and the places that they cover, from the best."""

    papers: list[Document]
    seats: list[DecisionKind]

    @property
    def shares(self) -> list[tuple[DecisionKind, int]]:
        return [(kind, len(list(same))) for kind, same in groupby(self.seats)]

    @property
    def places(self) -> int:
        """How many of the papers get more than the least."""
        return len(self.seats) - self.shares[-1][1]

    @property
    def heading(self) -> str:
        papers, better = counted(len(self.papers), "paper"), self.shares[:-1]
        if [kind.key for kind, _ in better] == [ACCEPT]:
            return f"{papers} tie for the last {counted(self.places, 'place')}"
        places = [f"{counted(count, 'place')} of {quoted(kind)}" for kind, count in better]
        return f"{papers} tie for {listed(places)}"


@dataclass
class Preview:
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    confirmed: list[Change] = field(default_factory=list)  # of the unchanged, those it would make
    top: int | None = None  # how many places are accepted by rank
    spares_tracks: bool = False
    ties: list[Tie] = field(default_factory=list)
    winners: list[str] = field(default_factory=list)
    unrecommended: list[str] = field(default_factory=list)  # which it leaves out
    facts: dict[str, str] = field(default_factory=dict)  # the decisions that it starts from
    reinstated: dict[int, datetime] = field(default_factory=dict)  # when their authors withdrew

    @property
    def tied(self) -> list[Document]:
        return [paper for tie in self.ties for paper in tie.papers]

    @property
    def places(self) -> int:
        return sum(tie.places for tie in self.ties)

    @property
    def tally(self) -> dict[str, int]:
        return dict(Counter(change.after for change in self.changes))

    @property
    def seen(self) -> str:
        return staleness.mark(self.facts)

    @property
    def overrides(self) -> list[Change]:
        return [change for change in self.changes if change.is_override]

    @property
    def replaced(self) -> list[Change]:
        return [
            change for change in self.changes if change.document.decision not in ("", change.after)
        ]

    def add(self, document: Document, after: str, rank: int, is_override: bool = False) -> None:
        # Agreeing with a file's decision makes it the chair's own, which no later file changes.
        if document.decision == after and (document.decided_here or not after):
            self.unchanged += 1
            # Recorded, so that it holds if the earlier action is undone. An override keeps its own.
            self.confirmed += [Change(document, after, rank or None, False)] * (not is_override)
        else:
            self.changes.append(Change(document, after, rank or None, is_override))


def facts_of(papers: Iterable[Document]) -> dict[str, str]:
    """Name each decision that stands. Beyond what a page should carry, name runs of them."""
    return _facts("decision", [(p.identifier, p.decision) for p in papers if p.decision])


def _facts(what: str, given: list[tuple[str, str]]) -> dict[str, str]:
    if len(given) <= MOST_IN_A_PAGE:
        return {f"the {what} on paper {name}": value for name, value in given}
    size = math.ceil(len(given) / MOST_IN_A_PAGE)
    runs = (given[start : start + size] for start in range(0, len(given), size))
    return {f"a {what} on papers {run[0][0]} to {run[-1][0]}": repr(run) for run in runs}


def accepted_after(actor: Member, run: Run | None, preview: Preview) -> int:
    """Count the accepts that would then stand among the run's documents, earlier ones included."""
    accepted = conference_policy.managed_documents(actor).accepted()
    if run and run.tracks:
        accepted = accepted.filter(track__in=run.tracks)
    if preview.spares_tracks:
        accepted = accepted.filter(track__accept=None)
    after = dict(accepted.values_list("pk", "decision"))
    after |= {change.document.pk: change.after for change in preview.changes}
    return sum(map(is_accepted, after.values()))


def told_of_a_place(actor: Member, preview: Preview) -> set[int]:
    """Find the papers that would lose an acceptance that their authors have been told of."""
    losing = {c.document.pk for c in preview.replaced if c.document.is_accepted}
    told = places.told_of_a_place(actor).values_list("document", flat=True)
    return losing.intersection(told) if losing else losing


def preview_of(actor: Member, run: Run | None, wish: Wish) -> Preview:
    """Say what a wish would change, and change nothing."""
    conference_policy.require(actor, Right.DECIDE)
    stored = conference_policy.managed_documents(actor).defer("abstract")
    if not wish.is_by_rank:
        few = len(wish.documents) <= 1000
        stored = stored.filter(identifier__in=wish.documents) if few else stored
        papers = {d.identifier: d for d in stored}
        standing = _standing_in(actor, run)
        if wish.recommended:
            preview = _as_recommended(actor, papers, standing, wish)
        else:
            preview = _for_selection(actor.conference, papers, standing, wish)
        preview.facts |= facts_of(papers[name] for name in wish.documents)
        preview.reinstated = _reinstated(actor, preview)
        if run and wish.rests_on_scores:
            _check_no_newer_review(actor, run, wish.documents)
        return preview
    if run is None or not policy.may_open(actor, run) or not is_current(actor, run):
        raise InputError("The scores have changed since this ranking was made. Look at it again.")
    spared = contests_in(actor, run) if wish.spares_tracks else ()
    rivals = fields_of(ranking_of(run), spared)[0]
    preview = _by_rank(actor.conference, {d.identifier: d for d in stored}, rivals, wish)
    preview.facts, preview.spares_tracks = facts_of(stored), bool(spared)
    if wish.spares_tracks:
        own = [(sorted(each.documents), each.places) for each in spared]
        preview.facts["the tracks with their own places"] = staleness.digest(own)
    return preview


def _check_no_newer_review(actor: Member, run: Run, names: Sequence[str]) -> None:
    newer = conference_policy.managed_reviews(actor).filter(submitted_at__gt=run.created_at)
    if changed := sorted({*newer.values_list("document__identifier", flat=True)} & {*names}):
        raise InputError(
            f"Since that list was made, reviews have come for {listed(changed)}. Look at it again."
        )


def _reinstated(actor: Member, preview: Preview) -> dict[int, datetime]:
    """Find the papers that this would bring back from their authors' withdrawal."""
    changing = {c.document.pk: c for c in preview.changes if c.document.is_withdrawn}
    withdrawn = conference_policy.managed_submissions(actor).filter(document__in=changing)
    found = {pk: at for pk, at in withdrawn.values_list("document", "withdrawn_at") if pk and at}
    for change in (changing[pk] for pk in found):
        if is_settled(change.after) and not is_accepted(change.after):
            raise InputError(
                f"Its authors have withdrawn paper {quoted(change.document)}, so there is nothing "
                "to reject. To bring it back, make it undecided.",
                option="decision",
            )
    return found


def _for_selection(
    conference: Conference, stored: dict[str, Document], standing: Standing, wish: Wish
) -> Preview:
    in_use = {paper.decision_key: paper.decision for paper in stored.values()}  # a file's own words
    every, offered = decision_kinds.by_key(conference), decision_kinds.offered(conference)
    known = in_use | {key: every[key] for key in offered} | {"": ""}
    if (decision := known.get(wish.decision)) is None:
        raise InputError(f"The decisions are {listed([*offered], most=20)}.", option="decision")
    preview = Preview()
    for name in _selected(stored, wish):
        revives = is_running(decision) and not stored[name].is_running
        if (revives or stored[name].is_withdrawn) and len(wish.documents) > 1:
            preview.unchanged += 1  # only a decision on that one paper brings it back
        else:
            preview.add(stored[name], decision, *standing(name, decision))
    return preview


def _selected(stored: dict[str, Document], wish: Wish) -> list[str]:
    if not wish.documents:
        raise InputError("Choose at least one paper.", option="documents")
    for name in (each for each in wish.documents if each not in stored):
        raise InputError(f"There is no paper {quoted(name)}.", option="documents")
    return list(dict.fromkeys(wish.documents))


def _as_recommended(
    actor: Member, stored: dict[str, Document], standing: Standing, wish: Wish
) -> Preview:
    preview, recommended, names = Preview(), areas.recommended(actor), _selected(stored, wish)
    for name in names:
        if decision := recommended.get(name):
            preview.add(stored[name], decision, *standing(name, decision))
        else:
            preview.unrecommended.append(name)
    preview.facts = _facts("recommendation", [(name, recommended.get(name, "")) for name in names])
    return preview


def contests_in(actor: Member, run: Run) -> tuple[Contest, ...]:
    hidden = tuple(conference_policy.hidden_keys(actor))
    return plans.contests(Scope(actor.conference, hidden, tuple(run.tracks)))


def _standing_in(actor: Member, run: Run | None) -> Standing:
    if run is None:
        return lambda name, decision: (UNRANKED, False)
    ranking = ranking_of(run)
    sides = Sides(ranking, contests_in(actor, run))
    has_a_cut, is_unranked = ranking.options.accept is not None, ~ranking.board.competing

    def standing(name: str, decision: str) -> tuple[int, bool]:
        if (index := ranking.board.index_of.get(name)) is None:
            return UNRANKED, False
        is_outranked = sides.below[index] or (has_a_cut and is_unranked[index])
        against = (
            is_outranked
            if is_accepted(decision)
            else is_turned_down(decision) and sides.above[index]
        )
        return int(ranking.columns.rank[index]), bool(against)

    return standing


def _places_wished(conference: Conference, wish: Wish) -> list[tuple[DecisionKind, int]]:
    """List the kinds to fill, from the best, each with its number of places."""
    wished = wish.fill if wish.top is None else {ACCEPT: wish.top}
    kinds = {kind.key: kind for kind in decision_kinds.kinds_of(conference) if not kind.retired}
    for key in wished.keys() - kinds.keys():
        cause = f"There is no decision {quoted(key)} to fill. There are {listed([*kinds], 20)}."
        raise InputError(cause, option="fill")
    return [(kind, wished[key]) for key, kind in kinds.items() if key in wished]


def _by_rank(
    conference: Conference, stored: dict[str, Document], rivals: Field, wish: Wish
) -> Preview:
    ranking = rivals.ranking
    wished, rank = _places_wished(conference, wish), ranking.columns.rank
    kinds, names = [*(kind for kind, _ in wished), NO_PLACE], ranking.board.documents
    found, ties = share_out(rivals.ranks, [places for _, places in wished])
    preview = Preview(
        top=sum(places for kind, places in wished if is_accepted(kind.decision)),
        ties=[
            Tie([stored[names[each]] for each in tie.documents], [kinds[k] for k in tie.kinds])
            for tie in ties
        ],
    )
    seated = {names[index]: kinds[k] for index, k in enumerate(found.tolist()) if k != NO_KIND}
    for tie in preview.ties:
        order = _settled(tie, wish)
        seated |= zip(order, tie.seats, strict=False)
        preview.winners += order[: tie.places]
    for index in ranking.order.tolist():
        kind, paper = seated.get(names[index]), stored.get(names[index])
        if kind and paper and (kind is not NO_PLACE or wish.reject_rest):
            decision = REJECT if kind is NO_PLACE else kind.decision
            # A plain accept or reject leaves a paper the named one that it has.
            is_named = word_of(paper.decision) == decision and (not wish.fill or kind is NO_PLACE)
            preview.add(paper, paper.decision if is_named else decision, int(rank[index]))
    return preview


def _settled(tie: Tie, wish: Wish) -> list[str]:
    """Put a tie's papers in the order of their places. The list is empty if it is left open."""
    tied = [paper.identifier for paper in tie.papers]
    if wish.tie == "draw" and (seed := wish.seed) is not None:
        return sorted(tied, key=lambda name: lot(seed, name))
    if wish.tie != "hand":
        return []
    if wish.fill:
        return _as_chosen(tie, {name: wish.tie_choices.get(name, "") for name in tied})
    winners = list(dict.fromkeys(wish.tie_winners))
    if len(winners) != tie.places or not set(winners) <= set(tied):
        message = f"Choose exactly {tie.places:,} of the {len(tied):,} tied papers."
        raise InputError(message, option="tie_winners")
    return list(dict.fromkeys([*winners, *tied]))


def _as_chosen(tie: Tie, chosen: Mapping[str, str]) -> list[str]:
    """Order a tie by the key chosen for each paper. One with no choice gets the least."""
    keys = [kind.key for kind in tie.seats]
    chosen = {name: key or keys[-1] for name, key in chosen.items()}
    if Counter(chosen.values()) != Counter(keys):
        shares = [f"{count:,} × {quoted(kind)}" for kind, count in tie.shares]
        cause = f"Of papers {listed([*chosen], 8)}, choose exactly {listed(shares)}."
        raise InputError(cause, option="tie_choices")
    return sorted(chosen, key=lambda name: keys.index(chosen[name]))
