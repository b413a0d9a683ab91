"""Decisions: previewed, and made on a run. The product never makes one by itself."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from operator import itemgetter
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import numpy as np
from django.utils import timezone

from conference import policy as conference_policy
from conference.models import Document, Member, database
from conference.models.decisions import DECISION_NAMES
from conference.policy import Right
from conference.rules import limits, staleness
from conference.services import audit, documents, operations
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.decisions import (
    ACCEPT,
    REJECT,
    is_accepted,
    is_running,
    is_settled,
    is_turned_down,
)
from fairchair.core.errors import InputError
from fairchair.core.options import LARGEST_SEED
from fairchair.core.ranking import Ranking
from fairchair.core.ranks import UNRANKED, last_places, lot
from fairchair.core.wording import counted, listed, quoted
from scoring import policy
from scoring.models import Decision, DecisionBatch, Run
from scoring.reads.specs import placing
from scoring.services.runs import is_current, ranking_of

TIE_BREAKS = {
    "hand": "I choose",
    "draw": "Draw lots, and record the draw",
    "leave": "Leave them undecided for now",
}


@dataclass(frozen=True)
class Wish:
    """What a chair asks for: to accept the `top` places, or one `decision` on some `documents`."""

    top: int | None = None
    reject_rest: bool = False
    tie: str = ""  # one of TIE_BREAKS
    tie_winners: Sequence[str] = ()
    seed: int | None = None
    decision: str = ""  # "" takes a decision back
    documents: Sequence[str] = ()
    reason: str = ""


def run_to_decide_on(actor: Member, run_id: UUID, names: Sequence[str]) -> Run:
    """Find the run that the actor saw: whole, or as a handler only for one document's place."""
    run = actor.conference.runs.defer("data").filter(pk=run_id).first()
    if run and policy.may_open(actor, run):
        return run
    document = conference_policy.managed_documents(actor).filter(identifier__in=names[:1]).first()
    spec = placing(actor, document, {}) if document and len(names) == 1 else None
    if run and spec and Run.objects.filter(pk=run.pk, **spec.keys).exists():
        return run
    raise InputError("The ranking has changed since you saw it. Look at it again.", option="run")


class Change(NamedTuple):
    document: Document
    after: str
    rank: int | None
    is_override: bool


@dataclass
class Preview:
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    confirmed: list[Change] = field(default_factory=list)  # of the unchanged, those it would make
    tied: list[Document] = field(default_factory=list)
    places: int = 0  # for the tied documents
    winners: list[str] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)  # the decisions that it starts from
    reinstated: dict[int, datetime] = field(default_factory=dict)  # when their authors withdrew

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
    return {f"the decision on paper {paper}": paper.decision for paper in papers if paper.decision}


def accepted_after(actor: Member, run: Run | None, preview: Preview) -> int:
    """Count the accepts that would then stand among the run's documents, earlier ones included."""
    accepted = conference_policy.managed_documents(actor).accepted()
    if run and run.tracks:
        accepted = accepted.filter(track__in=run.tracks)
    after = dict(accepted.values_list("pk", "decision"))
    after |= {change.document.pk: change.after for change in preview.changes}
    return sum(map(is_accepted, after.values()))


def preview_of(actor: Member, run: Run | None, wish: Wish) -> Preview:
    """Say what a wish would change, and change nothing."""
    conference_policy.require(actor, Right.DECIDE)
    stored = conference_policy.managed_documents(actor).defer("abstract")
    if wish.top is None:
        few = len(wish.documents) <= 1000
        stored = stored.filter(identifier__in=wish.documents) if few else stored
        papers = {d.identifier: d for d in stored}
        preview = _for_selection(papers, ranking_of(run) if run else None, wish)
        preview.facts = facts_of(papers[name] for name in wish.documents)
        preview.reinstated = _reinstated(actor, preview)
        return preview
    if run is None or not policy.may_open(actor, run) or not is_current(actor, run):
        raise InputError("The scores have changed since this ranking was made. Look at it again.")
    preview = _for_top({d.identifier: d for d in stored}, ranking_of(run), wish, wish.top)
    preview.facts = facts_of(stored)
    return preview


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


def _for_selection(stored: dict[str, Document], ranking: Ranking | None, wish: Wish) -> Preview:
    in_use = {paper.decision for paper in stored.values()}  # a file's own word among them
    if wish.decision and wish.decision not in {*DECISION_NAMES, *in_use}:
        known = listed(list(DECISION_NAMES), most=10)
        raise InputError(f"The decisions are {known}.", option="decision")
    if not wish.documents:
        raise InputError("Choose at least one paper.", option="documents")
    preview = Preview()
    for name in dict.fromkeys(wish.documents):
        if name not in stored:
            raise InputError(f"There is no paper {quoted(name)}.", option="documents")
        revives = is_running(wish.decision) and not stored[name].is_running
        if (revives or stored[name].is_withdrawn) and len(wish.documents) > 1:
            preview.unchanged += 1  # only a decision on that one paper brings it back
        else:
            preview.add(stored[name], wish.decision, *_standing(ranking, name, wish.decision))
    return preview


def _standing(ranking: Ranking | None, name: str, decision: str) -> tuple[int, bool]:
    """Return a document's rank, and whether the decision goes against the cut."""
    if ranking is None or (index := ranking.board.index_of.get(name)) is None:
        return UNRANKED, False
    above, tied = ranking.above_cut[index], ranking.tied_at_cut[index]
    is_outranked = is_accepted(decision) and not (above or tied)
    against = is_outranked or (is_turned_down(decision) and above)
    return int(ranking.columns.rank[index]), ranking.options.accept is not None and bool(against)


def _for_top(stored: dict[str, Document], ranking: Ranking, wish: Wish, top: int) -> Preview:
    rank, names = ranking.columns.rank, ranking.board.documents
    above = (rank != UNRANKED) & (last_places(rank) <= top)
    tied = (rank != UNRANKED) & (rank <= top) & ~above
    preview = Preview(tied=[stored[names[index]] for index in np.flatnonzero(tied).tolist()])
    if preview.tied:
        preview.places = top - int(above.sum())
        preview.winners = _tie_winners([d.identifier for d in preview.tied], preview.places, wish)
    winning = above | ranking.board.mask_of(preview.winners)
    for index in ranking.order[rank[ranking.order] != UNRANKED].tolist():
        if winning[index]:
            preview.add(stored[names[index]], ACCEPT, int(rank[index]))
        elif wish.reject_rest and (preview.winners or not tied[index]):
            preview.add(stored[names[index]], REJECT, int(rank[index]))
    return preview


def _tie_winners(tied: list[str], places: int, wish: Wish) -> list[str]:
    if wish.tie == "draw" and (seed := wish.seed) is not None:
        return sorted(tied, key=lambda name: lot(seed, name))[:places]
    if wish.tie != "hand":
        return []
    winners = list(dict.fromkeys(wish.tie_winners))
    if len(winners) != places or not set(winners) <= set(tied):
        message = f"Choose exactly {places:,} of the {len(tied):,} tied papers."
        raise InputError(message, option="tie_winners")
    return winners


def decide(
    actor: Member, run: Run | None, wish: Wish, *, need_reason: bool = True, seen: str = ""
) -> DecisionBatch | None:
    """Make the decisions. Return None if they all stood already."""
    asked = {"run": run, "wish": wish, "need_reason": need_reason, "seen": seen}
    return operations.carry_out(actor, Deciding, **asked).procedure.batch


class Deciding(Procedure):
    kind, title, right = "decide", "Recording decisions", Right.DECIDE

    def __init__(
        self, actor: Member, *, run: Run | None, wish: Wish, need_reason: bool, seen: str
    ) -> None:
        self._run, self.batch = run, None
        wish, preview = _checked(actor, run, wish, need_reason, seen)
        self._wish, self._preview = wish, preview
        self.items, self.outcome = {}, {"reason": wish.reason.strip()}
        if preview.changes:
            self.batch = DecisionBatch(
                conference=actor.conference, actor=actor, run=run, top=wish.top
            )
            self.outcome["batch"] = str(self.batch.pk)
            self.items = {c.document.identifier: self._item(c, True) for c in preview.changes}
            self.items |= {c.document.identifier: self._item(c, False) for c in preview.confirmed}

    def _item(self, change: Change, is_a_change: bool) -> dict[str, Any]:
        paper, withdrawn = change.document, self._preview.reinstated.get(change.document.pk)
        decision = change._asdict() | {
            "document": paper.pk,
            "before": paper.decision,
            "before_decided_here": paper.decided_here,
            "before_withdrawn_at": withdrawn and withdrawn.isoformat(),
        }
        return {"decision": decision, "is_a_change": is_a_change}

    @classmethod
    def looks_ahead(cls, **arguments: Any) -> bool:
        return arguments["wish"].top is not None or len(arguments["wish"].documents) > 1

    def milliseconds(self, item: Any) -> float:
        return 0.15

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        run, named = self._run, set(self._wish.documents)
        if run and not actor.conference.runs.filter(pk=run.pk).exists():
            return False
        is_stale = run and self._wish.top is not None and not is_current(actor, run)
        is_touched = any(change.is_an_authors and change.paper in named for change in changes)
        return not (is_stale or is_touched) and super().holds(actor, changes)

    def begin(self, actor: Member) -> None:
        wish, preview = self._wish, self._preview
        if self.batch is None:
            return
        if preview.tied and wish.tie == "draw":
            entrants, won = [paper.identifier for paper in preview.tied], set(preview.winners)
            self.batch.draw = {"seed": wish.seed, "entrants": entrants, "winners": preview.winners}
            lots = [(d.pk, {"seed": wish.seed, "won": d.identifier in won}) for d in preview.tied]
            audit.record_each(actor, "decision.drawn", lots)
        self.batch.at = timezone.now()
        self.batch.save(force_insert=True)

    @classmethod
    def take(cls, actor: Member, items: Items, outcome: Outcome) -> None:
        same = {"batch": outcome["batch"], "reason": outcome["reason"]}
        made = [item["decision"] | {"id": uuid4()} for item in items.values()]
        database.insert(Decision, list(made[0]), map(itemgetter(*made[0]), made), same)
        changing = (item["decision"] for item in items.values() if item["is_a_change"])
        changes = {each["document"]: each["after"] for each in changing}
        documents.set_decisions(actor, changes, reason=outcome["reason"])

    @classmethod
    def end(cls, actor: Member, outcome: Outcome) -> str:
        return "The decisions are recorded."


def _checked(
    actor: Member, run: Run | None, wish: Wish, need_reason: bool, seen: str
) -> tuple[Wish, Preview]:
    """Refuse a wish that cannot be carried out. Return it with its seed, and what it changes."""
    limits.REASON.check(wish.reason, option="reason")
    if run and not actor.conference.runs.filter(pk=run.pk).exists():
        raise InputError("The ranking has changed since you saw it. Look at it again.")
    preview = preview_of(actor, run, wish)
    staleness.check(seen, preview.facts)
    if preview.tied and wish.tie == "draw" and wish.seed is None:
        wish = replace(wish, seed=_seed_for(actor, preview.tied))
        preview = preview_of(actor, run, wish)
    if preview.tied and wish.tie not in TIE_BREAKS:
        raise InputError(
            f"{len(preview.tied):,} papers tie for the last {counted(preview.places, 'place')}. "
            "Say how to settle that: by hand, by a draw, or later.",
            option="tie",
        )
    if need_reason and preview.overrides and not wish.reason.strip():
        against = counted(len(preview.overrides), "paper")
        raise InputError(f"This goes against the ranking on {against}. Say why.", option="reason")
    return wish, preview


def _seed_for(actor: Member, tied: list[Document]) -> int:
    """Return the seed of a draw among any of these papers that stands, or else a new one.

    It is chosen only now, so that nobody can preview draws until one suits them.
    """
    names = {paper.identifier for paper in tied}
    standing = policy.visible_decisions(actor).filter(undone_at=None).values("batch")
    draws = policy.visible_batches(actor).filter(pk__in=standing).values_list("draw", flat=True)
    earlier = (draw["seed"] for draw in draws if draw and names.intersection(draw["entrants"]))
    return int(next(earlier, secrets.randbelow(LARGEST_SEED)))
