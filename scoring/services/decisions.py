"""Make the decisions that a chair wishes, on a run. The product never makes one by itself."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any
from uuid import UUID, uuid4

from django.utils import timezone

from conference import policy as conference_policy
from conference.models import Document, Member, database
from conference.policy import Right
from conference.rules import limits, staleness
from conference.services import audit, documents, operations
from conference.services.steps import Items, Outcome, Procedure
from fairchair.core.errors import InputError
from fairchair.core.options import LARGEST_SEED
from fairchair.core.wording import counted
from scoring import policy
from scoring.models import Decision, DecisionBatch, Run
from scoring.reads.specs import placing
from scoring.services.runs import is_current
from scoring.services.wishes import TIE_BREAKS, Change, Preview, Wish, preview_of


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
                conference=actor.conference, actor=actor, run=run, top=preview.top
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
        return arguments["wish"].is_by_rank or len(arguments["wish"].documents) > 1

    def milliseconds(self, item: Any) -> float:
        return 0.15

    def holds(self, actor: Member, changes: Sequence[audit.Change]) -> bool:
        run, named = self._run, set(self._wish.documents)
        if run and not actor.conference.runs.filter(pk=run.pk).exists():
            return False
        is_stale = run and self._wish.is_by_rank and not is_current(actor, run)
        is_touched = any(change.is_an_authors and change.paper in named for change in changes)
        is_touched |= self._wish.recommended and any(
            change.action == "meta_review.written" and change.paper in named for change in changes
        )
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
        ties = " ".join(f"{tie.heading}." for tie in preview.ties)
        cause = f"{ties} Say how to settle that: by hand, by a draw, or later."
        raise InputError(cause, option="tie")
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
